"""How each event changes the state. Rules are checked before an event is made, not here."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy

from recovery import clock
from recovery.core import sessions
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.items import KINDS, Breach, Item
from recovery.core.sessions import Prompt, Session, Snapshot
from recovery.core.state import State
from recovery.core.tasks import (
    BLOCKED,
    CLOSED,
    COMPLETED,
    DETAILS,
    IN_PROGRESS,
    MAY_GO_TO,
    PLANNING,
    Check,
    Step,
    Task,
)
from recovery.text import excerpt

# The types that the board and the archives depend on start with one of these.
BOARD_TYPES = ("task.", "item.", "goal.", "check.")

_KEPT_SESSIONS = 20
_KEPT_RECENT = 10
_KEPT_EXCERPT = 1000


def apply(state: State, event: Event) -> Task | None:
    """Returns the task that the event closed, if any.

    Unknown types are passed over, and so is an event about something that a damaged one made.
    """
    state.seq = event.seq
    handler = _HANDLERS.get(event.type)
    if handler is None:
        return None
    with suppress(KeyError, ValueError, TypeError):
        if event.type.startswith(("task.", "item.", "goal.")):
            _board_changed(state, event)
        handler(state, event)
    task = state.tasks.get(event.data.get("task", ""))
    return _close(state, task, event) if task and task.status in CLOSED else None


def replay(events: Iterable[Event]) -> tuple[State, dict[str, Task]]:
    """The state after these events, and the tasks that they closed."""
    state = State()
    closed = {task.id: task for event in events if (task := apply(state, event))}
    return state, closed


def _session(state: State, event: Event) -> Session:
    key = Actor(event.host, event.session).key
    session = state.sessions.pop(key, None) or Session(event.host, event.session, event.at)
    session.last_at = event.at
    if event.host is not None:
        state.sessions[key] = session
    if len(state.sessions) > _KEPT_SESSIONS:
        # A run of short sessions must not push out the one with work pending.
        idle = (
            key for key, old in state.sessions.items() if not old.pending and old is not session
        )
        del state.sessions[next(idle, next(iter(state.sessions)))]
    return session


def _board_changed(state: State, event: Event) -> None:
    state.rev, state.updated = event.seq, event.at
    _session(state, event).changed_board()
    if event.type.startswith("task."):
        state.last_task_seq = event.seq
    if task_id := event.data.get("task"):
        parent, _, number = task_id.rpartition(".")
        state.counters[parent] = max(state.counters.get(parent, 0), int(number))
    if source := event.data.get("source"):
        state.sources[source] = task_id or event.data["id"]


def _focus(state: State, task: Task, event: Event) -> None:
    task.focus_seq, task.focus_session = event.seq, event.session
    session = _session(state, event)
    session.tasks = [*(i for i in session.tasks if i != task.id), task.id][-_KEPT_RECENT:]


def _task_added(state: State, event: Event) -> None:
    data = event.data
    task = Task(data["task"], data["title"], PLANNING, event.at, event.at)
    for name in (*DETAILS, "parent", "continues", "interrupts", "imported", "source", "note"):
        setattr(task, name, data.get(name))
    if task.parent and not task.id.startswith(f"{task.parent}."):
        raise ValueError("a task's id must extend its parent's")
    state.tasks[task.id] = task
    _enter(task, data.get("status", PLANNING), event)
    if task.note:
        task.timeline.append(Step(event.at, None, task.note))


def _task_moved(state: State, event: Event) -> None:
    task = state.tasks[event.data["task"]]
    _enter(task, event.data["status"], event)
    if task.status == IN_PROGRESS:
        task.interrupts = event.data.get("interrupts", task.interrupts)
        _focus(state, task, event)


def _enter(task: Task, status: str, event: Event) -> None:
    if status not in MAY_GO_TO:
        raise ValueError(f"{status} is no state")
    data = event.data
    task.status, task.updated = status, _as_of(event)
    task.reason, task.evidence = data.get("reason"), data.get("evidence")
    task.decides = data.get("decides") if status == BLOCKED else None
    if "command" in data:
        task.check = Check("", event.at, data["command"], task.id, imported=True)
    remarks = [task.reason, "imported" if "imported" in data else None]
    task.timeline.append(Step(event.at, status, "; ".join(filter(None, remarks))))


def _as_of(event: Event) -> str:
    """A change that came in a handoff keeps the time at which it was made."""
    with suppress(KeyError, ValueError):
        clock.epoch(event.data["updated"])
        return str(event.data["updated"])
    return event.at


def _task_edited(state: State, event: Event) -> None:
    task, data = state.tasks[event.data["task"]], event.data
    changes = [data["note"]] if "note" in data else []
    for name in DETAILS:
        if name in data:
            setattr(task, name, data[name] or None)
            changes.append(f"{name.replace('_', ' ')}: {data[name] or '(cleared)'}")
    task.note, task.updated = data.get("note", task.note), _as_of(event)
    if changes:
        task.timeline.append(Step(event.at, None, "; ".join(changes)))
    if event.type == "task.noted":
        _focus(state, task, event)


def _tasks_ordered(state: State, event: Event) -> None:
    """The named tasks swap places among themselves; the others keep theirs."""
    moved = dict.fromkeys(i for i in event.data["order"] if i in state.tasks)
    incoming = iter(moved)
    order = [next(incoming) if i in moved else i for i in state.tasks]
    state.tasks = {i: state.tasks[i] for i in order}


def _close(state: State, task: Task, event: Event) -> Task:
    del state.tasks[task.id]
    state.closed[task.id] = task.status
    _note_day(state.archive_days, event)
    if task.status == COMPLETED:
        state.recently_done = [*state.recently_done, task][-_KEPT_RECENT:]
    resumed = state.tasks.get(task.interrupts or task.parent or "")
    if resumed and resumed.status != PLANNING and task.focus_seq:
        _focus(state, resumed, event)
    return task


def _goal_set(state: State, event: Event) -> None:
    state.goal = event.data.get("text", state.goal) or None
    state.out_of_scope = event.data.get("out_of_scope", state.out_of_scope) or None


def _item_added(state: State, event: Event) -> None:
    data = event.data
    item = Item(data["id"], data["kind"], data["text"], event.seq, event.at)
    item.why, item.spec, item.source = data.get("why"), data.get("spec"), data.get("source")
    item.paths = [str(path) for path in data.get("paths", [])]
    letter = KINDS[item.kind].letter
    state.counters[letter] = max(state.counters.get(letter, 0), int(item.id[1:]))
    state.items[item.id] = item


def _item_edited(state: State, event: Event) -> None:
    item = state.items[event.data["id"]]
    item.text, item.why = event.data["text"], None


def _item_closed(state: State, event: Event) -> None:
    state.closed[event.data["id"]] = event.data["outcome"]
    del state.items[event.data["id"]]


def _check_started(state: State, event: Event) -> None:
    data = event.data
    check = Check(data["check"], event.at, data["command"], data.get("task"), data.get("head"))
    state.checks = [*state.checks, check][-_KEPT_RECENT:]
    if check.task:
        state.tasks[check.task].check = copy(check)


def _check_finished(state: State, event: Event) -> None:
    task = state.tasks.get(event.data.get("task", ""))
    for check in (*state.checks, task.check if task else None):
        if check and check.id == event.data["check"]:
            check.exit_code, check.tree = event.data["exit_code"], event.data.get("tree")
    if task:
        outcome = f"check `{event.data['command']}` exited {event.data['exit_code']}"
        task.timeline.append(Step(event.at, None, outcome))


def _prompt(state: State, event: Event) -> None:
    data = event.data
    _note_day(state.prompt_days, event)
    text = excerpt(data["text"], _KEPT_EXCERPT)
    prompt = Prompt(event.seq, event.at, event.host, event.session, text, data.get("task"))
    is_users = data["origin"] == "user"
    if is_users:
        recent = [*state.recent_prompts, copy(prompt)]
        if "imported" in data:
            recent.sort(key=lambda known: clock.epoch(known.at))
        state.recent_prompts = recent[-_KEPT_RECENT:]
    if data.get("imported") == "history":
        return
    session = _session(state, event)
    if is_users:
        session.add_prompt(prompt)
    if "imported" in data:
        state.sources[data.get("source", "")] = ""
        session.end_turn(sessions.HANDED_OVER)
        session.ended = True
    elif is_users or not session.turn_open:  # A host's notification is part of the running turn.
        session.turn_at, session.turn_seq, session.turn_open = event.at, event.seq, True
        session.ended, session.baseline = False, session.baseline or state.snapshot


def _session_started(state: State, event: Event) -> None:
    session = _session(state, event)
    session.ended = False
    if not event.data.get("mid_turn"):
        session.end_turn(sessions.CUT_OFF)


def _session_ended(state: State, event: Event) -> None:
    session = _session(state, event)
    session.end_turn(sessions.CUT_OFF)
    session.ended = True


def _turn_interrupted(state: State, event: Event) -> None:
    _session(state, event).end_turn(sessions.INTERRUPTED)


def _turn_ended(state: State, event: Event) -> None:
    session = _session(state, event)
    session.end_turn(sessions.ANSWERED)
    session.asked = session.asked or event.data.get("asked", False)
    session.reply = event.data.get("reply")


def _snapshot(state: State, event: Event) -> None:
    """A breach is kept while it is uncommitted, and otherwise until work goes on a day later."""
    data, base = event.data, state.snapshot.head if state.snapshot else None
    files: dict[str, str] = {}
    for path, content in data.get("files", []):
        # Redaction can give two paths one name.
        files[path] = f"{files[path]} {content}" if path in files else content
    state.snapshot = Snapshot(
        event.at, data.get("head"), data.get("branch"), files, "partial" in data
    )
    for item in state.items_of("constraint"):
        item.breached = {
            path: breach
            for path, breach in item.breached.items()
            if path in files or clock.epoch(event.at) - clock.epoch(breach.at) < clock.DAY
        }
        for path in (path for item_id, path in data.get("breached", []) if item_id == item.id):
            item.breached.setdefault(path, Breach(event.at, base)).at = event.at


def _note_day(days: list[str], event: Event) -> None:
    day = event.at[:10]
    if days[-1:] != [day] and day not in days:
        days.append(day)


_HANDLERS: dict[str, Callable[[State, Event], None]] = {
    "prompt": _prompt,
    "session.started": _session_started,
    "session.ended": _session_ended,
    "turn.ended": _turn_ended,
    "turn.interrupted": _turn_interrupted,
    "snapshot": _snapshot,
    "goal.set": _goal_set,
    "task.added": _task_added,
    "task.moved": _task_moved,
    "task.noted": _task_edited,
    "task.edited": _task_edited,
    "task.ordered": _tasks_ordered,
    "item.added": _item_added,
    "item.edited": _item_edited,
    "item.closed": _item_closed,
    "check.started": _check_started,
    "check.finished": _check_finished,
}
