"""Denies file tools the record, constrained paths and, if so configured, work with no task.

It is a guard rail: a shell gets round it. A call that is let through has its files copied first,
and a shell command gets a scan of the work tree.
"""

import os

from recovery import globs
from recovery.errors import Refusal, describe
from recovery.hook.context import HookContext
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.layout import (
    BACKLOG,
    BOARD,
    FOLDER,
    ProjectRoot,
    Store,
    find_project,
    other_worktrees,
    relative_to,
    removed_logs,
    usable_store,
)
from recovery.text import can_be_a_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.restore.points import Series

_RECORD = [
    f"{FOLDER}/{name}"
    for name in ("log", "history", "archive", "spool", "cache", "activity", BACKLOG, ".gitignore")
]
_IS_RECORD = (
    "it is part of the session record, which only recover writes. "
    f"Use the recover commands, or edit {FOLDER}/{BOARD}"
)
_NEEDS_TASK = (
    "no task was started, and config.toml sets require_task. Start one, then try again: "
    'recover task add "TITLE" --start (or recover task start ID)'
)


def handle(context: HookContext) -> None:
    for place in _places(context):
        # A file in a submodule or a nested repository is also in the project around it.
        owners = {p.common_dir or p.root: p for p in (find_project(place), context.store)}
        for project in owners.values():
            if denial := _denial(context, project, place):
                context.reply.deny = f"recover: {denial}."
                return
    settings = context.settings
    if context.input.paths and settings.restore_points:
        from recovery.hook.restore_points import copy_before_write

        copy_before_write(context, lambda series: _close_command(context, series))
    if context.input.command and (settings.activity_days or settings.restore_points):
        _scan_if_it_may_write(context, context.input.command)


def _close_command(context: HookContext, series: "Series") -> None:
    from recovery.hook.point_scans import close_open_command

    close_open_command(context, series)


def _scan_if_it_may_write(context: HookContext, command: str) -> None:
    from recovery.activity.command_line import CommandLine

    line = CommandLine(command)
    if not line.only_reads:
        from recovery.hook.shell_scans import scan_before

        scan_before(context, line, command)


def _places(context: HookContext) -> list[str]:
    """Return each path as named and as its links resolve."""
    places = []
    for path in context.input.paths:
        if can_be_a_path(path):
            full = os.path.join(context.folder, os.path.expanduser(path))
            places += [os.path.normpath(full), os.path.realpath(full)]
    return list(dict.fromkeys(places))


def _denial(context: HookContext, project: ProjectRoot, place: str) -> str | None:
    """Return why the project's repository forbids the write. Each work tree's constraints count."""
    trees = [project, *other_worktrees(project)]
    holding = [tree for tree in trees if relative_to(tree.root, place)]
    if not holding:
        return None
    holder = max(holding, key=lambda tree: len(tree.root))
    path = relative_to(holder.root, place) or ""
    stores = list(filter(None, map(usable_store, trees)))
    # A constraint such as *.md is about the project, not about its board.
    if not stores or path == f"{FOLDER}/{BOARD}":
        return None
    why = _IS_RECORD if globs.matches(path, _RECORD) else _constraint_on(context, stores, path)
    if why is None and project is context.store and _lacks_task(context, holder, path):
        why = _NEEDS_TASK
    return why and f"{path} may not be changed: {why}"


def _constraint_on(context: HookContext, stores: list[Store], path: str) -> str | None:
    for store in stores:
        for patterns, why in _guards(context, store):
            if globs.matches(path, patterns):
                whose = "" if store.root == context.store.root else f" (made in {store.root})"
                return f"{why}{whose}. Ask the user: only they can lift it"
    return None


def _guards(context: HookContext, store: Store) -> list[tuple[list[str], str]]:
    seen = _current_checkpoint(context, store)
    if seen and not removed_logs(store):
        return seen.guards
    from recovery.workspace.reminder import guards
    from recovery.workspace.transaction import read

    if store.root == context.store.root:
        return guards(read(store, context.actor).state)
    try:
        return guards(read(store).state)
    except (Refusal, OSError) as error:
        context.faults.append(f"The constraints of {store.root} are not known. {describe(error)}")
        return []


def _lacks_task(context: HookContext, holder: ProjectRoot, path: str) -> bool:
    """Return whether a needed task is on neither the turn's board nor that of the file's tree."""
    if not context.settings.require_task:
        return False
    plans = [*context.settings.follow_task_files, *context.host.agent.plan_files]
    for store in {s.root: s for s in (context.store, usable_store(holder)) if s}.values():
        seen = _current_checkpoint(context, store)
        if seen and seen.has_recorded_task:
            return False
        # Before a denial, a full transaction looks for a task that was started in a task file.
        from recovery.core.tasks import IN_PROGRESS
        from recovery.workspace.transaction import read

        state = read(store, context.actor).state
        if any(not task.is_automatic for task in state.with_status(IN_PROGRESS)):
            return False
        if globs.is_task_file(path, plans, state.followed_files()):
            return False
    return True


def _current_checkpoint(context: HookContext, store: Store) -> Checkpoint | None:
    try:
        seen = context.checkpoint if store.root == context.store.root else load_checkpoint(store)
        return seen if seen and seen.matches_log(store) and seen.matches_files(store) else None
    except OSError:
        return None
