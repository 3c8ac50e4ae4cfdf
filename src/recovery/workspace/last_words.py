"""Logging what the agent last said in a turn with no reply. No hook reports that."""

import math
from collections.abc import Iterator
from itertools import pairwise

from recovery import clock
from recovery.activity import stream
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.replies import shortened
from recovery.core.sessions import Prompt, Session
from recovery.core.turns import CUT_OFF, INTERRUPTED, JOINED, Turn
from recovery.errors import Busy, SlowConfig, describe
from recovery.store.long_text import redact_both_ends
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.workspace.transaction import transaction
from recovery.workspace.transcript import SessionTranscript
from recovery.workspace.view import StoreView

_UNANSWERED = (CUT_OFF, JOINED, INTERRUPTED)
_KEPT = 1000
_COMPARED = 100
_WAIT = 2.0


def with_last_words(view: StoreView) -> StoreView:
    """Return the view once they are logged. The transcripts are read before the lock is taken."""
    if not (view.is_up_to_date and view.settings.activity_days):
        return view
    try:
        sessions = view.state.sessions.values()
        events = [event for session in sessions for event in _new_words(view, session)]
        if not events:
            return view
        with transaction(view.store, wait=_WAIT) as workspace:
            if workspace.state.unread_before == view.state.unread_before:  # No `forget` since.
                for event in events:
                    workspace.add(event)
    except (Busy, OSError, SlowConfig) as error:
        view.messages.append(f"An unfinished turn's last words may be missing. {describe(error)}")
        return view
    fresh = workspace.view()
    fresh.messages[:0] = view.messages
    return fresh


def _new_words(view: StoreView, session: Session) -> Iterator[SafeEvent]:
    if not any(turn.ending in _UNANSWERED for turn in session.turns):
        return
    actor = Actor(session.host, session.id)
    rows, settings = stream.outline_rows(view.store, actor), view.settings.of_session(actor)
    transcript = SessionTranscript(view.store, actor, rows)
    # The transcript may not have a turn's prompt yet, and then ends with the reply before it.
    replies = {row.text.strip()[:_COMPARED] for row in rows if row.kind == stream.END}
    for turn, following in pairwise([*session.turns, None]):
        if turn is None or turn.ending not in _UNANSWERED:
            continue
        began, ended = clock.epoch(turn.at), clock.epoch(following.at) if following else math.inf
        own = [row for row in rows if began <= row.moment < ended]
        sent = "".join([row.text for row in own if row.kind == stream.REPLY][-1:])
        words = _in_transcript(view, transcript, turn, following) or sent
        words = redact_both_ends(words, settings).strip()
        if not words or words[:_COMPARED] in replies:
            continue
        said, at = schema.TurnSaid(text=shortened(words, _KEPT)), own[-1].at if own else turn.at
        event = redact_event(Event.of(said, at, actor.host, actor.session), settings)
        if event.data["text"] != turn.said:
            yield event


def _in_transcript(
    view: StoreView, transcript: SessionTranscript, turn: Turn, following: Turn | None
) -> str:
    if following is None:
        return transcript.last_reply()
    events = (view.log.event(one.seq) for one in (turn, following))
    prompts = [
        Prompt(event.seq, event.at, event.host, event.session, sent.text)
        for event in filter(None, events)
        if isinstance(sent := event.payload, schema.PromptSent)
    ]
    return transcript.words_between(*prompts) if len(prompts) == 2 else ""
