"""Which of a log's events a report shows, redacted once more on their way out."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from recovery import clock
from recovery.audit.commits import WorktreeTrail
from recovery.audit.model import Constraint, Earlier, LogHead, Scope, TurnContext
from recovery.audit.period import Period
from recovery.core import schema
from recovery.core.events import GENESIS, Event
from recovery.core.fold import apply
from recovery.core.state import State
from recovery.core.tasks import BLOCKED, PLANNING, task_uid
from recovery.core.turns import USER, Turn, Turns, is_observed_work
from recovery.store import chain_process
from recovery.store.chain import Chain
from recovery.store.reader import Log, Progress
from recovery.store.segments import Position
from recovery.store.settings import Settings
from recovery.text import storable

# How long before the period a turn's start is looked for.
_LONGEST_TURN = 28 * clock.DAY


class Selection:
    """The part of one log that a report covers."""

    def __init__(self, log: Log, period: Period, scope: Scope, settings: Settings) -> None:
        self.log = log
        self.period = period
        self.scope = scope
        self.settings = settings
        # A repeat of hidden text was hidden when it was logged.
        self._for_events = settings.of_session(None)
        folder = log.worktree and settings.redact(storable(os.path.basename(log.worktree)))
        self.worktree = folder and f"{folder} ({log.store_id[:4]})"
        head = log.end.hash or GENESIS
        self.head = LogHead(log.store_id, self.worktree, log.end.seq, head, log.end.seq, head, None)
        # Takes every event that is read, shown or not. It is set only if there are commits.
        self.trail: WorktreeTrail | None = None
        self.recent = log.since(period.since)
        self._first_segment = log.end.segment
        is_narrow = scope.task or scope.branch
        self.narrowing = Narrowing(scope, self.recent.events()) if is_narrow else None
        self.has_seen_session = False
        self._is_filtered = scope.is_filtered
        self._starts = TurnStarts(self._earlier_in_session)
        self._segment = 0
        # By the id of a constraint or, in a session's report, of a task.
        self._first_shown: dict[str, int] = {}
        self._board = State()
        # No task began before a report that starts with the record and leaves nothing out.
        has_earlier = period.since is not None or scope.is_filtered
        self._board_events = log.task_events(period.since) if has_earlier else iter(())
        self._upcoming = next(self._board_events, None)

    def shown(self, progress: Progress | None = None) -> Iterator[Event]:
        """Yield the report's events. Also check the chain, and note in `head` where they begin."""
        has_begun = False
        for segment, _, event in self._checked_rows(progress):
            if event and self.trail:
                self.trail.add(event)
            if event and self._is_shown(event, has_begun):
                if not has_begun:
                    self.head.after, self.head.anchor = event.seq - 1, event.prev
                    self._first_segment, has_begun = segment, True
                if self.period.since is not None:
                    self._segment = segment
                    self._starts.add(event)
                yield self._for_export(event)

    def _checked_rows(self, progress: Progress | None) -> Iterator[tuple[int, int, Event | None]]:
        rows = self.recent.rows(progress=progress)
        if self.period.since is None and chain_process.is_worth_a_process(self.log):
            with chain_process.checking(self.log) as first_fault:
                yield from rows
                self.head.fault = first_fault()
            return
        chain, previous = Chain(), 0
        for segment, line, event in rows:
            if event and segment > previous + 1 and self.period.since is not None:
                chain.skip_to(event)
            previous = segment if event else previous
            chain.add_row(segment, line, event)
            yield segment, line, event
        self.head.fault = chain.first_fault()

    def chain_items(self, progress: Progress | None = None) -> Iterator[Event | str]:
        """Yield each event from the anchor to the head, or its digest. Call it after `shown`."""
        for _, _, event in self.log.rows(Position(self._first_segment), progress):
            if event and event.seq > self.head.after:
                yield self._for_export(event) if self._is_shown(event, True) else event.body()

    def turn_context(self) -> Iterator[TurnContext]:
        """Call it after `shown`."""
        for seq, first_seq in self._starts.first_seqs.items():
            yield TurnContext(self.worktree, seq, first_seq)
        for seq, at in self.narrowing.followed_turns() if self.narrowing else ():
            if self.period.includes(at):
                yield TurnContext(self.worktree, seq, followed_at=at)

    def earlier(self, task_id: str, seq: int) -> Earlier | None:
        while self._upcoming and self._upcoming.seq < seq:
            self._advance()
        task = self._board.tasks.get(task_id)
        if task is None:
            return None
        since = next(step.at for step in reversed(task.timeline) if step.status)
        stood = Earlier(self.settings.redact(task.title), task.status, since, uid=task_uid(task))
        if task.status == BLOCKED:
            stood.reason, stood.decides = map(self._redacted, (task.reason, task.decides))
        return stood

    def active_tasks(self) -> Iterator[tuple[str, Earlier | None]]:
        """Yield the tasks in progress or blocked at the period's end, even with no event in it."""
        while self._upcoming and Period(until=self.period.until).includes(self._upcoming.at):
            self._advance()
        for task in self._board.tasks.values():
            is_wanted = self.narrowing is None or self.narrowing.keeps_task(task.id, task.branch)
            if (
                task.status != PLANNING
                and not task.is_todo
                and self.scope.session is None
                and is_wanted
            ):
                yield task.id, self.earlier(task.id, 0)

    def constraints(self) -> Iterator[Constraint]:
        """Yield the constraints that held at any time in the period, as they stood at its end."""
        board, held, lifted = State(), {}, {}
        for event, about in self.log.of_kind(schema.ItemEvent):
            if Period(until=self.period.until).includes(event.at):
                apply(board, event)
                if item := board.items.get(about.id):
                    held[about.id] = item
                else:
                    lifted[about.id] = event.at
        for item in held.values():
            ended = lifted.get(item.id)
            if item.kind == "constraint" and (ended is None or self.period.includes(ended)):
                text, why = self.settings.redact(item.text), self._redacted(item.why)
                paths = list(map(self.settings.redact, item.paths))
                yield Constraint(
                    item.id, self.worktree, text, why, paths, True, ended, added=item.at
                )

    def _earlier_in_session(self, event: Event) -> Iterator[Event]:
        log = self.log.since((self.period.since or 0) - _LONGEST_TURN)
        log = replace(log, segments=[n for n in log.numbers if n <= self._segment])
        return (e for e in log.of_session(event.host, event.session, 0) if e.seq < event.seq)

    def _advance(self) -> None:
        if self._upcoming:
            apply(self._board, self._upcoming)
        self._upcoming = next(self._board_events, None)

    def _is_shown(self, event: Event, has_begun: bool) -> bool:
        # An erasure vouches for the text that it left in earlier events.
        # One in the period also tells a merge that reports of earlier periods are out of date.
        if event.type == "erasure":
            return has_begun or self.period.includes(event.at)
        if not self.period.includes(event.at):
            return False
        if not self._is_filtered:
            return True
        # Whoever changes one of its tasks or constraints later, the report must not be out of date.
        if self._first_shown.get(_changed_by(event), event.seq) < event.seq:
            return True
        session = self.scope.session
        if (session and not (event.session or "").startswith(session)) or (
            self.narrowing and not self.narrowing.keeps(event)
        ):
            return False
        self.has_seen_session = True
        if session and event.task:
            self._first_shown.setdefault(event.task, event.seq)
        elif isinstance(added := event.payload, schema.ItemAdded) and added.kind == "constraint":
            self._first_shown.setdefault(added.id, event.seq)
        return True

    def _redacted(self, text: str | None) -> str | None:
        return text and self.settings.redact(text)

    def _for_export(self, event: Event) -> Event:
        if event.rewrite_text(self._for_events.redact):
            event.salt = ""  # With the salt, the digest would let a short secret be guessed.
        return event


