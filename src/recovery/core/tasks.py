"""Tasks, the state machine, and the label that a completion earns."""

import re
from dataclasses import field

from recovery.core.checks import Run
from recovery.core.events import source_key
from recovery.lean_dataclass import lean_dataclass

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

# The `by` of an event that a followed task file gave rise to, or that follows from observed work.
BY_FILE, BY_AUTO = "file", "auto"

# Why a todo is dropped when its parent closes.
LEFT_UNDONE = "left undone"

# How the next step that follows from a failing check begins.
MAKE_PASS = "make `"

# Side tasks are numbered as the subtasks of this task, which does not exist.
SIDE = "0"
DEEPEST_NESTING = 8

# The fields that `task.noted` and `task.edited` may set.
DETAILS = ("title", "at", "next", "spec", "done_when", "reason", "decides")

# The details that only a BLOCKED task has.
BLOCKER = ("reason", "decides")

_KEPT_FILES = 200


@lean_dataclass()
class Step:
    """One line of a task's timeline. `status` is set where the task entered that state."""

    at: str
    status: str | None
    text: str


@lean_dataclass()
class Proof:
    """What the archive says of a completed task's work. `closing` is the agent's closing words."""

    request: str | None = None
    result: str | None = None
    closing: str | None = None
    files: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)


@lean_dataclass()
class Task:
    id: str
    title: str
    status: str
    created: str
    updated: str
    parent: str | None = None
    # The branch under which it was last worked on.
    branch: str | None = None
    # Where the work stands, as FILE:LINE. Everywhere else, `at` is a time.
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
    # The standing runs from its own time, and the one that its label rests on.
    runs: list[Run] = field(default_factory=list)
    check: Run | None = None
    focus_seq: int = 0
    # The keys of the sessions that took it up or worked on it.
    sessions: list[str] = field(default_factory=list)
    # False while no hook has seen a session on it. The work tree then shows what changed for it.
    is_observed: bool = False
    timeline: list[Step] = field(default_factory=list)
    # Hashes of the lines around `at`, by which that place is found after the file changes.
    anchor: str | None = None
    # The task file that it came from, and what made its latest move if not a command.
    file: str | None = None
    moved_by: str | None = None
    # What a handoff knows it by, where it came from one. See `task_uid`.
    uid: str | None = None
    request_seqs: list[int] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    proof: Proof | None = None
    # The rest is of automatic tasks, which the hooks open and close.
    is_automatic: bool = False
    # True while the title only names its files, and once someone has given it one.
    lacks_title: bool = False
    has_given_title: bool = False
    # The event in which someone noted its next step; 0 while that follows from its checks.
    step_seq: int = 0
    # Its todos that are done, those that were open when it closed, and the last event on any.
    todos_done: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    todos_seq: int = 0
    # The reply of the last turn that worked on it. `answer_seq` is 0 while that has no answer.
    answer: str | None = None
    answer_seq: int = 0
    # When its last change began, and the keys of the last commits that its session made.
    changed_at: float = 0
    own_commits: list[str] = field(default_factory=list)
    replaced_by: str | None = None

    @property
    def is_todo(self) -> bool:
        """Whether it stands for an entry of the agent's own list. Its parent has the work."""
        return self.is_automatic and self.parent is not None

    @property
    def is_blocked_by_hand(self) -> bool:
        return self.status == BLOCKED and self.moved_by not in (BY_AUTO, "handoff")

    @property
    def is_archived_alone(self) -> bool:
        """Whether its closing is an entry of the archive, and not a part of another task's."""
        return not (self.is_todo or self.replaced_by)

    @property
    def is_side(self) -> bool:
        return self.id.startswith(f"{SIDE}.")

    @property
    def started_at(self) -> str | None:
        return next((step.at for step in self.timeline if step.status == IN_PROGRESS), None)

    def is_anothers(self, session_key: str) -> bool:
        """Return whether it is not for that session to work on without taking it over."""
        return (bool(self.sessions) or self.is_automatic) and session_key not in self.sessions

    def add_session(self, session_key: str) -> None:
        others = [] if self.is_automatic else [key for key in self.sessions if key != session_key]
        self.sessions = [*others, session_key]

    def add_files(self, paths: list[str]) -> None:
        self.files = list(dict.fromkeys([*self.files, *paths]))[:_KEPT_FILES]


def task_uid(task: Task) -> str | None:
    """Return a key from the task's first id and time; None if release 0.1.0 handed it over.

    It tells a task from one with the same id in a copy of its project.
    """
    if task.imported == "handoff":
        return task.uid
    return source_key(task.id, task.created)


def in_words(status: str) -> str:
    return status.lower().replace("_", " ")


def file_of(position: str) -> str:
    """Return `src/pay.py` for `src/pay.py:88`, `src/pay.py#L88` or `src/pay.py::test_retry`."""
    return re.split(r"(?<=.)(?::[\w:]|#L\d)", position, maxsplit=1)[0]


def line_of(position: str) -> int | None:
    """Return 88 from `src/pay.py:88` or `src/pay.py#L88`."""
    found = re.match(r"(?::|#L)([0-9]{1,9})", position[len(file_of(position)) :])
    return int(found[1]) if found else None
