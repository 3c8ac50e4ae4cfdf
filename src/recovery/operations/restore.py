"""What `restore` and `diff` do with a work tree's restore points."""

import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass

from recovery import clock
from recovery.errors import Refusal
from recovery.operations.access import StoreAccess
from recovery.restore import limits
from recovery.restore.choose import Chooser, is_same
from recovery.restore.diff import Sides
from recovery.restore.discarded import losses
from recovery.restore.make import make_point
from recovery.restore.objects import locked
from recovery.restore.points import DISMISSAL, Point, points_of
from recovery.restore.put_back import put_back
from recovery.restore.scan import scan
from recovery.restore.turn_note import load_note
from recovery.restore.versions import Skipped, changed_paths, held_at, held_now
from recovery.store.checkpoint import load_checkpoint
from recovery.store.layout import ProjectRoot, relative_to
from recovery.store.settings import load_settings
from recovery.text import storable

_SECONDS = 120


@dataclass(frozen=True)
class ListedPoint:
    """A point as `restore --list --json` gives it. `skipped` has the reason for each file."""

    point: int
    at: str
    reason: str
    commit: str | None
    files: list[str]
    deleted: list[str]
    skipped: dict[str, str]


@dataclass(frozen=True)
class RestoredFile:
    path: str
    point: int
    removed: bool


@dataclass(frozen=True)
class Restored:
    """`undo` is the point that holds what was overwritten."""

    restored: list[RestoredFile]
    skipped: dict[str, str]
    undo: int | None


@dataclass(frozen=True)
class Changes:
    """Each file's two sides, and why others that may have changed are not shown."""

    since: ListedPoint
    sides: Sides
    skipped: dict[str, str]


def list_points(access: StoreAccess, typed_paths: list[str]) -> list[ListedPoint]:
    """Return the points, newest first: all, or those that know one of the paths."""
    project = project_with_git(access)
    wanted = [_from_the_top(project, typed) for typed in typed_paths] or ["."]

    def is_wanted(path: str) -> bool:
        return any(one == "." or f"{path}/".startswith(f"{one}/") for one in wanted)

    listed = []
    for point in points_of(project):
        point.copies = {path: copy for path, copy in point.copies.items() if is_wanted(path)}
        point.skipped = {path: why for path, why in point.skipped.items() if is_wanted(path)}
        point.deleted = list(filter(is_wanted, point.deleted))
        if not typed_paths or point.copies or point.skipped or point.deleted:
            listed.append(_listed(point))
    return listed


def restore(access: StoreAccess, typed_paths: list[str], typed_point: str | None) -> Restored:
    project = project_with_git(access)
    paths = [_from_the_top(project, typed) for typed in typed_paths]
    _existing_points(project)
    with locked(project):
        points = _existing_points(project)
        chooser = Chooser(project, points, scan(project, _SECONDS, points[0]))
        for path in paths:
            if typed_point is not None:
                chooser.from_point(path, _named(points, typed_point), chooser.is_folder(path))
            elif chooser.is_folder(path):
                chooser.lost_in_folder(path, losses(project, time.time(), _SECONDS))
            else:
                chooser.newest_copy(path)
        versions = {path: chosen.version for path, chosen in chooser.chosen.items()}
        undo = put_back(project, chooser.present, versions).number if versions else None
    access.has_changed = undo is not None
    done = [
        RestoredFile(storable(path), chosen.point, chosen.version is None)
        for path, chosen in sorted(chooser.chosen.items())
    ]
    return Restored(done, _storable_keys(chooser.skipped), undo)


def changes_since(access: StoreAccess, typed_point: str | None) -> Changes:
    """Return what differs from a point; by default, from the start of the last turn with edits."""
    project = project_with_git(access)
    points = _existing_points(project)
    present = scan(project, _SECONDS, points[0])
    point = _named(points, typed_point) if typed_point else _turn_start(project, points, present)
    sides: Sides = {}
    skipped = {}
    for path, then in held_at(project, point, changed_paths(project, point, present)).items():
        now = held_now(project, path)
        if isinstance(then, Skipped) or isinstance(now, Skipped):
            skipped[path] = next(one.reason for one in (then, now) if isinstance(one, Skipped))
        elif not is_same(then, now):
            sides[path] = (then, now)
    return Changes(_listed(point), sides, _storable_keys(skipped))


