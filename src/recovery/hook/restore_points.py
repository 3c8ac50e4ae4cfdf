"""Copying the files that a tool writes, on the light path. No point ever fails a hook."""

from __future__ import annotations

import os

from recovery.errors import OutOfTime, Refusal, describe
from recovery.hook.context import HookContext
from recovery.restore import limits
from recovery.restore.home import Home, make_home, old_folder, trouble_path
from recovery.restore.points import (
    AFTER_WRITE,
    BEFORE_A_TOOL,
    BEFORE_REMOVAL,
    BEFORE_WRITE,
    Point,
    Series,
    series_of,
)
from recovery.store import files
from recovery.store.layout import FOLDER, ProjectRoot, find_project, innermost_project, relative_to
from recovery.text import can_be_a_path, one_line, storable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_PLACES = 100
_LOCK_SECONDS = 2
_MIGRATING_SECONDS = 0.5
_FIRST_POINT = (
    "uncommitted files are now copied to restore points in your data folder, not redacted, for "
    f"{limits.KEPT_DAYS} days. See: recover restore --list. To stop that: restore_points = false "
    "in .recovery/config.toml."
)


def copy_before_write(context: HookContext, close_command: Callable[[Series], None]) -> None:
    """`close_command` is called first where a command's end was not reported."""

    def copy(paths: list[str], series: Series) -> Point:
        if series.note.has_open_command:
            close_command(series)
        reason = BEFORE_REMOVAL if context.input.removes_files else BEFORE_WRITE
        return _copy(context, reason, paths, series)

    _in_each_tree(context, context.input.paths, copy)


def copy_after_write(context: HookContext, written: list[str]) -> None:
    _in_each_tree(
        context, written, lambda paths, series: _copy(context, AFTER_WRITE, paths, series)
    )


def _copy(context: HookContext, reason: str, paths: list[str], series: Series) -> Point:
    from recovery.restore.writes import copy_written  # A turn's end has no need of it.

    series.note.join_turn(context.actor.key, context.prompted_at)
    point = copy_written(series, list(dict.fromkeys(paths)), reason)
    if point.number:
        series.save_note()
    return point


def _in_each_tree(
    context: HookContext, named: list[str], act: Callable[[list[str], Series], Point]
) -> None:
    trees: dict[str, ProjectRoot] = {}
    paths: dict[str, list[str]] = {}
    for name in filter(can_be_a_path, named[:_MOST_PLACES]):
        place = os.path.realpath(os.path.join(context.folder, os.path.expanduser(name)))
        tree = tree_holding(os.path.dirname(place))
        path = tree and relative_to(tree.root, place)
        if tree and path and not {".git", FOLDER} & set(path.split("/")):
            trees[tree.root] = tree
            paths.setdefault(tree.root, []).append(path)

    for tree in trees.values():
        with_series(context, tree, lambda series: act(paths[series.root], series))


def tree_holding(folder: str) -> ProjectRoot | None:
    """Return the innermost work tree that has consent. Repositories inside it are in its points."""
    tree = find_project(folder)
    while tree.git_dir and not tree.has_consent():
        outer = innermost_project(os.path.dirname(tree.root))
        if outer.root == tree.root:
            return None
        tree = outer
    return tree if tree.git_dir else None


def with_series(context: HookContext, tree: ProjectRoot, act: Callable[[Series], Point]) -> None:
    """Act on the work tree's points under their lock. A failure is told once, and noted."""
    try:
        with (home := Home(make_home(tree), _LOCK_SECONDS)):
            if os.path.isdir(old_folder(tree)):
                from recovery.restore.migrate import migrate

                migrate(home, tree, _MIGRATING_SECONDS)
            point = act(series_of(home, tree))
            if point.copies and point.reason not in BEFORE_A_TOOL and not home.ledger.is_announced:
                home.ledger.is_announced = True
                context.messages.append(_FIRST_POINT)
        files.remove(trouble_path(tree))
    except OutOfTime:
        raise
    except (Refusal, OSError) as error:
        _note_trouble(context, tree, describe(error))


def _note_trouble(context: HookContext, tree: ProjectRoot, cause: str) -> None:
    is_known = os.path.lexists(trouble_path(tree))
    try:
        files.save(trouble_path(tree), one_line(storable(context.settings.redact(cause))).encode())
    except OSError:
        return  # The disk is the fault, and the hook reports that.
    if not is_known:
        context.messages.append(
            f"no restore point could be made, so uncommitted files are not being copied. {cause}"
        )
