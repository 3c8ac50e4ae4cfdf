"""Finding uncommitted work that is gone, and wording the command that brings it back."""

import os
import re
import shlex
import time
from dataclasses import dataclass

from recovery import clock
from recovery.git import Git
from recovery.restore.objects import Objects
from recovery.restore.points import Point, load_point, points_of
from recovery.restore.scan import reason_to_skip, scan, signature_of, status_of
from recovery.restore.turn_note import load_note, points_folder
from recovery.store.layout import ProjectRoot, innermost_project, read_line
from recovery.text import listed, one_line, storable

_SHOWN_DAYS = 7
_LONGEST_COMMAND = 200
# Where git keeps the changes that it stashed by itself, during a rebase or a merge.
_AUTOSTASHES = ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")


@dataclass(frozen=True)
class Loss:
    """A file's discarded work: the point that has its copy, and the one that found it gone."""

    path: str
    point: int
    found_by: int


def discarded_between(project: ProjectRoot, old: Point, new: Point, seconds: float) -> list[str]:
    """Return the files whose uncommitted content was neither kept, moved, committed nor stashed."""
    before = {(path, copy.blob) for path, copy in old.copies.items()}
    moved = {copy.blob for path, copy in new.copies.items() if (path, copy.blob) not in before}
    gone = [
        path
        for path, copy in old.copies.items()
        if copy.size
        and copy.blob not in moved
        and not (path in new.copies or path in new.skipped or path in old.restored)
        # An untracked file that is still there was committed, or is now ignored.
        and (copy.is_tracked or status_of(project.root, path) is None)
    ]
    if not gone:
        return []
    deadline, saved = time.monotonic() + seconds, set()
    for prefix, head in old.heads.items():
        if any(path.startswith(prefix) for path in gone):
            saved |= _in_new_commits(project.root, prefix, head, old, deadline)
    gone = [path for path in gone if not {path, old.copies[path].blob} & saved]
    return _differing(project, {path: old.copies[path].blob for path in gone}, deadline)


def losses(
    project: ProjectRoot, now: float, seconds: float, after: int | None = None
) -> list[Loss]:
    """Return the recent losses that have not been made good.

    With `after`, only those found by later points. Otherwise the work tree is looked at too,
    since a session may have died before the point that would have shown one.
    """
    note, points = load_note(project), points_of(project)
    if project.git_dir is None or (latest := next(points, None)) is None:
        return []
    oldest = max(now - _SHOWN_DAYS * clock.DAY, latest.moment - clock.DAY)
    found: dict[str, Loss] = {}
    restored: set[str] = set()
    if after is None and latest.moment > oldest and not _is_untouched(project, latest):
        present = scan(project, seconds, latest)
        for path in discarded_between(project, latest, present, seconds):
            found[path] = Loss(path, latest.number, latest.number + 1)
    point: Point | None = latest
    while point and point.moment > oldest and point.number > (after or note.dismissed):
        restored.update(point.restored)
        for path in point.discarded.keys() - restored:
            found.setdefault(path, Loss(path, point.discarded[path], point.number))
        point = next(points, None)
    folder, numbers = points_folder(project), {loss.point for loss in found.values()}
    holders = {number: load_point(folder, number) or Point() for number in numbers}
    blobs = {
        path: copy.blob for path in found if (copy := holders[found[path].point].copies.get(path))
    }
    return [found[path] for path in _differing(project, blobs, time.monotonic() + seconds)]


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
    statuses = {path: status_of(project.root, path) for path in blobs}
    there = [
        p
        for p, status in statuses.items()
        if status and not reason_to_skip(project.root, p, status)
    ]
    objects = Objects(project, deadline - time.monotonic())
    now = objects.add([os.path.join(project.root, path) for path in there], is_kept=False)
    same = {path for path, blob in zip(there, now, strict=True) if blob == blobs[path]}
    return sorted(blobs.keys() - same)


def _in_new_commits(
    root: str, prefix: str, head: str | None, old: Point, deadline: float
) -> set[str]:
    """Return the paths and content ids in the commits and stashes made since the point.

    A path counts too, since a file may have been edited again before it was committed.
    """
    top = os.path.join(root, prefix)
    git_dir = innermost_project(top).git_dir
    if git_dir is None or not os.path.lexists(os.path.join(top, ".git")):
        return set()
    stashes = filter(None, (read_line(os.path.join(git_dir, name)) for name in _AUTOSTASHES))
    older = (f"^{commit}" for commit in (head, *old.just_made) if commit)
    listing = Git(top, deadline - time.monotonic()).require(
        *("log", "--format=", "--raw", "--no-abbrev", "--no-renames", "--root", "-m", "-z"),
        *("--no-show-signature", "--ignore-missing", f"--max-age={int(old.moment) - 1}"),
        *("HEAD", "--branches", "--glob=stash*", *stashes, *older, "--"),
    )
    changes = re.findall(r":\d+ \d+ \w+ (\w+) \w+\0([^\0]+)\0", listing)
    return {found for blob, path in changes for found in (blob, prefix + path)}
