"""A session's turns since the first prompt that a brief may show."""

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
    first, began = session.first_prompt_seq, clock.epoch(session.turn_at or session.last_at)
    events = []
    for event in view.log.of_session(session.host, session.id, first):
        is_out_of_order = event.data.get("merged") and clock.epoch(event.at) < began
        if event.seq >= first and not is_out_of_order:
            events.append(event)
        if event.seq <= first or len(events) == MOST_EVENTS:
            break
    return events[::-1] + _unlogged_events(view, session)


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
