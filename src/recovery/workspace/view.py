"""A read-only view of the store at one moment."""

import os
from dataclasses import field

from recovery.activity.stream import Row
from recovery.core import schema
from recovery.core.fold import BOARD_TYPES, apply, replay
from recovery.core.items import Item
from recovery.core.state import State
from recovery.core.tasks import Task
from recovery.fingerprint import content_fingerprint
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.layout import Store, relative_to
from recovery.store.reader import Log, find_end
from recovery.store.settings import Settings, load_settings
from recovery.store.state_cache import LoadedState
from recovery.workspace.liveness import is_running
from recovery.worktree import Worktree

_LARGEST_READ = 2_000_000


@lean_dataclass()
class StoreView:
    """The store as of one moment, to be used with no lock held."""

    store: Store
    state: State
    log: Log
    settings: Settings
    messages: list[str] = field(default_factory=list)
    checkpoint: Checkpoint | None = None
    # False if no transaction came first, so that the latest activity may not be in the log.
    is_up_to_date: bool = False
    # By session, the rows of those that had no hooks and were read from their hosts' files.
    past_rows: dict[str, list[Row]] = field(default_factory=dict)

    def is_running(self, session_key: str) -> bool | None:
        """Return whether the session's host lives; None where that cannot be learned."""
        session = self.state.sessions.get(session_key)
        return False if session and session.ended else is_running(self.checkpoint, session_key)

    def shown(self, text: str) -> str:
        """Return text from outside the log, such as an activity row's, as the log's would be."""
        return self.log.rewrite(text) if self.log.rewrite else text

    def worktree(self, seconds: float = 3) -> Worktree:
        return Worktree(self.store.root, seconds, self.settings.redact)

    def fingerprint(self, contents: dict[str, str] | None) -> str | None:
        """Return what a check's `tree` is compared with, given the work tree's contents."""
        patterns, followed = self.settings.follow_task_files, self.state.followed_files()
        return content_fingerprint(contents, patterns, followed)

    def read_project_file(self, path: str) -> bytes | None:
        """Return a regular file of up to 2 MB that is inside the work tree."""
        try:
            place = os.path.realpath(os.path.join(self.store.root, path))
            content = (
                files.read(place, size=_LARGEST_READ + 1)
                if relative_to(self.store.root, place)
                else None
            )
        except (OSError, ValueError):
            return None
        return content if content is not None and len(content) <= _LARGEST_READ else None

    def closed_tasks(self) -> dict[str, Task]:
        return replay(self.log.of_types(BOARD_TYPES))[1]

    def closed_items(self) -> list[tuple[Item, str]]:
        """Return each closed item with the time at which it was closed."""
        state, closed = State(), []
        for event, about in self.log.of_kind(schema.ItemEvent):
            item = state.items.get(about.id)
            if item and isinstance(about, schema.ItemClosed):
                closed.append((item, event.at))
            apply(state, event)
        return closed


def read_without_lock(store: Store) -> StoreView:
    """Return a view as of the last whole transaction, with no lock and no write."""
    end = find_end(store.log)
    checkpoint = load_checkpoint(store)
    settings, state = load_settings(store, checkpoint), LoadedState(store, end).state
    return StoreView(store, state, Log(store.log, end, store), settings, checkpoint=checkpoint)
