"""Playing a session from its host's file into a workspace, as its hooks would have."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from recovery import clock
from recovery.activity import stream
from recovery.activity.rows import RowMaker, cut_reply
from recovery.activity.stream import Row
from recovery.core import observed, schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.observed import Observed
from recovery.core.subagents import report_in
from recovery.hosts.transcripts import total_of
from recovery.store.history import LAYOUT
from recovery.store.layout import Store
from recovery.store.long_text import redact_in_time
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.store.settings import Settings
from recovery.text import clip
from recovery.workspace.session_work import add_past_rows, add_turn_end
from recovery.workspace.turn_end import LONGEST_CAUSE, add_summary, add_usage, ended_with
from recovery.workspace.workspace import Workspace

# What a hook would have stored, redacted: a row of activity, or a prompt or a turn's end.
Step = Row | SafeEvent

_TICK = 0.001


class StepMaker:
    """Turns one session's events into steps. It reads no state, so it needs no lock."""

    def __init__(self, store: Store, settings: Settings, actor: Actor, began: float) -> None:
        self._store, self._actor = store, actor
        self._settings = settings.of_session(actor)
        self._moment, self._now = began, time.time()
        self._has_begun = self._is_open = False
        self._reply = ""
        self._calls: dict[object, observed.Usage] = {}

    def turns(
        self, events: Iterable[Observed], is_wanted: Callable[[observed.Prompt], bool]
    ) -> Iterator[list[Step]]:
        """Yield the steps of each wanted prompt, up to the next that the user sent."""
        steps: list[Step] = []
        is_skipped = True
        for seen in events:
            if isinstance(seen, observed.Prompt) and (seen.is_users or seen.is_plan):
                yield from [steps] if steps else []
                steps, is_skipped = [], not is_wanted(seen)
            if is_skipped:
                self.learn_from(seen)
            steps += [] if is_skipped else self._steps_for(seen)
        yield from [steps] if steps else []

    def learn_from(self, seen: Observed) -> None:
        """Note what is hidden in a prompt that makes no step, since a reply may repeat it."""
        if isinstance(seen, observed.Prompt) and seen.is_users:
            self._settings.learns = True
            redact_in_time(seen.text, self._settings)
            self._settings.learns = False

    def _steps_for(self, seen: Observed) -> list[Step]:
        match seen:
            case observed.Usage():
                self._calls[seen.call_id or len(self._calls)] = seen
            case observed.Prompt():
                return self._prompt(seen)
            case observed.Answered() if self._is_open:
                return self._end(seen, ended_with(self._reply))
            case observed.Interrupted() if self._is_open:
                return self._end(seen, schema.TurnInterrupted())
            case observed.Failure():
                cause = clip(self._maker(seen).redacted(seen.text), LONGEST_CAUSE)
                return self._end(seen, schema.TurnFailed(reason=cause))
            case _:
                return list(self._rows(seen))
        return []

    def _prompt(self, prompt: observed.Prompt) -> list[Step]:
        if not (prompt.is_users or prompt.is_plan):
            report = report_in(prompt.text)
            return self._report(report, prompt) if report else []
        self._is_open, self._reply = True, ""
        if not prompt.is_users:
            plan = observed.Plan(prompt.text)
            plan.moment = prompt.moment
            return list(self._rows(plan))
        sent = schema.PromptSent(text=prompt.text, origin="user", imported="history", layout=LAYOUT)
        self._settings.learns = True
        event = self._event(prompt, sent)
        self._settings.learns = False
        return [event]

    def _report(self, report: observed.Subagent, sent: observed.Prompt) -> list[Step]:
        (row,) = self._maker(sent).rows_for(report)
        row.at = self._stamp(sent)
        return [row]

    def _rows(self, seen: Observed) -> list[Row]:
        maker = self._maker(seen)
        rows = maker.rows_for(seen)
        if isinstance(seen, observed.AgentReply):
            self._reply = maker.redacted(seen.text)
        at = self._stamp(seen) if rows else ""
        for row in rows:
            row.at, self._is_open = at, True
        return rows

    def _end(self, seen: Observed, ended: schema.TurnEnd) -> list[Step]:
        ended.logged = True
        add_usage(ended, total_of(list(self._calls.values())))
        event = self._event(seen, ended)
        said = cut_reply(self._reply) if isinstance(ended, schema.TurnEnded) else ""
        self._is_open, self._calls = False, {}
        return [event, Row(stream.END, event.at, text=said, status=stream.APART)]

    def _event(self, seen: Observed, about: schema.Payload) -> SafeEvent:
        event = Event.of(about, self._stamp(seen), self._actor.host, self._actor.session)
        return redact_event(event, self._settings)

    def _stamp(self, seen: Observed) -> str:
        """Return a time after the last one, since order matters and hosts' times can run back."""
        moment = min(seen.moment or self._moment, self._now)
        self._moment = max(moment, self._moment + _TICK) if self._has_begun else moment
        self._has_begun = True
        return clock.stamp(self._moment)

    def _maker(self, seen: Observed) -> RowMaker:
        return RowMaker(self._store, self._settings, seen.cwd or self._store.root)


def play(workspace: Workspace, actor: Actor, steps: list[Step]) -> None:
    """Add a session's steps. It stays in the state, as a session in mid-turn or at its end."""
    workspace.past_rows.setdefault(actor.key, [])
    _add(workspace, actor, schema.SessionStarted(), steps[0].at)
    rows: list[Row] = []
    for step, following in pairwise([*steps, None]):
        if isinstance(step, SafeEvent):
            _add_event(workspace, actor, step)
        elif isinstance(step, Row):
            rows.append(step)
            if not isinstance(following, Row) or _ends_a_plan(step, following):
                add_past_rows(workspace, actor, rows)
                rows = []


def finish(workspace: Workspace, actor: Actor, at: str) -> None:
    """Take a session that was played out of the state, where it would push out a live one."""
    _add(workspace, actor, schema.SessionEnded(), at)
    del workspace.past_rows[actor.key]


def _ends_a_plan(row: Row, following: Row) -> bool:
    """Return whether a hook would take a transaction here: after a plan or a todo list."""
    return row.kind in stream.PLANNING_KINDS and following.at != row.at


def _add_event(workspace: Workspace, actor: Actor, event: SafeEvent) -> None:
    if isinstance(ended := event.payload, schema.TurnEnd):
        add_summary(ended, workspace.state.sessions.get(actor.key))
        event.data = {key: value for key, value in event.data.items() if value is not None}
        add_turn_end(workspace, event)
    else:
        workspace.add(event)


def _add(workspace: Workspace, actor: Actor, about: schema.Payload, at: str) -> None:
    workspace.add(redact_event(Event.of(about, at, actor.host, actor.session), workspace.settings))
