"""Compiling one person's events from several reports, which may overlap or leave gaps."""

from collections.abc import Iterator
from dataclasses import replace

from recovery import clock
from recovery.audit.compile import Compiler, uid_of
from recovery.audit.merged_log import MergedLog, redact_built_in, unassigned_entries
from recovery.audit.model import Earlier, Entry, Report, Scope, Span, TaskReport, TurnContext
from recovery.audit.period import Period
from recovery.audit.turn_starts import TurnStarts, is_users_prompt
from recovery.core import schema
from recovery.core.events import ERASED, Event
from recovery.core.tasks import BLOCKED, CLOSED, IN_PROGRESS, PLANNING

# The status of a task that was closed, one way or the other, in a time that no report covers.
CLOSED_UNSEEN = "CLOSED"


class _LeadUp:
    """Takes a log's events from before the period, and says how things stood at its start."""

    def __init__(self, log: MergedLog) -> None:
        self._log = log
        self._tasks: dict[str, Earlier] = {}
        self._sessions: dict[tuple[str | None, str | None], list[Event]] = {}

    def add(self, event: Event) -> None:
        if isinstance(about := event.payload, schema.TaskEvent):
            self._tasks[about.task] = _after(self.earlier(about.task), event.at, about)
        elif event.type.startswith(("prompt", "turn.", "session.")):
            latest = self._sessions.setdefault((event.host, event.session), [])
            if is_users_prompt(event):
                latest.clear()
            latest.append(event)

    def earlier(self, task_id: str, _seq: int = 0) -> Earlier | None:
        return self._tasks.get(task_id) or self._log.earlier(task_id)

    def session_of(self, event: Event) -> Iterator[Event]:
        """Return the prompts and ends of its session, back to the user's last prompt."""
        return reversed(self._sessions.get((event.host, event.session), []))


class MergingCompiler(Compiler):
    def __init__(self, scope: Scope, generated: str) -> None:
        super().__init__(scope, generated)
        self.turn_context: list[TurnContext] = []

    def add_merged_log(self, log: MergedLog, events: Iterator[Event], period: Period) -> None:
        lead_up = _LeadUp(log)
        starts = TurnStarts(lead_up.session_of)

        def in_period() -> Iterator[Event]:
            for event in events:
                if period.includes(event.at):
                    if period.since is not None:
                        starts.add(event)
                    yield event
                elif Period(until=period.until).includes(event.at):
                    lead_up.add(event)

        for constraint in log.constraints(period):
            self.overview.add_earlier_constraint(constraint)
        self.add_log(log.worktree, in_period(), lead_up.earlier)
        self.add_observed(log.observed_turns())
        self._add_context(log, starts.first_seqs, period)
        for task_id in dict.fromkeys(task_id for part in log.parts for task_id in part.tasks):
            before = lead_up.earlier(task_id)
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
            (self.tasks.get((log.worktree, task.id)), log.entries_of(part, task))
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

    def _add_context(self, log: MergedLog, first_seqs: dict[int, int], period: Period) -> None:
        """`first_seqs` are by the merged events, which may themselves start in mid-turn."""
        stated = list(log.turn_context())
        began = {context.seq: context.first_seq for context in stated if context.first_seq}
        began |= {seq: began.get(first, first) for seq, first in first_seqs.items()}
        followed = {c.seq: at for c in stated if (at := c.followed_at) and period.includes(at)}
        self.turn_context += [
            TurnContext(log.worktree, turn.seq, began.get(turn.seq), followed.get(turn.seq))
            for turn in self.turns
            if turn.worktree == log.worktree and (turn.seq in began or turn.seq in followed)
        ]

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
        uid = uid_of(about, at) if isinstance(about, schema.TaskAdded) else stood.uid
        stood = Earlier(stood.title, about.status or PLANNING, at, uid=uid)
    return replace(
        stood,
        title=about.title or stood.title,
        reason=about.reason or stood.reason,
        decides=about.decides or stood.decides,
    )


def _redacted_entry(entry: Entry) -> Entry:
    detail, branch = (text and redact_built_in(text) for text in (entry.detail, entry.branch))
    return replace(entry, text=redact_built_in(entry.text), detail=detail, branch=branch)
