"""How prompts, turns and sessions change the state. `fold.py` lists the handlers."""

from copy import copy

from recovery import clock
from recovery.core import schema, sessions
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.sessions import Prompt, Session
from recovery.core.state import KEPT_RECENT, State, add_day
from recovery.text import excerpt

_KEPT_SESSIONS = 20
_KEPT_EXCERPT = 1000


def session_of(state: State, event: Event) -> Session:
    """Return the event's session, and make it the most recent one."""
    key = Actor(event.host, event.session).key
    session = state.sessions.pop(key, None) or Session(event.host, event.session, event.at)
    session.last_at = event.at
    if event.host is not None:
        state.sessions[key] = session
    if len(state.sessions) > _KEPT_SESSIONS:
        # A run of short sessions must not push out the one with work pending.
        idle = (
            key for key, old in state.sessions.items() if not old.pending and old is not session
        )
        del state.sessions[next(idle, next(iter(state.sessions)))]
    return session


def prompt_sent(state: State, event: Event, sent: schema.PromptSent) -> None:
    add_day(state.prompt_days, event.at)
    text = excerpt(sent.text, _KEPT_EXCERPT)
    prompt = Prompt(event.seq, event.at, event.host, event.session, text, sent.task)
    is_users = sent.origin == "user"
    if is_users:
        recent = [*state.recent_prompts, copy(prompt)]
        if sent.imported:
            recent.sort(key=lambda known: clock.epoch(known.at))
        state.recent_prompts = recent[-KEPT_RECENT:]
    if sent.imported == "history":
        return
    session = session_of(state, event)
    if is_users:
        session.add_prompt(prompt)
    if sent.imported:
        state.sources[sent.source or ""] = ""
        session.end_turn(sessions.HANDED_OVER)
        session.ended = True
    elif is_users or not session.turn_open:  # A host's notification is part of the running turn.
        session.turn_at, session.turn_seq, session.turn_open = event.at, event.seq, True
        session.ended, session.baseline = False, session.baseline or state.snapshot


def session_started(state: State, event: Event, started: schema.SessionStarted) -> None:
    session = session_of(state, event)
    session.ended = False
    if not started.mid_turn:
        session.end_turn(sessions.CUT_OFF)


def session_ended(state: State, event: Event, _: schema.SessionEnded) -> None:
    session = session_of(state, event)
    session.end_turn(sessions.CUT_OFF)
    session.ended = True


def turn_interrupted(state: State, event: Event, _: schema.TurnInterrupted) -> None:
    session_of(state, event).end_turn(sessions.INTERRUPTED)


def turn_ended(state: State, event: Event, ended: schema.TurnEnded) -> None:
    session = session_of(state, event)
    session.end_turn(sessions.ANSWERED)
    session.asked = session.asked or bool(ended.asked)
    session.reply = ended.reply
