"""Keeping the points within their limits. The caller holds the points' lock."""

import os
import stat
from collections import Counter
from typing import NamedTuple

from recovery import clock
from recovery.restore import limits
from recovery.restore.objects import Objects
from recovery.restore.points import load_point, numbers_in, point_path, points_in
from recovery.restore.turn_note import points_folder, points_home
from recovery.store import files
from recovery.store.layout import ProjectRoot
from recovery.store.worktrees import worktrees

# Once a limit is passed, this share of it is kept, so that pruning is not needed at every turn.
_KEPT_SHARE = 0.8


def all_points_folders(project: ProjectRoot) -> list[str]:
    return [points_folder(tree) for tree in worktrees(project)]


class _Listed(NamedTuple):
    """A point, with its place among its work tree's from the newest, and its objects' files."""

    moment: float
    rank: int
    path: str
    objects: set[str]


def prune(project: ProjectRoot, now: float) -> None:
    """Remove the points that are too old, then the oldest while there is too much."""
    folders, objects = all_points_folders(project), Objects(project)
    sizes = objects.sizes()
    is_too_large = sum(sizes.values()) > limits.LARGEST_STORE
    # A removed worktree or a killed hook leaves objects that no point names.
    marker, today = os.path.join(points_home(project), "pruned"), [now // clock.DAY, *folders]
    is_due = files.read(marker) != (checksum := str(files.checksum(ascii(today).encode())).encode())
    if not (is_due or is_too_large or any(_has_surplus(folder, now) for folder in folders)):
        return
    listed = [
        _Listed(
            point.moment,
            rank,
            point_path(folder, point.number),
            {objects.path_of(copy.blob) for copy in point.copies.values()},
        )
        for folder in folders
        for rank, point in enumerate(points_in(folder))
    ]
    uses = Counter(path for point in listed for path in point.objects)
    total = sum(sizes.get(path, 0) for path in uses)
    is_too_many = any(point.rank >= limits.MOST_POINTS for point in listed)
    for point in sorted(listed, key=lambda one: one.moment):
        is_crowded = is_too_large and total > limits.LARGEST_STORE * _KEPT_SHARE
        is_surplus = is_too_many and point.rank >= limits.MOST_POINTS * _KEPT_SHARE
        if is_crowded or is_surplus or now - point.moment > limits.KEPT_SECONDS:
            files.remove(point.path)
            uses.subtract(point.objects)
            total -= sum(sizes.get(path, 0) for path in point.objects if not uses[path])
    remove_unused_objects(project)
    files.save(marker, checksum)


def remove_unused_objects(project: ProjectRoot) -> None:
    """Remove what no point names, and the points' files that cannot be read."""
    objects, used = Objects(project), set()
    for folder in all_points_folders(project):
        for number in numbers_in(folder):
            if point := load_point(folder, number):
                used |= {objects.path_of(copy.blob) for copy in point.copies.values()}
            else:
                files.remove(point_path(folder, number))
    for path in objects.sizes().keys() - used:
        os.chmod(path, stat.S_IWRITE)  # git makes them read-only, and Windows removes no such file.
        files.remove(path)


def _has_surplus(folder: str, now: float) -> bool:
    numbers = numbers_in(folder)
    if not numbers:
        return False
    oldest = load_point(folder, numbers[0])
    is_old = oldest is None or now - oldest.moment > limits.KEPT_SECONDS
    return is_old or len(numbers) > limits.MOST_POINTS
