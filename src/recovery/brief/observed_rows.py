"""The commands of a session's story, from its activity rows."""

from recovery.activity import stream
from recovery.activity.digest import latest_checks
from recovery.activity.stream import Row
from recovery.brief.model import (
    ObservedCommand,
)

_MOST_LISTED = 20


def observed_commands(rows: list[Row], asked_at: float, changed_at: float) -> list[ObservedCommand]:
    """Return the last commands, and the latest run of each recent check however long ago."""
    commands = [row for row in rows if row.kind == stream.COMMAND]
    kept = {*commands[-_MOST_LISTED:], *latest_checks(commands)[-_MOST_LISTED // 2 :]}
    last_edit = max((i for i, row in enumerate(rows) if row.kind == stream.EDIT), default=-1)
    return [
        ObservedCommand(
            row.text,
            row.outcome,
            row.output or None,
            row.check or None,
            row.moment >= asked_at,
            index < last_edit or row.moment < changed_at,
        )
        for index, row in enumerate(rows)
        if row in kept
    ]
