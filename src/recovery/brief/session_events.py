"""The logged events from which a session's story is told."""

from itertools import islice, takewhile

from recovery import clock
from recovery.core.events import Event
from recovery.core.sessions import Session
from recovery.workspace.view import StoreView

MOST_EVENTS = 600


def session_events(view: StoreView, session: Session) -> list[Event]:
    """Return the latest since its first prompt, oldest first.

    What was merged from a diverged log comes last in the log, and is left out if it is older.
    """
    logged = view.log.of_session(session.host, session.id, session.first_prompt_seq)
    since_first = takewhile(lambda event: event.seq >= session.first_prompt_seq, logged)
    began = clock.epoch(session.turn_at or session.last_at)
    in_order = (e for e in since_first if not (e.payload.merged and clock.epoch(e.at) < began))
    return list(islice(in_order, MOST_EVENTS))[::-1]
