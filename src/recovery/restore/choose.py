"""Which version of which file a `restore` means."""

import os
from dataclasses import dataclass

from recovery.errors import Refusal
from recovery.fingerprint import blob_id
from recovery.restore import limits
from recovery.restore.diff import git_mode
from recovery.restore.known import as_of
from recovery.restore.losses import Loss
from recovery.restore.points import Point, Series
from recovery.restore.versions import (
    Held,
    Skipped,
    Version,
    changed_paths,
    held_at,
    held_now,
    ignored_now,
    skipped_at,
)
from recovery.store.layout import FOLDER

# File times come from a coarser clock than ours.
_CLOCK_LAG = 0.02


@dataclass(frozen=True)
class Chosen:
    """What a file is to hold, and the point that it comes from. None removes the file."""

    version: Version | None
    point: int
    # The file with newer work, beside which this one is written.
    beside: str | None = None


class Chooser:
    """Collects what to write, and the files of a folder that must be passed over."""

    def __init__(self, series: Series, present: Point, losses: list[Loss]) -> None:
        self.series = series
        self.points = list(series.points())
        self.present = present
        self.losses = [loss for loss in losses if loss.is_open]
        self.chosen: dict[str, Chosen] = {}
        self.skipped: dict[str, str] = {}
        # The losses that are made good once the chosen files are written.
        self.settled: list[Loss] = []

    def from_point(self, path: str, point: Point, is_folder: bool) -> None:
        """Choose the file, or all that differs in the folder, as it was at the point."""
        point = as_of(self.points, point, self.present)
        changed = changed_paths(self.series, point, self.present) if is_folder else []
        paths = _within(path, changed) if is_folder else [path]
        # A point does not list ignored files, so under other rules any file may have been there.
        under_other_rules = tuple(
            name.removesuffix(".gitignore")
            for name in changed
            if name.rpartition("/")[2] == ".gitignore"
        )
        for name, held in held_at(self.series, point, paths).items():
            then, now = held, held_now(self.series, name)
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

    def file(self, path: str) -> None:
        """Choose the version that was lost last or, with no loss, the newest copy that differs."""
        lost = [loss for loss in self.losses if loss.path == path]
        if not lost:
            self._newest_copy(path)
            return
        version = self._lost_version(lost[-1])
        if isinstance(version, Skipped):
            raise self._only_older(path, lost[-1].point, version.reason)
        self.chosen[path] = Chosen(version, lost[-1].point)
        self.settled.append(lost[-1])

    def lost(self, path: str) -> bool:
        """Choose the lost work in a file or a folder, and return whether there is any.

        A version goes beside its file if that has newer work, or gets a later version back.
        """
        lost = [loss for loss in self.losses if loss.path == path or _within(path, [loss.path])]
        for loss in reversed([loss for loss in lost if loss not in self.settled]):
            version = self._lost_version(loss)
            self.settled.append(loss)
            if isinstance(version, Skipped):
                self.skipped[loss.path] = version.reason
            elif loss.path in self.chosen or self._has_newer_work(loss):
                self.chosen[self._name_beside(loss, version)] = Chosen(
                    version, loss.point, loss.path
                )
            else:
                self.chosen[loss.path] = Chosen(version, loss.point)
        return bool(lost)

    def missing_folder(self, folder: str) -> bool:
        """Choose the newest copies of a folder that is gone, and return whether there are any."""
        scans = (point for point in self.points if point.is_scan)
        holder = next((point for point in scans if _within(folder, list(point.copies))), None)
        if holder is None or os.path.lexists(self._place(folder)):
            return False
        for path in _within(folder, list(holder.copies)):
            self.from_point(path, holder, is_folder=False)
        self.skipped |= {
            name: holder.skipped[name] for name in _within(folder, list(holder.skipped))
        }
        return True

    def _newest_copy(self, path: str) -> None:
        now, tried = held_now(self.series, path), set()
        for point in self.points:
            if (copy := point.copies.get(path)) and copy.version not in tried:
                tried.add(copy.version)
                then = held_at(self.series, point, [path])[path]
                if isinstance(then, Version) and not is_same(then, now, is_exact=True):
                    self.chosen[path] = Chosen(then, point.number)
                    return
            elif point.skipped.get(path) in (None, limits.IS_ERASED, limits.IS_PRUNED):
                continue
            elif now is None and not tried:
                raise self._only_older(path, point.number, point.skipped[path])
        if tried:
            raise Refusal(f"No copy of {path} differs from the file.")
        raise self._no_copy(path, "was not listed as uncommitted at any point")

    def _only_older(self, path: str, number: int, reason: str) -> Refusal:
        """An older copy is not what was lost, so it is given only when asked for."""
        older = next((point.number for point in self.points if path in point.copies), None)
        how = f" An older one: --from {older}" if older else ""
        return Refusal(f"Point {number} has no copy of {path}: it {reason}.{how}")

    def _lost_version(self, loss: Loss) -> Version | Skipped:
        holder = next((point for point in self.points if point.number == loss.point), Point())
        copy, content = holder.copies.get(loss.path), self.series.home.content(loss.blob)
        if copy is None or content is None:
            return Skipped(loss.reason or limits.IS_DAMAGED)
        return Version(content, copy.mode)

    def _has_newer_work(self, loss: Loss) -> bool:
        now = held_now(self.series, loss.path)
        if now is None:
            return os.path.lexists(self._place(loss.path))
        if isinstance(now, Skipped) or self._is_ignored(loss.path):
            return True
        return bool(now.content.strip()) and blob_id(now.content) not in loss.replaceable

    def _name_beside(self, loss: Loss, version: Version) -> str:
        name = f"{loss.path}.recovered-{loss.point}"
        while held_now(self.series, name) not in (None, version):
            name += "_"
        return name

    def is_folder(self, path: str) -> bool:
        """Return whether the path is a folder, now or in the points. A file's copy comes first."""
        if any(path in point.copies for point in self.points):
            return False
        place = self._place(path)
        was_one = any(_within(path, [*p.copies, *p.deleted]) for p in (*self.points, self.present))
        return was_one or (os.path.isdir(place) and not os.path.islink(place))

    def _place(self, path: str) -> str:
        return os.path.join(self.series.root, path)

    def _is_older_than(self, path: str, point: Point) -> bool:
        return os.lstat(self._place(path)).st_ctime < point.moment - _CLOCK_LAG

    def _is_ignored(self, path: str) -> bool:
        return bool(ignored_now(self.series, self.present, [path]))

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
