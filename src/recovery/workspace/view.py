"""The store as a reader sees it."""

from dataclasses import dataclass, field

from recovery.core import schema
from recovery.core.fold import BOARD_TYPES, apply, replay
from recovery.core.items import Item
from recovery.core.state import State
from recovery.core.tasks import Task
from recovery.store.checkpoint import load_checkpoint
from recovery.store.layout import Store
from recovery.store.reader import Log, find_end
from recovery.store.settings import Settings, load_settings
from recovery.store.state_cache import LoadedState
from recovery.worktree import Worktree


@dataclass
class StoreView:
    """The store as of one moment, to be used with no lock held."""

    store: Store
    state: State
    log: Log
    settings: Settings
    messages: list[str] = field(default_factory=list)

    def worktree(self, seconds: float = 3) -> Worktree:
        return Worktree(self.store.root, seconds, self.settings.redact)

    def closed_tasks(self) -> dict[str, Task]:
        return replay(self.log.of_types(BOARD_TYPES))[1]

    def closed_items(self) -> list[tuple[Item, str]]:
        """Each with the time at which it was closed."""
        state, closed = State(), []
        for event, about in self.log.of_kind(schema.ItemEvent):
            item = state.items.get(about.id)
            if item and isinstance(about, schema.ItemClosed):
                closed.append((item, event.at))
            apply(state, event)
        return closed


def peek(store: Store) -> StoreView:
    """The last whole transaction, with no lock and no write."""
    end = find_end(store.log)
    settings = load_settings(store, load_checkpoint(store))
    return StoreView(store, LoadedState(store, end).state, Log(store.log, end, store), settings)
