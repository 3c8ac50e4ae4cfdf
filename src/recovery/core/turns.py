"""Cutting a log into turns: what each was asked, how it ended, and what it did for which task.

A turn begins with a prompt. A host's prompt is part of the running turn, if there is one. It
belongs to each task that it creates, moves, notes or changes files for, and to the one that was
its session's at the prompt, unless it starts another.
"""

import re
from collections.abc import Iterable
from dataclasses import field
from sys import intern

from recovery import clock
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.changes import Change, changes_in, paths_of
from recovery.core.checks import Run, run_in, runs_in_summary
from recovery.core.events import Event
from recovery.core.observed import CI, COMMIT, PASSED, PUSH
from recovery.core.prompts import STOP_CHECK, is_continuation, is_from_host, refers_back, request_in
from recovery.core.tasks import BLOCKED, BY_AUTO, COMPLETED, IN_PROGRESS
from recovery.lean_dataclass import lean_dataclass
from recovery.sentences import sentences_of

# How a turn ended. JOINED means that another prompt came first, and IMPORTED that nobody knows.
ANSWERED, INTERRUPTED, FAILED = "answered", "interrupted", "failed"
CUT_OFF, JOINED, IMPORTED = "cut_off", "joined", "unknown"
# Whether it can go on. HELD is after a reply that a stop hook held, and PAUSED after a failure,
# which the host may get past by trying again.
RUNNING, HELD, PAUSED, OVER = "running", "held", "paused", "over"
# Who began it. CONTINUE is `recover continue`, and NO_PROMPT is a turn whose prompt was not seen.
USER, HOST, CONTINUE, NO_PROMPT = "user", "host", "continue", "none"

_LIST_ITEM = r"[*_>\s]*(?:[-*+•]|\(?(?:\d{1,2}|[A-Fa-f])[.):]|Option \w\b)"
_QUESTION_MARKS = "?？؟"
_ASKS = rf"""[{_QUESTION_MARKS}][\s*_"'”’)）\]]*(?:\([^()]{{0,80}}\)\.?)?$"""
_KEPT_RECENT, _KEPT_JOINED = 3, 12
_OBSERVED_WORK = (schema.TurnWorked, schema.PlanApproved, schema.DeliveryObserved, schema.TurnSaid)


@lean_dataclass(slots=True)
class Delivery:
    """How a commit, a push or CI went. `failure` holds the lines that say why it failed."""

    step: str
    outcome: str
    at: str
    failure: str | None = None
    # Its branch, and the number of the pull request whose CI it is.
    ref: str | None = None
    number: str | None = None

    def settles(self, earlier: "Delivery") -> bool:
        """Return whether it takes an earlier one's place. A push outdates its branch's CI."""
        if self.step == earlier.step == CI and self.number and earlier.number:
            return self.number == earlier.number
        is_new_code = (self.step, self.outcome, earlier.step) == (PUSH, PASSED, CI)
        is_same_ref = self.ref == earlier.ref or None in (self.ref, earlier.ref)
        return is_same_ref and (self.step == earlier.step or is_new_code)


@lean_dataclass(slots=True)
class Turn:
    """`seq` and `at` are those of the event that began it."""

    seq: int
    at: str
    host: str | None
    session: str | None
    begun_by: str
    branch: str | None = None
    # The user's prompts that say what is asked: one that stands alone, and a "yes" to it.
    request: list[int] = field(default_factory=list)
    # The request in another session that `recover continue` took over.
    continues: int | None = None
    phase: str = RUNNING
    ending: str = CUT_OFF
    ended_at: str | None = None
    end_seq: int = 0
    cause: str | None = None
    reply: str | None = None
    reply_seq: int = 0
    question: str | None = None
    # The agent's last words, while it has no reply.
    said: str | None = None
    task_at_prompt: str | None = None
    # The tasks that it changed or worked for, in order. A dict, since an import has thousands.
    touched: dict[str, None] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    pull_requests: list[str] = field(default_factory=list)
    # Those that no later one of the turn has settled.
    deliveries: list[Delivery] = field(default_factory=list)
    # True if a call that may have changed files could not be seen into.
    has_unseen_calls: bool = False
    model: str | None = None
    # Input, output and cached tokens.
    tokens: list[int] | None = None

    @property
    def tasks(self) -> list[str]:
        if self.task_at_prompt is None:
            return list(self.touched)
        return list(dict.fromkeys(filter(None, [self.task_at_prompt, *self.touched])))

    @property
    def files(self) -> list[str]:
        return paths_of(self.changes)

    @property
    def has_work(self) -> bool:
        """Whether it did more than talk. Being prompted while a task was open is no work."""
        for one in self.deliveries:
            if (one.step, one.outcome) != (CI, PASSED):
                return True
        return any((self.changes, self.runs, self.pull_requests, self.touched, self.continues))

    def add_delivery(self, new: Delivery) -> None:
        self.deliveries = [*(old for old in self.deliveries if not new.settles(old)), new]

    @property
    def can_go_on(self) -> bool:
        return self.phase != OVER


