"""The files beside the segments, which hold what was taken out of the log or its second copy."""

import os
import re

from recovery.core import schema
from recovery.core.events import Event, is_linked, parse_event
from recovery.store import files
from recovery.store.best_copy import Ranks, event_lines, sound_events
from recovery.store.layout import Store
from recovery.store.reader import Log, type_pattern
from recovery.store.segments import segment_numbers, segment_path, unlike_segments

# Half of a write; lines that fail their hash; sound events of another chain.
TORN, DAMAGED, DIVERGED = ".torn", ".damaged", ".diverged"


def set_aside_files(
    store: Store, endings: tuple[str, ...] = (TORN, DAMAGED, DIVERGED)
) -> list[str]:
    folders = [store.log, *filter(None, [store.mirror, store.path("edits")])]
    paths = (os.path.join(folder, name) for folder in folders for name in files.names_in(folder))
    return [path for path in paths if path.endswith(endings)]


def erasure_ranks(store: Store) -> Ranks:
    """Return the digests of erased texts, from every copy of the log."""
    folders = [store.log, *filter(None, [store.mirror])]
    paths = [segment_path(folder, n) for folder in folders for n in segment_numbers(folder)]
    is_erasure = re.compile(type_pattern((schema.Erasure.event_type,))).search
    ranks: Ranks = {}
    for path in [*paths, *set_aside_files(store, (DAMAGED, DIVERGED))]:
        content = files.read(path) or b""
        lines = filter(is_erasure, event_lines(content)) if is_erasure(content) else ()
        for event in filter(None, map(parse_event, lines)):
            if is_linked(event) and isinstance(erasure := event.payload, schema.Erasure):
                ranks |= dict.fromkeys(erasure.erased.values(), event.seq)
    return ranks


def stray_events(store: Store, log: Log) -> list[Event]:
    """Return the sound events that are in the second copy or set aside, and not in the log."""
    paths = set_aside_files(store, (DAMAGED, DIVERGED))
    paths += [segment_path(store.mirror or "", number) for number in unlike_segments(store)]
    if not paths:
        return []
    lines = (line for path in paths for line in event_lines(files.read(path) or b""))
    found = {event.hash: event for event in sound_events(lines, erasure_ranks(store))}
    for _, content in log.chunks():
        for known in re.findall(rb'"(?:hash|merged)": ?"(\w{64})"', content):
            found.pop(known.decode(), None)
    return list(found.values())


def drop_settled_lines(store: Store) -> None:
    """Once no event is stray, leave only the damaged lines in what was set aside."""
    paths = set_aside_files(store, (DAMAGED, DIVERGED))
    erasures = erasure_ranks(store) if paths else {}
    for path in paths:
        lines = event_lines(files.read(path) or b"")
        damaged = [line for line in lines if not any(sound_events([line], erasures))]
        if damaged != lines or path.endswith(DIVERGED):
            if damaged:
                name = path.removesuffix(DIVERGED).removesuffix(DAMAGED) + DAMAGED
                files.save(name, b"\n".join([*damaged, b""]), sync=True)
            if not damaged or path.endswith(DIVERGED):
                files.remove(path)
