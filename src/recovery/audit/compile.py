"""Compiling events into a report's sections. It is pure, so that `verify` can repeat it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from sys import intern
from typing import Any

from recovery import clock
from recovery.audit import phrases
from recovery.audit.model import Earlier, Entry, Kind, Scope, Span, Summary, TaskReport
from recovery.audit.prompt_owners import PromptOwners
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.tasks import (
    BLOCKED,
    CLOSED,
    COMPLETED,
    DROPPED,
    IN_PROGRESS,
    PLANNING,
    VERIFIED,
)


class Compiler:
    """Sorts events into a report's tasks, prompts and gaps, as report format 1 has them."""

    def __init__(self, scope: Scope, generated: str) -> None:
        self.scope = scope
        self.end = min(scope.until or generated, generated, key=clock.epoch)
        self.tasks: dict[tuple[str | None, str], TaskReport] = {}
        self.unassigned: list[Entry] = []
        self.host_prompts: list[Entry] = []
        self.refused_edits: list[Entry] = []
        self.gaps: list[Entry] = []
        self._prompts = 0
        self._decisions: dict[str, Entry] = {}
        self._sessions: set[tuple[str | None, str | None]] = set()
        self._redactions: Counter[str] = Counter()

    def add_log(
        self,
        worktree: str | None,
        events: Iterable[Event],
        earlier: Callable[[str, int], Earlier | None],
    ) -> None:
        """Add one log's events.

        `earlier` gives a task's state just before the event with that `seq`.
        """
        self._worktree, self._earlier = worktree, earlier
        self._open_turns: dict[tuple[str | None, str | None], Entry] = {}
        self._failures: dict[tuple[str | None, str | None], Entry] = {}
        self._open_checks: dict[str, Entry] = {}
        self._latest_prompt: dict[str | None, tuple[Entry, list[Entry]]] = {}
        self._owners = PromptOwners()
        for event in events:
            about = event.payload
            if redacted := about.redacted:
                self._redactions.update({k: n for k, n in redacted.items() if isinstance(n, int)})
            if event.host and event.type != "erasure":
                self._sessions.add((event.host, event.session))
            self._follow(event, about)
            self._add(event, about)
        for turn in self._open_turns.values():
            self._gap(turn, phrases.CUT_OFF)
        for check in self._open_checks.values():
            self._gap(check, phrases.UNFINISHED)

    def task(self, worktree: str | None, task_id: str, earlier: Earlier | None) -> TaskReport:
        task = TaskReport(
            task_id,
            worktree,
            earlier.title if earlier else "",
            earlier.status if earlier else PLANNING,
            earlier,
        )
        if earlier:
            task.spans.append(Span(earlier.status, earlier.since, earlier.since, 0))
        return self.tasks.setdefault((worktree, task_id), task)

    def finish(self) -> Summary:
        for task in self.tasks.values():
            if task.status not in CLOSED:
                self._close_span(task, self.end)
            task.entries.sort(key=_in_order)
        self.unassigned.sort(key=_in_order)
        self.gaps.sort(key=_in_order)
        self.tasks = dict(sorted(self.tasks.items(), key=lambda pair: _task_order(pair[1])))
        statuses = Counter(task.status for task in self.tasks.values())
        verified = sum(task.evidence == VERIFIED for task in self.tasks.values())
        return Summary(
            completed=statuses[COMPLETED],
            verified=verified,
            not_verified=statuses[COMPLETED] - verified,
            blocked=statuses[BLOCKED],
            dropped=statuses[DROPPED],
            in_progress=statuses[IN_PROGRESS],
            planning=statuses[PLANNING],
            prompts=self._prompts,
            host_prompts=len(self.host_prompts),
            sessions=len(self._sessions),
            refused_edits=len(self.refused_edits),
            redactions=dict(self._redactions.most_common()),
            gaps=dict(Counter(gap.text for gap in self.gaps).most_common()),
        )

    def _follow(self, event: Event, about: schema.Payload) -> None:
        """Move the session's last prompt to the task that this event starts, if it takes it."""
        if self._owners.claim(event) is not None:
            prompt, home = self._latest_prompt[event.session]
            del home[next(i for i in range(len(home) - 1, -1, -1) if home[i] is prompt)]
            self._entries_for(event).append(prompt)

    def _file_prompt(self, event: Event, entry: Entry) -> None:
        home = self._entries_for(event)
        home.append(entry)
        self._latest_prompt[event.session] = (entry, home)

    def sections(self) -> dict[str, Any]:
        """Finish, and return the report's keys that follow from its events."""
        return {
            "summary": self.finish(),
            "tasks": list(self.tasks.values()),
            "unassigned": self.unassigned,
            "host_prompts": self.host_prompts,
            "refused_edits": self.refused_edits,
            "gaps": self.gaps,
        }

    def _add(self, event: Event, about: schema.Payload) -> None:
        session = (event.host, event.session)
        match about:
            case schema.PromptSent():
                self._prompt(event, about)
            case schema.TurnEnd():
                self._turn_end(event, about)
            case schema.SessionStarted(mid_turn=None) | schema.SessionEnded() if (
                session in self._open_turns
            ):
                self._gap(self._open_turns.pop(session), phrases.CUT_OFF)
            case schema.TaskEnteredState():
                self._transition(event, about)
            case schema.TaskEvent():
                self._task_note(event, about)
            case schema.TaskConcluded():
                text = phrases.result(None, about.closing)
                self._entries_for(event).append(self._entry(event, "note", text))
            case schema.CheckEvent():
                self._check(event, about)
            case schema.MemoryAdded(kind="decision"):
                self._decision(event, about)
            case schema.SnapshotTaken(breached=list(breached)):
                text = phrases.breach(breached)
                self._entries_for(event).append(self._entry(event, "note", text))
            case schema.EditRefused():
                line = phrases.refused_line(about.line)
                self.refused_edits.append(self._entry(event, "refused", about.reason, line))
            case schema.Erasure():
                detail = phrases.erased(len(about.erased))
                self.gaps.append(self._entry(event, "gap", phrases.ERASURE, detail))

    def _prompt(self, event: Event, sent: schema.PromptSent) -> None:
        entry = self._entry(event, "prompt", sent.text, phrases.IMPORTED if sent.imported else None)
        self._failures.pop((event.host, event.session), None)
        if sent.origin != "user":
            self.host_prompts.append(entry)
            return
        self._prompts += 1
        self._file_prompt(event, entry)
        if sent.gap:
            entry.detail = phrases.WITHHELD
            self._gap(entry, phrases.WITHHELD)
        if sent.clipped or sent.malformed:
            self._gap(entry, phrases.INCOMPLETE)
        # A turn's end names no task, so a report on one task cannot tell whether there was one.
        if not sent.imported and self.scope.task is None:
            self._open_turns[event.host, event.session] = entry

    def _turn_end(self, event: Event, ended: schema.TurnEnd) -> None:
        session = (event.host, event.session)
        if isinstance(ended, schema.TurnFailed):
            self.gaps.append(gap := self._entry(event, "gap", phrases.FAILED_TURN, ended.reason))
            if ended.prompt_seq:  # It is an earlier turn's, and the latest one goes on.
                return
            self._failures[session] = gap
        elif (failure := self._failures.pop(session, None)) and isinstance(ended, schema.TurnEnded):
            self.gaps.remove(failure)  # The host tried again, and got through.
        if isinstance(ended, schema.TurnEnded) and ended.missing == "prompt":
            self.gaps.append(self._entry(event, "gap", phrases.UNPROMPTED, ended.reply))
        self._open_turns.pop(session, None)

    def _task_note(self, event: Event, about: schema.TaskEvent) -> None:
        task = self._task_of(event, about.task)
        task.title = about.title or task.title
        if text := phrases.task_changes(about.note, vars(about)):
            task.entries.append(self._entry(event, "note", text))

    def _transition(self, event: Event, entered: schema.TaskEnteredState) -> None:
        task = self._task_of(event, entered.task)
        task.title = entered.title or task.title
        self._close_span(task, event.at)
        spent = task.spans and phrases.time_spent(task.spans[-1].seconds, task.status)
        task.status, task.evidence = entered.status or PLANNING, entered.evidence
        task.imported = task.imported or entered.imported is not None
        remarks = (
            entered.reason,
            entered.decides and phrases.decides(entered.decides),
            task.evidence,
            entered.imported and phrases.IMPORTED,
            phrases.result(entered.result, entered.closing)
            if isinstance(entered, schema.TaskMoved)
            else None,
        )
        entry = self._entry(event, "transition", "; ".join(filter(None, remarks)), spent or None)
        entry.status = task.status
        task.entries.append(entry)
        if task.status not in CLOSED:
            task.spans.append(Span(task.status, event.at, event.at, 0))

    def _decision(self, event: Event, added: schema.MemoryAdded) -> None:
        detail = phrases.decision(added.why or "", added.rejected or [])
        entry = self._entry(event, "decision", added.text, detail)
        self._entries_for(event).append(entry)
        self._decisions[added.id] = entry
        if replaced := self._decisions.get(added.supersedes or ""):
            replaced.detail = phrases.superseded(replaced.detail)

    def _check(self, event: Event, about: schema.CheckEvent) -> None:
        entry = self._open_checks.pop(about.check, None)
        if entry is None:
            entry = self._entry(event, "check", about.command, phrases.CHECK_STARTED)
            self._entries_for(event).append(entry)
        if isinstance(about, schema.CheckFinished):
            entry.status = "passed" if about.exit_code == 0 else "failed"
            entry.detail = phrases.check_finished(about.exit_code, about.millis)
        elif isinstance(about, schema.CheckObserved):
            entry.status, entry.detail = about.outcome, phrases.CHECK_OBSERVED
        else:
            self._open_checks[about.check] = entry

    def _task_of(self, event: Event, task_id: str) -> TaskReport:
        known = self.tasks.get((self._worktree, task_id))
        return known or self.task(self._worktree, task_id, self._earlier(task_id, event.seq))

    def _entries_for(self, event: Event) -> list[Entry]:
        return self._task_of(event, event.task).entries if event.task else self.unassigned

    def _entry(self, event: Event, kind: Kind, text: str, detail: str | None = None) -> Entry:
        host, session = event.host and intern(event.host), event.session and intern(event.session)
        return Entry(event.seq, event.at, kind, text, detail, None, host, session, self._worktree)

    def _gap(self, about: Entry, what: str) -> None:
        self.gaps.append(replace(about, kind="gap", text=what, detail=None, status=None))

    @staticmethod
    def _close_span(task: TaskReport, at: str) -> None:
        if task.spans:
            span = task.spans[-1]
            span.end, span.seconds = at, max(0, int(clock.epoch(at) - clock.epoch(span.start)))


def _in_order(entry: Entry) -> tuple[float, int, str]:
    return clock.epoch(entry.at), entry.seq or 0, entry.text


def _task_order(task: TaskReport) -> tuple[str, bool, list[str]]:
    return (
        task.worktree or "",
        task.id.startswith("0."),
        [part.zfill(9) for part in task.id.split(".")],
    )
