"""Telling a task apart from one with the same id in a copy of its project."""

from recovery.core.events import source_key
from recovery.core.tasks import Task


def task_uid(task: Task) -> str | None:
    """Return a key from the task's first id and time; None if release 0.1.0 handed it over."""
    if task.imported == "handoff":
        return task.uid
    return source_key(task.id, task.created)
