"""Denies file tools the record and constrained paths. A guard rail: a shell gets round it."""

import os

from recovery import globs
from recovery.hook.visit import Visit
from recovery.store.layout import BACKLOG, BOARD, FOLDER, relative_to

_RECORD = [
    f"{FOLDER}/{name}"
    for name in ("log", "history", "archive", "spool", "cache", BACKLOG, ".gitignore")
]


def handle(visit: Visit) -> None:
    paths = _from_the_top(visit)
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
            for patterns, why in _guards(visit)
        ),
    ]
    for path in paths:
        for patterns, why in rules:
            # A constraint such as *.md is about the project, not about its board.
            if globs.matches(path, patterns) and path != f"{FOLDER}/{BOARD}":
                visit.reply.deny = f"recover: {path} may not be changed: {why}."
                return


def _from_the_top(visit: Visit) -> list[str]:
    """Each path as named and as its links resolve."""
    cwd = visit.call.cwd if visit.call.cwd and os.path.isdir(visit.call.cwd) else visit.store.root
    places = []
    for path in visit.call.paths:
        if "\0" not in path:
            full = os.path.join(os.path.realpath(cwd), os.path.expanduser(path))
            places += [os.path.normpath(full), os.path.realpath(full)]
    return [
        inside
        for place in dict.fromkeys(places)
        if (inside := relative_to(visit.store.root, place))
    ]


def _guards(visit: Visit) -> list[tuple[list[str], str]]:
    checkpoint = visit.checkpoint
    if checkpoint and checkpoint.matches_log(visit.store) and checkpoint.matches_board(visit.store):
        return checkpoint.guards
    from recovery.workspace.reminder import guards
    from recovery.workspace.transaction import read

    return guards(read(visit.store, visit.actor).state)
