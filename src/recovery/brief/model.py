"""The brief as data. Field names are the keys of `recover resume --json`."""

from dataclasses import dataclass, field

from recovery.jsonio import Json
from recovery.memory.summaries import RecordSummary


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
    decisions: list[RecordSummary]
    hypotheses: list[Json]
    issues: list[Json]
    hacks: list[Json]
    notes: list[Json]
    failures: list[RecordSummary]
    recent_prompts: list[Json]
    drift: list[Drift]

    @property
    def is_idle(self) -> bool:
        return not self.remaining and not self.pending_prompts
