"""Compiling one person's events from several reports, which may overlap or leave gaps.

An erasure does not say which words went. So what a report states is taken from a later one, or
left out, if an erasure since may have touched it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from recovery import clock
from recovery.audit.check import Checked
from recovery.audit.compile import Compiler, uid_of
from recovery.audit.event_pool import ANY_SUBJECT, UNLOGGED
from recovery.audit.model import (
    Constraint,
    Earlier,
    Entry,
    LogHead,
    Report,
    Scope,
    Span,
    TaskReport,
    Turn,
    TurnContext,
)
from recovery.audit.period import Period
from recovery.audit.selection import TurnStarts, is_users_prompt
from recovery.audit.words import end_of
from recovery.core import schema
from recovery.core.events import ERASED, Event
from recovery.core.tasks import BLOCKED, CLOSED, IN_PROGRESS, PLANNING
from recovery.redact import redact

# The status of a task that was closed, one way or the other, in a time that no report covers.
CLOSED_UNSEEN = "CLOSED"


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
        return self.checked.report.scope.is_filtered


@dataclass
class MergedLog:
    id: int
    worktree: str | None
    # Newest first.
    parts: list[Part] = field(default_factory=list)
    # As `EventPool.last_erasures` returns them.
    erasures: dict[str, int] = field(default_factory=dict)

    def is_outdated(self, part: Part, subject: str) -> bool:
        """Return whether words about a task or an item may have been erased since the report."""
        last = max(self.erasures.get(subject, 0), self.erasures.get(ANY_SUBJECT, 0))
        return last > part.head.events

    def earlier(self, task_id: str) -> Earlier | None:
        """Return how a task stood before the first report that has it."""

        def start(part: Part) -> tuple[float, int]:
            since = part.checked.report.scope.since
            first = part.checked.first_entries[part.head.worktree, task_id]
            return clock.epoch(since) if since else 0, first

        holding = [part for part in self.parts if task_id in part.tasks]
        return self.stated_earlier(min(holding, key=start), task_id) if holding else None

    def stated_earlier(self, part: Part, task_id: str) -> Earlier | None:
        """Return how a task stood before one report, with no words that were erased since."""
        stood = part.tasks[task_id].earlier
        if stood is None:
            return None
        newest = next(other for other in self.parts if task_id in other.tasks)
        known = newest.tasks[task_id].earlier
        # The erasure itself may lie in a time that no report covers.
        shows_erasure = known and ERASED in f"{known.title}{known.reason}{known.decides}"
        if self.is_outdated(part, task_id) or (shows_erasure and newest is not part):
            is_same = known and (known.status, known.since) == (stood.status, stood.since)
            if known and is_same and not self.is_outdated(newest, task_id):
                stood = known
            else:
                stood = replace(_rewritten(stood, _erased), title=self.title(task_id))
        return _rewritten(stood, redact_built_in)

    def title(self, task_id: str) -> str:
        """Return a task's title by the newest report that has it."""
        part = next(part for part in self.parts if task_id in part.tasks)
        is_outdated = self.is_outdated(part, task_id)
        return ERASED if is_outdated else redact_built_in(part.tasks[task_id].title)

    def latest(self, task_id: str) -> tuple[Part, TaskReport | None] | None:
        """Return the last report that would have the task if it were active, and the task in it."""
        telling = [part for part in self.parts if task_id in part.tasks or not part.is_filtered]
        part = max(telling, key=lambda p: clock.epoch(end_of(p.checked.report)), default=None)
        return (part, part.tasks.get(task_id)) if part else None

    def entries_of(self, part: Part, task: TaskReport) -> Iterator[Entry]:
        """Yield what a report has under a task from outside the log."""
        is_outdated = self.is_outdated(part, UNLOGGED)
        yield from map(_without_branch, task.entries) if is_outdated else task.entries

    def observed_turns(self) -> Iterator[Turn]:
        """Yield the turns whose work a report took from the activity stream, the best copy first.

        A report has a turn's work only up to its period's end, so the one that ends last is best.
        """

        def worth(part: Part) -> tuple[bool, float]:
            return not self.is_outdated(part, UNLOGGED), clock.epoch(end_of(part.checked.report))

        for part in sorted(self.parts, key=worth, reverse=True):
            rewrite = _erased if self.is_outdated(part, UNLOGGED) else redact_built_in
            for turn in part.checked.report.turns:
                if turn.worktree == part.head.worktree:
                    files = tuple(dict.fromkeys(map(rewrite, turn.files)))
                    runs = (check.rpartition(": ") for check in turn.checks)
                    checks = tuple(
                        redact_built_in(f"{rewrite(command)}: {outcome}")
                        for command, _, outcome in runs
                    )
                    yield replace(turn, worktree=self.worktree, files=files, checks=checks)

    def turn_context(self) -> Iterator[TurnContext]:
        for part in self.parts:
            for context in part.checked.report.turn_context:
                if context.worktree == part.head.worktree:
                    yield replace(context, worktree=self.worktree)

    def constraints(self, period: Period) -> Iterator[Constraint]:
        """Yield those that held at any time in the period, by the newest report that has each."""
        newest: dict[str, tuple[Part, Constraint]] = {}
        lifted: dict[str, str] = {}
        for part in self.parts:
            for item in part.checked.report.overview.constraints:
                if item.worktree == part.head.worktree and item.text:
                    newest.setdefault(item.id, (part, item))
                    lifted |= {item.id: item.lifted} if item.lifted else {}
        for part, item in newest.values():
            ended = lifted.get(item.id)
            if period.overlaps(item.added, ended):
                ended = ended if ended and period.includes(ended) else None
                yield replace(self._constraint(part, item), lifted=ended)

    def _constraint(self, part: Part, item: Constraint) -> Constraint:
        rewrite = _erased if self.is_outdated(part, item.id) else redact_built_in
        text, why = rewrite(item.text), item.why and rewrite(item.why)
        paths = list(map(rewrite, item.paths))
        return replace(item, worktree=self.worktree, text=text, why=why, paths=paths)