class Turns:
    """The turns of every session in one log. It takes the events in order."""

    def __init__(self) -> None:
        self.by_seq: dict[int, Turn] = {}
        self.by_session: dict[str, list[Turn]] = {}
        # The same lists, under a key that is quicker to make.
        self._by_actor: dict[tuple[str, str | None], list[Turn]] = {}
        # The branch that was last noted.
        self.branch: str | None = None
        # Of all sessions, the turn that last began or ended.
        self._last: Turn | None = None

    def add(self, event: Event, payload: schema.Payload | None = None) -> Turn | None:
        """Return the turn that the event is part of, if any. `payload` saves reading it again."""
        about = payload or event.payload
        if isinstance(about, schema.PromptSent) and about.lacks_its_turn:
            return self._add_imported(event, about)
        if isinstance(branch := event.data.get("branch"), str) and not about.replayed:
            self.branch = intern(branch)
        if event.host is None:
            return None
        turns = self._by_actor.get((event.host, event.session))
        if turns is None:
            turns = self.by_session.setdefault(Actor(event.host, event.session).key, [])
            self._by_actor[event.host, event.session] = turns
        turn = add_event(turns, event, about)
        if turn is None:
            return None
        if turn.seq == event.seq:
            self.by_seq[turn.seq], turn.branch = turn, None if about.replayed else self.branch
            if turn.begun_by == CONTINUE:
                self._take_over(turn)
        if turn.seq == event.seq or isinstance(about, schema.TurnEnd):
            self._last = turn
        if isinstance(about, schema.TaskEvent):
            if isinstance(about, schema.TaskAdded) and about.by != BY_AUTO:
                self._give_to_request(turn, about.task)
            self._give_to_named_requests(about)
        return turn

    def _add_imported(self, event: Event, sent: schema.PromptSent) -> Turn | None:
        if sent.origin != "user":
            return None
        turn = Turn(event.seq, event.at, event.host, event.session, USER, sent.branch, [event.seq])
        turn.phase, turn.ending, turn.task_at_prompt = OVER, IMPORTED, sent.task
        self.by_seq[turn.seq] = turn
        return turn

    def _take_over(self, turn: Turn) -> None:
        """Give `recover continue` the last turn's request, if that left work with no task."""
        last = self._last
        if last is None or not last.request:
            return
        asked = self.by_seq[last.request[0]]
        is_left = bool(last.changes) or last.ending != ANSWERED
        if is_left and not (last.tasks or asked.tasks):
            turn.request, turn.continues = [asked.seq], asked.seq

    def _give_to_named_requests(self, about: schema.TaskEvent) -> None:
        for seq in (about.requests or "").split():
            if seq.isdecimal() and (asked := self.by_seq.get(int(seq))):
                asked.touched[about.task] = None

    def _give_to_request(self, turn: Turn, task_id: str) -> None:
        """File the earlier request that led to a task under that task too."""
        for seq in turn.request[:1]:
            if seq != turn.seq and (asked := self.by_seq.get(seq)):
                asked.task_at_prompt, asked.touched[task_id] = None, None


