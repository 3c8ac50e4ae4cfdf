"""Cutting a log into turns, and deciding whose they are. The rules are frozen for report format 2.

A turn belongs to every task that it creates, moves or notes. It also belongs to the task that was
current at its prompt, unless it starts another. A bare go-ahead that creates tasks gives them the
request before it too.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from sys import intern

from recovery.audit.model import Ending, Tokens, Turn, Usage
from recovery.core import schema
from recovery.core.events import Event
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
    is_prompted: bool = True
    # The talk that a go-ahead answers.
    request: Turn | None = None
    is_open: bool = True
    # The tasks that it changed, in order. A dict, since an import changes thousands.
    touched: dict[str, None] = field(default_factory=dict)
    created: list[str] = field(default_factory=list)
    has_started_one: bool = False


class Turns:
    """Takes one log's events in order. A turn's `tasks` are whole only after `close`."""

    def __init__(self, worktree: str | None = None) -> None:
        self.worktree = worktree
        self.turns: list[Turn] = []
        # The branch that was last noted.
        self.branch: str | None = None
        self._latest: dict[tuple[str | None, str | None], _Latest] = {}
        self._host_tasks: dict[tuple[str | None, str | None], str | None] = {}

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
        elif before:
            if before.is_open and before.turn.ended == "cut_off":
                before.turn.ended = "joined"
            was_talk = before.is_prompted and not (before.touched or before.turn.files)
            if was_talk and len(sent.text) <= _LONGEST_GO_AHEAD and _GO_AHEAD.match(sent.text):
                latest.request = before.request or before.turn
        return latest.turn

    def _begin(self, event: Event, task: str | None, before: _Latest | None) -> _Latest:
        if before:
            _settle(before)
        host, session = event.host and intern(event.host), event.session and intern(event.session)
        turn = Turn(event.seq, event.at, host, session, self.worktree, self.branch)
        self.turns.append(turn)
        latest = self._latest[host, session] = _Latest(turn, task)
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
            latest.is_prompted = False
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
    latest.turn.tasks = tuple(dict.fromkeys([*kept, *latest.touched]))
    if latest.request and latest.created:
        latest.request.tasks = tuple(latest.created)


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
