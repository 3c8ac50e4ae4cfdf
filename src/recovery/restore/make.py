"""Making a point. The caller holds the points' lock."""

import time

from recovery.restore.discarded import discarded_between
from recovery.restore.points import TURN_END, Point, numbers_in, points_of, save_point
from recovery.restore.scan import scan
from recovery.restore.turn_note import TurnNote, points_folder
from recovery.store.layout import ProjectRoot


def make_point(
    project: ProjectRoot,
    note: TurnNote,
    reason: str,
    seconds: float,
    restoring: tuple[str, ...] = (),
) -> Point | None:
    """Return a point that holds the work tree as it is: the latest one, if nothing changed.

    `restoring` are the files that are about to be written, which are copied in any case.
    """
    deadline, previous = time.monotonic() + seconds, next(points_of(project), None)
    point = scan(project, seconds, previous, is_kept=True, also=restoring)
    if previous and not (restoring or previous.restored) and point.holds_the_same_as(previous):
        return previous
    if previous is None and reason == TURN_END and not (point.copies or point.deleted):
        return None
    if previous:
        lost = discarded_between(project, previous, point, deadline - time.monotonic())
        point.discarded = dict.fromkeys(lost, previous.number)
    folder = points_folder(project)
    note.last_number = point.number = max([note.last_number, *numbers_in(folder)]) + 1
    point.reason, point.restored = reason, list(restoring)
    point.turn_start = 0 if restoring else note.start
    save_point(folder, point)
    return point