def unassigned_entries(logs: list[MergedLog], reports: list[Report]) -> Iterator[Entry]:
    """Yield the commits with no task and the journal's decisions. `reports` are newest first."""
    outdated = {
        id(part.checked.report)
        for log in logs
        for part in log.parts
        if log.is_outdated(part, UNLOGGED)
    }
    seen: set[tuple[str, str]] = set()
    # A journal gives a decision only its day, so that is all that tells an erased one's old copy.
    erased_days: set[str] = set()
    for report in reports:
        decisions = [entry for entry in report.unassigned if entry.kind == "decision"]
        commits = (entry for entry in report.unassigned if entry.kind == "commit")
        is_outdated = id(report) in outdated
        yield from map(_without_branch, commits) if is_outdated else commits
        for entry in decisions:
            if (entry.at, entry.text) not in seen and entry.at not in erased_days:
                yield replace(entry, text=ERASED, detail=None) if is_outdated else entry
        seen.update((entry.at, entry.text) for entry in decisions)
        erased_days.update(entry.at for entry in decisions if ERASED in entry.text)


def redact_built_in(text: str) -> str:
    """Return the text redacted. With no repository there are no patterns of the user's."""
    return redact(text, [])


def _erased(_text: str) -> str:
    return ERASED


def _without_branch(commit: Entry) -> Entry:
    """Erase the branch, which the log may have named. The other words are git's, and stay there."""
    return replace(commit, branch=commit.branch and ERASED)


def _rewritten(stood: Earlier, rewrite: Callable[[str], str]) -> Earlier:
    reason, decides = (text and rewrite(text) for text in (stood.reason, stood.decides))
    return replace(stood, title=rewrite(stood.title), reason=reason, decides=decides)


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
        settled: dict[int, tuple[str, ...]] = {}
        for context in (context for context in stated if context.settled):
            settled[context.seq] = tuple(sorted({*settled.get(context.seq, ()), *context.settled}))
        known = {*began, *followed, *settled}
        own = (turn.seq for turn in self.turns if turn.worktree == log.worktree)
        self.turn_context += [
            TurnContext(log.worktree, seq, began.get(seq), followed.get(seq), settled.get(seq, ()))
            for seq in own
            if seq in known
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
