"""What a change is made through: the state, and the events that it has recorded so far."""

from recovery import clock
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.fold import apply
from recovery.core.schema import Payload
from recovery.core.state import State
from recovery.core.tasks import Task
from recovery.store.archive import archive_entry
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import Store
from recovery.store.reader import Log
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.store.settings import Settings
from recovery.store.writer import Writer
from recovery.workspace.view import StoreView
from recovery.worktree import Worktree, fingerprint


class Workspace:
    """Records events under the lock. Get one from `transaction`, which commits them."""

    def __init__(
        self, store: Store, checkpoint: Checkpoint, settings: Settings, state: State, actor: Actor
    ) -> None:
        self.store = store
        self.checkpoint = checkpoint
        self.settings = settings
        self.state = state
        self.actor = actor
        self.writer = Writer(store, checkpoint)
        self.messages: list[str] = []
        self.faults: list[str] = []
        self.just_closed: dict[str, Task] = {}
        self.known_tree: str | None = None
        # Marks the events that come from an edited file, as opposed to a command.
        self.by: str | None = None

    @property
    def require_verified(self) -> bool:
        return self.settings.require_verified

    @property
    def log(self) -> Log:
        return Log(self.store.log, self.checkpoint.end, self.store)

    def view(self) -> StoreView:
        return StoreView(
            self.store, self.state, self.log, self.settings, self.faults + self.messages
        )

    def redact(self, text: str) -> str:
        return self.settings.redact(text)

    def tree(self) -> str | None:
        if (
            self.known_tree is None
            and (contents := Worktree(self.store.root).contents()) is not None
        ):
            self.known_tree = fingerprint(contents)
        return self.known_tree

    def record(self, payload: Payload) -> None:
        """Redact and queue an event by the actor, and apply it to the state."""
        payload.by = self.by
        event = Event.of(payload, clock.stamp(), self.actor.host, self.actor.session)
        self.add(redact_event(event, self.settings))

    def add(self, event: SafeEvent) -> bool:
        """Queue an event and apply it to the state. Return False for a second delivery of it."""
        if not self.writer.add(event):
            return False
        if closed := apply(self.state, event):
            self.just_closed[closed.id] = closed
        if entry := archive_entry(event, closed):
            self.writer.archive_entries[event.seq] = entry
        return True

    def notify(self, message: str) -> None:
        """Keep a message for the caller, and for the agent at the next event that can carry it."""
        self.messages.append(message)
        self.checkpoint.notify(message)
