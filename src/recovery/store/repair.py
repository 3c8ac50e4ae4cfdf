"""Mending a log: setting a torn tail aside, and restoring events from the second copy.

The caller holds the lock. Nothing is discarded: what is taken out stays beside its segment.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from recovery.core import schema
from recovery.core.events import Event, link, parse_event
from recovery.store import files
from recovery.store.layout import Store
from recovery.store.reader import Log, find_end, lines_of
from recovery.store.segments import Position, segment_numbers, segment_path


def cut_torn_tail(folder: str, end: Position) -> bool:
    path = segment_path(folder, end.segment)
    tail = files.read(path, end.offset)
    if tail:
        files.save(f"{path}.{files.unique_name()}.torn", tail, sync=True)
        os.truncate(path, end.offset)
    if end.offset and files.read(path, end.offset - 1) != b"\n":
        files.append(path, b"\n", sync=True)
        end.offset += 1
    return bool(tail)


def events_only_in_copy(store: Store, end: Position) -> int:
    return max(0, find_end(store.mirror).seq - end.seq) if store.mirror else 0


def restore_segments(
    store: Store, first: int = 1, guard: Callable[[], AbstractContextManager[None]] = nullcontext
) -> int:
    """Rewrite each segment from the best copy of each event, and return how many came back.

    A caller without the lock passes it as `guard`, which is held for one segment at a time.
    """
    folders = [store.log, *filter(None, [store.mirror])]
    erasure_digests = {
        digest
        for folder in folders
        for _, erasure in Log(folder, find_end(folder)).of_kind(schema.Erasure)
        for digest in erasure.erased.values()
    }
    restored = 0
    for number in sorted({n for folder in folders for n in segment_numbers(folder) if n >= first}):
        with guard():
            restored += _restore_segment(store, number, erasure_digests)
    return restored


def _restore_segment(store: Store, number: int, erasure_digests: set[str]) -> int:
    path = segment_path(store.log, number)
    own = files.read(path) or b""
    best = _best_lines([own, *_other_copies(store, number)], erasure_digests)
    content = b"".join(line + b"\n" for line in best)
    if not content.startswith(own):
        files.save(f"{path}.{files.unique_name()}.damaged", own, sync=True)
    if content != own:
        files.save(path, content, sync=True)
    return len(set(best) - set(lines_of(own)))


def _other_copies(store: Store, number: int) -> list[bytes]:
    if store.mirror is None:
        return []
    name = os.path.basename(segment_path(store.mirror, number))
    names = [found for found in files.names_in(store.mirror) if found.startswith(name)]
    return [files.read(os.path.join(store.mirror, found)) or b"" for found in names]


def _best_lines(copies: list[bytes], erasure_digests: set[str]) -> list[bytes]:
    """Return the first sound line for each `seq`, or failing that the first readable one."""
    best: dict[int, tuple[bool, bytes]] = {}
    for line in dict.fromkeys(line for content in copies for line in lines_of(content)):
        if event := parse_event(line):
            is_sound = _is_sound(event, erasure_digests)
            if event.seq not in best or is_sound > best[event.seq][0]:
                best[event.seq] = (is_sound, line)
    return [best[seq][1] for seq in sorted(best)]


def _is_sound(event: Event, erasure_digests: set[str]) -> bool:
    digest = event.text_digest()
    return event.hash == link(event.prev, event.body()) and (
        digest == event.digest or digest in erasure_digests
    )
