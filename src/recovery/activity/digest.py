"""What a run of rows adds up to: the files edited, the latest run of each check, the todos."""

from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core.observed import PENDING, REMOVED, Todo
from recovery.text import one_line

_MOST_FILES = 20
_MOST_CHECKS = 5


def latest_edits(rows: list[Row]) -> list[Row]:
    """Return the last edit of each file, oldest first."""
    latest: dict[str, Row] = {}
    for before, row in zip([None, *rows], rows, strict=False):
        is_repeat = (
            row.status == stream.REPEAT and before and before.line and before.path == row.path
        )
        if row.kind == stream.EDIT and not is_repeat:
            latest.pop(row.path, None)
            latest[row.path] = row
    return list(latest.values())


def latest_checks(rows: list[Row]) -> list[Row]:
    """Return the last run of each check, oldest first."""
    latest: dict[str, Row] = {}
    for row in rows:
        if row.check:
            latest.pop(row.check, None)
            latest[row.check] = row
    return list(latest.values())


def current_todos(rows: list[Row]) -> list[Todo]:
    todos: dict[str, Todo] = {}
    for row in rows:
        if row.kind == stream.NEW_TODOS:
            todos = {}
        elif row.kind == stream.TODO:
            todo = todos.setdefault(row.id, Todo(row.id, None, PENDING))
            todo.text, todo.status = row.text or todo.text, row.status or todo.status
    return [todo for todo in todos.values() if todo.text and todo.status != REMOVED]


def edited_summary(rows: list[Row]) -> str | None:
    """Return the files for the log, one to a line."""
    return "\n".join(one_line(row.path) for row in latest_edits(rows)[-_MOST_FILES:]) or None


def checks_summary(rows: list[Row]) -> str | None:
    """Return the checks and their outcomes for the log, one to a line and with no output."""
    checks = latest_checks(rows)[-_MOST_CHECKS:]
    return "\n".join(f"{one_line(row.check, 120)}: {row.outcome}" for row in checks) or None
