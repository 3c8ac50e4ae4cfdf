"""One log as several reports show it, and what they state about it that its events do not."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from recovery import clock
from recovery.audit.check import Checked
from recovery.audit.model import Constraint, Earlier, LogHead, TaskReport, Turn
from recovery.audit.names import end_of
from recovery.redact import redact


@dataclass
class Part:
    """One report's part of a log."""

    checked: Checked
    head: LogHead

    @cached_property
    def tasks(self) -> dict[str, TaskReport]:
        return {t.id: t for t in self.checked.report.tasks if t.worktree == self.head.worktree}

    @property
    def is_filtered(self) -> bool:
        scope = self.checked.report.scope
        return bool(scope.task or scope.session or scope.branch)


@dataclass
class MergedLog:
    id: int
    worktree: str | None
    # Newest first.
    parts: list[Part] = field(default_factory=list)

    def earlier(self, task_id: str) -> Earlier | None:
        """Return how a task stood before the first report that has it."""

        def start(part: Part) -> tuple[float, int]:
            since = part.checked.report.scope.since
            first = part.checked.first_entries[part.head.worktree, task_id]
            return clock.epoch(since) if since else 0, first

        holding = [part for part in self.parts if task_id in part.tasks]
        return redacted(min(holding, key=start).tasks[task_id].earlier) if holding else None

    def latest(self, task_id: str) -> tuple[Part, TaskReport | None] | None:
        """Return the last report that would have the task if it were active, and the task in it."""
        telling = [part for part in self.parts if task_id in part.tasks or not part.is_filtered]
        part = max(telling, key=lambda p: clock.epoch(end_of(p.checked.report)), default=None)
        return (part, part.tasks.get(task_id)) if part else None

    def observed_turns(self) -> Iterator[Turn]:
        """Yield the turns whose work a report took from the activity stream."""
        for part in self.parts:
            for turn in part.checked.report.turns:
                if turn.worktree == part.head.worktree:
                    checks = tuple(map(redact_built_in, turn.checks))
                    yield replace(turn, worktree=self.worktree, checks=checks)

    def constraints(self) -> Iterator[Constraint]:
        for part in self.parts:
            for item in part.checked.report.overview.constraints:
                if item.worktree == part.head.worktree and item.text:
                    text, why = redact_built_in(item.text), item.why and redact_built_in(item.why)
                    yield replace(item, worktree=self.worktree, text=text, why=why)


def redact_built_in(text: str) -> str:
    """Return the text redacted. With no repository there are no patterns of the user's."""
    return redact(text, [])


def redacted(stood: Earlier | None) -> Earlier | None:
    if stood is None:
        return None
    reason, decides = (text and redact_built_in(text) for text in (stood.reason, stood.decides))
    return Earlier(redact_built_in(stood.title), stood.status, stood.since, reason, decides)
