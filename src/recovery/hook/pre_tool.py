"""Denies file tools the record, constrained paths and, if so configured, work with no task.

It is a guard rail: a shell gets round it.
"""

import os

from recovery import globs
from recovery.hook.context import HookContext
from recovery.store.layout import BACKLOG, BOARD, FOLDER, relative_to

_RECORD = [
    f"{FOLDER}/{name}"
    for name in ("log", "history", "archive", "spool", "cache", "activity", BACKLOG, ".gitignore")
]
_IS_RECORD = (
    "it is part of the session record, which only recover writes. "
    f"Use the recover commands, or edit {FOLDER}/{BOARD}"
)
_NEEDS_TASK = (
    "no task is in progress, and config.toml sets require_task. Start one, then try again: "
    'recover task add "TITLE" --start (or recover task start ID)'
)


def handle(context: HookContext) -> None:
    # A constraint such as *.md is about the project, not about its board.
    paths = [path for path in _from_the_top(context) if path != f"{FOLDER}/{BOARD}"]
    if not paths:
        return
    guards, followed, lacks_task = _current_rules(context)
    rules = [
        (_RECORD, _IS_RECORD),
        *((patterns, f"{why}. Ask the user: only they can lift it") for patterns, why in guards),
    ]
    plans = [*context.settings.follow_task_files, *context.host.agent.plan_files]
    for path in paths:
        why = next((why for patterns, why in rules if globs.matches(path, patterns)), None)
        if why is None and lacks_task and not globs.is_task_file(path, plans, followed):
            why = _NEEDS_TASK
        if why:
            context.reply.deny = f"recover: {path} may not be changed: {why}."
            return


def _from_the_top(context: HookContext) -> list[str]:
    """Return each path as named and as its links resolve, if that is in the work tree."""
    places = []
    for path in context.input.paths:
        if "\0" not in path:
            full = os.path.join(context.folder, os.path.expanduser(path))
            places += [os.path.normpath(full), os.path.realpath(full)]
    return [
        inside
        for place in dict.fromkeys(places)
        if (inside := relative_to(context.store.root, place))
    ]


def _current_rules(context: HookContext) -> tuple[list[tuple[list[str], str]], list[str], bool]:
    """Return the constraints' paths, the followed files, and whether a needed task is lacking."""
    seen, store, needs_task = context.checkpoint, context.store, context.settings.require_task
    is_current = seen and seen.matches_log(store) and seen.matches_files(store)
    # Before a denial, a full transaction looks for a task that was started in a task file.
    if seen and is_current and (seen.has_task_in_progress or not needs_task):
        return seen.guards, seen.followed, False
    from recovery.core.tasks import IN_PROGRESS
    from recovery.workspace.reminder import guards
    from recovery.workspace.transaction import read

    state = read(store, context.actor).state
    return guards(state), state.followed_files(), needs_task and not state.with_status(IN_PROGRESS)
