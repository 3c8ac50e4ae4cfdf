"""Compiling one person's events from several reports, which may overlap or leave gaps."""

from collections.abc import Iterator
from dataclasses import replace

from recovery import clock
from recovery.audit.compile_turns import TurnCompiler
from recovery.audit.merged_log import MergedLog, redact_built_in, unassigned_entries
from recovery.audit.model import Earlier, Entry, Report, Span, TaskReport
from recovery.audit.period import Period
from recovery.core import schema
from recovery.core.events import ERASED, Event
from recovery.core.tasks import BLOCKED, CLOSED, IN_PROGRESS, PLANNING

# The status of a task that was closed, one way or the other, in a time that no report covers.
CLOSED_UNSEEN = "CLOSED"


class MergingCompiler(TurnCompiler):
    def add_merged_log(self, log: MergedLog, events: Iterator[Event], period: Period) -> None:
        # How the tasks stood at the period's start, by the events before it.
        stood: dict[str, Earlier] = {}

        def earlier(task_id: str, _seq: int = 0) -> Earlier | None:
            return stood.get(task_id) or log.earlier(task_id)

        def in_period() -> Iterator[Event]:
            for event in events:
                if period.includes(event.at):
                    yield event
                elif isinstance(about := event.payload, schema.TaskEvent) and (
                    Period(until=period.until).includes(event.at)
                ):
                    stood[about.task] = _after(earlier(about.task), event.at, about)

        for constraint in log.constraints():
            if constraint.lifted is None or Period(period.since).includes(constraint.lifted):
                self.overview.add_earlier_constraint(constraint)
        self.add_log(log.worktree, in_period(), earlier)
        self.add_observed(log.observed_turns())
        for task_id in dict.fromkeys(task_id for part in log.parts for task_id in part.tasks):
            before = earlier(task_id)
            is_active = before and before.status in (IN_PROGRESS, BLOCKED)
            if before and is_active and Period(until=period.until).includes(before.since):
                self.task(log.worktree, task_id, before)
            if task := self.tasks.get((log.worktree, task_id)):
                if task.title in ("", ERASED):
                    task.title = log.title(task_id)
                self._catch_up(task, log, period)

    def add_entries_from_outside(
        self, logs: list[MergedLog], reports: list[Report], period: Period
    ) -> None:
        """Add the commits and journal-only decisions, each once under a task."""
        homes = [
            (self.tasks.get((log.worktree, task.id)), task.entries)
            for log in logs
            for part in log.parts
            for task in part.tasks.values()
        ]
        # By time and words, which a rebase keeps, and not by a commit's hash.
        placed: dict[tuple[int, str], list[TaskReport | None]] = {}
        for task, entries in (*homes, (None, unassigned_entries(logs, reports))):
            for entry in entries:
                known = placed.setdefault((int(clock.epoch(entry.at)), entry.text), [])
                is_new = all(home is not task for home in known) if task else not known
                if is_new and period.includes(entry.at):
                    known.append(task)
                    (task.entries if task else self.unassigned).append(_redacted_entry(entry))

    def _catch_up(self, task: TaskReport, log: MergedLog, period: Period) -> None:
        """Give an open task the state that the last report has, if it moved between reports."""
        latest = log.latest(task.id)
        if latest is None or not task.spans or task.status in CLOSED:
            return
        (part, stated), began = latest, task.spans[-1].start
        if stated:
            now = log.stated_earlier(part, task.id)
        else:
            since = part.checked.report.scope.since
            now = Earlier("", CLOSED_UNSEEN, since) if since and task.status != PLANNING else None
        if now and clock.epoch(now.since) > clock.epoch(began) and period.includes(now.since):
            key = (task.worktree, task.id)
            self._close_span(task, now.since)
            self.overview.unblock(key, now.since)
            task.status = now.status
            task.spans.append(Span(now.status, now.since, now.since, 0))
            if now.status == BLOCKED:
                self.overview.block(key, now.since, now.reason, now.decides)


def _after(before: Earlier | None, at: str, about: schema.TaskEvent) -> Earlier:
    """Return how a task stood after an event."""
    stood = before or Earlier("", PLANNING, at)
    if isinstance(about, schema.TaskEnteredState):
        stood = Earlier(stood.title, about.status or PLANNING, at)
    return replace(
        stood,
        title=about.title or stood.title,
        reason=about.reason or stood.reason,
        decides=about.decides or stood.decides,
    )


def _redacted_entry(entry: Entry) -> Entry:
    detail, branch = (text and redact_built_in(text) for text in (entry.detail, entry.branch))
    return replace(entry, text=redact_built_in(entry.text), detail=detail, branch=branch)
