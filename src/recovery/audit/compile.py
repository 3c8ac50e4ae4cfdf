"""Compiling events into a report's sections. It is pure, so that `verify` can repeat it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from sys import intern
from typing import Any, cast

from recovery import clock
from recovery.audit import phrases
from recovery.audit.looks import Looks
from recovery.audit.model import (
    Blocker,
    Breach,
    Completion,
    Constraint,
    Earlier,
    Ending,
    Entry,
    Kind,
    Overview,
    Scope,
    Span,
    Summary,
    TaskReport,
    Todo,
    Tokens,
    Turn,
    TurnRun,
    Usage,
)
from recovery.core import schema
from recovery.core import turns as logged
from recovery.core.changes import Change, paths_of
from recovery.core.checks import VERIFIED, Run, run_in, runs_in_summary, standing, summary_lines
from recovery.core.events import Event
from recovery.core.observed import UNKNOWN
from recovery.core.subagents import report_in
from recovery.core.tasks import (
    BLOCKED,
    BY_AUTO,
    CLOSED,
    COMPLETED,
    DROPPED,
    IN_PROGRESS,
    LEFT_UNDONE,
    PLANNING,
    Task,
    task_uid,
)
from recovery.core.turns import CUT_OFF, FAILED, Turns, is_observed_work, is_outdated, open_question

# One prompt can create a thousand tasks, so only the first of them holds a long one whole.
_LONGEST_REPEAT = 2000
TaskKey = tuple[str | None, str]
_RUN_FIELDS = [one.name for one in fields(Run)]


class Compiler:
    """Sorts events into a report's overview, tasks, turns, prompts and gaps."""

    def __init__(self, scope: Scope, generated: str) -> None:
        self.scope = scope
        self.end = min(scope.until or generated, generated, key=clock.epoch)
        self.tasks: dict[tuple[str | None, str], TaskReport] = {}
        self.unassigned: list[Entry] = []
        self.host_prompts: list[Entry] = []
        self.refused_edits: list[Entry] = []
        self.gaps: list[Entry] = []
        self.turns: list[Turn] = []
        self.overview = OverviewBuilder()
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
        self._open_checks: dict[str, Entry] = {}
        self._unfiled: dict[int, Entry] = {}
        # How each task stood when a turn first had it, in case no other event is about it.
        self._when_current: dict[str, Earlier | None] = {}
        # Each todo, and the task that took each replaced one's place.
        self._todos: dict[str, Todo] = {}
        self._heirs: dict[str, str] = {}
        self._looks = Looks()
        turns, with_subagents = Turns(), set()
        for event in events:
            about = event.payload
            if redacted := about.redacted:
                self._redactions.update({k: n for k, n in redacted.items() if isinstance(n, int)})
            if event.host and event.type != "erasure":
                self._sessions.add((event.host, event.session))
            current = turns.add(event, about)
            if isinstance(about, schema.PromptSent):
                self._prompt(event, about)
                if current and about.origin != "user" and _is_a_subagents(about):
                    with_subagents.add(current.seq)
            elif isinstance(about, schema.TurnEnd):
                if isinstance(about, schema.TurnEnded) and about.missing == "prompt":
                    self.gaps.append(self._entry(event, "gap", phrases.UNPROMPTED, about.reply))
            else:
                self._add(event, about)
        for turn in reported_turns(turns, worktree):
            turn.may_lack_work |= turn.seq in with_subagents
            self._file_turn(turn, turns.by_seq[turn.seq].end_seq)
        self._add_files(turns)
        self._unfiled = {}
        for check in self._open_checks.values():
            self._gap(check, phrases.UNFINISHED)

    def task(self, worktree: str | None, task_id: str, earlier: Earlier | None) -> TaskReport:
        if known := self.tasks.get((worktree, task_id)):
            return known
        if earlier and earlier.status == BLOCKED:
            self.overview.block((worktree, task_id), earlier.since, earlier.reason, earlier.decides)
        task = TaskReport(
            task_id,
            worktree,
            earlier.title if earlier else "",
            earlier.status if earlier else PLANNING,
            earlier,
        )
        if earlier:
            task.uid = earlier.uid
            task.spans.append(Span(earlier.status, earlier.since, earlier.since, 0))
        return self.tasks.setdefault((worktree, task_id), task)

    def add_observed(self, observed: Iterable[Turn]) -> None:
        """Give turns with no end the work that a report of format 2 took from the activity."""
        cut_off = {(t.worktree, t.seq): t for t in self.turns if t.ended == CUT_OFF}
        for known in (turn for turn in observed if turn.from_activity):
            turn = cut_off.get((known.worktree, known.seq))
            if turn and not (turn.from_activity or turn.files or turn.checks):
                turn.files, turn.checks, turn.from_activity = known.files, known.checks, True
                runs = runs_in_summary("\n".join(known.checks), turn.at, turn.seq)
                turn.runs += tuple(map(reported_run, runs))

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

    def sections(self) -> dict[str, Any]:
        """Finish, and return the report's keys that follow from its events."""
        summary = self.finish()
        by_task: dict[TaskKey, list[Turn]] = defaultdict(list)
        for turn in self.turns:
            for task_id in turn.tasks:
                by_task[turn.worktree, task_id].append(turn)
        for key, turns in by_task.items():
            task = self.tasks[key]
            task.usage = usage_of(turns)
            runs = (run for turn in turns for run in turn.runs)
            task.runs += [run for run in runs if task.id in run.tasks or not run.tasks]
        for task in (task for task in self.tasks.values() if task.runs):
            in_order = sorted(task.runs, key=lambda run: run.seq)
            task.runs = cast(list[TurnRun], standing(in_order).runs)
        return {
            "overview": self.overview.finish(self.tasks, self.end, usage_of(self.turns)),
            "summary": summary,
            "turns": self.turns,
            "tasks": list(self.tasks.values()),
            "unassigned": self.unassigned,
            "host_prompts": self.host_prompts,
            "refused_edits": self.refused_edits,
            "gaps": self.gaps,
        }

    def _add(self, event: Event, about: schema.Payload) -> None:
        if isinstance(about, schema.TaskEvent) and self._is_todo(event, about):
            self._todo(event, about)
            return
        if isinstance(about, schema.TaskMoved) and about.replaced_by:
            self._merge_into(event, about.task, about.replaced_by)
            return
        if isinstance(about, schema.TaskEvent):
            self._task_of(event, about.task)  # If it was blocked earlier, that comes first.
        else:
            self._note_current(event.task, event.seq)
        if isinstance(about, schema.TaskEvent) and about.automatic is not None:
            self._task_of(event, about.task).automatic = about.automatic
        if isinstance(about, schema.SnapshotTaken) and not about.partial:
            self._looks.add(event.seq, about)
        self.overview.add(self._worktree, event, about)
        self._add_entry(event, about)

    def _note_current(self, task_id: str | None, seq: int) -> None:
        if task_id and task_id not in self._when_current:
            self._when_current[task_id] = self._earlier(task_id, seq)

    def _is_todo(self, event: Event, about: schema.TaskEvent) -> bool:
        if isinstance(about, schema.TaskAdded) and about.parent and about.automatic:
            todo = self._todos[about.task] = Todo("", PLANNING)
            self._task_of(event, about.parent).todos.append(todo)
        return about.task in self._todos or (about.by == BY_AUTO and "." in about.task)

    def _todo(self, event: Event, about: schema.TaskEvent) -> None:
        """Note under its parent what became of a todo. It is no task of the report's."""
        todo = self._todos.setdefault(about.task, Todo(about.task, PLANNING))
        todo.title, todo.status = about.title or todo.title, about.status or todo.status
        if about.reason == LEFT_UNDONE:
            todo.status = LEFT_UNDONE
        if about.status in CLOSED:
            text = phrases.todo_closed(todo.title, about.status == COMPLETED, about.reason)
            parent = self._task_of(event, about.task.rpartition(".")[0])
            parent.entries.append(self._entry(event, "note", text))

    def _merge_into(self, event: Event, task_id: str, heir_id: str) -> None:
        self.overview.forget((self._worktree, task_id))
        self._heirs[task_id] = heir_id
        if replaced := self.tasks.pop((self._worktree, task_id), None):
            work = [entry for entry in replaced.entries if entry.kind != "transition"]
            self._task_of(event, heir_id).entries += work

    def _add_entry(self, event: Event, about: schema.Payload) -> None:
        match about:
            case schema.TaskEnteredState():
                self._transition(event, about)
            case schema.TaskEvent():
                self._task_note(event, about)
            case schema.TaskConcluded():
                text = phrases.result(None, about.closing)
                self._entries_for(event).append(self._entry(event, "note", text))
            case schema.PlanApproved():
                tasks = [self._task_of(event, task_id).entries for task_id in event.tasks[:1]]
                entry = self._entry(event, "note", phrases.APPROVED_PLAN, about.text)
                [*tasks, self.unassigned][0].append(entry)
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
        self._note_current(sent.task, event.seq)
        entry = self._entry(event, "prompt", sent.text, phrases.IMPORTED if sent.imported else None)
        if sent.origin != "user":
            self.host_prompts.append(entry)
            return
        self._prompts += 1
        self._unfiled[event.seq] = entry
        if sent.gap:
            entry.detail = phrases.WITHHELD
            self._gap(entry, phrases.WITHHELD)
        if sent.clipped or sent.malformed:
            self._gap(entry, phrases.INCOMPLETE)

    def _file_turn(self, turn: Turn, end_seq: int) -> None:
        """Add a turn, with its gap if it has one, and put its prompt under each of its tasks."""
        self.turns.append(turn)
        where = (turn.host, turn.session, turn.worktree)
        if turn.ended == FAILED:
            seq, at = end_seq or turn.seq, turn.ended_at or turn.at
            self.gaps.append(Entry(seq, at, "gap", phrases.FAILED_TURN, turn.cause, None, *where))
        elif turn.ended == CUT_OFF and self.scope.task is None:
            self.gaps.append(Entry(turn.seq, turn.at, "gap", phrases.CUT_OFF, None, None, *where))
        if turn.tasks:
            named = (self._heirs.get(task, task) for task in turn.tasks if task not in self._todos)
            turn.tasks = tuple(filter(self.scope.has_task, dict.fromkeys(named)))
        prompt = self._unfiled.get(turn.seq)
        if prompt and not turn.tasks:
            self.unassigned.append(prompt)
        for task_id in turn.tasks:
            task = self.task(turn.worktree, task_id, self._when_current.get(task_id))
            if prompt:
                task.entries.append(prompt)
                if len(prompt.text) > _LONGEST_REPEAT:
                    prompt = replace(prompt, text=f"{prompt.text[: _LONGEST_REPEAT - 1]}…")

    def _add_files(self, turns: Turns) -> None:
        changes = [change for turn in turns.by_seq.values() for change in turn.changes]
        by_task: dict[str, list[Change]] = defaultdict(list)
        for change in changes:
            by_task[change.task or ""].append(change)
        undone = self._looks.undone(changes)
        for task_id, own in by_task.items():
            if task := self.tasks.get((self._worktree, task_id)):
                task.files, task.undone = paths_of(own), undone.get(task_id, [])
                task.was_left_uncommitted = self._looks.may_be_uncommitted(own)

    def _task_note(self, event: Event, about: schema.TaskEvent) -> None:
        task = self._task_of(event, about.task)
        task.title = about.title or task.title
        task.has_given_title |= bool(about.title) and about.by != BY_AUTO
        if about.by != BY_AUTO and (text := phrases.task_changes(about.note, vars(about))):
            task.entries.append(self._entry(event, "note", text))

    def _transition(self, event: Event, entered: schema.TaskEnteredState) -> None:
        task = self._task_of(event, entered.task)
        task.title = entered.title or task.title
        if isinstance(entered, schema.TaskAdded):
            task.uid, task.continues = uid_of(entered, event.at), entered.continues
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
        run = run_in(event, about)
        is_for_a_task = event.task is not None and self.scope.has_task(event.task)
        if is_observed_work(about) and (run.outcome == UNKNOWN or not is_for_a_task):
            return  # Its turn has it.
        if event.host is None and is_for_a_task:  # Run by hand, so no turn has it.
            self._task_of(event, str(event.task)).runs.append(reported_run(run))
        entry = self._open_checks.pop(about.check, None)
        if entry is None:
            entry = self._entry(event, "check", run.name, phrases.CHECK_STARTED)
            self._entries_for(event).append(entry)
        if isinstance(about, schema.CheckFinished):
            entry.status, entry.detail = run.outcome, phrases.check_finished(run, about.millis)
        elif isinstance(about, schema.CheckObserved):
            entry.status, entry.detail = run.outcome, phrases.check_observed(run)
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


