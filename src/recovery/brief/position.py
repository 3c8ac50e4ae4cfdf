"""Where a task's noted line is now."""

from recovery.core.tasks import Task, file_of, line_of
from recovery.line_anchor import GONE, follow_anchor
from recovery.workspace.view import StoreView


def position_now(view: StoreView, task: Task) -> tuple[str | None, str | None]:
    """Return `at` with its line followed, and what became of that line if it is not as it was."""
    number = line_of(task.at) if task.at else None
    content = view.read_project_file(file_of(task.at)) if task.at and number else None
    if task.at is None or number is None or content is None:
        return task.at, None
    lines = content.splitlines()
    if task.anchor is None:
        return task.at, GONE if number > len(lines) else None
    found, status = follow_anchor(lines, number, task.anchor)
    return task.at if found == number else f"{file_of(task.at)}:{found}", status
