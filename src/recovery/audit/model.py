"""The report. docs/audit.schema.json is generated from these classes."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

from recovery import clock
from recovery.audit.identity import Author, Repository
from recovery.core.checks import Run
from recovery.core.turns import Delivery

# The format that is written. Raise it in each release that changes a rule or a word of a report.
# `verify` and `--from` read every earlier one too.
REPORT_FORMAT: Literal[3] = 3
PUSHED = "pushed"


def _timestamp(at: str) -> str:
    clock.epoch(at)
    return at


class _IsTimestamp:
    """pydantic's `AfterValidator`, without loading pydantic for a report that is only written."""

    def __get_pydantic_core_schema__(self, source: type, handler: Any) -> Any:
        from pydantic import AfterValidator

        return AfterValidator(_timestamp).__get_pydantic_core_schema__(source, handler)


Timestamp = Annotated[str, _IsTimestamp()]
Kind = Literal["prompt", "transition", "note", "check", "decision", "commit", "refused", "gap"]
Ending = Literal["answered", "interrupted", "failed", "cut_off", "joined", "unknown"]


@dataclass(slots=True)
class Entry:
    """One thing that happened. With no `seq` it comes from git or a journal, not from the log.

    A commit's `status` is `pushed` if a remote-tracking branch has it.
    """

    seq: int | None
    at: Timestamp
    kind: Kind
    text: str
    detail: str | None = None
    status: str | None = None
    host: str | None = None
    session: str | None = None
    worktree: str | None = None
    # The branch that a commit was made on, where that is known.
    branch: str | None = None


@dataclass(slots=True)
class Tokens:
    """`cached` is the part of `input` that was read from a cache."""

    input: int = 0
    output: int = 0
    cached: int = 0


@dataclass(slots=True)
class TurnRun(Run):
    """A run of a check. `stale` is true if its session changed files after it."""

    stale: bool = False


@dataclass(slots=True)
class Turn:
    """What came of a prompt, the user's or a host's. `seq` is the prompt's, or else the end's.

    `ended` is `joined` if another prompt came first, and `unknown` for an imported prompt.
    `runs` are its standing runs, and `checks` the observed ones as `COMMAND: OUTCOME`.
    `question` is what its reply asked, if the user has not written to that session since.
    With `from_activity`, its files and checks are from a report of format 2, outside the chain.
    `continues` is the `seq` of the request with no task that `recover continue` took over.
    `is_last` marks the turn that says how its session's last request stands. That one has in
    `requests` the `seq` of each prompt that it works on. `said` is the agent's last words in a turn
    with no reply, and `deliveries` its last commit, push and look at CI.
    """

    seq: int
    at: Timestamp
    host: str | None
    session: str | None
    worktree: str | None
    branch: str | None
    tasks: tuple[str, ...] = ()
    ended: Ending = "cut_off"
    ended_at: Timestamp | None = None
    closing: str | None = None
    files: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    model: str | None = None
    tokens: Tokens | None = None
    from_activity: bool = False
    continues: int | None = None
    runs: tuple[TurnRun, ...] = ()
    question: str | None = None
    cause: str | None = None
    # False if it only talked.
    has_work: bool = False
    pull_requests: tuple[str, ...] = ()
    is_last: bool = False
    requests: tuple[int, ...] = ()
    # True if a subagent reported in it, or a call that may have changed files was not seen into.
    may_lack_work: bool = False
    said: str | None = None
    deliveries: tuple[Delivery, ...] = ()


@dataclass
class TurnContext:
    """What git, or events that the report leaves out, say of the turn with this `seq`.

    `first_seq` is where a turn that was running at the period's start began. `followed_at` is when
    its session went on, in a turn that the filter leaves out. `settled` has the step and time of
    each failure in it that git shows to have been overtaken. None of this is in the chain.
    """

    worktree: str | None
    seq: int
    first_seq: int | None = None
    followed_at: Timestamp | None = None
    settled: tuple[str, ...] = ()


@dataclass
class Usage:
    """The models and tokens of some turns.

    `reported` is how many of them gave counts, and `shared` how many of those count under
    another task too.
    """

    turns: int = 0
    reported: int = 0
    shared: int = 0
    models: list[str] = field(default_factory=list)
    tokens: Tokens | None = None


@dataclass
class Span:
    """Time in one state. An open task's last span ends with the period."""

    status: str
    start: Timestamp
    end: Timestamp
    seconds: int


@dataclass
class Earlier:
    """How a task stood before the report's first event about it."""

    title: str
    status: str
    since: Timestamp
    reason: str | None = None
    decides: str | None = None
    uid: str | None = None


