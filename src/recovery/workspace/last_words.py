"""Logging what the agent last said in a turn with no end. No hook reports that."""

from recovery import clock
from recovery.activity import stream
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.replies import shortened
from recovery.core.sessions import Session
from recovery.core.turns import CUT_OFF
from recovery.errors import Busy, SlowConfig, describe
from recovery.store.long_text import redact_both_ends
from recovery.store.safe_event import SafeEvent, redact_event
from recovery.workspace.transaction import transaction
from recovery.workspace.transcript import SessionTranscript
from recovery.workspace.view import StoreView

_KEPT = 1000
_COMPARED = 100
_WAIT = 2.0


def with_last_words(view: StoreView) -> StoreView:
    """Return the view once they are logged. The transcripts are read before the lock is taken."""
    if not (view.is_up_to_date and view.settings.activity_days):
        return view
    try:
        found = (_new_words(view, session) for session in view.state.sessions.values())
        events = list(filter(None, found))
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


def _new_words(view: StoreView, session: Session) -> SafeEvent | None:
    turn, actor = session.turn, Actor(session.host, session.id)
    if turn is None or turn.ending != CUT_OFF:
        return None
    rows = stream.outline_rows(view.store, actor)
    sent = [row.text for row in stream.since_last_end(rows) if row.kind == stream.REPLY]
    words = SessionTranscript(view.store, actor, rows).last_reply() or "".join(sent[-1:])
    settings = view.settings.of_session(actor)
    words = redact_both_ends(words, settings).strip()
    # The transcript may not have this turn's prompt yet, and then ends with the reply before it.
    replies = {row.text.strip()[:_COMPARED] for row in rows if row.kind == stream.END}
    if not words or words[:_COMPARED] in replies:
        return None
    at = max([turn.at, *(row.at for row in rows[-1:])], key=clock.epoch)
    said = schema.TurnSaid(text=shortened(words, _KEPT))
    event = redact_event(Event.of(said, at, actor.host, actor.session), settings)
    return None if event.data["text"] == turn.said else event
