"""State as a fold of events: one handler for each event type that changes it.

Rules are checked before an event is made, not here.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from recovery import clock
from recovery.core import fold_board, fold_sessions, fold_work, schema
from recovery.core.actor import Actor
from recovery.core.events import Event
from recovery.core.state import State, add_day
from recovery.core.tasks import CLOSED, Task

# The types that the board and the archives depend on start with one of these. Replays that need
# only those skip all other events.
BOARD_TYPES = ("task.", "item.", "goal.", "check.")

_HANDLERS: dict[type[schema.Payload], Callable[[State, Event, Any], None]] = {
    schema.PromptSent: fold_sessions.prompt_sent,
    schema.SessionStarted: fold_sessions.session_started,
    schema.SessionEnded: fold_sessions.session_ended,
    schema.TurnEnded: fold_sessions.turn_ended,
    schema.TurnInterrupted: fold_sessions.turn_cut_short,
    schema.TurnFailed: fold_sessions.turn_cut_short,
    schema.Erasure: fold_sessions.erased,
    schema.BriefDismissed: fold_sessions.brief_dismissed,
    schema.SnapshotTaken: fold_board.snapshot_taken,
    schema.GoalSet: fold_board.goal_set,
    schema.TaskAdded: fold_board.task_added,
    schema.TaskMoved: fold_board.task_moved,
    schema.TaskNoted: fold_board.task_noted,
    schema.TaskEdited: fold_board.task_edited,
    schema.TaskConcluded: fold_board.task_concluded,
    schema.FileFollowed: fold_board.following_changed,
    schema.FileUnfollowed: fold_board.following_changed,
    schema.TasksOrdered: fold_board.tasks_ordered,
    schema.ItemAdded: fold_board.item_added,
    schema.ItemEdited: fold_board.item_edited,
    schema.ItemClosed: fold_board.item_closed,
    schema.CheckStarted: fold_work.check_recorded,
    schema.CheckFinished: fold_work.check_recorded,
    schema.CheckObserved: fold_work.check_recorded,
    schema.TurnWorked: fold_work.turn_worked,
    schema.PlanApproved: fold_work.work_observed,
    schema.DeliveryObserved: fold_work.work_observed,
    schema.TurnSaid: fold_work.work_observed,
}


def apply(state: State, event: Event) -> Task | None:
    """Change the state by one event, and return the task that it closed, if any.

    Unknown types are passed over, and so is an event about something that a damaged one made.
    """
    state.seq, payload = event.seq, event.payload
    handler = _HANDLERS.get(type(payload))
    if handler is None:
        return None
    if payload.merged and _is_overtaken(state, event, payload):
        if isinstance(payload, schema.PromptSent):
            add_day(state.prompt_days, event.at)
        return None
    with suppress(fold_board.DamagedEvent):
        if isinstance(payload, schema.BoardChange):
            fold_board.board_changed(state, event, payload)
        handler(state, event, payload)
    task = state.tasks.get(event.task or "")
    return fold_board.close_task(state, event, task) if task and task.status in CLOSED else None


def _is_overtaken(state: State, event: Event, payload: schema.Payload) -> bool:
    """Return whether a merged event would undo what happened after it. It stays in the record."""
    latest = None
    if isinstance(payload, schema.GoalSet):
        latest = state.goal_at
    elif isinstance(payload, schema.TaskNoted | schema.TaskEdited):
        latest = task.updated if (task := state.tasks.get(payload.task)) else None
    elif event.type.startswith(("prompt", "turn.", "session.")):
        session = state.sessions.get(Actor(event.host, event.session).key)
        latest = session.turn_at if session else None
    return latest is not None and clock.epoch(latest) > clock.epoch(event.at)


def replay(events: Iterable[Event]) -> tuple[State, dict[str, Task]]:
    """Return the state after these events, and the tasks that they closed."""
    state = State()
    closed = {task.id: task for event in events if (task := apply(state, event))}
    return state, {key: task for key, task in closed.items() if not task.replaced_by}
