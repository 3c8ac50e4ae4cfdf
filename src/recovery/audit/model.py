"""The report. docs/audit.schema.json is generated from these classes."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, TypeAdapter

from recovery import clock


def _timestamp(at: str) -> str:
    clock.epoch(at)
    return at


Timestamp = Annotated[str, AfterValidator(_timestamp)]
Kind = Literal["prompt", "transition", "note", "check", "decision", "commit", "refused", "gap"]


@dataclass(slots=True)
class Entry:
    """One thing that happened. With no `seq` it comes from git or a journal, not from the log."""

    seq: int | None
    at: Timestamp
    kind: Kind
    text: str
    detail: str | None = None
    status: str | None = None
    host: str | None = None
    session: str | None = None
    worktree: str | None = None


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


@dataclass
class TaskReport:
    id: str
    worktree: str | None
    title: str
    status: str
    earlier: Earlier | None = None
    evidence: str | None = None
    imported: bool = False
    spans: list[Span] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)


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


@dataclass
class Report:
    format: Literal[1]
    project: str
    generated: Timestamp
    scope: Scope
    head: str
    summary: Summary
    tasks: list[TaskReport]
    unassigned: list[Entry]
    host_prompts: list[Entry]
    refused_edits: list[Entry]
    gaps: list[Entry]
    logs: list[LogHead]


@dataclass
class ReportFile(Report):
    """A `recover audit --format json` report.

    `chains` has one list for each of `logs`. An item is an event as in the log, or the digest of
    one that the report leaves out. An event whose text was redacted on export has an empty salt.
    """

    __pydantic_config__ = ConfigDict(title="recover audit report")

    chains: list[list[dict[str, Any] | str]]


def report_schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | TypeAdapter(ReportFile).json_schema()
