"""Which version of which file a `restore` means."""

import os
from dataclasses import dataclass

from recovery.errors import Refusal
from recovery.restore import limits
from recovery.restore.diff import git_mode
from recovery.restore.discarded import Loss
from recovery.restore.points import Point
from recovery.restore.versions import (
    Held,
    Skipped,
    Version,
    changed_paths,
    held_at,
    held_now,
    ignored_among,
    skipped_at,
)
from recovery.store.layout import FOLDER, ProjectRoot

# File times come from a coarser clock than ours.
_CLOCK_LAG = 0.02


@dataclass(frozen=True)
class Chosen:
    """What a file is to hold, and the point that it comes from. None removes the file."""

    version: Version | None
    point: int


class Chooser:
    """Collects what to write, and the files of a folder that must be passed over."""

    def __init__(self, project: ProjectRoot, points: list[Point], present: Point) -> None:
        self.project = project
        self.points = points
        self.present = present
        self.chosen: dict[str, Chosen] = {}
        self.skipped: dict[str, str] = {}

    def from_point(self, path: str, point: Point, is_folder: bool) -> None:
        """Choose the file, or all that differs in the folder, as it was at the point."""
        changed = changed_paths(self.project, point, self.present) if is_folder else []
        paths = _within(path, changed) if is_folder else [path]
        # A point does not list ignored files, so under other rules any file may have been there.
        under_other_rules = tuple(
            name.removesuffix(".gitignore")
            for name in changed
            if name.rpartition("/")[2] == ".gitignore"
        )
        for name, held in held_at(self.project, point, paths).items():
            then, now = held, held_now(self.project, name)
            if then is None and not is_folder and (now is None or self._is_ignored(name)):
                raise self._no_copy(name, f"did not exist at point {point.number}")
            is_new = then is None and now
            if is_new and (name.startswith(under_other_rules) or self._is_older_than(name, point)):
                then = Skipped(limits.WAS_IGNORED)
            if isinstance(then, Skipped):
                if not is_folder:
                    raise Refusal(f"Point {point.number} has no copy of {name}: it {then.reason}.")
                self.skipped[name] = then.reason
            elif is_folder and isinstance(now, Skipped):
                self.skipped[name] = now.reason
            elif not is_same(then, now, is_exact=name in point.copies):
                self.chosen[name] = Chosen(then, point.number)

    def newest_copy(self, path: str) -> None:
        """Choose the newest copy that differs from the file."""
        now, tried = held_now(self.project, path), set()
        for point in self.points:
            if (copy := point.copies.get(path)) and (copy.blob, copy.mode) not in tried:
                tried.add((copy.blob, copy.mode))
                then = held_at(self.project, point, [path])[path]
                if isinstance(then, Version) and not is_same(then, now, is_exact=True):
                    self.chosen[path] = Chosen(then, point.number)
                    return
            elif point.skipped.get(path) == limits.IS_ERASED:
                continue
            elif reason := skipped_at(point, path):
                # An older copy is not what was lost, so it is given only when asked for.
                older = next((p.number for p in self.points if path in p.copies), None)
                how = f" An older one: --from {older}" if older else ""
                raise Refusal(f"Point {point.number} has no copy of {path}: it {reason}.{how}")
        if tried:
            raise Refusal(f"No copy of {path} differs from the file.")
        raise self._no_copy(path, "was not listed as uncommitted at any point")

    def lost_in_folder(self, folder: str, lost: list[Loss]) -> None:
        """Choose the discarded work in a folder or, with none, its files that are missing."""
        by_number = {point.number: point for point in self.points}
        wanted = {loss.path: by_number[loss.point] for loss in lost if _within(folder, [loss.path])}
        holders = [point for point in self.points if _within(folder, list(point.copies))]
        if holders and not (wanted or os.path.lexists(self._place(folder))):
            wanted = dict.fromkeys(_within(folder, list(holders[0].copies)), holders[0])
        if not wanted:
            raise Refusal(
                f"No work in {folder} is known to be discarded. Name a file, or give --from POINT. "
                "See the points with: recover restore --list"
            )
        for path, point in wanted.items():
            self.from_point(path, point, is_folder=False)
            self.skipped |= {
                name: point.skipped[name] for name in _within(folder, list(point.skipped))
            }

    def is_folder(self, path: str) -> bool:
        """Return whether the path is a folder, now or in the points. A file's copy comes first."""
        if any(path in point.copies for point in self.points):
            return False
        place = self._place(path)
        was_one = any(_within(path, [*p.copies, *p.deleted]) for p in (*self.points, self.present))
        return was_one or (os.path.isdir(place) and not os.path.islink(place))

    def _place(self, path: str) -> str:
        return os.path.join(self.project.root, path)

    def _is_older_than(self, path: str, point: Point) -> bool:
        return os.lstat(self._place(path)).st_ctime < point.moment - _CLOCK_LAG

    def _is_ignored(self, path: str) -> bool:
        return bool(ignored_among(self.project, self.present, [path]))

    def _no_copy(self, path: str, otherwise: str) -> Refusal:
        if path.startswith(f"{FOLDER}/"):
            return Refusal(f"{path} is the store's, and comes back with: recover init")
        reasons = (skipped_at(point, path) for point in (*self.points, self.present))
        reason = next(filter(None, reasons), limits.IS_IGNORED if self._is_ignored(path) else None)
        return Refusal(f"There is no copy of {path}: it {reason or otherwise}.")


def is_same(one: Held, other: Held, is_exact: bool = False) -> bool:
    """Return whether they are equal. Unless `is_exact`, modes count only as git sees them."""
    if isinstance(one, Version) and isinstance(other, Version) and not is_exact:
        return (one.content, git_mode(one)) == (other.content, git_mode(other))
    return one == other


def _within(folder: str, paths: list[str]) -> list[str]:
    return [path for path in paths if folder == "." or path.startswith(f"{folder}/")]
