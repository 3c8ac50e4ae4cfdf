"""Finding uncommitted work that is gone, and wording the command that brings it back."""

import os
import re
import shlex
import time
from dataclasses import dataclass

from recovery import clock
from recovery.restore.objects import Objects
from recovery.restore.points import Point, load_point, points_of
from recovery.restore.saved_work import saved_since
from recovery.restore.scan import reason_to_skip, scan, signature_of, status_of
from recovery.restore.turn_note import load_note, points_folder
from recovery.restore.versions import ignored_among
from recovery.store.layout import ProjectRoot
from recovery.text import listed, one_line, storable

_SHOWN_DAYS = 7
_LONGEST_COMMAND = 200
_MOST_HASHED = 200


@dataclass(frozen=True, order=True)
class Loss:
    """A file whose uncommitted work was discarded, and the point that has its copy."""

    path: str
    point: int


def discarded_between(project: ProjectRoot, old: Point, new: Point, seconds: float) -> list[str]:
    """Return the files whose uncommitted content was neither kept, moved, committed nor stashed."""
    deadline = time.monotonic() + seconds
    before = {(path, copy.blob) for path, copy in old.copies.items()}
    moved = {copy.blob for path, copy in new.copies.items() if (path, copy.blob) not in before}
    gone = {
        path: copy.blob
        for path, copy in old.copies.items()
        if copy.size and copy.blob not in moved and _is_put_back_or_gone(path, old, new)
    }
    if not gone:
        return []
    saved = saved_since(project.root, old, list(gone), deadline)
    # A file may have been moved and then committed.
    kept = set(_blobs_now(project, sorted(saved)[:_MOST_HASHED], deadline).values())
    unsaved = {path: blob for path, blob in gone.items() if path not in saved and blob not in kept}
    lost = _differing(project, unsaved, deadline)
    there = [path for path in lost if status_of(project.root, path)]
    ignored = ignored_among(project, new, there, deadline - time.monotonic())
    return [path for path in lost if path not in ignored]


def _is_put_back_or_gone(path: str, old: Point, new: Point) -> bool:
    if path in new.skipped or path in old.restored:
        return False
    was, now = old.copies[path], new.copies.get(path)
    # `git checkout` takes a file back to what was staged, and it is then still uncommitted.
    return now is None or (now.is_staged and not was.is_staged and now.indexed == was.indexed)


def losses(project: ProjectRoot, now: float, seconds: float) -> list[Loss]:
    """Return the recent losses that have been neither made good nor dismissed.

    The work tree is looked at too: a session may have died before the point that would show one.
    """
    if project.git_dir is None or (latest := next(points_of(project), None)) is None:
        return []
    found = {}
    if latest.moment > now - _SHOWN_DAYS * clock.DAY and not _is_untouched(project, latest):
        lost = discarded_between(project, latest, scan(project, seconds, latest), seconds)
        found = {path: Loss(path, latest.number) for path in lost}
    earlier = losses_after(project, load_note(project).dismissed, now, seconds)
    return sorted(({loss.path: loss for loss in earlier} | found).values())


def losses_after(project: ProjectRoot, number: int, now: float, seconds: float) -> list[Loss]:
    """Return the losses that later points found, but for the files restored since.

    Once the user has been told of a loss, committing the file afresh settles it too.
    """
    told = load_note(project).told
    deadline, oldest = time.monotonic() + seconds, now - _SHOWN_DAYS * clock.DAY
    found: list[Loss] = []
    settled: set[str] = set()
    for point in points_of(project):
        if point.number <= number or point.moment <= oldest:
            break
        oldest = max(oldest, point.moment - clock.DAY)
        settled.update(point.restored)
        if paths := sorted(point.discarded.keys() - settled):
            holder = load_point(points_folder(project), point.discarded[paths[0]]) or Point()
            open_paths = set(paths)
            if point.number <= told:
                open_paths -= saved_since(project.root, point, paths, deadline)
            blobs = {path: copy.blob for path, copy in holder.copies.items() if path in open_paths}
            found += [Loss(path, holder.number) for path in _differing(project, blobs, deadline)]
            settled.update(paths)
    return sorted(found)


def loss_text(lost: list[Loss]) -> str:
    paths, numbers = [loss.path for loss in lost], {loss.point for loss in lost}
    command = restore_command(paths, max(numbers)) if len(numbers) == 1 else None
    names = one_line(listed(list(map(storable, paths)), 3), 200)
    return (
        f"uncommitted work was discarded in {names}. "
        f"To bring it back: {command or 'recover restore .'}"
    )


def restore_command(paths: list[str], number: int) -> str | None:
    """Return the command for those files, if it is short and every shell reads it alike."""
    command = f"recover restore {shlex.join(paths)} --from {number}".replace("'", '"')
    is_plain = all(re.fullmatch(r"[\w.][\w./@+ -]*", path) for path in paths)
    return command if is_plain and len(command) <= _LONGEST_COMMAND else None


def _is_untouched(project: ProjectRoot, point: Point) -> bool:
    return all(
        (status := status_of(project.root, path)) and copy.signature == signature_of(status) != ""
        for path, copy in point.copies.items()
    )


def _differing(project: ProjectRoot, blobs: dict[str, str], deadline: float) -> list[str]:
    """Return the paths whose file does not now hold that content."""
    now = _blobs_now(project, list(blobs), deadline)
    return sorted(path for path, blob in blobs.items() if now.get(path) != blob)


def _blobs_now(project: ProjectRoot, paths: list[str], deadline: float) -> dict[str, str]:
    statuses = ((path, status_of(project.root, path)) for path in paths)
    there = [p for p, status in statuses if status and not reason_to_skip(project.root, p, status)]
    objects = Objects(project, deadline - time.monotonic())
    blobs = objects.add([os.path.join(project.root, path) for path in there], is_kept=False)
    return dict(zip(there, blobs, strict=True))
