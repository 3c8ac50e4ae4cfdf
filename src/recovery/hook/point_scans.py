"""Restore points from the scans around a shell command and at a turn's end; telling of losses."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from recovery.hook.context import HookContext
from recovery.hook.restore_points import tree_holding, with_series
from recovery.restore.home import INHERITED, Home, named_home, old_folder
from recovery.restore.known import Known
from recovery.restore.losses import Loss, load_losses, loss_text, save_losses
from recovery.restore.make import make_point, start_pruning_if_due, status_now
from recovery.restore.points import (
    BEFORE_COMMAND,
    COMMAND_UNSEEN,
    ELSEWHERE,
    TURN_END,
    Point,
    Series,
    series_of,
)
from recovery.restore.trees import from_top, removed_series
from recovery.store import files
from recovery.store.layout import ProjectRoot, other_worktrees, relative_to
from recovery.text import can_be_a_path
from recovery.worktree import Worktree, WorktreeStatus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.activity.command_line import CommandLine

_STATUS_SECONDS = 1.2
_COPYING_SECONDS = 0.6
_MOST_WORDS = 200
# After a status that git did not finish, none is tried for this long.
_PAUSE = 600


def hook_worktree(context: HookContext, root: str) -> Worktree:
    return Worktree(root, _STATUS_SECONDS, context.settings.redact).without_filters()


def quick_status(context: HookContext, worktree: Worktree) -> WorktreeStatus:
    """Return the status, unless git was too slow for it a short while ago."""
    marker = context.store.path("cache", f"slow.{files.checksum(os.fsencode(worktree.root))}")
    paused = files.signature(marker)
    if paused and 0 <= context.moment - paused[1] / 1e9 < _PAUSE:
        return WorktreeStatus(problem="git is slow here")
    status = worktree.status()
    if status.problem:
        with suppress(OSError):  # The turn's end reports the disk.
            files.save(marker, b"")
    return status


def points_around_command(
    context: HookContext, line: CommandLine, status: WorktreeStatus, reason: str
) -> None:
    """Make a point in the store's work tree, whose status is given, and in others in reach.

    Those are the ones that the command names or runs in; and before a turn's first, all of them.
    """
    if not context.settings.restore_points:
        return
    words = (word for command in line.commands for word in command.words[1:])
    places = _places(context, [".", *list(words)[:_MOST_WORDS]])
    named = {tree.root: tree for tree in map(tree_holding, places) if tree}
    trees = {context.store.root: context.store} if context.store.has_consent() else {}
    deadline = time.monotonic() + 2 * _STATUS_SECONDS
    others = other_worktrees(context.store) if reason == BEFORE_COMMAND else []
    for root, tree in (trees | named | {tree.root: tree for tree in others}).items():
        given = status if root == context.store.root else None
        folders = tuple(filter(None, (relative_to(root, place) for place in places)))
        if given or root in named:
            with_series(context, tree, partial(_scan, context, given, reason, folders))
        elif time.monotonic() < deadline:
            with_series(context, tree, partial(_scan_once_a_turn, context))


def close_open_command(context: HookContext, series: Series) -> None:
    """Scan after a command whose end no hook reported, so that its changes are not a tool's."""
    _scan(context, None, COMMAND_UNSEEN, (), series)


def points_at_turn_end(
    context: HookContext,
    status: WorktreeStatus | None,
    has_changed_files: bool,
    was_rewound: Callable[[], bool] = lambda: False,
) -> None:
    """Make a point in each work tree that the turn has been in, and tell of the losses."""
    store = context.store
    if not store.has_consent():
        return
    if not context.settings.restore_points:
        _let_old_points_expire(context)
        return
    lost: list[Loss] = []

    def end_turn(given: WorktreeStatus | None, series: Series) -> Point:
        note, ledger = series.note, series.home.ledger
        if has_changed_files and not note.start:
            # No hook came before the tools, so the last point is the best start there is.
            note.start = note.last_number
        point, losses = make_point(
            series, given or _status(context, series), TURN_END, _COPYING_SECONDS
        )
        lost.extend(from_top(store, series, _take_untold(series, losses, was_rewound)))
        if ledger.is_inherited:
            ledger.is_inherited = False
            context.messages.append(INHERITED)
        if series.root == store.root:
            for removed in removed_series(series.home, store):
                lost.extend(from_top(store, removed, _lost_with(removed)))
            start_pruning_if_due(series.home)
        return point

    with_series(context, store, partial(end_turn, status))
    trees = (tree_holding(context.folder), *other_worktrees(store))
    others = {tree.root: tree for tree in trees if tree and tree.root != store.root}
    for tree in others.values():
        if _has_turn_in(context, tree):
            with_series(context, tree, partial(end_turn, None))
    if lost:
        context.messages.append(loss_text(lost))


def _has_turn_in(context: HookContext, tree: ProjectRoot) -> bool:
    """Return whether this session's turn has been there. A note is replaced whole: no lock."""
    try:
        folder = named_home(tree)
        return bool(folder and series_of(Home(folder), tree).note.has_turn_of(context.actor.key))
    except OSError:
        return False  # The hook that comes to work there reports it.


def _scan(
    context: HookContext,
    status: WorktreeStatus | None,
    reason: str,
    folders: tuple[str, ...],
    series: Series,
) -> Point:
    series.note.join_turn(context.actor.key, context.prompted_at)
    status = status or _status(context, series)
    point, _ = make_point(series, status, reason, _COPYING_SECONDS, folders=folders)
    start_pruning_if_due(series.home)
    return point


def _scan_once_a_turn(context: HookContext, series: Series) -> Point:
    """Copy the files of a work tree that the agent is not in, and begin no turn there."""
    if series.note.scanned_at >= context.prompted_at > 0:
        return Point()
    return make_point(series, _status(context, series), ELSEWHERE, _COPYING_SECONDS)[0]


def _status(context: HookContext, series: Series) -> WorktreeStatus:
    return quick_status(context, hook_worktree(context, series.root))


def _lost_with(removed: Series) -> list[Loss]:
    """Return what went with a removed work tree, and has not been told."""
    if Known(removed).holders:
        removed.note.has_open_command = True
        make_point(removed, status_now(removed), TURN_END, _COPYING_SECONDS)
    return _take_untold(removed, load_losses(removed, time.time()), lambda: False)


def _take_untold(series: Series, losses: list[Loss], was_rewound: Callable[[], bool]) -> list[Loss]:
    """Return the losses to tell of, and note them as told. What a rewind took back is none."""
    untold = [loss for loss in losses if loss.is_open and not loss.is_told]
    undone = [x for x in untold if not x.is_by_command and x.path in series.note.written]
    if undone and was_rewound():
        for loss in undone:
            loss.is_open = False
    told = [loss for loss in untold if loss.is_open]
    for loss in untold:
        loss.is_told = True
    if untold:
        save_losses(series, losses)
    return told


def _places(context: HookContext, words: list[str]) -> list[str]:
    """Return the folders that those words of a command name, or that hold the files they name."""
    places: dict[str, None] = {}
    for word in filter(can_be_a_path, dict.fromkeys(words)):
        place = os.path.realpath(os.path.join(context.folder, os.path.expanduser(word)))
        if os.path.exists(place) or "/" in word:
            places[place if os.path.isdir(place) else os.path.dirname(place)] = None
    return list(places)


def _let_old_points_expire(context: HookContext) -> None:
    def start_pruning(series: Series) -> Point:
        start_pruning_if_due(series.home)
        return Point()

    if os.path.isdir(old_folder(context.store)) or named_home(context.store):
        with_series(context, context.store, start_pruning)
