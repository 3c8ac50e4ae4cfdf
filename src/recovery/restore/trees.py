"""Finding a repository's series of points, those of removed work trees too."""

import os

from recovery.restore.home import Home, find_home, make_home, old_folder, trouble_path
from recovery.restore.losses import Loss
from recovery.restore.make import look_at, status_now
from recovery.restore.points import Series, all_series, series_name, series_of
from recovery.store.layout import ProjectRoot, other_worktrees, read_line
from recovery.store.lock import COMMAND_WAIT
from recovery.worktree import WorktreeStatus


def home_of(project: ProjectRoot, seconds: float = float("inf")) -> Home | None:
    """Return the folder of the project's points, if it has any. Those of format 1 move there."""
    if project.git_dir and os.path.isdir(old_folder(project)):
        from recovery.restore.migrate import migrate

        with (home := Home(make_home(project), min(seconds, COMMAND_WAIT))):
            migrate(home, project, seconds)
    folder = find_home(project)
    return Home(folder) if folder else None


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
    loss. No point is made.
    """
    home, found = home_of(project, seconds), []
    if home is None:
        return []
    for series in (series_of(home, project), *removed_series(home, project)):
        own = status if series.git_dir else status_now(series)
        _, losses = look_at(series, own, seconds)
        found += from_top(project, series, [loss for loss in losses if loss.is_open])
    return found


def from_top(project: ProjectRoot, series: Series, losses: list[Loss]) -> list[Loss]:
    """Return the losses with their paths from the top of the project."""
    shown = [Loss(**vars(loss)) for loss in losses]
    for loss in shown:
        loss.path = path_from(project, series, loss.path)
    return shown


def path_from(project: ProjectRoot, series: Series, path: str) -> str:
    return path if series.root == project.root else f"{project.way_to(series.root)}/{path}"


def trouble_with_points(project: ProjectRoot) -> str:
    """Return why the latest try made no point; nothing if it did."""
    return read_line(trouble_path(project)) or ""
