"""Tasks, checks and items as `--json` gives them. These keys are part of the interface."""

from operator import attrgetter

from recovery.core.checks import IMPORTED, OBSERVED, Run
from recovery.core.items import Item
from recovery.core.observed import PASSED
from recovery.core.tasks import Task
from recovery.jsonio import Json

_OF_A_TASK = (
    *("id", "title", "status", "parent", "at", "next", "note", "spec", "done_when", "reason"),
    *("decides", "continues", "interrupts", "evidence", "created", "updated", "branch"),
)
_values_of = attrgetter(*_OF_A_TASK)


def task_json(task: Task) -> Json:
    return dict(zip(_OF_A_TASK, _values_of(task), strict=True)) | {
        "side": task.is_side,
        "automatic": task.is_automatic,
        "imported": task.imported is not None,
        "check": task.check and check_json(task.check),
        "proof": task.proof and vars(task.proof),
    }


def check_json(run: Run) -> Json:
    is_observed = run.how == OBSERVED
    return {
        "command": run.name,
        "outcome": run.verdict,
        "exit_code": 0 if is_observed and run.outcome == PASSED else run.exit_code,
        "at": run.at,
        "task": next(iter(run.tasks), None),
        "imported": run.how == IMPORTED,
        "commit": run.head,
        "observed": is_observed,
        "counts": run.counts or None,
        "failure": run.failure,
    }


def item_json(item: Item) -> Json:
    return {
        name: getattr(item, name) for name in ("id", "text", "why", "paths", "spec", "at", "seq")
    }
