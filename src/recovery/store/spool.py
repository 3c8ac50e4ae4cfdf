"""Events that wait for the next writer, one file each, written without the lock."""

import os
import time

from recovery.core.events import Event, parse_event
from recovery.store import files
from recovery.store.layout import Store
from recovery.store.safe_event import SafeEvent

_ABANDONED_AFTER = 60


def put(store: Store, event: SafeEvent) -> None:
    """Save an event in a file of its own, synced to the disk.

    The file's name goes into the event, so a writer killed while draining never doubles it.
    """
    name = event.payload.spool = files.unique_name()
    files.save(store.path("spool", f"{name}.json"), event.line(), sync=True)


def waiting(store: Store, set_aside: bool = True) -> list[Event]:
    """Return the spooled events, oldest first. With `set_aside`, move torn files to edits/."""
    events = []
    for name in files.names_in(store.path("spool")):
        path = store.path("spool", name)
        try:
            if (
                name.endswith(".tmp")
                and abs(time.time() - os.lstat(path).st_mtime) < _ABANDONED_AFTER
            ):
                continue
            event = parse_event(files.read(path) or b"")
            if event and name == f"{event.payload.spool}.json":
                events.append(event)
            elif set_aside:
                files.make_folder(store.path("edits"))
                files.rename(path, store.path("edits", f"spool-{name}.torn"))
        except FileNotFoundError:
            continue  # Its writer renamed it meanwhile.
    return events


def discard(store: Store, events: list[Event]) -> None:
    for event in events:
        if name := event.payload.spool:
            files.remove(store.path("spool", f"{os.path.basename(name)}.json"))