def _changed_by(event: Event) -> str:
    """Return the id of the task or item whose state or wording the event changes, if any."""
    about = event.payload
    if isinstance(about, schema.TaskEvent):
        is_change = about.status or about.title or about.reason or about.decides
        return about.task if is_change else ""
    return about.id if isinstance(about, schema.ItemEvent) else ""


class Narrowing:
    """Reads a log once, and then says of each event whether it is kept.

    A task is on the branches where it was worked on, or else where it was added. All its own
    events are kept, so that one which was finished after a merge does not look open. A snapshot
    is of the branch that it was taken on, whichever task was current.
    """

    def __init__(self, scope: Scope, events: Iterable[Event]) -> None:
        self.scope = scope
        self.has_seen_branch = False
        # The sessions that only talked, which it does not quote.
        self.talk_left_out: set[tuple[str | None, str | None]] = set()
        self._turn_of: dict[int, Turn] = {}
        # By the `seq` of a session's start or end, the turn that it came in the middle of.
        self._cut_by: dict[int, Turn] = {}
        # The `seq` of each event, and of each turn, that took place on the branch.
        self._events_on_branch: set[int] = set()
        self._turns_on_branch: set[int] = set()
        self._added_on: dict[str, str | None] = {}
        self._added_in: dict[str, Turn | None] = {}
        self._worked_on: dict[str, set[str | None]] = defaultdict(set)
        self._first_turn: dict[str, int] = {}
        turns, last_branch = Turns(), {}
        for event in events:
            if turn := self._add(turns, event):
                last_branch[turn.seq] = turns.branch
        self._turns = list(turns.by_seq.values())
        continued = {turn.continues for turn in self._turns if turn.continues}
        self._working = {(turn.host, turn.session) for turn in self._turns if turn.has_work}
        self._working |= {(t.host, t.session) for t in map(turns.by_seq.get, continued) if t}
        for turn in self._turns:
            for task_id in turn.tasks:
                self._first_turn.setdefault(task_id, turn.seq)
            if len(turn.tasks) == 1 and turn.changes:
                self._worked_on[turn.tasks[0]].add(last_branch[turn.seq])

    def keeps(self, event: Event) -> bool:
        if turn := self._turn_of.get(event.seq):
            return self._keeps_turn(turn)
        if (turn := self._cut_by.get(event.seq)) and self._keeps_turn(turn):
            return True
        if event.type == schema.SnapshotTaken.event_type and self.scope.branch:
            return event.seq in self._events_on_branch and self.scope.has_task(event.task)
        if event.task:
            return self.keeps_task(event.task)
        return self.scope.task is None and event.seq in self._events_on_branch

    def keeps_task(self, task_id: str, last_branch: str | None = None) -> bool:
        """`last_branch` decides for a task that the events say nothing of."""
        branches = self._worked_on.get(task_id) or {self._added_on.get(task_id, last_branch)}
        return self.scope.has_task(task_id) and self.scope.branch in (None, *branches)

    def followed_turns(self) -> Iterator[tuple[int, str]]:
        """Yield the `seq` of each kept question whose answer is left out, and that one's time."""
        kept: dict[tuple[str | None, str | None], Turn] = {}
        for turn in self._turns:
            session, is_kept = (turn.host, turn.session), self._keeps_turn(turn)
            asked = kept.pop(session, None) if turn.begun_by == USER else None
            if asked and not is_kept:
                yield asked.seq, turn.at
            if is_kept and turn.question:
                kept[session] = turn

    def _add(self, turns: Turns, event: Event) -> Turn | None:
        about = event.payload
        turn = turns.add(event)
        # Without its turn, a host's prompt in the middle of one would seem to begin another.
        is_of_turn = isinstance(about, schema.PromptSent | schema.TurnEnd) or is_observed_work(
            about
        )
        if turn and is_of_turn:
            self._turn_of[event.seq] = turn
        elif turn and isinstance(about, schema.SessionStarted | schema.SessionEnded):
            self._cut_by[event.seq] = turn
        if turns.branch == self.scope.branch and not (about.imported or about.replayed):
            self.has_seen_branch = True
            self._events_on_branch.add(event.seq)
            self._turns_on_branch.update([turn.seq] if turn else [])
        if isinstance(about, schema.TaskAdded):
            self._added_on[about.task], self._added_in[about.task] = turns.branch, turn
        elif event.task and _is_work(about):
            self._worked_on[event.task].add(turns.branch)
        return turn

    def _keeps_turn(self, turn: Turn) -> bool:
        if (turn.host, turn.session) not in self._working:
            self.talk_left_out.add((turn.host, turn.session))
            return False
        is_here = self.scope.branch is None or turn.seq in self._turns_on_branch
        if not turn.tasks:
            return is_here and self.scope.task is None
        return any(
            self.keeps_task(task_id, turn.branch)
            and (is_here or self._is_request_for(task_id, turn))
            for task_id in turn.tasks
        )

    def _is_request_for(self, task_id: str, turn: Turn) -> bool:
        """Return whether the turn created the task, or is the request that led to that."""
        return task_id in self._added_in and (
            self._added_in[task_id] is turn or self._first_turn[task_id] == turn.seq
        )


