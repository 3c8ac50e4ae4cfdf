"""A restore point, and the JSON file that lists its copies."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from recovery.jsonio import parse_object
from recovery.restore.turn_note import points_folder
from recovery.store import files
from recovery.store.layout import ProjectRoot

# Why a point was made.
TURN_START, BEFORE_DISCARD, AFTER_DISCARD = "turn start", "before a command", "after a command"
TURN_END, BEFORE_RESTORE, DISMISSAL = "turn end", "before a restore", "dismissal"


class Copy(NamedTuple):
    """One file's copy. `mode` is from `lstat`, and `signature` shows an untouched file.

    `indexed` is the id of what git's index has for it, and `is_staged` says that the file is that.
    """

    blob: str
    mode: int
    size: int
    signature: str
    indexed: str
    is_staged: bool


@dataclass
class Point:
    """The uncommitted files at one moment. Every other file was as in `heads`."""

    number: int = 0
    moment: float = 0
    reason: str = ""
    # The commit of the project under "", and of each submodule under its path with a slash.
    heads: dict[str, str | None] = field(default_factory=dict)
    # The commits made in the same second, which their dates cannot tell from later ones.
    just_made: list[str] = field(default_factory=list)
    copies: dict[str, Copy] = field(default_factory=dict)
    deleted: list[str] = field(default_factory=list)
    # Why each other uncommitted file has no copy.
    skipped: dict[str, str] = field(default_factory=dict)
    # The point at the start of the turn whose changes this one holds; 0 if it holds none.
    turn_start: int = 0
    # For each file whose uncommitted work is gone since the point before, that point.
    discarded: dict[str, int] = field(default_factory=dict)
    # The files that the restore after this point wrote.
    restored: list[str] = field(default_factory=list)

    def holds_the_same_as(self, other: "Point") -> bool:
        return self._content() == other._content()

    def _content(self) -> object:
        copies = {path: (copy.blob, copy.mode) for path, copy in self.copies.items()}
        return self.heads, copies, self.deleted, self.skipped


def numbers_in(folder: str) -> list[int]:
    names = (name.removesuffix(".json") for name in files.names_in(folder))
    return sorted(int(name) for name in names if name.isascii() and name.isdecimal())


def point_path(folder: str, number: int) -> str:
    return os.path.join(folder, f"{number:06}.json")


def save_point(folder: str, point: Point) -> None:
    # ASCII escapes keep a name that is no UTF-8.
    files.save(point_path(folder, point.number), json.dumps(vars(point)).encode())


def load_point(folder: str, number: int) -> Point | None:
    """Return the point; None if it is gone or its file is damaged."""
    fields = parse_object(files.read(point_path(folder, number)) or b"") or {}
    blank = vars(Point(moment=0.0))
    if any(type(fields.get(name)) is not type(default) for name, default in blank.items()):
        return None
    point = Point(**{name: fields[name] for name in blank})
    try:
        point.copies = {path: Copy(*copy) for path, copy in fields["copies"].items()}
    except TypeError:
        return None
    return point


def points_in(folder: str) -> Iterator[Point]:
    """Yield the points, newest first."""
    return filter(None, (load_point(folder, number) for number in reversed(numbers_in(folder))))


def points_of(project: ProjectRoot) -> Iterator[Point]:
    return points_in(points_folder(project))
