"""Appending to the log and to its views. The caller holds the lock and saves the checkpoint."""

from recovery.core.events import GENESIS, Event
from recovery.core.schema import PromptSent
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.history import history_entry, history_header, history_name
from recovery.store.layout import Store
from recovery.store.mirror import copy_new_bytes
from recovery.store.segments import SEGMENT_SIZE, Position, segment_path
from recovery.store.settings import Settings
from recovery.text import storable

LONGEST_TEXT = 16 * 1024 * 1024


def redact_event(event: Event, settings: Settings) -> Event:
    """Every event passes through here before it reaches any file."""
    tally: dict[str, int] = event.payload.redacted or {}
    clipped = False

    def safe(text: str) -> str:
        nonlocal clipped
        # Redacted first, so that a secret is never cut into a half that no rule knows.
        text = settings.redact(storable(text), tally)
        if len(text) * 4 <= LONGEST_TEXT or len(raw := text.encode()) <= LONGEST_TEXT:
            return text
        clipped = True
        kept = raw[:LONGEST_TEXT].decode(errors="ignore")
        return f"{kept}\n[CLIPPED: {len(raw) - LONGEST_TEXT:,} more bytes were not kept]"

    event.rewrite_text(safe)
    if tally:
        event.payload.redacted = tally
    if clipped:
        event.payload.clipped = True
    return event


def append_events(folder: str, end: Position, events: list[Event]) -> Position:
    """One transaction, on the disk when this returns."""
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


def commit_events(store: Store, checkpoint: Checkpoint, events: list[Event]) -> None:
    checkpoint.move_to(store, append_events(store.log, checkpoint.end, events))
    copy_new_bytes(store, [checkpoint.end.segment])


def append_view(store: Store, checkpoint: Checkpoint, name: str, header: str, entry: str) -> None:
    found = files.signature(store.path(name))
    if checkpoint.written.get(name, found) != found:
        checkpoint.note_changed_externally(name)
    files.append(store.path(name), (entry if found else header + entry).encode())
    checkpoint.note_written(store, name)


def append_history(store: Store, checkpoint: Checkpoint, prompt: Event) -> None:
    day = prompt.at[:10]
    if isinstance(sent := prompt.payload, PromptSent):
        append_view(
            store, checkpoint, history_name(day), history_header(day), history_entry(prompt, sent)
        )


def delivery_key(event: Event) -> str:
    """What two deliveries of one event have in common."""
    text = sent.text if isinstance(sent := event.payload, PromptSent) else ""
    return f"{event.type} {event.host} {event.session} {text}"
