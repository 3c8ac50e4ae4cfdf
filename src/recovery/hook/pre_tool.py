"""Denies file tools the record and constrained paths. A guard rail: a shell gets round it."""

import os

from recovery import globs
from recovery.hook.context import HookContext
from recovery.store.layout import BACKLOG, BOARD, FOLDER, relative_to

_RECORD = [
    f"{FOLDER}/{name}"
    for name in ("log", "history", "archive", "spool", "cache", BACKLOG, ".gitignore")
]


def handle(context: HookContext) -> None:
    paths = _from_the_top(context)
    if not paths:
        return
    rules = [
        (
            _RECORD,
            "it is part of the session record, which only recover writes. "
            f"Use the recover commands, or edit {FOLDER}/{BOARD}",
        ),
        *(
            (patterns, f"{why}. Ask the user: only they can lift it")
            for patterns, why in _guards(context)
        ),
    ]
    for path in paths:
        for patterns, why in rules:
            # A constraint such as *.md is about the project, not about its board.
            if globs.matches(path, patterns) and path != f"{FOLDER}/{BOARD}":
                context.reply.deny = f"recover: {path} may not be changed: {why}."
                return


def _from_the_top(context: HookContext) -> list[str]:
    """Each path as named and as its links resolve."""
    cwd = (
        context.input.cwd
        if context.input.cwd and os.path.isdir(context.input.cwd)
        else context.store.root
    )
    places = []
    for path in context.input.paths:
        if "\0" not in path:
            full = os.path.join(os.path.realpath(cwd), os.path.expanduser(path))
            places += [os.path.normpath(full), os.path.realpath(full)]
    return [
        inside
        for place in dict.fromkeys(places)
        if (inside := relative_to(context.store.root, place))
    ]


def _guards(context: HookContext) -> list[tuple[list[str], str]]:
    checkpoint = context.checkpoint
    if (
        checkpoint
        and checkpoint.matches_log(context.store)
        and checkpoint.matches_board(context.store)
    ):
        return checkpoint.guards
    from recovery.workspace.reminder import guards
    from recovery.workspace.transaction import read

    return guards(read(context.store, context.actor).state)
