"""What `restore` and `diff` do with a work tree's restore points."""

import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field

from recovery import clock
from recovery.errors import Refusal
from recovery.operations.access import StoreAccess
from recovery.restore import limits
from recovery.restore.choose import Chooser, is_same
from recovery.restore.diff import Sides
from recovery.restore.home import Home, find_home, named_home
from recovery.restore.known import as_of
from recovery.restore.losses import Loss, load_losses, save_losses
from recovery.restore.make import COMMAND_SECONDS, look_at, make_point, status_now
from recovery.restore.points import (
    AFTER_RESTORE,
    BEFORE_WRITE,
    DISMISSAL,
    Point,
    Series,
    all_series,
    series_of,
)
from recovery.restore.put_back import put_back
from recovery.restore.trees import (
    home_of,
    losses_in_view,
    path_from,
    removed_series,
    trouble_with_points,
)
from recovery.restore.versions import Skipped, changed_paths, held_at, held_now
from recovery.store.checkpoint import load_checkpoint
from recovery.store.layout import ProjectRoot, other_worktrees, relative_to
from recovery.store.settings import load_settings
from recovery.text import storable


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
    """`beside` is the file with newer work, next to which this one was written."""

    path: str
    point: int
    removed: bool
    beside: str | None


@dataclass
class Restored:
    """`undo` is the point that holds what was overwritten; None if that is one of several."""

    restored: list[RestoredFile] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    undo: int | None = None


@dataclass(frozen=True)
class Changes:
    """Each file's two sides, and why others that may have changed are not shown."""

    since: ListedPoint
    sides: Sides
    skipped: dict[str, str]


def list_points(access: StoreAccess, typed_paths: list[str]) -> list[ListedPoint]:
    """Return the points, newest first: all, or those that know one of the paths."""
    project = project_with_git(access)
    home = home_of(project)
    if home is None:
        return []
    listed = []
    for series, wanted in _by_series(project, home, typed_paths or [project.root]).items():
        for point in series.points():
            for path in point.paths:
                if not any(one == "." or f"{path}/".startswith(f"{one}/") for one in wanted):
                    point.drop(path)
            is_before_it_was_made = point.reason == BEFORE_WRITE and not point.copies
            if not typed_paths or (point.paths and not is_before_it_was_made):
                listed.append(_listed(point))
    return listed


def restore(
    access: StoreAccess, typed_paths: list[str], typed_point: str | None, only_lost: bool
) -> Restored:
    project = project_with_git(access)
    home, result = _home_with_points(project), Restored()
    with home:
        asked = _by_series(project, home, typed_paths or [project.root])
        if typed_point is None:
            asked = _with_trees_inside(project, home, asked, is_all=not typed_paths)
        choosers = [_choose(*pair, typed_point, only_lost) for pair in asked.items()]
        if typed_point is None and not any(one.chosen or one.settled for one in choosers):
            raise Refusal(
                f"No work in {' '.join(typed_paths) or 'this project'} is known to be discarded. "
                "Name a file, or give --from POINT. See the points with: recover restore --list"
            )
        undos = [_carry_out(project, chooser, result) for chooser in choosers]
    made = [number for number in undos if number]
    access.has_changed = bool(made)
    result.undo = made[0] if len(made) == 1 else None
    return result


def changes_since(access: StoreAccess, typed_point: str | None) -> Changes:
    """Return what differs from a point; by default, from the start of the last turn with edits."""
    project = project_with_git(access)
    series = series_of(_home_with_points(project), project)
    points, (present, _) = list(series.points()), _look_at(series)
    if not points:
        raise _no_points(project)
    point = _named(points, typed_point) if typed_point else _turn_start(series, points, present)
    point = as_of(points, point, present)
    sides: Sides = {}
    skipped = {}
    for path, then in held_at(series, point, changed_paths(series, point, present)).items():
        now = held_now(series, path)
        if isinstance(then, Skipped) or isinstance(now, Skipped):
            skipped[path] = next(one.reason for one in (then, now) if isinstance(one, Skipped))
        elif not is_same(then, now):
            sides[path] = (then, now)
    return Changes(_listed(point), sides, _storable_keys(skipped))


def open_losses(project: ProjectRoot) -> list[Loss]:
    return losses_in_view(project, status_now(project), COMMAND_SECONDS)


def dismiss_losses(project: ProjectRoot) -> None:
    """Take the discarded work out of later briefs. Its copies stay."""
    with suppress(OSError, Refusal):  # A sandboxed shell cannot write there.
        home = home_of(project)
        if home is None:
            return
        with home:
            for series in (series_of(home, project), *removed_series(home, project)):
                if series.numbers() and _makes_points(project):
                    make_point(series, status_now(series), DISMISSAL)
                losses = load_losses(series, time.time())
                for loss in losses:
                    loss.is_open = False
                save_losses(series, losses)


def project_with_git(access: StoreAccess) -> ProjectRoot:
    """Return the project. Its points outlast its store, which `git clean -fdx` removes."""
    project = access.project()
    if project.git_dir is None or shutil.which("git") is None:
        cause = "git is not installed" if project.git_dir else "this is no git repository"
        raise Refusal(f"Restore points are unavailable: they need git, and {cause}.")
    return project if project.has_consent() else access.store()


def has_inherited_points(project: ProjectRoot) -> bool:
    """Return whether its points are an earlier clone's, which no hook has copied yet."""
    return named_home(project) is None and find_home(project) is not None


def _makes_points(project: ProjectRoot) -> bool:
    store = project.store()
    return store is None or load_settings(store, load_checkpoint(store)).restore_points


