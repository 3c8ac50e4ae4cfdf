"""Cutting a log into turns, and deciding whose they are. The rules are frozen for report format 2.

A turn belongs to every task that it creates, moves or notes. It also belongs to the task that was
current at its prompt, unless it starts another. A bare go-ahead that creates tasks gives them the
request before it too, and so does `recover continue` with the request that it took over.

A host's prompt is part of the running turn. If there is none, it begins one.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from sys import intern

from recovery.audit.model import Ending, Tokens, Turn, Usage
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.prompts import is_continuation
from recovery.core.tasks import IN_PROGRESS

_GO_AHEAD = re.compile(
    r"\W*(?:y|yes|yeah|yep|yup|ok|okay|sure|go|do (?:it|that|them|all|both)|proceed|approved|agreed"
    r"|(?:sounds|looks) good|lgtm|option \w|\d\d?|да|ок|давай|делай)\b",
    re.IGNORECASE,
)
_LONGEST_GO_AHEAD = 60


@dataclass(slots=True)
class _Latest:
    """A session's latest turn, and what is needed to settle its tasks."""

    turn: Turn
    current: str | None
    # The user's turn that it works for, which may be itself.
    asked: Turn | None = None
    # The same, as long as nothing has come of that but talk.
    talk: Turn | None = None
    # The earlier turn that gets the tasks which this one creates.
    request: Turn | None = None
    is_open: bool = True
    # The tasks that it changed, in order. A dict, since an import changes thousands.
    touched: dict[str, None] = field(default_factory=dict)
    created: list[str] = field(default_factory=list)
    has_started_one: bool = False

    def open_talk(self) -> Turn | None:
        """Return the request that a go-ahead after this turn would answer."""
        return None if self.touched or self.turn.files else self.talk

    def work_left(self) -> Turn | None:
        """Return its request if that has no task, and the turn changed files or got no reply."""
        has_task = self.current or self.touched or (self.asked and self.asked.tasks)
        is_left = self.turn.files or self.turn.ended not in ("answered", "unknown")
        return self.asked if is_left and not has_task else None


