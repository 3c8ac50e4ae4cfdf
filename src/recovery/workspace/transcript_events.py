"""Logging what only a host's transcript tells: messages in mid-turn, failures and interrupts.

Each one leaves a bound in the session's activity, and the next look begins there.
"""

import time

from recovery import clock
from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core import schema, turns
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.observed import Failure, Interrupted, Observed, Prompt
from recovery.core.sessions import Session
from recovery.errors import SlowConfig, describe
from recovery.hosts import HOST_NAMES, host_named
from recovery.store import files
from recovery.store.history import LAYOUT
from recovery.store.long_text import redact_both_ends
from recovery.store.safe_event import redact_event
from recovery.text import clip
from recovery.workspace.reminder import task_at_prompt
from recovery.workspace.session_work import add_turn_end
from recovery.workspace.unread_rows import unread_from
from recovery.workspace.workspace import Workspace

_LONGEST_CAUSE = 300
# Bounds are told apart by their times, which are kept to the millisecond.
_TICK = 0.001


def record_transcript_events(workspace: Workspace) -> bool:
    """Log them for each session whose turn has no end yet, and return whether there were any."""
    if not workspace.settings.activity_days:
        return False
    before = workspace.state.seq
    for session in list(workspace.state.sessions.values()):
        if session.host in HOST_NAMES and session.phase in (turns.RUNNING, turns.HELD):
            _record_of(workspace, session, session.host)
    return workspace.state.seq != before


def _record_of(workspace: Workspace, session: Session, host: str) -> None:
    bound = unread_from(workspace.store, host_named(host), Actor(host, session.id))
    if bound is None:
        return
    asked = (turn for turn in session.turns if turn.begun_by == turns.USER)
    if any(clock.epoch(turn.at) > bound.moment for turn in asked):
        return  # The last prompt has no bound yet, so these rows may be an earlier turn's.
    from recovery.hosts.transcripts import tail_events

    unread = _Unread(workspace, session, bound)
    try:
        for index, seen in enumerate(tail_events(host, bound.path, bound.size)):
            if isinstance(seen, Prompt) and seen.may_lack_hook and seen.is_users:
                unread.add_message(seen, may_be_logged=index == 0)
            elif isinstance(seen, Failure | Interrupted) and _ends(seen, session.turns[-1]):
                unread.add_end(seen)
    except SlowConfig as error:
        workspace.faults.append(describe(error))


def _ends(seen: Observed, turn: turns.Turn) -> bool:
    """A turn that the host began has no bound, so an earlier turn's end may still be unread."""
    if turn.begun_by == turns.HOST and (seen.moment or 0) < clock.epoch(turn.at):
        return False
    return turn.can_go_on


class _Unread:
    """Logs the events that follow one session's last bound."""

    def __init__(self, workspace: Workspace, session: Session, bound: Row) -> None:
        self._workspace, self._session, self._bound = workspace, session, bound
        self._actor = Actor(session.host, session.id)

    def add_message(self, seen: Prompt, may_be_logged: bool) -> None:
        workspace = self._workspace
        sent = schema.PromptSent(
            text=seen.text,
            origin="user",
            task=task_at_prompt(workspace.state, self._actor),
            branch=workspace.store.branch(),
            layout=LAYOUT,
        )
        settings = workspace.settings.of_session(self._actor, learns=True)
        event = redact_event(self._event(sent, seen), settings)
        if not (may_be_logged and self._came_by_hook(event)):
            workspace.add(event)
        if settings.hidden:
            settings.hidden.save()
        self._move_bound(Row(stream.PROMPT, event.at, status=stream.MID_TURN), seen)

    def add_end(self, seen: Failure | Interrupted) -> None:
        settings = self._workspace.settings.of_session(self._actor)
        ended: schema.TurnEnd = schema.TurnInterrupted(logged=True)
        if isinstance(seen, Failure):
            cause = clip(redact_both_ends(seen.text, settings), _LONGEST_CAUSE)
            ended = schema.TurnFailed(reason=cause, logged=True)
        event = redact_event(self._event(ended, seen), settings)
        add_turn_end(self._workspace, event)
        self._move_bound(Row(stream.END, event.at, status=stream.APART), seen)

    def _came_by_hook(self, event: Event) -> bool:
        """Return whether a prompt hook had this message just before its row was written."""
        if self._bound.status == stream.MID_TURN:
            return False
        last = self._workspace.log.event(self._session.turn_seq)
        return last is not None and _words_of(last) == _words_of(event)

    def _event(self, payload: schema.Payload, seen: Observed) -> Event:
        """Date it as the host does, but after all that the session has done before."""
        earliest = max(self._bound.moment, clock.epoch(self._session.turns[-1].at)) + _TICK
        moment = seen.moment or 0
        if moment < earliest:
            moment = (files.signature(self._bound.path) or [0, 0])[1] / 1e9
        at = clock.stamp(max(earliest, min(moment, time.time())))
        return Event.of(payload, at, self._actor.host, self._actor.session)

    def _move_bound(self, bound: Row, seen: Observed) -> None:
        # The log comes first, so that a kill between the two loses nothing.
        self._workspace.writer.append()
        bound.path, bound.size = self._bound.path, seen.offset + 1
        self._bound = bound
        try:
            stream.append_rows(self._workspace.store, self._actor, [bound])
        except OSError as error:
            self._workspace.faults.append(f"The activity was not recorded. {describe(error)}")


def _words_of(event: Event) -> list[str]:
    return sent.text.split() if isinstance(sent := event.payload, schema.PromptSent) else []