def _home_with_points(project: ProjectRoot) -> Home:
    home = home_of(project)
    if home is None or not any(series.numbers() for series in all_series(home)):
        raise _no_points(project)
    return home


def _no_points(project: ProjectRoot) -> Refusal:
    if not _makes_points(project):
        return Refusal("There is no restore point: config.toml sets restore_points = false.")
    if trouble := trouble_with_points(project):
        return Refusal(f"There is no restore point. The last one was skipped: {trouble}")
    return Refusal(
        "There is no restore point yet. Hooks make one when an agent changes files, "
        f"and keep it for {limits.KEPT_DAYS} days."
    )


def _look_at(series: Series) -> tuple[Point, list[Loss]]:
    """Return the work tree as a point with no number, and its losses. Nothing is stored."""
    scanner, losses = look_at(series, status_now(series), COMMAND_SECONDS)
    return scanner.scan(""), losses


def _choose(series: Series, paths: list[str], typed_point: str | None, only_lost: bool) -> Chooser:
    chooser = Chooser(series, *_look_at(series))
    for path in paths:
        is_folder = chooser.is_folder(path)
        if typed_point is not None:
            chooser.from_point(path, _named(chooser.points, typed_point), is_folder)
        elif not (is_folder or only_lost):
            chooser.file(path)
        elif not chooser.lost(path) and not only_lost:
            chooser.missing_folder(path)
    return chooser


def _carry_out(project: ProjectRoot, chooser: Chooser, result: Restored) -> int | None:
    """Write what was chosen, add that to the result, and return the point that undoes it."""
    series, undo = chooser.series, None

    def shown(path: str) -> str:
        return storable(path_from(project, series, path))

    result.skipped |= {shown(path): reason for path, reason in sorted(chooser.skipped.items())}
    result.restored += [
        RestoredFile(shown(path), one.point, one.version is None, one.beside and shown(one.beside))
        for path, one in sorted(chooser.chosen.items())
    ]
    versions = {path: chosen.version for path, chosen in chooser.chosen.items()}
    if versions:
        undo = put_back(series, chooser.present, versions).number
        make_point(series, status_now(series), AFTER_RESTORE)
    settled = {(loss.path, loss.blob) for loss in chooser.settled}
    losses = load_losses(series, time.time())
    for loss in losses:
        is_just_replaced = loss.point == undo and loss.path in versions
        if is_just_replaced or (loss.path, loss.blob) in settled:
            loss.is_open = False
    save_losses(series, losses)
    return undo


def _other_series(project: ProjectRoot, home: Home) -> list[Series]:
    live = [series_of(home, tree) for tree in other_worktrees(project)]
    return [*live, *removed_series(home, project)]


def _by_series(project: ProjectRoot, home: Home, typed_paths: list[str]) -> dict[Series, list[str]]:
    """Return each path from the top of the innermost work tree that holds it, by its series."""
    own = series_of(home, project)
    trees = sorted([own, *_other_series(project, home)], key=lambda one: -len(one.root))
    asked: dict[Series, list[str]] = {}
    for typed in typed_paths:
        place = _place_meant(project, trees, typed)
        linked = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
        ways = ((one, relative_to(one.root, at)) for at in (place, linked) for one in trees)
        series, path = next(((one, path) for one, path in ways if path), (own, None))
        if path is None or not typed:
            raise Refusal(f"{typed!r} is outside the work tree {project.root}.")
        asked.setdefault(series, []).append(path)
    return asked


def _with_trees_inside(
    project: ProjectRoot, home: Home, asked: dict[Series, list[str]], is_all: bool
) -> dict[Series, list[str]]:
    """Add each removed work tree that was in one of the folders; with `is_all`, every work tree."""
    folders = [os.path.normpath(f"{one.root}/{path}") for one in asked for path in asked[one]]
    names = {series.name for series in asked}
    return asked | {
        series: ["."]
        for series in (_other_series(project, home) if is_all else removed_series(home, project))
        if series.name not in names
        and (is_all or any(relative_to(folder, series.root) for folder in folders))
    }


def _named(points: list[Point], typed: str) -> Point:
    found = re.fullmatch(r"(?i)(?:p(?:oint)? ?)?#?([0-9]{1,9})\.?", typed.strip())
    for point in points:
        if found and point.number == int(found[1]):
            return point
    raise Refusal(f"There is no restore point {typed}. See them with: recover restore --list")


def _turn_start(series: Series, points: list[Point], present: Point) -> Point:
    by_number = {point.number: point for point in points}
    running = by_number.get(series.note.start)
    if running and not as_of(points, running, present).holds_the_same_as(present):
        return running
    starts = (by_number.get(point.turn_start) for point in points)
    return next(filter(None, starts), points[-1])


def _place_meant(project: ProjectRoot, trees: list[Series], typed: str) -> str:
    """Return the full path. A notice gives paths from the top, and may be read in a subfolder."""
    here = os.path.abspath(typed)
    from_top = os.path.normpath(os.path.join(project.root, typed.replace("\\", "/")))
    if os.path.isabs(typed) or from_top == here or not _has_copy(trees, from_top):
        return here
    if typed.startswith("./"):
        return here
    if not (os.path.lexists(here) or _has_copy(trees, here)):
        return from_top
    if any(loss.path == project.way_to(from_top) for loss in open_losses(project)):
        raise Refusal(
            f"{typed} could be ./{typed} or the discarded {os.path.relpath(from_top)}. "
            "Name one of those."
        )
    return here


def _has_copy(trees: list[Series], place: str) -> bool:
    ways = ((series, relative_to(series.root, place)) for series in trees)
    return any(path in point.copies for series, path in ways if path for point in series.points())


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