def dismiss_losses(project: ProjectRoot) -> None:
    """Take the discarded work out of later briefs. Its copies stay."""
    if project.git_dir and next(points_of(project), None):
        with suppress(OSError, Refusal), locked(project):  # A sandboxed shell cannot write there.
            note = load_note(project)
            if _makes_points(project):
                make_point(project, note, DISMISSAL, _SECONDS)
            note.dismissed = note.told = note.last_number
            note.save(project)


def project_with_git(access: StoreAccess) -> ProjectRoot:
    """Return the project. Its points outlast its store, which `git clean -fdx` removes."""
    project = access.project()
    if project.git_dir is None or shutil.which("git") is None:
        cause = "git is not installed" if project.git_dir else "this is no git repository"
        raise Refusal(f"Restore points are unavailable: they need git, and {cause}.")
    return project if project.has_consent() else access.store()


def _makes_points(project: ProjectRoot) -> bool:
    store = project.store()
    return store is None or load_settings(store, load_checkpoint(store)).restore_points


def _existing_points(project: ProjectRoot) -> list[Point]:
    if points := list(points_of(project)):
        return points
    if not _makes_points(project):
        raise Refusal("There is no restore point: config.toml sets restore_points = false.")
    if skipped := load_note(project).skipped:
        raise Refusal(f"There is no restore point. The last one was skipped: {skipped}")
    raise Refusal(
        "There is no restore point yet. Hooks make one when an agent changes files, "
        f"and keep it for {limits.KEPT_DAYS} days."
    )


def _named(points: list[Point], typed: str) -> Point:
    found = re.fullmatch(r"(?i)(?:p(?:oint)? ?)?#?([0-9]{1,9})\.?", typed.strip())
    for point in points:
        if found and point.number == int(found[1]):
            return point
    raise Refusal(f"There is no restore point {typed}. See them with: recover restore --list")


def _turn_start(project: ProjectRoot, points: list[Point], present: Point) -> Point:
    by_number = {point.number: point for point in points}
    running = by_number.get(load_note(project).start)
    if running and not running.holds_the_same_as(present):
        return running
    starts = (by_number.get(point.turn_start) for point in points)
    return next(filter(None, starts), points[-1])


def _from_the_top(project: ProjectRoot, typed: str) -> str:
    """Return a path from the top of the work tree. The links inside that are not followed."""
    place = os.path.abspath(typed)
    through_links = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
    path = relative_to(project.root, place) or relative_to(project.root, through_links)
    if path is None or not typed:
        raise Refusal(f"{typed!r} is outside the work tree {project.root}.")
    as_given = os.path.normpath(typed.replace("\\", "/")).replace(os.sep, "/")
    if os.path.isabs(typed) or typed.startswith(("./", "../")) or as_given == path:
        return path
    # A brief gives paths from the top, and may be read in a subfolder.
    if not (os.path.lexists(place) or _has_copy(project, path)):
        return as_given if _has_copy(project, as_given) else path
    if any(loss.path == as_given for loss in losses(project, time.time(), _SECONDS)):
        from_here = os.path.relpath(os.path.join(project.root, as_given))
        raise Refusal(
            f"{typed} could be ./{typed} or the discarded {from_here}. Name one of those."
        )
    return path


def _has_copy(project: ProjectRoot, path: str) -> bool:
    return any(path in point.copies for point in points_of(project))


def _listed(point: Point) -> ListedPoint:
    return ListedPoint(
        point.number,
        clock.stamp(point.moment),
        point.reason,
        point.heads.get(""),
        sorted(map(storable, point.copies)),
        list(map(storable, point.deleted)),
        _storable_keys(point.skipped),
    )


def _storable_keys(reasons: dict[str, str]) -> dict[str, str]:
    return {storable(path): reason for path, reason in sorted(reasons.items())}
