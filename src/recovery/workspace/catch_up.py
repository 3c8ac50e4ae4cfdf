"""Finishing what a killed writer left, and noticing what someone else did to the log."""

from contextlib import suppress

from recovery.core.events import Event, parse_event
from recovery.errors import Refusal
from recovery.store import spool
from recovery.store.checkpoint import MENDED_LOG, Checkpoint
from recovery.store.kept_files import take_back_newer_files
from recovery.store.layout import Store
from recovery.store.reader import Log, find_end, lines_of
from recovery.store.repair import cut_torn_tail, restore_segments
from recovery.store.segments import log_contains, unlike_segments
from recovery.store.set_aside import stray_events
from recovery.store.settings import Settings
from recovery.store.state_cache import drop_state
from recovery.store.unfinished import unfinished_job
from recovery.store.views import Staging, entries_for, views_touched_by
from recovery.text import counted


def catch_up(store: Store, checkpoint: Checkpoint, settings: Settings) -> tuple[list[str], int]:
    """Bring the log, its second copy, the views and the checkpoint level.

    Return what the user should know, and how many events came back.
    """
    was_as_left = checkpoint.matches_log(store)
    # A backup brings its own checkpoint, or none. One of a damaged log is as far on as the copy.
    is_backup = checkpoint.end.seq < _end_of_copy(store)
    faults, restored = _reconcile(store, settings, is_backup)
    end = find_end(store.log)
    was_torn = cut_torn_tail(store.log, end)
    if end.seq < checkpoint.end.seq:
        faults.append(
            f"The log has lost its last {counted(checkpoint.end.seq - end.seq, 'event')}. Run: "
            "recover verify"
        )

    log = Log(store.log, end)
    has_only_grown = log_contains(store.log, checkpoint.end)
    unfinished = unfinished_events(log, checkpoint)
    is_explained = has_only_grown and (unfinished or was_torn or was_as_left)
    if checkpoint.log_signature and not is_explained:
        checkpoint.note_changed_externally(MENDED_LOG if restored else "log")
    if restored or (checkpoint.log_signature and not is_explained):
        drop_state(store)

    spool.discard(store, unfinished)
    # An unfinished job writes every view again, and may have to erase from them.
    names = views_touched_by(unfinished) if unfinished_job(store) is None else set()
    with Staging(store) as staging:
        staging.add(entries_for(log, names))
        for name in names:
            if kept := staging.publish(name, settings):
                faults.append(
                    f".recovery/{name} did not match the log and was written again; "
                    f"the old text is in {kept}."
                )
            checkpoint.note_written(store, name)
    checkpoint.move_to(store, end)
    return faults, restored


def _end_of_copy(store: Store) -> int:
    try:
        return find_end(store.mirror).seq if store.mirror else 0
    except (OSError, Refusal):
        return 0


def _reconcile(store: Store, settings: Settings, is_backup: bool) -> tuple[list[str], int]:
    """Mend each copy of the log from the other."""
    try:
        numbers = unlike_segments(store)
    except OSError:
        numbers = []  # `doctor` reports a second copy that cannot be read.
    if not numbers:
        return [], 0
    restored = restore_segments(store, numbers)
    faults = []
    if restored.events:
        faults.append(
            f"The log was cut short, changed or put back from a backup; "
            f"{counted(restored.events, 'event')} came back from the second copy."
        )
        with suppress(OSError):
            if is_backup:
                faults += take_back_newer_files(store, settings, restored.has_erasure)
    if restored.has_erasure:
        faults.append(
            "Text had been erased since, and is erased again. The backup's activity and copies "
            "of edits from before that were removed, since they may hold it."
        )
    if strays := stray_events(store, Log(store.log, find_end(store.log))):
        faults.append(stray_message(len(strays)))
    elif restored.mended_copy:
        faults.append("The log's second copy differed from it, and was written again.")
    return faults, restored.events


def stray_message(number: int) -> str:
    return (
        f"The log and its second copy diverged: the log lacks {counted(number, 'event')}. "
        "To merge them in: recover rebuild"
    )


def unfinished_events(log: Log, checkpoint: Checkpoint) -> list[Event]:
    """Return the events whose views a killed writer may not have written."""
    has_only_grown = log_contains(log.folder, checkpoint.end)
    return list(log.events(checkpoint.end)) if has_only_grown else _last_transaction(log)


def _last_transaction(log: Log) -> list[Event]:
    """Return the last transaction's events.

    Each writer finishes the one before, so only it can lag.
    """
    events: list[Event] = []
    for _, content in log.chunks(backwards=True):
        for event in filter(None, map(parse_event, reversed(lines_of(content)))):
            if events and not event.more:
                return events
            events.append(event)
    return events
