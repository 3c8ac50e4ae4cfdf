"""Making a point from a scan, and noting what was lost. The caller holds the points' lock."""

import time

from recovery import clock
from recovery.restore.known import Known
from recovery.restore.losses import Loss, save_losses
from recovery.restore.points import (
    AFTER_COMMAND,
    BEFORE_COMMAND,
    COMMAND_UNSEEN,
    TURN_END,
    UNKNOWN,
    Point,
    Series,
)
from recovery.restore.review import Review, index_state
from recovery.restore.scan import Scanner, completed
from recovery.worktree import Worktree, WorktreeStatus

# A command waits for git as long as it takes.
COMMAND_SECONDS = 120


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
    review = Review(series, known, status, max(1, seconds), reason == AFTER_COMMAND)
    save_losses(series, review.losses)
    point.set_aside = review.set_aside
    if (staged := scanner.staged()).copies:
        series.append(staged)
        point.set_aside += [(p, copy.indexed, staged.number) for p, copy in staged.copies.items()]
    if first or _is_news(point, known):
        point.turn_start = 0 if first else note.start
        series.append(point)
    else:
        point = _refreshed(series, known.scan, point)
    note.scanned_at, note.index = status.moment, index_state(series, list(point.heads))
    note.written = dict.fromkeys(note.written, UNKNOWN)
    if reason in (BEFORE_COMMAND, AFTER_COMMAND, COMMAND_UNSEEN, TURN_END):
        note.has_open_command = reason == BEFORE_COMMAND
    series.save_note()
    return point, review.losses


def status_now(series: Series) -> WorktreeStatus:
    """Return the work tree's status for a command. A removed work tree's lists nothing."""
    if series.git_dir is None:
        return WorktreeStatus(problem="the work tree was removed")
    return Worktree(series.root, COMMAND_SECONDS).without_filters().status()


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
    rows = ([vars(copy) for copy in one.copies.values()] for one in (latest, same))
    has_other_commits = not set(same.just_made) <= set(latest.just_made)
    if latest.number and (next(rows) != next(rows) or has_other_commits):
        latest.copies, latest.just_made = same.copies, sorted({*latest.just_made, *same.just_made})
        series.save(latest)
    return latest
