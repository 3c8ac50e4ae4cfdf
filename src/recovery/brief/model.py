"""The brief as data. Field names are the keys of `recover resume --json`."""

from dataclasses import dataclass, field

from recovery.core.items import Item
from recovery.core.tasks import Check, Task
from recovery.jsonio import Json
from recovery.memory.pointers import Pointer


@dataclass(frozen=True)
class Drift:
    kind: str
    text: str
    paths: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Next:
    task: str
    title: str
    status: str
    updated: str
    stale: bool
    another_session: bool
    at: str | None
    file: str | None
    line: int | None
    step: str | None
    note: str | None
    done_when: str | None
    returns_to: str | None


@dataclass(frozen=True)
class Unfinished:
    """A session whose last turn has no recorded end. `ended` is false while it may be running."""

    host: str | None
    session: str | None
    last_at: str
    ended: bool
    resume_command: str | None


@dataclass(frozen=True)
class Brief:
    stale: bool
    updated: str | None
    generated: str
    goal: Json
    next: Next | None
    constraints: list[Json]
    pending_prompts: list[Json]
    unfinished_sessions: list[Unfinished]
    blockers: list[Json]
    remaining: list[Json]
    done: list[Json]
    done_total: int
    evidence: list[Json]
    decisions: list[Pointer]
    hypotheses: list[Json]
    issues: list[Json]
    hacks: list[Json]
    notes: list[Json]
    failures: list[Pointer]
    recent_prompts: list[Json]
    drift: list[Drift]

    @property
    def is_idle(self) -> bool:
        return not self.remaining and not self.pending_prompts


def task_json(task: Task) -> Json:
    names = (
        *("id", "title", "status", "parent", "at", "next", "note", "spec", "done_when", "reason"),
        *("decides", "continues", "interrupts", "evidence", "created", "updated"),
    )
    return {name: getattr(task, name) for name in names} | {
        "side": task.is_side,
        "imported": task.imported is not None,
        "check": task.check and check_json(task.check),
    }


def check_json(check: Check) -> Json:
    names = ("command", "outcome", "exit_code", "at", "task", "imported")
    return {name: getattr(check, name) for name in names} | {"commit": check.head}


def item_json(item: Item) -> Json:
    return {
        name: getattr(item, name) for name in ("id", "text", "why", "paths", "spec", "at", "seq")
    }
