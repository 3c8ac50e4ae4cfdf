"""The log's numbered files, and a place in them."""

import os

from recovery.store import files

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