def add_event(turns: list[Turn], event: Event, about: schema.Payload) -> Turn | None:
    """Apply one of a session's events to its turns, and return the turn that it is part of."""
    if isinstance(about, schema.PromptSent):
        return _add_prompt(turns, event, about)
    if isinstance(about, schema.TurnFailed) and about.prompt_seq:
        return _add_earlier_failure(turns, about)
    if isinstance(about, schema.TurnEnd):
        return _add_end(turns, event, about)
    if is_observed_work(about):
        return _add_work(turns, event, about)
    if not turns or not turns[-1].can_go_on:
        return None
    turn = turns[-1]
    if isinstance(about, schema.TaskEvent):
        _add_task_event(turns, about)
    elif isinstance(about, schema.CheckStarted | schema.CheckFinished):
        turn.runs.append(run_in(event, about))
    elif isinstance(about, schema.SessionEnded) or (
        isinstance(about, schema.SessionStarted) and not about.mid_turn
    ):
        turn.phase = OVER
    return turn


def is_observed_work(about: schema.Payload) -> bool:
    """Return whether the event is from a session's activity, and so may be logged late.

    An observed check with no kind is release 0.2.0's, which repeats one in a turn's summary.
    """
    if isinstance(about, schema.CheckObserved):
        return about.kind is not None
    return isinstance(about, _OBSERVED_WORK)


def takes_up(about: schema.TaskEvent) -> bool:
    """Return whether the event shows that its session is working on the task."""
    if about.imported:
        return False
    if isinstance(about, schema.TaskNoted):
        return True
    return isinstance(about, schema.TaskMoved) and about.status in (IN_PROGRESS, BLOCKED, COMPLETED)


def turn_at(turns: list[Turn], moment: float) -> Turn | None:
    """Return the one of a session's turns that was its latest at that moment."""
    return next((turn for turn in reversed(turns) if clock.epoch(turn.at) <= moment), None)


def with_joined(turns: list[Turn]) -> list[Turn]:
    """Return the latest turn, after those that it took over in mid-turn."""
    first = len(turns) - 1
    while first > 0 and turns[first - 1].ending == JOINED:
        first -= 1
    return turns[max(first, 0) :]


def work_since_last_end(turns: list[Turn]) -> tuple[list[Change], list[Run]]:
    """Return the changes and runs that the session's next end would close."""
    span = with_joined(turns)
    after = span[-1].end_seq if span else 0
    changes = [change for turn in span for change in turn.changes if change.seq > after]
    return changes, [run for turn in span for run in turn.runs if run.seq > after]


def outcome_of(turns: list[Turn], seq: int) -> Turn | None:
    """Return the turn that says what came of a prompt: its own, or the one that it joined."""
    later = [turn for turn in turns if turn.seq >= seq]
    if not later or later[0].seq != seq:
        return None
    return next((turn for turn in later if turn.ending != JOINED), later[-1])


def last_prompted(turns: list[Turn]) -> Turn | None:
    return next((turn for turn in reversed(turns) if turn.begun_by != NO_PROMPT), None)


def last_outcome(turns: list[Turn]) -> Turn | None:
    """Return the turn that says how a session's last request stands.

    A reply to a host's notification does not answer a request that failed or was interrupted.
    """
    asked = next((turn for turn in reversed(turns) if turn.begun_by == USER), None)
    outcome = outcome_of(turns, asked.seq) if asked else None
    if outcome and outcome.ending in (FAILED, INTERRUPTED):
        return outcome
    return last_prompted(turns)


def open_question(turns: list[Turn]) -> Turn | None:
    """Return the turn whose question the user has yet to answer."""
    for turn in reversed(turns):
        if turn.question and turn.ending == ANSWERED:
            return turn
        if turn.begun_by == USER:
            break
    return None


def is_outdated(run: Run, turns: Iterable[Turn]) -> bool:
    """Return whether one of the turns changed a file after the run."""
    return any(turn.changes[-1].seq > run.seq for turn in turns if turn.changes)


def recent(turns: list[Turn]) -> list[Turn]:
    """Return the turns that a session's later events can still bear on."""
    if len(turns) <= _KEPT_RECENT:
        return turns
    first = len(turns) - _KEPT_RECENT
    while first > 0 and turns[first - 1].ending == JOINED and len(turns) - first < _KEPT_JOINED:
        first -= 1
    if any(turn.begun_by == USER for turn in turns[first:]):
        return turns[first:]
    return [turn for turn in turns[:first] if turn.begun_by == USER][-1:] + turns[first:]


