"""Keeping the points within their limits. A hook starts this as a process of its own.

The lock is held for one small step at a time, so that no hook waits.
"""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from recovery import clock
from recovery.errors import Busy
from recovery.restore import limits
from recovery.restore.home import OWNER, Home, homes_in, is_named_by, on_disk
from recovery.restore.losses import load_losses, save_losses
from recovery.restore.points import Point, Series, all_series
from recovery.store import files
from recovery.store.layout import read_line

# Old versions go while the store is fuller than this share: first of data, then of any file.
_DATA_GOES_ABOVE, _ANY_GOES_ABOVE = 0.4, 0.7
_REMOVED_AT_ONCE = 200


def prune_all(folder: str, now: float) -> None:
    """Prune that repository's points, and each other's that no hook has pruned for a day."""
    prune(Home(folder), now)
    for home in homes_in(os.path.dirname(folder)):
        with suppress(OSError, Busy):
            if home.folder != folder and now - home.read_ledger().pruned_at > clock.DAY:
                prune(home, now)
                _remove_if_unused(home)


def prune(home: Home, now: float) -> None:
    """Remove what is too old, and then old versions while there is too much."""
    sizes = _object_sizes(home)
    listed = [one for series in all_series(home) for one in _listed(series, now)]
    listed.sort(key=lambda one: one.moment)
    room = _Room(listed, sizes)
    for one in listed:
        if room.used > limits.LARGEST_STORE * _DATA_GOES_ABOVE:
            room.drop(one, [path for path in one.spare if path in one.data])
    for one in listed:
        if one.is_surplus or room.used > limits.LARGEST_STORE * _ANY_GOES_ABOVE:
            room.trim(one)
    for one in listed:
        with home:
            one.carry_out()
    seen = {(one.series.name, one.number) for one in listed}
    unused = [blob for blob in sizes if not room.uses[blob]]
    for start in range(0, len(unused), _REMOVED_AT_ONCE):
        with home:  # A hook may have taken one of them into a new point meanwhile.
            remove_unused(home, unused[start : start + _REMOVED_AT_ONCE], room.uses, seen)
    _count_afresh(home, now)


def remove_unused(
    home: Home, blobs: Iterable[str], uses: Counter[str], seen: set[tuple[str, int]]
) -> None:
    """Remove those objects, but for any in a point that is not `seen`. The lock is held."""
    for series in all_series(home):
        for number in (n for n in series.numbers() if (series.name, n) not in seen):
            seen.add((series.name, number))
            uses.update(copy.blob for copy in (series.point(number) or Point()).copies.values())
    for blob in blobs:
        if not uses[blob]:
            files.remove(home.object_path(blob))


class _Listed:
    """What pruning knows of a point, and what it has decided to do with it."""

    def __init__(self, series: Series, number: int, point: Point) -> None:
        self.series, self.number, self.moment = series, number, point.moment
        self.size = on_disk(files.size_of(series.point_path(number)))
        self.blobs = {sys.intern(path): sys.intern(c.blob) for path, c in point.copies.items()}
        self.data = {path for path, c in point.copies.items() if c.size >= limits.SMALLEST_DATA}
        # The copies that may go, and whether the rest of the list may.
        self.spare: list[str] = []
        self.is_in_use = self.is_surplus = False
        self.dropped: set[str] = set()
        self.is_trimmed = False

    def carry_out(self) -> None:
        point = self.series.point(self.number) if self.dropped or self.is_trimmed else None
        if point is None:
            return
        for path in self.dropped & point.copies.keys():
            del point.copies[path]
            point.skipped[path] = limits.IS_PRUNED
        if self.is_trimmed:
            point.is_whole, point.deleted, point.skipped, point.marks = False, [], {}, {}
        if point.paths or point.is_whole:
            self.series.save(point)
        else:
            files.remove(self.series.point_path(self.number))


class _Room:
    """The bytes that the points will take once the decisions so far are carried out."""

    def __init__(self, listed: list[_Listed], sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.uses = Counter(blob for one in listed for blob in one.blobs.values())
        self.used = sum(sizes.get(blob, 0) for blob in self.uses) + sum(one.size for one in listed)

    def drop(self, one: _Listed, paths: list[str]) -> None:
        for path in set(paths) - one.dropped:
            one.dropped.add(path)
            self.uses[one.blobs[path]] -= 1
            if not self.uses[one.blobs[path]]:
                self.used -= self.sizes.get(one.blobs[path], 0)

    def trim(self, one: _Listed) -> None:
        if not one.is_in_use:
            self.drop(one, one.spare)
            one.is_trimmed = True
            self.used -= one.size * len(one.dropped) // len(one.blobs) if one.blobs else one.size


def _listed(series: Series, now: float) -> list[_Listed]:
    """Remove the points that are too old or damaged, and return the others.

    No file's newest copy is spare, nor lost work, nor what the next scan is compared with.
    """
    with series.home:
        losses = load_losses(series, now)
        save_losses(series, losses)
    needed = {(loss.path, loss.point) for loss in losses}
    listed: list[_Listed] = []
    newer: set[str] = set()
    is_in_use = True
    for number in reversed(series.numbers()):
        point = series.point(number)
        is_old = point is None or now - point.moment > limits.KEPT_SECONDS
        if point is None or (is_old and not any(holder == number for _, holder in needed)):
            with series.home:
                files.remove(series.point_path(number))
            continue
        one = _Listed(series, number, point)
        if is_old:  # Lost work is kept for as long again from when it was missed.
            one.spare = [path for path in one.blobs if (path, number) not in needed]
            one.is_surplus = True
            listed.append(one)
            continue
        one.is_in_use, one.is_surplus = is_in_use, len(listed) >= limits.MOST_POINTS
        if is_in_use:
            needed |= {(path, holder) for path, _, holder in point.set_aside}
        else:
            one.spare = [p for p in one.blobs if p in newer and (p, number) not in needed]
        is_in_use = is_in_use and not point.is_scan
        newer.update(one.blobs)
        listed.append(one)
    if not listed:
        with series.home:
            _forget_names(series)
    return listed


def _forget_names(series: Series) -> None:
    """Keep only the last number of a series whose points have all gone."""
    if not series.numbers():
        series.read_note().written = {}
        series.save_note()


def object_ids(home: Home) -> list[str]:
    """Return the name of each file among the objects. A killed hook's has a longer one."""
    firsts = files.names_in(home.path("objects"))
    return [
        first + rest for first in firsts for rest in files.names_in(home.path("objects", first))
    ]


def _object_sizes(home: Home) -> dict[str, int]:
    return {blob: on_disk(files.size_of(home.object_path(blob))) for blob in object_ids(home)}


def size_on_disk(home: Home) -> int:
    found = os.walk(home.folder)
    return sum(
        on_disk(1) + sum(on_disk(files.size_of(os.path.join(folder, name))) for name in names)
        for folder, _, names in found
    )


def _count_afresh(home: Home, now: float) -> None:
    before, size = home.read_ledger().bytes, size_on_disk(home)
    with home:
        home.ledger.bytes = size + max(0, home.ledger.bytes - before)
        home.ledger.pruned_at = now


def _remove_if_unused(home: Home) -> None:
    """Remove the folder of a project that is gone, once its last point has aged out."""
    owner = read_line(home.path(OWNER))
    is_empty = not any(series.numbers() for series in all_series(home))
    if is_empty and owner and not is_named_by(owner, home.folder):
        shutil.rmtree(home.folder)


if __name__ == "__main__":
    prune_all(sys.argv[1], float(sys.argv[2]))
