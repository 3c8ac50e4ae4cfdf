"""Finding a repository's series of points, those of removed work trees too."""

import os
from dataclasses import replace

from recovery.restore.home import Home, find_home, trouble_path
from recovery.restore.known import Known
from recovery.restore.losses import Loss
from recovery.restore.make import status_now
from recovery.restore.points import Series, all_series, series_name, series_of
from recovery.restore.review import Review
from recovery.restore.scan import completed
from recovery.store.layout import ProjectRoot, read_line
from recovery.store.worktrees import other_worktrees
from recovery.worktree import WorktreeStatus


def removed_series(home: Home, project: ProjectRoot) -> list[Series]:
    """Return the series whose work tree is gone, each with the folder where that was."""
    live = {series_name(tree) for tree in (project, *other_worktrees(project))}
    removed = [series for series in all_series(home) if series.name not in {"main", *live}]
    for series in removed:
        way = series.read_note().root
        series.root = way and os.path.normpath(os.path.join(project.common_dir or "", way))
    return [
        series
        for series in removed
        if series.root and not os.path.lexists(os.path.join(series.root, ".git"))
    ]


def losses_in_view(project: ProjectRoot, status: WorktreeStatus, seconds: float) -> list[Loss]:
    """Return the open losses of the work tree and of removed ones, by their paths from its top.

    The files are looked at too, since a session may have died before the scan that would show a
    loss. Nothing is written.
    """
    folder = find_home(project)
    if folder is None:
        return []
    home, found = Home(folder), []
    for series in (series_of(home, project), *removed_series(home, project)):
        own = status if series.git_dir else status_now(series)
        known = Known(series)
        review = Review(series, known, completed(series, known, own, [], seconds), seconds)
        found += from_top(project, series, review.open_losses)
    return found


def from_top(project: ProjectRoot, series: Series, losses: list[Loss]) -> list[Loss]:
    """Return the losses with their paths from the top of the project."""
    return [replace(loss, path=path_from(project, series, loss.path)) for loss in losses]


def path_from(project: ProjectRoot, series: Series, path: str) -> str:
    return path if series.root == project.root else f"{project.way_to(series.root)}/{path}"


def trouble_with_points(project: ProjectRoot) -> str:
    """Return why the latest try made no point; nothing if it did."""
    return read_line(trouble_path(project)) or ""
