"""The log's numbered files, and their second copy in git's folder, which `git clean` spares."""

import os

from recovery.store import files
from recovery.store.layout import Store

# A transaction never spans two segments, so one can be larger than this.
SEGMENT_SIZE = 2_000_000


class Position:
    """A place in the log. Just after the event with this `seq` and `hash`."""

    def __init__(self, segment: int = 1, offset: int = 0, seq: int = 0, hash: str = "") -> None:
        self.segment = segment
        self.offset = offset
        self.seq = seq
        self.hash = hash


def segment_path(folder: str, number: int) -> str:
    return os.path.join(folder, f"{number:06}.jsonl")


def segment_numbers(folder: str) -> list[int]:
    names = files.names_in(folder)
    return [int(name[:6]) for name in names if name[6:] == ".jsonl" and name[:6].isdecimal()]


def log_contains(folder: str, position: Position) -> bool:
    """Return whether the log still has that event at that place."""
    ending = f'"hash":"{position.hash}"}}\n'.encode()
    path = segment_path(folder, position.segment)
    return files.read(path, max(0, position.offset - len(ending)), len(ending)) == ending


# The end of a line holds its hash, which stands for everything before it.
_COMPARED_BYTES = 160


def copy_new_bytes(store: Store, segments: list[int]) -> OSError | None:
    """Append to the second copy what it lacks of these segments, and return what prevented that.

    A sandboxed shell cannot write to .git, and the next hook then catches up.
    """
    if store.mirror is None:
        return None
    try:
        for number in segments:
            _copy_segment(segment_path(store.log, number), segment_path(store.mirror, number))
    except OSError as error:
        return error
    return None


def is_behind_or_level(store: Store, end: Position) -> bool:
    """Return whether the second copy ends as the log does there, or has yet to catch up."""
    if store.mirror is None:
        return True
    copy = segment_path(store.mirror, end.segment)
    start = max(0, files.size_of(copy) - _COMPARED_BYTES)
    try:
        ending = files.read(copy, start, _COMPARED_BYTES) or b""
        own = files.read(segment_path(store.log, end.segment), start, len(ending)) or b""
    except OSError:
        return True
    return own == ending and not os.path.lexists(segment_path(store.mirror, end.segment + 1))


def unlike_segments(store: Store) -> list[int]:
    """Return the segments in which the second copy has something that the log does not."""
    if store.mirror is None:
        return []
    return [
        number
        for number in segment_numbers(store.mirror)
        if not (files.read(segment_path(store.log, number)) or b"").startswith(
            files.read(segment_path(store.mirror, number)) or b""
        )
    ]


def bytes_not_copied(store: Store) -> int:
    if store.mirror is None:
        return 0
    sizes = (
        files.size_of(segment_path(store.log, n)) - files.size_of(segment_path(store.mirror, n))
        for n in segment_numbers(store.log)
    )
    return sum(max(0, size) for size in sizes)


def _copy_segment(original: str, copy: str) -> None:
    copied = files.size_of(copy)
    if copied == files.size_of(original):
        return
    start = max(0, copied - _COMPARED_BYTES)
    overlap = files.read(copy, start) or b""
    fresh = files.read(original, start) or b""
    if fresh.startswith(overlap):
        files.append(copy, fresh[len(overlap) :])
    else:
        # The log was altered, so this may be the only good copy; `rebuild` draws on it.
        files.rename(copy, f"{copy}.{files.unique_name()}.diverged")
        files.append(copy, files.read(original) or b"")
