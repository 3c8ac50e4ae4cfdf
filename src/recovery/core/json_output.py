"""Tasks, checks and items as `--json` gives them. These keys are part of the interface."""

from recovery.core.items import Item
from recovery.core.tasks import Check, Task
from recovery.jsonio import Json


def task_json(task: Task) -> Json:
    names = (
        *("id", "title", "status", "parent", "at", "next", "note", "spec", "done_when", "reason"),
        *("decides", "continues", "interrupts", "evidence", "created", "updated", "branch"),
    )
    return {name: getattr(task, name) for name in names} | {
        "side": task.is_side,
        "imported": task.imported is not None,
        "check": task.check and check_json(task.check),
        "proof": task.proof and vars(task.proof),
    }


def check_json(check: Check) -> Json:
    names = ("command", "outcome", "exit_code", "at", "task", "imported")
    return {name: getattr(check, name) for name in names} | {
        "commit": check.head,
        "observed": check.observed is not None,
    }


def item_json(item: Item) -> Json:
    return {
        name: getattr(item, name) for name in ("id", "text", "why", "paths", "spec", "at", "seq")
    }