def uid_of(added: schema.TaskAdded, at: str) -> str | None:
    return task_uid(Task(added.task, "", PLANNING, at, at, imported=added.imported, uid=added.uid))


def _is_a_subagents(sent: schema.PromptSent) -> bool:
    subagent = report_in(sent.text)
    return bool(subagent and subagent.report)


def _in_order(entry: Entry) -> tuple[float, int, str]:
    return clock.epoch(entry.at), entry.seq or 0, entry.text


def _task_order(task: TaskReport) -> tuple[str, bool, list[str]]:
    return (
        task.worktree or "",
        task.id.startswith("0."),
        [part.zfill(9) for part in task.id.split(".")],
    )


class OverviewBuilder:
    """Takes the events of each work tree's log in order."""

    def __init__(self) -> None:
        self._blockers: list[Blocker] = []
        self._blocked: dict[TaskKey, Blocker] = {}
        self._completions: dict[TaskKey, Completion] = {}
        self._last_checks: dict[TaskKey, schema.CheckEvent] = {}
        self._constraints: dict[TaskKey, Constraint] = {}
        self._breaches: list[tuple[str | None, str, Breach]] = []

    def add(self, worktree: str | None, event: Event, about: schema.Payload) -> None:
        match about:
            case schema.TaskEnteredState():
                self._transition((worktree, about.task), event.at, about)
            case schema.TaskEvent() if blocker := self._blocked.get((worktree, about.task)):
                blocker.reason = about.reason or blocker.reason
                blocker.decides = about.decides or blocker.decides
            case schema.TaskConcluded() if done := self._completions.get((worktree, about.task)):
                done.closing = about.closing
            case schema.CheckEvent(task=str(task_id)):
                self._last_checks[worktree, task_id] = about
            case schema.ItemAdded(kind="constraint"):
                paths = list(map(str, about.paths or ()))
                added = Constraint(about.id, worktree, about.text, about.why, paths, added=event.at)
                self._constraints[worktree, about.id] = added
            case schema.ItemEdited() if item := self._constraints.get((worktree, about.id)):
                item.text, item.why = about.text, None
            case schema.ItemClosed() if item := self._constraints.get((worktree, about.id)):
                item.lifted = event.at
            case schema.SnapshotTaken(breached=list(breached)):
                self._breaches += [
                    (worktree, item_id, Breach(event.at, path, event.task, worktree))
                    for item_id, path in breached
                ]

    def add_earlier_constraint(self, stated: Constraint) -> None:
        """Add a constraint as it is stated. Call it before its log's events, which overrule it."""
        known = replace(stated, earlier=True, breaches=[])
        self._constraints.setdefault((stated.worktree, stated.id), known)

    def block(self, key: TaskKey, since: str, reason: str | None, decides: str | None) -> None:
        self._blocked[key] = Blocker(key[1], key[0], "", reason, decides, since)
        self._blockers.append(self._blocked[key])

    def unblock(self, key: TaskKey, at: str) -> None:
        if blocker := self._blocked.pop(key, None):
            blocker.until = at

    def forget(self, key: TaskKey) -> None:
        """Leave out a task that another has replaced."""
        self._blocked.pop(key, None)
        self._blockers = [one for one in self._blockers if (one.worktree, one.task) != key]

    def finish(self, tasks: dict[TaskKey, TaskReport], end: str, usage: Usage) -> Overview:
        completions = list(self._completions.values())
        titled: list[Blocker | Completion] = [*self._blockers, *completions]
        for about in titled:
            about.title = tasks[about.worktree, about.task].title
        for blocker in self._blockers:
            elapsed = clock.epoch(blocker.until or end) - clock.epoch(blocker.since)
            blocker.seconds = max(0, int(elapsed))
        for worktree, item_id, breach in self._breaches:
            self._constraint_named(worktree, item_id).breaches.append(breach)
        return Overview(
            sorted(self._blockers, key=_blocker_order),
            [done for done in completions if done.evidence == VERIFIED],
            [done for done in completions if done.evidence != VERIFIED],
            sorted(self._constraints.values(), key=_constraint_order),
            usage,
        )

    def _transition(self, key: TaskKey, at: str, entered: schema.TaskEnteredState) -> None:
        self.unblock(key, at)
        if entered.status == BLOCKED:
            self.block(key, at, entered.reason, entered.decides)
        elif entered.status == COMPLETED:
            done = Completion(key[1], key[0], "", at, entered.evidence, entered.command)
            if isinstance(entered, schema.TaskMoved) and entered.outcome:
                done.observed = entered.command is not None and entered.check is None
            elif check := self._last_checks.get(key):  # Release 0.2.0 named no run here.
                done.check = done.check or check.command
                done.observed = isinstance(check, schema.CheckObserved)
            if isinstance(entered, schema.TaskMoved):
                done.result, done.closing = entered.result, entered.closing
                done.passed, done.failed = entered.passed or 0, entered.failed or 0
            self._completions[key] = done

    def _constraint_named(self, worktree: str | None, item_id: str) -> Constraint:
        """Return the constraint that a breach names. `C1@side` is another work tree's."""
        if known := self._constraints.get((worktree, item_id)):
            return known
        number, is_elsewhere, tree = item_id.partition("@")
        others = [
            item
            for item in self._constraints.values()
            if is_elsewhere and item.id == number and item.worktree != worktree
        ]
        named = [item for item in others if (item.worktree or "").startswith(f"{tree} (")]
        if len(named or others) == 1:
            return (named or others)[0]
        return self._constraints.setdefault((worktree, item_id), Constraint(item_id, worktree, ""))


