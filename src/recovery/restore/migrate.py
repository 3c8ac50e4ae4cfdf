"""Moving points of format 1 out of git's folder. Each step can be killed and done again."""

import os
import shutil
import stat
import time

from recovery.jsonio import Json, parse_object
from recovery.restore.home import Home, old_folder
from recovery.restore.losses import Loss, load_losses, save_losses
from recovery.restore.points import Copy, Point, Series, series_of
from recovery.store import files
from recovery.store.layout import ProjectRoot, worktrees

_KEPT_AS_IT_IS = ("reason", "heads", "just_made", "deleted", "skipped")


def migrate(home: Home, project: ProjectRoot, seconds: float = float("inf")) -> None:
    """Move the lists, and as many copies as time allows. The caller holds the points' lock."""
    old, deadline = old_folder(project), time.monotonic() + seconds
    if not os.path.isdir(old):
        return
    for tree in worktrees(project):
        is_main = tree.git_dir == tree.common_dir
        folder = os.path.join(old, "main") if is_main else f"{tree.git_dir}/recover-points"
        if os.path.isdir(folder):
            _move_lists(series_of(home, tree), folder, old)
    for first in files.names_in(os.path.join(old, "objects")):
        for rest in files.names_in(os.path.join(old, "objects", first)):
            if time.monotonic() > deadline:
                return
            _move_object(home, os.path.join(old, "objects", first, rest), first + rest)
    shutil.rmtree(old)


def _move_lists(series: Series, folder: str, old_home: str) -> None:
    """Number the lists on from the series' own, by an offset that is noted before any is moved."""
    marker = os.path.join(folder, "offset")
    if not files.size_of(marker):
        files.save(marker, b"%d" % series.note.last_number, sync=True)
    offset = int(files.read(marker) or 0)
    old = {name: parse_object(files.read(f"{folder}/{name}") or b"") for name in os.listdir(folder)}
    note = old.pop("turn.json", None) or {}
    losses: list[Loss] = []
    points: dict[int, Point] = {}
    for _, fields in sorted(old.items()):
        try:
            point = _converted(fields or {}, offset)
            losses = _with_losses(losses, fields or {}, points, note, offset)
        except (KeyError, TypeError, ValueError, AttributeError):
            continue  # A damaged list could not be opened before either.
        points[point.number] = point
        series.home.count(series.save(point, sync=True))
    earlier = [loss for loss in load_losses(series, time.time()) if loss.point <= offset]
    save_losses(series, [*earlier, *losses])
    last = note.get("last_number")
    series.note.last_number = max([offset + (last if isinstance(last, int) else 0), *points])
    series.save_note()
    # One rename ends it, so a second run finds all of the lists or none.
    files.rename(folder, os.path.join(old_home, f"moved-{files.unique_name()}"))


def _converted(fields: Json, offset: int) -> Point:
    point = Point()
    vars(point).update((name, fields[name]) for name in _KEPT_AS_IT_IS)
    point.number, point.moment = fields["number"] + offset, float(fields["moment"])
    point.turn_start = fields["turn_start"] and fields["turn_start"] + offset
    point.copies = {path: Copy(*row) for path, row in fields["copies"].items()}
    point.is_whole = True
    return point


def _with_losses(
    losses: list[Loss], fields: Json, points: dict[int, Point], note: Json, offset: int
) -> list[Loss]:
    """Return the losses with those that a list found, less those that its restore mended."""
    found = list(losses)
    for path, number in fields["discarded"].items():
        if holder := points.get(number + offset):
            loss = Loss(path=path, point=holder.number, found_at=fields["moment"])
            loss.blob, loss.replaceable = holder.copies[path].blob, [holder.copies[path].indexed]
            loss.is_told = fields["number"] <= note.get("told", 0)
            loss.is_open = fields["number"] > note.get("dismissed", 0)
            found.append(loss)
    return [loss for loss in found if loss.path not in fields["restored"]]


def _move_object(home: Home, source: str, blob: str) -> None:
    if len(blob) == 40 and blob.isalnum():  # Anything else is git's unfinished file.
        packed = files.read(source) or b""
        files.save(home.object_path(blob), packed, sync=True)
        home.count(len(packed))
    os.chmod(source, stat.S_IWRITE)  # git made it read-only, and Windows removes no such file.
    files.remove(source)
