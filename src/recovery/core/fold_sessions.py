"""How prompts, turns and sessions change the state. `fold.py` lists the handlers."""

from copy import copy

from recovery import clock
from recovery.core import schema, sessions
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.prompts import (
    STOP_CHECK,
    is_continuation,
    is_from_host,
    needs_context,
    request_in,
)
from recovery.core.sessions import Prompt, Session
from recovery.core.state import KEPT_RECENT, State, add_day
from recovery.text import excerpt

_KEPT_SESSIONS = 20
_KEPT_EXCERPT = 1000
_KEPT_MISSED = 50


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
    # Release 0.1.0 logged some of what hosts send as the user's, so the text is looked at too.
    is_users = sent.origin == "user" and not is_from_host(sent.text)
    text = excerpt(request_in(sent.text), _KEPT_EXCERPT)
    prompt = Prompt(event.seq, event.at, event.host, event.session, text, sent.task)
    if is_users:
        recent = [*state.recent_prompts, copy(prompt)]
        if sent.imported:
            recent.sort(key=lambda known: clock.epoch(known.at))
        state.recent_prompts = recent[-KEPT_RECENT:]
    if sent.imported == "history":
        return
    session = session_of(state, event)
    if is_users:
        session.add_prompt(prompt, stands_alone=not needs_context(text))
        if (task := state.tasks.get(sent.task or "")) and not task.request_seqs:
            task.request_seqs = list(session.request_seqs)
    elif is_continuation(sent.text) and not session.first_prompt_seq:
        session.first_prompt_seq = session.continued_seq = event.seq
    if sent.imported:
        state.sources[sent.source or ""] = ""
        session.settle_prompts(sessions.HANDED_OVER, None)
        session.ended, session.last_at = True, event.made_at
        return
    session.queued, session.is_unprompted = (session.queued + 1) * session.turn_open, False
    if STOP_CHECK not in sent.text[:200]:
        session.awaits_check_answer = False
    if is_users or not session.turn_open:  # A host's notification is part of the running turn.
        session.turn_at, session.turn_seq, session.ending = event.at, event.seq, sessions.OPEN
        session.ended, session.baseline = False, session.baseline or state.snapshot


def session_started(state: State, event: Event, started: schema.SessionStarted) -> None:
    session = session_of(state, event)
    session.ended = False
    if not started.mid_turn:
        _cut_off(session)


def session_ended(state: State, event: Event, _: schema.SessionEnded) -> None:
    session = session_of(state, event)
    _cut_off(session)
    session.ended = True


def turn_interrupted(state: State, event: Event, _: schema.TurnInterrupted) -> None:
    session_of(state, event).end_turn(sessions.INTERRUPTED, event.at)


def turn_failed(state: State, event: Event, failed: schema.TurnFailed) -> None:
    """End a turn as failed. With `prompt_seq`, that was found only when a later turn ended."""
    session, cause = session_of(state, event), excerpt(failed.reason, _KEPT_EXCERPT)
    if failed.prompt_seq and failed.prompt_seq.isdecimal():
        session.settle_prompts(sessions.FAILED, cause, int(failed.prompt_seq))
    else:
        if session.ending == sessions.FAILED:
            session.reopen_failed_turn()
        session.end_turn(sessions.FAILED, event.at, cause)


def turn_ended(state: State, event: Event, ended: schema.TurnEnded) -> None:
    session = session_of(state, event)
    if session.ending == sessions.FAILED:
        session.reopen_failed_turn()
    if not (session.turn_open or session.awaits_check_answer):
        session.queued = max(0, session.queued - 1)
    session.is_unprompted = ended.missing == "prompt"
    session.end_turn(sessions.ANSWERED, event.at)
    if not session.awaits_check_answer:
        session.reply, session.reply_seq = ended.reply, event.seq
        missed = [*map(str, ended.changed or ()), *session.missed_files] if ended.miss else []
        session.missed_files = list(dict.fromkeys(missed))[:_KEPT_MISSED]
    session.awaits_check_answer = bool(ended.asked)
    session.asked = session.asked or bool(ended.asked)
    if ended.miss == sessions.HELD:
        session.held_at_prompt = session.prompts


def brief_dismissed(state: State, _: Event, dismissed: schema.BriefDismissed) -> None:
    for key, session in state.sessions.items():
        if dismissed.target in (None, key):
            session.pending, session.first_prompt_seq = [], 0
    state.recent_prompts = [
        prompt
        for prompt in state.recent_prompts
        if dismissed.target not in (None, Actor(prompt.host, prompt.session).key)
    ]


def _cut_off(session: Session) -> None:
    # When the turn really stopped is not known, and it was not as late as this event.
    session.end_turn(sessions.CUT_OFF, session.turn_at or session.last_at)
