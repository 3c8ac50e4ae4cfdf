"""Mending a log: setting a torn tail aside, and restoring events from the second copy.

The caller holds the lock. Nothing is discarded: what is taken out stays beside its segment.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass

from recovery.core.events import GENESIS, is_linked, parse_event
from recovery.core.schema import Erasure
from recovery.store import files
from recovery.store.best_copy import Ranks, best_lines, sound_events
from recovery.store.layout import Store
from recovery.store.reader import lines_of
from recovery.store.segments import Position, segment_numbers, segment_path
from recovery.store.set_aside import DAMAGED, DIVERGED, TORN, erasure_ranks
from recovery.store.unfinished import note_restore


def cut_torn_tail(folder: str, end: Position) -> bool:
    path = segment_path(folder, end.segment)
    tail = files.read(path, end.offset)
    if tail:
        files.save(f"{path}.{files.unique_name()}{TORN}", tail, sync=True)
        os.truncate(path, end.offset)
    if end.offset and files.read(path, end.offset - 1) != b"\n":
        files.append(path, b"\n", sync=True)
        end.offset += 1
    return bool(tail)


@dataclass
class Restored:
    """How many events came back, and whether `forget` had been run on any of them since."""

    events: int = 0
    has_erasure: bool = False
    mended_copy: bool = False


def restore_segments(
    store: Store,
    numbers: list[int] | None = None,
    guard: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Restored:
    """Rewrite those segments, by default all, from the best copy of each event, in both places.

    A caller without the lock passes it as `guard`, which is held for one segment at a time.
    """
    folders = [store.log, *filter(None, [store.mirror])]
    result, erasures = Restored(), erasure_ranks(store)
    every = sorted({number for folder in folders for number in segment_numbers(folder)})
    for number in every if numbers is None else numbers:
        with guard():
            _restore_segment(store, number, erasures, result)
    return result


def _restore_segment(store: Store, number: int, erasures: Ranks, result: Restored) -> None:
    path = segment_path(store.log, number)
    own = files.read(path) or b""
    copies = [own, *(files.read(other) or b"" for other in _other_copies(store, number))]
    best = best_lines(copies, erasures, _head_before(store, number))
    content = b"".join(line + b"\n" for line in best.values())
    if content != own:
        old = set(lines_of(own))
        if any(
            event.type == Erasure.event_type or event.text_digest() in erasures
            for event in sound_events(set(best.values()) - old, erasures)
        ):
            result.has_erasure = True
            note_restore(store, has_erasure=True)
        _replace(path, own, content, best, erasures)
        result.events += len(set(best.values()) - old)
    if store.mirror:
        copy = segment_path(store.mirror, number)
        with suppress(OSError):  # A sandboxed shell cannot write there.
            if not content.startswith(old_copy := files.read(copy) or b""):
                _replace(copy, old_copy, content, best, erasures)
                result.mended_copy = True


def _replace(path: str, old: bytes, new: bytes, best: dict[str, bytes], erasures: Ranks) -> None:
    """Write a segment, and set aside its old lines that are damaged or not in the new one."""
    kept = set(best.values())
    gone = [line for line in lines_of(old) if line not in kept]
    sound = {event.line()[:-1]: event for event in sound_events(gone, erasures)}
    # A sound line whose event is still there is its text from before an erasure.
    aside = [line for line in gone if line not in sound or sound[line].hash not in best]
    if aside and not new.startswith(old):
        ending = DIVERGED if any(line in sound for line in aside) else DAMAGED
        files.save(f"{path}.{files.unique_name()}{ending}", b"\n".join([*aside, b""]), sync=True)
    if new:
        files.save(path, new, sync=True)
    else:
        files.remove(path)


def _other_copies(store: Store, number: int) -> list[str]:
    """Return the second copy of a segment, then what was set aside from it."""
    if store.mirror is None:
        return []
    name = os.path.basename(segment_path(store.mirror, number))
    found = (other for other in files.names_in(store.mirror) if other.startswith(name))
    return [os.path.join(store.mirror, other) for other in found if not other.endswith(".tmp")]


def _head_before(store: Store, number: int) -> str | None:
    """Return the hash that the segment's first event must follow, if that is known."""
    if number == 1:
        return GENESIS
    last = lines_of(files.read(segment_path(store.log, number - 1)) or b"")[-1:]
    return next(
        (event.hash for event in map(parse_event, last) if event and is_linked(event)), None
    )