def _blocker_order(blocker: Blocker) -> tuple[bool, int, str, str]:
    return blocker.until is not None, -blocker.seconds, blocker.worktree or "", blocker.task


def _constraint_order(item: Constraint) -> tuple[bool, str, str]:
    return not item.breaches, item.worktree or "", item.id.zfill(9)


def reported_turns(log: Turns, worktree: str | None) -> Iterator[Turn]:
    """Yield a log's turns in order."""
    asking, last_to_change, requests = set(), {}, {}
    for session in log.by_session.values():
        if outcome := logged.last_outcome(session):
            requests[outcome.seq] = _requests_of(outcome, session)
        asking.update([turn.seq] if (turn := open_question(session)) else [])
        for changing in (turn for turn in session if turn.changes):
            last_to_change[changing.host, changing.session] = [changing]
    for turn in log.by_seq.values():
        shown = Turn(turn.seq, turn.at, turn.host, turn.session, worktree, turn.branch)
        shown.ended, shown.ended_at = cast(Ending, turn.ending), turn.ended_at
        shown.closing, shown.said, shown.cause = turn.reply, turn.said, turn.cause
        shown.model, shown.may_lack_work = turn.model, turn.has_unseen_calls
        if turn.seq in asking:
            shown.question = turn.question
        if turn.tokens:
            shown.tokens = Tokens(*turn.tokens)
        if turn.task_at_prompt or turn.touched:
            shown.tasks = tuple(turn.tasks)
        if turn.deliveries:
            shown.deliveries = tuple(turn.deliveries)
        if turn.has_work:
            shown.has_work, shown.continues = True, turn.continues
            shown.files, shown.pull_requests = tuple(turn.files), tuple(turn.pull_requests)
        if turn.seq in requests:
            shown.is_last, shown.requests = True, requests[turn.seq]
        if turn.runs:
            later = last_to_change.get((turn.host, turn.session), [])
            runs = standing(turn.runs).runs
            shown.runs = tuple(reported_run(run, is_outdated(run, later)) for run in runs)
            shown.checks = tuple(summary_lines(runs))
        yield shown


def _requests_of(turn: logged.Turn, session: list[logged.Turn]) -> tuple[int, ...]:
    so_far = [one for one in session if one.seq <= turn.seq]
    return tuple(dict.fromkeys(seq for one in logged.with_joined(so_far) for seq in one.request))


def reported_run(run: Run, is_stale: bool = False) -> TurnRun:
    return TurnRun(**{name: getattr(run, name) for name in _RUN_FIELDS}, stale=is_stale)


def usage_of(reported: Iterable[Turn]) -> Usage:
    usage, models = Usage(), set()
    for turn in reported:
        usage.turns += 1
        if turn.model:
            models.add(turn.model)
        if turn.tokens:
            usage.reported += 1
            usage.shared += len(turn.tasks) > 1
            usage.tokens = _summed(usage.tokens or Tokens(), turn.tokens)
    usage.models = sorted(models)
    return usage


def _summed(one: Tokens, other: Tokens) -> Tokens:
    return Tokens(one.input + other.input, one.output + other.output, one.cached + other.cached)
