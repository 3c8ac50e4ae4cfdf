"""Tasks, the state machine, and the label that a completion earns."""

import re
from dataclasses import dataclass, field

PLANNING = "PLANNING"
IN_PROGRESS = "IN_PROGRESS"
BLOCKED = "BLOCKED"
COMPLETED = "COMPLETED"
DROPPED = "DROPPED"

MAY_GO_TO: dict[str, tuple[str, ...]] = {
    PLANNING: (IN_PROGRESS, DROPPED),
    IN_PROGRESS: (BLOCKED, COMPLETED, DROPPED),
    BLOCKED: (IN_PROGRESS, COMPLETED, DROPPED),
    COMPLETED: (),
    DROPPED: (),
}
CLOSED = (COMPLETED, DROPPED)

# Side tasks are numbered as the subtasks of this task, which does not exist.
SIDE = "0"
DEEPEST_NESTING = 8

# The fields that `task.noted` and `task.edited` may set.
DETAILS = ("title", "at", "next", "spec", "done_when", "reason", "decides")

# The details that only a BLOCKED task has.
BLOCKER = ("reason", "decides")

VERIFIED = "verified"
UNVERIFIED = "unverified"
STALE = "stale"
FAILED = "failed"


@dataclass
class Check:
    """One `recover run`. `tree` fingerprints the content that it ran on."""

    id: str
    at: str
    command: str
    task: str | None = None
    head: str | None = None
    exit_code: int | None = None
    tree: str | None = None
    imported: bool = False

    @property
    def outcome(self) -> str:
        if self.imported:
            return "another machine's"
        if self.exit_code is None:
            return "started, outcome unknown"
        return "passed" if self.exit_code == 0 else f"failed with exit {self.exit_code}"


@dataclass
class Step:
    """One line of a task's timeline. `status` is set where the task entered that state."""

    at: str
    status: str | None
    text: str


@dataclass
class Task:
    id: str
    title: str
    status: str
    created: str
    updated: str
    parent: str | None = None
    at: str | None = None
    next: str | None = None
    note: str | None = None
    spec: str | None = None
    done_when: str | None = None
    reason: str | None = None
    decides: str | None = None
    continues: str | None = None
    interrupts: str | None = None
    imported: str | None = None
    source: str | None = None
    evidence: str | None = None
    check: Check | None = None
    focus_seq: int = 0
    focus_session: str | None = None
    timeline: list[Step] = field(default_factory=list)

    @property
    def is_side(self) -> bool:
        return self.id.startswith(f"{SIDE}.")


def evidence_label(check: Check | None, tree: str | None) -> str:
    """What the latest check proves about the content whose fingerprint is `tree`."""
    if check is None or check.exit_code is None or check.imported:
        return UNVERIFIED
    if check.exit_code != 0:
        return FAILED
    if tree is None:
        return UNVERIFIED
    return VERIFIED if check.tree == tree else STALE


def in_words(status: str) -> str:
    return status.lower().replace("_", " ")


def file_of(position: str) -> str:
    """`src/pay.py` from `src/pay.py:88`, `src/pay.py#L88` or `src/pay.py::test_retry`."""
    return re.split(r"(?<=.)(?::[\w:]|#L\d)", position, maxsplit=1)[0]
