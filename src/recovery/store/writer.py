"""The one writer: hooks, commands and `forget` all append to the log through `Writer`."""

import errno

from recovery.core.actor import Actor
from recovery.core.events import GENESIS, Event
from recovery.core.schema import PromptSent
from recovery.errors import Busy, Refusal, describe
from recovery.store import files
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.history import history_entry
from recovery.store.layout import Store, ViewEntry
from recovery.store.lock import HOOK_WAIT, Lock
from recovery.store.mirror import copy_new_bytes
from recovery.store.safe_event import SafeEvent, redact_for_spool
from recovery.store.segments import SEGMENT_SIZE, Position, segment_path
from recovery.store.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LOGGED, DUPLICATE, SPOOLED, UNSAVED = "logged", "duplicate", "spooled", "unsaved"


class Writer:
    """Queues events and appends them as one transaction. The caller holds the lock."""

    def __init__(self, store: Store, checkpoint: Checkpoint) -> None:
        self.store = store
        self.checkpoint = checkpoint
        self.queue: list[SafeEvent] = []
        # The archive entry that a queued event gives rise to, by its `seq`.
        self.archive_entries: dict[int, ViewEntry] = {}
        self._is_hooks = False

    def add(self, event: SafeEvent) -> bool:
        """Queue the event and give it its `seq`. Return False for a second delivery of it."""
        if self.checkpoint.is_duplicate_delivery(event):
            return False
        self.checkpoint.note_turn(event)
        self.queue.append(event)
        event.seq = self.checkpoint.end.seq + len(self.queue)
        return True

    def append(self) -> None:
        """Seal the queue, append and fsync it, then add it to the second copy and the views."""
        events, self.queue = self.queue, []
        if not events:
            return
        store, checkpoint = self.store, self.checkpoint
        checkpoint.move_to(store, append_events(store.log, checkpoint.end, events))
        self._is_hooks = self._is_hooks or any(event.payload.via for event in events)
        self.copy([checkpoint.end.segment])
        for event in events:
            if entry := self.archive_entries.pop(event.seq, None) or history_entry(event):
                self._append_view(entry)

    def copy(self, segments: list[int]) -> None:
        """Bring the second copy level. A sandboxed command being denied that is no fault."""
        error = copy_new_bytes(self.store, segments)
        if error is None:
            self.checkpoint.mirror_fault = None
        elif self._is_hooks or error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            self.checkpoint.mirror_fault = describe(error)

    def commit(self) -> None:
        """Append, and save the checkpoint last, which marks the transaction as finished."""
        self.append()
        self.checkpoint.save(self.store)

    def _append_view(self, entry: ViewEntry) -> None:
        path = self.store.path(entry.name)
        found = files.signature(path)
        if self.checkpoint.written.get(entry.name, found) != found:
            self.checkpoint.note_changed_externally(entry.name)
        files.append(path, (entry.text if found else entry.header + entry.text).encode())
        self.checkpoint.note_written(self.store, entry.name)


class Submitted:
    """What became of a hook's event. `cause` is the error that was met on the way, if any."""

    def __init__(self, event: SafeEvent, outcome: str, cause: Exception | None = None) -> None:
        self.event = event
        self.outcome = outcome
        self.cause = cause


def submit(store: Store, settings: Settings, event: Event) -> Submitted:
    """Put a hook's event in the log if the checkpoint is up to date, and else in the spool."""
    safe, slow = redact_for_spool(event, settings)  # Before the lock: a prompt can be 16 MB.
    if slow:
        spool_event(store, safe)
        return Submitted(safe, SPOOLED, slow)
    checkpoint, cause = None, None
    try:
        with Lock(store.path("lock"), HOOK_WAIT):
            if checkpoint := checkpoint_if_up_to_date(store, settings):
                return Submitted(safe, _log_one(Writer(store, checkpoint), safe))
    except Exception as error:  # Even a bug must not cost the prompt.
        if checkpoint and safe.hash and _is_in_log(store, checkpoint.end, safe):
            return Submitted(safe, LOGGED, error)  # Spooling it now would double it.
        cause = error
    try:
        spool_event(store, safe)
    except Refusal as refusal:
        return Submitted(safe, UNSAVED, refusal)
    return Submitted(safe, SPOOLED, cause)


def spool_event(store: Store, event: SafeEvent) -> None:
    """Leave an event for the next writer, or refuse in words that say that it is lost."""
    from recovery.store import spool

    try:
        spool.put(store, event)
    except (OSError, MemoryError, Busy) as error:
        raise Refusal(f"This {event.noun} could NOT be recorded. {describe(error)}") from error


def checkpoint_if_up_to_date(store: Store, settings: Settings) -> Checkpoint | None:
    """Return the checkpoint, unless something changed that needs a full transaction."""
    checkpoint = load_checkpoint(store)
    is_usable = checkpoint is not None and checkpoint.settings == settings.cached
    return checkpoint if checkpoint and is_usable and checkpoint.is_current(store) else None


def append_events(folder: str, end: Position, events: "Sequence[Event]") -> Position:
    """Seal and append one transaction, which is on the disk when this returns."""
    seq, prev = end.seq, end.hash or GENESIS
    for event in events:
        seq += 1
        event.seal(seq, prev, more=event is not events[-1])
        prev = event.hash
    segment, offset = (
        (end.segment, end.offset) if end.offset < SEGMENT_SIZE else (end.segment + 1, 0)
    )
    lines = b"".join(event.line() for event in events)
    files.append(segment_path(folder, segment), lines, sync=True)
    return Position(segment, offset + len(lines), seq, prev)


def _is_in_log(store: Store, end: Position, event: SafeEvent) -> bool:
    """Return whether the event is at `end` or just after it, where an interrupt can leave it."""
    line = event.line()
    places = ((end.segment, end.offset), (end.segment + 1, 0))
    return end.hash == event.hash or any(
        files.read(segment_path(store.log, number), offset, len(line)) == line
        for number, offset in places
    )


def _log_one(writer: Writer, event: SafeEvent) -> str:
    task = writer.checkpoint.reminder_for(Actor(event.host, event.session).key)[0]
    if task and isinstance(sent := event.payload, PromptSent):
        sent.task = task
    is_new = writer.add(event)
    writer.commit()
    return LOGGED if is_new else DUPLICATE
