"""Finishing what a killed writer left, and noticing what someone else did to the log."""

from recovery.core.events import Event, parse_event
from recovery.store import spool
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import Store
from recovery.store.reader import Log, find_end, lines_of
from recovery.store.repair import cut_torn_tail, events_only_in_copy, restore_segments
from recovery.store.segments import log_contains
from recovery.store.settings import Settings
from recovery.store.state_cache import drop_state
from recovery.store.views import Staging, entries_for, views_touched_by
from recovery.text import counted


def catch_up(store: Store, checkpoint: Checkpoint, settings: Settings) -> list[str]:
    """Bring the checkpoint and the views level with the log. Return what the user should know."""
    faults = []
    end = find_end(store.log)
    if events_only_in_copy(store, end):
        restored = restore_segments(store, end.segment)
        faults.append(
            f"The log was cut short; {counted(restored, 'event')} came back from the second copy."
        )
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
    is_explained = has_only_grown and (unfinished or was_torn)
    if checkpoint.log_signature and not is_explained:
        checkpoint.note_changed_externally("log")
        drop_state(store)

    spool.discard(store, unfinished)
    names = views_touched_by(unfinished)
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
    return faults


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