def _is_work(about: schema.Payload) -> bool:
    """Return whether a report lists the event under its task, which must then be in it whole."""
    match about:
        case schema.SnapshotTaken(breached=list()) | schema.MemoryAdded(kind="decision"):
            return True
    return isinstance(about, schema.TaskEvent | schema.CheckEvent)


class TurnStarts:
    """Takes a period's events in order, and looks back from each session's first."""

    def __init__(self, earlier_events: Callable[[Event], Iterable[Event]]) -> None:
        """`earlier_events` gives the events of an event's session before it, the newest first."""
        # The `seq` that a turn has in the whole log, by the one that it has in the period.
        self.first_seqs: dict[int, int] = {}
        self._earlier_events = earlier_events
        self._seen: set[tuple[str | None, str | None]] = set()

    def add(self, event: Event) -> None:
        session = (event.host, event.session)
        if session in self._seen or not _may_begin_a_turn(event.payload):
            return
        self._seen.add(session)
        history = [event]
        for earlier in () if is_users_prompt(event) else self._earlier_events(event):
            history.append(earlier)
            if is_users_prompt(earlier):
                break
        turns = Turns()
        *_, turn = (turns.add(one) for one in reversed(history))
        if turn and turn.seq != event.seq:
            self.first_seqs[event.seq] = turn.seq


def is_users_prompt(event: Event) -> bool:
    return isinstance(sent := event.payload, schema.PromptSent) and sent.origin == "user"


def _may_begin_a_turn(about: schema.Payload) -> bool:
    is_of_an_earlier = isinstance(about, schema.TurnFailed) and about.prompt_seq
    is_bound = isinstance(about, schema.PromptSent | schema.TurnEnd) and not is_of_an_earlier
    return is_bound or is_observed_work(about)
