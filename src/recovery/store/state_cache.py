"""The folded state as of some position, so that a writer replays only the events after it."""

import json

from recovery.core.fold import apply
from recovery.core.items import Breach, Item
from recovery.core.sessions import Prompt, Session, Snapshot
from recovery.core.state import State
from recovery.core.tasks import Check, Step, Task
from recovery.jsonio import Json
from recovery.store import files
from recovery.store.checkpoint import load_cache, save_cache
from recovery.store.layout import Store
from recovery.store.reader import Log
from recovery.store.segments import Position, log_contains


class LoadedState:
    def __init__(self, store: Store, end: Position) -> None:
        cached = load_cache(store, "state")
        start = Position(**cached["end"]) if cached else Position()
        if not cached or start.seq > end.seq or not log_contains(store.log, start):
            cached, start = None, Position()
        self.cached_seq = start.seq
        self.state = _state_from(cached["state"]) if cached else State()
        self.damaged_lines = 0
        for _, _, event in Log(store.log, end).rows(start):
            if event:
                apply(self.state, event)
            else:
                self.damaged_lines += 1


def save_state(store: Store, state: State, end: Position) -> None:
    encoded = json.dumps({"end": end, "state": state}, default=_fields, separators=(",", ":"))
    save_cache(store, "state", encoded)


def drop_state(store: Store) -> None:
    files.remove(store.path("cache", "state"))


def _fields(value: object) -> Json:
    # Most of a task's fields are None, and leaving them out halves the file.
    if isinstance(value, Task):
        return {name: field for name, field in vars(value).items() if field is not None}
    return vars(value)


def _state_from(fields: Json) -> State:
    state = State(**fields)
    state.tasks = {key: _task_from(task) for key, task in fields["tasks"].items()}
    state.recently_done = [_task_from(task) for task in fields["recently_done"]]
    state.items = {key: _item_from(item) for key, item in fields["items"].items()}
    state.recent_prompts = [Prompt(**prompt) for prompt in fields["recent_prompts"]]
    state.checks = [Check(**check) for check in fields["checks"]]
    state.sessions = {key: _session_from(session) for key, session in fields["sessions"].items()}
    state.snapshot = fields["snapshot"] and Snapshot(**fields["snapshot"])
    return state


def _item_from(fields: Json) -> Item:
    item = Item(**fields)
    item.breached = {path: Breach(**breach) for path, breach in fields["breached"].items()}
    return item


def _session_from(fields: Json) -> Session:
    session = Session(**fields)
    session.pending = [Prompt(**prompt) for prompt in fields["pending"]]
    session.baseline = fields["baseline"] and Snapshot(**fields["baseline"])
    return session


def _task_from(fields: Json) -> Task:
    task = Task(**fields)
    task.check = fields.get("check") and Check(**fields["check"])
    task.timeline = [Step(**step) for step in fields["timeline"]]
    return task
