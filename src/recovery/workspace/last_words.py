"""Logging what the agent last said in a turn with no reply. No hook reports that."""

import math
import time
from collections.abc import Iterator
from itertools import zip_longest

from recovery import clock
from recovery.activity import stream
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.replies import shortened
from recovery.core.sessions import Prompt, Session
from recovery.core.turns import CUT_OFF, FAILED, INTERRUPTED, JOINED, USER, Turn
from recovery.errors import Busy, SlowConfig, describe
from recovery.store.long_text import redact_both_ends
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.workspace.transaction import transaction
from recovery.workspace.transcript import SessionTranscript
from recovery.workspace.view import StoreView

_UNANSWERED = (CUT_OFF, JOINED, INTERRUPTED, FAILED)
# A report quotes no older ones, and what their session had hidden may no longer be known.
_RECENT = 7 * clock.DAY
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
    actor = Actor(session.host, session.id)
    oldest = max(time.time() - _RECENT, view.state.unread_until(actor.key))
    unanswered = [
        (turn, following)
        for turn, following in zip_longest(session.turns, session.turns[1:])
        if turn.ending in _UNANSWERED and clock.epoch(turn.at) > oldest
    ]
    if not unanswered:
        return
    words = _SessionWords(view, session)
    for turn, following in unanswered:
        if (event := words.last_in(turn, following)) and event.data["text"] != turn.said:
            yield event


class _SessionWords:
    """Finds what a session's agent said, in its activity and its transcript."""

    def __init__(self, view: StoreView, session: Session) -> None:
        self._view, self._session = view, session
        self._actor = Actor(session.host, session.id)
        self._rows = stream.outline_rows(view.store, self._actor)
        self._transcript = SessionTranscript(view.store, self._actor, self._rows)
        self._settings = self._transcript.settings_for_text(view.settings)

    def last_in(self, turn: Turn, following: Turn | None) -> SafeEvent | None:
        """Return the event for a turn's last words, dated by the last that was seen of it."""
        began, ended = clock.epoch(turn.at), clock.epoch(following.at) if following else math.inf
        own = [row for row in self._rows if began <= row.moment < ended]
        sent = next((row.text for row in reversed(own) if row.kind == stream.REPLY), "")
        words = self._in_transcript(turn, following) or sent
        words = redact_both_ends(words, self._settings).strip()
        if not words or self._is_a_logged_reply(words):
            return None
        said, at = schema.TurnSaid(text=shortened(words, _KEPT)), own[-1].at if own else turn.at
        event = Event.of(said, at, self._actor.host, self._actor.session)
        return redact_event(event, self._settings)

    def _in_transcript(self, turn: Turn, following: Turn | None) -> str:
        """Only the user's prompts can be found there, so a host's turn counts as their part."""
        if following and following.begun_by != USER:
            return ""
        asked = [one for one in self._session.turns if one.begun_by == USER and one.seq <= turn.seq]
        # A prompt with no row was sent while nothing was to be recorded.
        bounds = {row.at for row in self._rows if row.kind == stream.PROMPT}
        event = self._view.log.event(asked[-1].seq) if asked and asked[-1].at in bounds else None
        if event is None or not isinstance(sent := event.payload, schema.PromptSent):
            return ""
        prompt = Prompt(event.seq, event.at, event.host, event.session, sent.text)
        return self._transcript.last_words_on(prompt, is_latest=following is None)

    def _is_a_logged_reply(self, words: str) -> bool:
        replies = (row.text.strip() for row in self._rows if row.kind == stream.END)
        return any(reply[:_COMPARED] == words[:_COMPARED] for reply in replies)
