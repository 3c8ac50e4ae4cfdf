"""Making a point from a scan, and noting what was lost. The caller holds the points' lock."""

import os
import sys
import time

from recovery import clock
from recovery.restore.changes import changes_in, gone_folders, index_state
from recovery.restore.home import Home
from recovery.restore.known import Known
from recovery.restore.losses import Loss, load_losses, save_losses
from recovery.restore.points import (
    AFTER_COMMAND,
    TURN_END,
    Point,
    Series,
)
from recovery.restore.scan import Scanner, completed
from recovery.store.layout import ProjectRoot
from recovery.worktree import Worktree, WorktreeStatus

# A command waits for git as long as it takes.
COMMAND_SECONDS = 120
# Only a scan that finds work gone uses this time, and hurrying it would give a false notice.
_JUDGING_SECONDS = 4
_PRUNED_AFTER_BYTES = 10_000_000
_PRUNED_AFTER_POINTS = 200


def make_point(
    series: Series,
    status: WorktreeStatus,
    reason: str,
    seconds: float = COMMAND_SECONDS,
    *,
    first: tuple[str, ...] = (),
    folders: tuple[str, ...] = (),
) -> tuple[Point, list[Loss]]:
    """Return the point that holds the work tree as it is, and the losses. It may be an earlier one.

    The files in `first` are copied in any case. `folders` are where a command is to work.
    """
    known, note = Known(series), series.note
    status = completed(series, known, status, list(folders), seconds / 2)
    scanner = Scanner(series, known, status, seconds, is_kept=True)
    point = scanner.scan(reason, first)
    losses, point.set_aside = _find_losses(
        series, known, status, max(_JUDGING_SECONDS, seconds), reason == AFTER_COMMAND
    )
    save_losses(series, losses)
    series.home.ledger.add_commit(status.head)
    if (staged := scanner.staged()).copies:
        series.append(staged)
        point.set_aside += [(p, copy.indexed, staged.number) for p, copy in staged.copies.items()]
    if first or _is_news(point, known):
        point.turn_start = 0 if first else note.start
        series.append(point)
    else:
        point = _refreshed(series, known.scan, point)
    note.index = index_state(series, list(point.heads))
    note.add_scan(reason, point.number, status.moment)
    series.save_note()
    return point, losses


def look_at(series: Series, status: WorktreeStatus, seconds: float) -> tuple[Scanner, list[Loss]]:
    """Return a scanner that stores no copy, and the losses as they now stand."""
    known = Known(series)
    status = completed(series, known, status, [], seconds)
    losses, _ = _find_losses(series, known, status, seconds, is_after_command=False)
    return Scanner(series, known, status, seconds, is_kept=False), losses


def _find_losses(
    series: Series, known: Known, status: WorktreeStatus, seconds: float, is_after_command: bool
) -> tuple[list[Loss], list[tuple[str, str, int]]]:
    """Return the losses as they now stand, and the work that is set aside. Nothing is written."""
    earlier, changes = load_losses(series, time.time()), changes_in(series, known, is_after_command)
    has_open_losses = any(loss.is_open for loss in earlier)
    if not (changes or has_open_losses or known.set_aside or gone_folders(series, known.scan)):
        return earlier, []
    from recovery.restore.review import Review  # Most scans have no need of it.

    review = Review(series, known, status, seconds)
    return review.losses(earlier, changes, is_after_command), review.set_aside


def status_now(tree: Series | ProjectRoot) -> WorktreeStatus:
    """Return the work tree's status for a command. A removed work tree's lists nothing."""
    if tree.git_dir is None:
        return WorktreeStatus(problem="the work tree was removed")
    return Worktree(tree.root, COMMAND_SECONDS).without_filters().status()


def start_pruning_if_due(home: Home) -> None:
    """Start `prune.py` as a process, and do not wait for it. The caller holds the lock."""
    ledger, now = home.ledger, time.time()
    has_grown = ledger.bytes_since_pruning > _PRUNED_AFTER_BYTES
    has_many = ledger.points_since_pruning > _PRUNED_AFTER_POINTS
    if not (has_grown or has_many or abs(now - ledger.pruned_at) > clock.DAY):
        return
    ledger.pruned_at, ledger.bytes_since_pruning, ledger.points_since_pruning = now, 0, 0
    import subprocess

    subprocess.Popen(
        [sys.executable, "-m", "recovery.restore.prune", home.folder, str(now)],
        cwd=os.path.dirname(home.folder),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def _is_news(point: Point, known: Known) -> bool:
    latest = known.scan
    if not latest.number:
        return known.has_writes or point.reason != TURN_END or bool(point.paths)
    if known.has_writes or point.set_aside != latest.set_aside:
        return True
    # A point ages out, so files that stay as they are get a new one each day.
    is_old = bool(latest.copies) and time.time() - latest.moment > clock.DAY
    return is_old or not point.holds_the_same_as(latest)


def _refreshed(series: Series, latest: Point, same: Point) -> Point:
    """Give the latest point the files' present signatures, so that they are not read again."""
    has_other_rows = any(vars(copy) != vars(latest.copies[p]) for p, copy in same.copies.items())
    has_other_commits = not set(same.just_made) <= set(latest.just_made)
    if latest.number and (has_other_rows or has_other_commits):
        latest.copies, latest.just_made = same.copies, sorted({*latest.just_made, *same.just_made})
        series.save(latest)
    return latest
