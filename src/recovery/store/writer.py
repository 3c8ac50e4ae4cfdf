"""The one writer: hooks, commands and `forget` all append to the log through `Writer`."""

import errno
import time

from recovery import clock
from recovery.core.actor import Actor
from recovery.core.events import GENESIS, Event
from recovery.core.schema import PromptSent, SessionEnded, SessionStarted, TurnEnd, TurnFailed
from recovery.errors import Busy, Refusal, describe
from recovery.store import files
from recovery.store.checkpoint import KEPT, Checkpoint, load_checkpoint
from recovery.store.history import history_entry
from recovery.store.layout import Store, ViewEntry
from recovery.store.lock import HOOK_WAIT, Lock
from recovery.store.safe_event import SafeEvent, redact_for_spool
from recovery.store.segments import SEGMENT_SIZE, Position, copy_new_bytes, segment_path
from recovery.store.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    OnceLogged = Callable[[Checkpoint], None]

LOGGED, DUPLICATE, SPOOLED, UNSAVED = "logged", "duplicate", "spooled", "unsaved"
_DUPLICATE_WITHIN = 30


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
        if _is_duplicate_delivery(self.checkpoint, event):
            return False
        _note_turn(self.checkpoint, event)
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


def submit(
    store: Store, settings: Settings, event: Event, once_logged: "OnceLogged | None" = None
) -> Submitted:
    """Put a hook's event in the log if the checkpoint is up to date, and else in the spool.

    `once_logged` may change the checkpoint before it is saved, which spares a second save.
    """
    safe, slow = redact_for_spool(event, settings)  # Before the lock: a prompt can be 16 MB.
    if slow:
        spool_event(store, safe)
        return Submitted(safe, SPOOLED, slow)
    checkpoint, cause = None, None
    try:
        with Lock(store.path("lock"), HOOK_WAIT):
            if checkpoint := checkpoint_if_up_to_date(store, settings):
                return Submitted(safe, _log_one(Writer(store, checkpoint), safe, once_logged))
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


def _log_one(writer: Writer, event: SafeEvent, once_logged: "OnceLogged | None") -> str:
    task = writer.checkpoint.reminder_for(Actor(event.host, event.session).key)[0]
    if task and isinstance(sent := event.payload, PromptSent):
        sent.task = task
    if (is_new := writer.add(event)) and once_logged:
        writer.append()
        once_logged(writer.checkpoint)
    writer.commit()
    return LOGGED if is_new else DUPLICATE


def _is_duplicate_delivery(checkpoint: Checkpoint, event: Event) -> bool:
    """Return whether a hook's event already came through another config entry, and note it."""
    payload = event.payload
    if payload.via is None:
        return False
    text = payload.text if isinstance(payload, PromptSent) else ""
    key = files.checksum(f"{event.type} {event.host} {event.session} {text}".encode())
    moment = _moment_of(event)
    checkpoint.recent_deliveries = [
        delivery
        for delivery in checkpoint.recent_deliveries[-KEPT:]
        if abs(moment - delivery["at"]) < _DUPLICATE_WITHIN
    ]
    # Some hosts report one ending several times, or once for each try.
    sender = Actor(event.host, event.session).key
    latest = [d["key"] for d in checkpoint.recent_deliveries if d["sender"] == sender][-1:]
    if isinstance(payload, SessionEnded | TurnFailed) and latest == [key]:
        return True
    for delivery in checkpoint.recent_deliveries:
        if delivery["key"] == key and payload.via not in delivery["entries"]:
            delivery["entries"].append(payload.via)
            return True
    checkpoint.recent_deliveries.append(
        {"key": key, "sender": sender, "at": moment, "entries": [payload.via]}
    )
    return False


def _note_turn(checkpoint: Checkpoint, event: Event) -> None:
    """Note an event that begins or ends a session's turn."""
    payload, key = event.payload, Actor(event.host, event.session).key
    if payload.replayed:
        return
    is_start = isinstance(payload, SessionStarted) and not payload.mid_turn
    if is_start or (isinstance(payload, PromptSent) and not payload.imported):
        checkpoint.turns.pop(key, None)
        begun = (_moment_of(event), not is_start)
        checkpoint.turns = dict([*checkpoint.turns.items(), (key, begun)][-KEPT:])
    elif isinstance(payload, TurnEnd | SessionEnded) and key in checkpoint.turns:
        checkpoint.turns[key] = (checkpoint.turns[key][0], False)


def _moment_of(event: Event) -> float:
    """Return when it happened. Only a spooled event's time is parsed, which needs `datetime`."""
    return time.time() if event.payload.spool is None else clock.epoch(event.at)