class Turns:
    """Takes one log's events in order. A turn's `tasks` are whole only after `close`."""

    def __init__(self, worktree: str | None = None) -> None:
        self.worktree = worktree
        self.turns: list[Turn] = []
        # The branch that was last noted.
        self.branch: str | None = None
        self._latest: dict[tuple[str | None, str | None], _Latest] = {}
        self._host_tasks: dict[tuple[str | None, str | None], str | None] = {}
        # Of all sessions, the turn that last began or ended.
        self._last: _Latest | None = None

    def add(self, event: Event, about: schema.Payload) -> Turn | None:
        """Return the turn that the event is part of, if any."""
        if isinstance(branch := event.data.get("branch"), str):
            self.branch = intern(branch)
        session = (event.host, event.session)
        latest = self._latest.get(session)
        if isinstance(about, schema.PromptSent):
            if about.origin == "user":
                return self._prompt(event, about, latest)
            self._host_tasks[session] = about.task
            if not about.imported and is_continuation(about.text):
                return self._continuation(event, about, latest)
            if not (about.imported or (latest and latest.is_open)):
                return self._begin(event, about.task, latest).turn
        elif isinstance(about, schema.TurnEnd):
            return self._end(event, about, latest)
        if latest is None or not latest.is_open:
            return None
        if isinstance(about, schema.TaskEvent):
            latest.touched[about.task] = None
            latest.created += [about.task] if isinstance(about, schema.TaskAdded) else []
            latest.has_started_one |= about.status == IN_PROGRESS
        elif isinstance(about, schema.SessionEnded) or (
            isinstance(about, schema.SessionStarted) and not about.mid_turn
        ):
            latest.is_open = False
        return latest.turn

    def close(self) -> list[Turn]:
        for latest in self._latest.values():
            _settle(latest)
        self._latest = {}
        return self.turns

    def _prompt(self, event: Event, sent: schema.PromptSent, before: _Latest | None) -> Turn:
        latest = self._begin(event, sent.task, before)
        if sent.imported:
            latest.turn.ended, latest.turn.branch, latest.is_open = "unknown", sent.branch, False
        elif latest.talk and len(sent.text) <= _LONGEST_GO_AHEAD and _GO_AHEAD.match(sent.text):
            latest.request = latest.talk
        latest.asked = latest.talk = latest.request or latest.turn
        return latest.turn

    def _continuation(self, event: Event, sent: schema.PromptSent, before: _Latest | None) -> Turn:
        """Begin a turn that takes over the last one's request, if that left work with no task."""
        last = self._last
        latest = self._begin(event, sent.task, before)
        if request := last and last.work_left():
            latest.asked = latest.request = request
            latest.turn.continues = request.seq
        return latest.turn

    def _begin(self, event: Event, task: str | None, before: _Latest | None) -> _Latest:
        host, session = event.host and intern(event.host), event.session and intern(event.session)
        turn = Turn(event.seq, event.at, host, session, self.worktree, self.branch)
        self.turns.append(turn)
        latest = self._last = self._latest[host, session] = _Latest(turn, task)
        if before:
            _settle(before)
            latest.asked, latest.talk = before.asked, before.open_talk()
            if before.is_open and before.turn.ended == "cut_off" and "imported" not in event.data:
                before.turn.ended = "joined"
        return latest

    def _end(self, event: Event, ended: schema.TurnEnd, latest: _Latest | None) -> Turn | None:
        if isinstance(ended, schema.TurnFailed) and ended.prompt_seq:
            found = next((t for t in reversed(self.turns) if str(t.seq) == ended.prompt_seq), None)
            if found:
                found.ended = "failed"
            return found
        # After a failure the host may try again, and get through.
        if latest is None or not (latest.is_open or latest.turn.ended == "failed"):
            latest = self._begin(event, self._host_tasks.get((event.host, event.session)), latest)
        self._last = latest
        turn, files = latest.turn, _lines(ended.edited)
        turn.ended, turn.ended_at, latest.is_open = _ending(ended), event.at, False
        if isinstance(ended, schema.TurnEnded):
            # A held stop goes on, and what is said after it is about the board.
            latest.is_open = bool(ended.asked)
            turn.closing = turn.closing or ended.closing or ended.reply
            files += map(str, ended.changed or ())
            _add_usage(turn, ended)
        if files:
            turn.files = tuple(map(intern, dict.fromkeys([*turn.files, *files])))
        turn.checks += tuple(_lines(ended.checks))
        return turn


def usage_of(turns: Iterable[Turn]) -> Usage:
    usage, models = Usage(), set()
    for turn in turns:
        usage.turns += 1
        if turn.model:
            models.add(turn.model)
        if turn.tokens:
            usage.reported += 1
            usage.shared += len(turn.tasks) > 1
            usage.tokens = summed(usage.tokens, turn.tokens)
    usage.models = sorted(models)
    return usage


def summed(one: Tokens | None, other: Tokens) -> Tokens:
    one = one or Tokens()
    return Tokens(one.input + other.input, one.output + other.output, one.cached + other.cached)


def _settle(latest: _Latest) -> None:
    kept = [latest.current] if latest.current and not latest.has_started_one else []
    # A continuation in another session may have given it tasks already.
    latest.turn.tasks = tuple(dict.fromkeys([*kept, *latest.touched, *latest.turn.tasks]))
    if latest.request and latest.created:
        own = latest.request.tasks if latest.turn.continues else ()
        latest.request.tasks = tuple(dict.fromkeys([*own, *latest.created]))


def _ending(ended: schema.TurnEnd) -> Ending:
    if isinstance(ended, schema.TurnEnded):
        return "answered"
    return "failed" if isinstance(ended, schema.TurnFailed) else "interrupted"


def _add_usage(turn: Turn, ended: schema.TurnEnded) -> None:
    turn.model = turn.model or (ended.model and intern(ended.model))
    if ended.tokens_in is not None:
        counts = [ended.tokens_in, ended.tokens_out or "0", ended.tokens_cached or "0"]
        if all(count.isdecimal() and len(count) < 16 for count in counts):
            turn.tokens = summed(turn.tokens, Tokens(*map(int, counts)))


def _lines(text: str | None) -> list[str]:
    return text.split("\n") if text else []
