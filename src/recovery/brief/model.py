"""The brief as data. Field names are the keys of `recover resume --json`."""

from dataclasses import field

from recovery.core.tasks import MAKE_PASS
from recovery.jsonio import Json
from recovery.lean_dataclass import lean_dataclass
from recovery.memory.summaries import RecordSummary

# The outcome of a request whose turn was still running when a later one was sent.
STILL_OPEN = "still open"


@lean_dataclass(frozen=True)
class Drift:
    kind: str
    text: str
    paths: list[str] = field(default_factory=list)


@lean_dataclass(frozen=True)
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
    # What became of the noted line, if it is not as it was: moved, changed or gone.
    line_status: str | None
    # True if it is the task of another session whose host is running.
    running_elsewhere: bool = False
    automatic: bool = False
    # What an automatic task was asked, where no session's story in the brief says so.
    request: str | None = None

    @property
    def has_noted_step(self) -> bool:
        """Whether someone noted its step, as opposed to one that follows from a failing check."""
        return bool(self.step and not self.step.startswith(MAKE_PASS))


@lean_dataclass(frozen=True)
class Unfinished:
    """A session whose last turn has no recorded end. `ended` is false while it may be running."""

    host: str | None
    session: str | None
    last_at: str
    ended: bool
    resume_command: str | None
    running: bool | None


@lean_dataclass(frozen=True)
class Request:
    """One of the user's prompts. `outcome` is given only if it was not answered."""

    text: str
    ref: str
    outcome: str | None = None
    # The reply before it, if it picks one of that reply's options.
    context: str | None = None
    # The task that came of it, and its evidence once it is completed.
    task: str | None = None
    evidence: str | None = None


@lean_dataclass(frozen=True)
class ObservedSubagent:
    """A subagent's job, and what it reported; None if no report was seen."""

    job: str
    report: str | None


@lean_dataclass(frozen=True)
class ObservedEdit:
    file: str
    line: int | None
    since_request: bool


@lean_dataclass(frozen=True)
class ObservedCommand:
    """A command that the agent ran.

    `check` is the part that runs a check, and `stale` is true if files were edited after it.
    `result` words a check's outcome, and `failure` has the lines that name what failed.
    """

    command: str
    outcome: str
    output: str | None
    check: str | None
    since_request: bool
    stale: bool
    result: str | None = None
    failure: str | None = None
    # True if it was run for a task that was completed before the last request.
    of_finished_work: bool = False


@lean_dataclass(frozen=True)
class ObservedAnswer:
    """The user's answer to a question, or their refusal of a tool call.

    With `refused`, `question` is the tool call, and `answer` the user's words.
    """

    question: str
    answer: str
    refused: bool
    since_request: bool


@lean_dataclass()
class Observed:
    """One session, as its hooks and its transcript showed it. Lists are oldest first."""

    host: str | None
    session: str | None
    ended: str
    cause: str | None
    at: str
    branch: str | None
    own: bool
    # True if `recover continue` began it. Until the user speaks, `request` is the one taken over.
    continued: bool
    resume_command: str | None
    request: str
    ref: str
    earlier_requests: list[Request]
    # What the agent said last before the request, then since it: the last, and those before that.
    context: str | None
    said: str | None
    said_before: list[str]
    plan: str | None
    plan_since_request: bool
    todos: list[Json]
    edits: list[ObservedEdit]
    commands: list[ObservedCommand]
    # The runs of checks that no later one has replaced.
    checks: list[ObservedCommand]
    answers: list[ObservedAnswer]
    # The question that the user has yet to answer.
    question: str | None
    # Whether its host's process lives; None where that cannot be learned.
    running: bool | None
    # The request of the session whose work this one took up.
    carries_on: str | None = None
    # The subagents that never reported, and those whose findings the agent has yet to act on.
    subagents: list[ObservedSubagent] = field(default_factory=list)
    # What was pending and next, by a compaction in the turn that is left open.
    compaction: str | None = None


@lean_dataclass(frozen=True)
class Standing:
    text: str
    at: str
    ref: str


@lean_dataclass(frozen=True)
class OtherWorktree:
    """Another work tree with open work. `request` is its latest prompt that got no answer."""

    path: str
    branch: str | None
    task: Json | None
    open_tasks: int
    request: str | None
    uncommitted: list[str]


@lean_dataclass(frozen=True)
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
    decisions: list[RecordSummary]
    hypotheses: list[Json]
    issues: list[Json]
    hacks: list[Json]
    notes: list[Json]
    failures: list[RecordSummary]
    recent_prompts: list[Json]
    drift: list[Drift]
    observed: list[Observed]
    standing: list[Standing]
    # How many sessions are left out, by the reason.
    sessions_left_out: dict[str, int]
    worktrees: list[OtherWorktree]

    @property
    def is_idle(self) -> bool:
        return not (self.remaining or self.pending_prompts or self.observed)
