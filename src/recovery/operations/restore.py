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
from recovery.store.layout import Store, relative_to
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
    store = _store_with_git(access)
    wanted = [_from_the_top(store, typed) for typed in typed_paths] or ["."]

    def is_wanted(path: str) -> bool:
        return any(one == "." or f"{path}/".startswith(f"{one}/") for one in wanted)

    listed = []
    for point in points_of(store):
        point.copies = {path: copy for path, copy in point.copies.items() if is_wanted(path)}
        point.skipped = {path: why for path, why in point.skipped.items() if is_wanted(path)}
        point.deleted = list(filter(is_wanted, point.deleted))
        if not typed_paths or point.copies or point.skipped or point.deleted:
            listed.append(_listed(point))
    return listed


def restore(access: StoreAccess, typed_paths: list[str], typed_point: str | None) -> Restored:
    store = _store_with_git(access)
    paths = [_from_the_top(store, typed) for typed in typed_paths]
    _existing_points(store)
    with locked(store):
        points = _existing_points(store)
        chooser = Chooser(store, points, scan(store, _SECONDS, points[0]))
        for path in paths:
            if typed_point is not None:
                chooser.from_point(path, _named(points, typed_point), chooser.is_folder(path))
            elif chooser.is_folder(path):
                chooser.lost_in_folder(path, losses(store, time.time(), _SECONDS))
            else:
                chooser.newest_copy(path)
        versions = {path: chosen.version for path, chosen in chooser.chosen.items()}
        undo = put_back(store, chooser.present, versions).number if versions else None
    access.has_changed = undo is not None
    done = [
        RestoredFile(storable(path), chosen.point, chosen.version is None)
        for path, chosen in sorted(chooser.chosen.items())
    ]
    return Restored(done, _storable_keys(chooser.skipped), undo)


def changes_since(access: StoreAccess, typed_point: str | None) -> Changes:
    """Return what differs from a point; by default, from the start of the last turn with edits."""
    store = _store_with_git(access)
    points = _existing_points(store)
    present = scan(store, _SECONDS, points[0])
    point = _named(points, typed_point) if typed_point else _turn_start(store, points, present)
    sides: Sides = {}
    skipped = {}
    for path, then in held_at(store, point, changed_paths(store, point, present)).items():
        now = held_now(store, path)
        if isinstance(then, Skipped) or isinstance(now, Skipped):
            skipped[path] = next(one.reason for one in (then, now) if isinstance(one, Skipped))
        elif not is_same(then, now):
            sides[path] = (then, now)
    return Changes(_listed(point), sides, _storable_keys(skipped))


def dismiss_losses(store: Store) -> None:
    """Take the discarded work out of later briefs. Its copies stay."""
    if store.git_dir and next(points_of(store), None):
        with suppress(OSError, Refusal), locked(store):  # A sandboxed shell cannot write there.
            note = load_note(store)
            if load_settings(store, load_checkpoint(store)).restore_points:
                make_point(store, note, DISMISSAL, _SECONDS)
            note.dismissed = note.told = note.last_number
            note.save(store)


def _store_with_git(access: StoreAccess) -> Store:
    store = access.store()
    if store.git_dir is None or shutil.which("git") is None:
        cause = "git is not installed" if store.git_dir else "this is no git repository"
        raise Refusal(f"Restore points are unavailable: they need git, and {cause}.")
    return store


def _existing_points(store: Store) -> list[Point]:
    if points := list(points_of(store)):
        return points
    if not load_settings(store, load_checkpoint(store)).restore_points:
        raise Refusal("There is no restore point: config.toml sets restore_points = false.")
    if skipped := load_note(store).skipped:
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


def _turn_start(store: Store, points: list[Point], present: Point) -> Point:
    by_number = {point.number: point for point in points}
    running = by_number.get(load_note(store).start)
    if running and not running.holds_the_same_as(present):
        return running
    starts = (by_number.get(point.turn_start) for point in points)
    return next(filter(None, starts), points[-1])


def _from_the_top(store: Store, typed: str) -> str:
    """Return a path from the top of the work tree. The links inside that are not followed."""
    place = os.path.abspath(typed)
    through_links = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
    path = relative_to(store.root, place) or relative_to(store.root, through_links)
    if path is None or not typed:
        raise Refusal(f"{typed!r} is outside the work tree {store.root}.")
    if os.path.isabs(typed) or os.path.lexists(place) or _has_copy(store, path):
        return path
    # A brief gives paths from the top, and may be read in a subfolder.
    as_given = os.path.normpath(typed.replace("\\", "/")).replace(os.sep, "/")
    return as_given if _has_copy(store, as_given) else path


def _has_copy(store: Store, path: str) -> bool:
    return any(path in point.copies for point in points_of(store))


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
