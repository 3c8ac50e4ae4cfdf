"""A session's turns since the first prompt that a brief may show."""

from itertools import islice, takewhile

from recovery import clock
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.sessions import Session
from recovery.core.turns import Turn, add_event
from recovery.workspace.observed_work import drop_others_edits, events_for, unlogged
from recovery.workspace.view import StoreView

MOST_EVENTS = 1200


def session_events(view: StoreView, session: Session) -> list[Event]:
    """Return its latest events, oldest first, and then the work that no writer has logged yet.

    What was merged from a diverged log comes last in the log, and is left out if it is older.
    """
    logged = view.log.of_session(session.host, session.id, session.first_prompt_seq)
    since_first = takewhile(lambda event: event.seq >= session.first_prompt_seq, logged)
    began = clock.epoch(session.turn_at or session.last_at)
    in_order = (e for e in since_first if not (e.data.get("merged") and clock.epoch(e.at) < began))
    return list(islice(in_order, MOST_EVENTS))[::-1] + _unlogged_events(view, session)


def turns_in(events: list[Event]) -> list[Turn]:
    """Return the turns that one session's events make."""
    turns: list[Turn] = []
    for event in events:
        about = event.payload
        if about.replayed or not about.imported:
            add_event(turns, event, about)
    return turns


def _unlogged_events(view: StoreView, session: Session) -> list[Event]:
    if view.is_up_to_date or session.is_past or not view.settings.activity_days:
        return []
    work = unlogged(view.store, view.state, Actor(session.host, session.id))
    if work is None:
        return []
    drop_others_edits(view.state, [work])
    events = events_for(view.state, work)
    for seq, event in enumerate(events, view.state.seq + 1):
        event.seq = seq
        event.rewrite_text(view.shown)
    return events