@dataclass
class Todo:
    """An entry of the agent's own list, with a task's status or else `left undone`."""

    title: str
    status: str


@dataclass
class TaskReport:
    """`uid` is the same in each copy that a handoff made. `runs` are its standing runs."""

    id: str
    worktree: str | None
    title: str
    status: str
    earlier: Earlier | None = None
    evidence: str | None = None
    imported: bool = False
    automatic: bool = False
    # True once someone has edited its title.
    has_given_title: bool = False
    uid: str | None = None
    files: list[str] = field(default_factory=list)
    # True if no look at the work tree has since found all of its files committed.
    was_left_uncommitted: bool = False
    # Those of its files that later work put back as they were in the last commit.
    undone: list[str] = field(default_factory=list)
    # The closed task that it carries on.
    continues: str | None = None
    runs: list[TurnRun] = field(default_factory=list)
    todos: list[Todo] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    usage: Usage | None = None


@dataclass
class Blocker:
    """A time for which a task was blocked. `until` is null if it still is at the period's end."""

    task: str
    worktree: str | None
    title: str
    reason: str | None
    decides: str | None
    since: Timestamp
    until: Timestamp | None = None
    seconds: int = 0


@dataclass
class Completion:
    """A completed task. `check` is the command that its `evidence` rests on."""

    task: str
    worktree: str | None
    title: str
    at: Timestamp
    evidence: str | None
    check: str | None
    # True if the check was seen in the agent's shell, and not run by `recover run`.
    observed: bool = False
    result: str | None = None
    closing: str | None = None
    # The counts that the check's runner gave.
    passed: int = 0
    failed: int = 0


@dataclass
class Breach:
    at: Timestamp
    path: str
    task: str | None
    worktree: str | None = None


@dataclass
class Constraint:
    """One that held in the period. With `earlier`, the report's events do not give its words."""

    id: str
    worktree: str | None
    text: str
    why: str | None = None
    paths: list[str] = field(default_factory=list)
    earlier: bool = False
    lifted: Timestamp | None = None
    breaches: list[Breach] = field(default_factory=list)
    added: Timestamp | None = None


@dataclass
class Overview:
    """What a lead reads first. `claimed` holds the completions that no passing check backs."""

    blockers: list[Blocker] = field(default_factory=list)
    finished: list[Completion] = field(default_factory=list)
    claimed: list[Completion] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


@dataclass
class Summary:
    completed: int = 0
    verified: int = 0
    not_verified: int = 0
    blocked: int = 0
    dropped: int = 0
    in_progress: int = 0
    planning: int = 0
    prompts: int = 0
    host_prompts: int = 0
    sessions: int = 0
    refused_edits: int = 0
    redactions: dict[str, int] = field(default_factory=dict)
    gaps: dict[str, int] = field(default_factory=dict)


@dataclass
class Scope:
    since: Timestamp | None
    until: Timestamp | None
    task: str | None
    session: str | None
    branch: str | None = None

    @property
    def is_filtered(self) -> bool:
        """Whether more than a period narrows it."""
        return bool(self.task or self.session or self.branch)

    def has_task(self, task_id: str | None) -> bool:
        """Return whether the task is the one asked for or a subtask of it, if one was."""
        return self.task is None or f"{task_id}.".startswith(f"{self.task}.")


@dataclass
class LogHead:
    """One worktree's log. The report's chain runs from `anchor`, the hash of event `after`."""

    store: str
    worktree: str | None
    after: int
    anchor: str
    events: int
    head: str
    fault: str | None


@dataclass(kw_only=True)
class Report:
    """The keys that have a default are absent from format 1."""

    format: Literal[1, 2, 3]
    project: str
    author: Author | None = None
    repository: Repository | None = None
    tool_version: str | None = None
    generated: Timestamp
    scope: Scope
    head: str
    overview: Overview = field(default_factory=Overview)
    summary: Summary
    tasks: list[TaskReport]
    unassigned: list[Entry]
    turns: list[Turn] = field(default_factory=list)
    turn_context: list[TurnContext] = field(default_factory=list)
    host_prompts: list[Entry]
    refused_edits: list[Entry]
    gaps: list[Entry]
    logs: list[LogHead]


@dataclass(kw_only=True)
class ReportFile(Report):
    """A `recover audit --format json` report.

    `chains` has one list for each of `logs`. An item is an event as in the log, or the digest of
    one that the report leaves out. An event whose text was redacted on export has an empty salt.
    """

    __pydantic_config__: ClassVar[Any] = {"title": "recover audit report"}

    chains: list[list[dict[str, Any] | str]]


def report_schema() -> dict[str, Any]:
    from pydantic import TypeAdapter

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | TypeAdapter(ReportFile).json_schema()