def question_in(reply: str) -> str | None:
    """Return the question that a reply ends on. A list of options, or one sentence, may follow."""
    if not any(map(reply.__contains__, _QUESTION_MARKS)):
        return None
    lines = re.sub(r"(?s)```.*?(?:```|\Z)", "", reply[-4000:]).rstrip().split("\n")
    while len(lines) > 1 and _is_an_option(lines[-1]):
        lines.pop()
    asked = [words for words in sentences_of("\n".join(lines))[-2:] if re.search(_ASKS, words)]
    return " ".join(asked) or None


def _is_an_option(line: str) -> bool:
    return not line.strip() or (bool(re.match(_LIST_ITEM, line)) and not re.search(_ASKS, line))


def _begin(turns: list[Turn], event: Event, begun_by: str) -> Turn:
    host, session = event.host and intern(event.host), event.session and intern(event.session)
    turn = Turn(event.seq, event.at, host, session, begun_by)
    if turns:
        before = turns[-1]
        if before.phase == RUNNING:
            before.ending = JOINED
        before.phase, turn.request = OVER, before.request
    turns.append(turn)
    return turn


def _add_prompt(turns: list[Turn], event: Event, sent: schema.PromptSent) -> Turn:
    before = turns[-1] if turns else None
    # Release 0.1.0 logged some of what hosts send as the user's, so the text is looked at too.
    request = request_in(sent.text)
    if sent.origin == "user" and (request or not is_from_host(sent.text)):
        leans = before is not None and _leaves_request_open(before)
        turn = _begin(turns, event, USER)
        earlier = turn.request[:1] if leans and refers_back(request) else []
        turn.request = [*earlier, event.seq]
    elif is_continuation(sent.text):
        turn = _begin(turns, event, CONTINUE)
    elif (before and before.phase == RUNNING) or (
        before and before.phase == HELD and STOP_CHECK in sent.text[:200]
    ):
        return before
    else:
        turn = _begin(turns, event, HOST)
    turn.task_at_prompt = sent.task
    return turn


def _leaves_request_open(turn: Turn) -> bool:
    """Return whether a "yes" or a "go on" after this turn is still about its request."""
    if turn.touched:
        return False
    return turn.ending != ANSWERED or bool(turn.question) or not turn.changes


def _add_earlier_failure(turns: list[Turn], failed: schema.TurnFailed) -> Turn | None:
    turn = next((turn for turn in reversed(turns) if str(turn.seq) == failed.prompt_seq), None)
    if turn:
        turn.ending, turn.cause = FAILED, failed.reason
    return turn


def _add_end(turns: list[Turn], event: Event, ended: schema.TurnEnd) -> Turn | None:
    if turns and turns[-1].can_go_on:
        turn = turns[-1]
    elif turns and isinstance(ended, schema.TurnInterrupted):
        return None  # Nothing was running.
    else:
        turn = _begin_at_its_end(turns, event)
    if not ended.logged:
        _add_summary(turn, event, ended)
    _add_usage(turn, ended)
    was_held = turn.phase == HELD
    turn.ended_at, turn.end_seq, turn.phase = event.at, event.seq, OVER
    turn.said = None  # The agent has said more since.
    if isinstance(ended, schema.TurnEnded):
        turn.ending, turn.cause, turn.phase = ANSWERED, None, HELD if ended.asked else OVER
        if not was_held:  # What is said after a held stop is about the board.
            turn.reply, turn.reply_seq = ended.closing or ended.reply, event.seq
            turn.question = ended.question if ended.logged else question_in(turn.reply or "")
    elif was_held:
        return turn  # The user has had their reply.
    elif isinstance(ended, schema.TurnFailed):
        turn.ending, turn.cause, turn.phase = FAILED, ended.reason, PAUSED
    else:
        turn.ending, turn.cause = INTERRUPTED, None
    return turn


def _begin_at_its_end(turns: list[Turn], event: Event) -> Turn:
    """Begin a turn whose prompt was not seen. The work since the last end is its own."""
    before = turns[-1] if turns else None
    turn = _begin(turns, event, NO_PROMPT)
    if before and before.end_seq:
        turn.changes = [change for change in before.changes if change.seq > before.end_seq]
        turn.runs = [run for run in before.runs if run.seq > before.end_seq]
        del before.changes[len(before.changes) - len(turn.changes) :]
        del before.runs[len(before.runs) - len(turn.runs) :]
    for change in turn.changes:
        change.turn = turn.seq
        turn.touched.update(dict.fromkeys(filter(None, [change.task])))
    return turn


def _add_summary(turn: Turn, event: Event, ended: schema.TurnEnd) -> None:
    """Add the files and checks of an end that release 0.2.0 logged, as they have no events."""
    paths = ended.edited.split("\n") if ended.edited else []
    if isinstance(ended, schema.TurnEnded):
        paths += map(str, ended.changed or ())
    if paths:
        span = (clock.epoch(turn.at), clock.epoch(event.at))
        turn.changes += [
            Change(intern(path), *span, event.seq, turn=turn.seq) for path in dict.fromkeys(paths)
        ]
    if ended.checks:
        turn.runs += runs_in_summary(ended.checks, event.at, event.seq)


def _add_usage(turn: Turn, ended: schema.TurnEnd) -> None:
    turn.model = turn.model or (ended.model and intern(ended.model))
    if not ended.tokens_in:
        return
    counts = [ended.tokens_in, ended.tokens_out or "0", ended.tokens_cached or "0"]
    if all(count.isdecimal() and len(count) < 16 for count in counts):
        before = turn.tokens or [0, 0, 0]
        turn.tokens = [known + int(count) for known, count in zip(before, counts, strict=True)]


def _add_work(turns: list[Turn], event: Event, about: schema.Payload) -> Turn | None:
    moment = clock.epoch(event.at)
    turn = turn_at(turns, moment) if turns else _begin(turns, event, NO_PROMPT)
    if turn is None:
        return None
    if isinstance(about, schema.TurnSaid):
        turn.said = about.text
        return turn
    if turn.ending == FAILED and turn.ended_at and moment > clock.epoch(turn.ended_at):
        # The host tried again, and the agent went on.
        turn.ending, turn.cause, turn.ended_at = CUT_OFF, None, None
        turn.phase = RUNNING if turn.phase == PAUSED else OVER
    if isinstance(about, schema.CheckObserved):
        turn.runs.append(run_in(event, about))
    elif isinstance(about, schema.DeliveryObserved):
        turn.add_delivery(
            Delivery(about.kind, about.outcome, event.at, about.failure, about.ref, about.number)
        )
    elif isinstance(about, schema.TurnWorked):
        if about.commits:
            turn.add_delivery(Delivery(COMMIT, PASSED, event.at))
        turn.has_unseen_calls |= bool(about.partial)
        turn.pull_requests += map(str, about.pull_requests or ())
        for change in changes_in(event, about):
            change.turn = turn.seq
            turn.changes.append(change)
    turn.touched.update(dict.fromkeys(event.tasks[:1]))
    return turn


def _add_task_event(turns: list[Turn], about: schema.TaskEvent) -> None:
    turn = turns[-1]
    if isinstance(about, schema.TaskMoved) and about.replaced_by:
        _replace_task(turns, about.task, about.replaced_by)
        return
    if about.by == BY_AUTO:
        # A todo counts as its parent, and catching up on a position is no work of this turn's.
        if not isinstance(about, schema.TaskEdited):
            turn.touched[about.task.partition(".")[0]] = None
        return
    turn.touched[about.task] = None
    if about.status == IN_PROGRESS:
        turn.task_at_prompt = None
    if takes_up(about):  # Agents often begin the work before they record its task.
        for earlier in with_joined(turns):
            for change in earlier.changes:
                if change.task is None:
                    change.task, earlier.touched[about.task] = about.task, None


def _replace_task(turns: list[Turn], old: str, new: str) -> None:
    for turn in (turn for turn in turns if old in turn.touched):
        turn.touched = {new if task == old else task: None for task in turn.touched}
        for change in turn.changes:
            change.task = new if change.task == old else change.task
        for run in turn.runs:
            run.tasks = [new if task == old else task for task in run.tasks]
