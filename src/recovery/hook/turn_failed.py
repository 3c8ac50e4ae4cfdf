"""Records a turn that ended with no reply: one that failed, or that the user interrupted."""

from recovery.activity import stream
from recovery.activity.open_scans import open_scans
from recovery.core.schema import TurnEnd, TurnFailed, TurnInterrupted
from recovery.errors import Busy
from recovery.hook.context import HookContext
from recovery.hook.observe import append_activity, marker_row
from recovery.hook.point_scans import points_at_turn_end
from recovery.hook.record import event_of, record
from recovery.hook.turn_usage import note_usage
from recovery.store.lock import HOOK_WAIT
from recovery.store.long_text import redact_both_ends
from recovery.store.safe_event import redact_event
from recovery.store.writer import DUPLICATE
from recovery.text import clip
from recovery.workspace.session_work import add_turn_end
from recovery.workspace.transaction import transaction
from recovery.workspace.turn_end import LONGEST_CAUSE, add_summary


def handle(context: HookContext) -> None:
    ended: TurnEnd
    if context.input.is_interrupt:
        ended = TurnInterrupted(reason=context.input.reason)
    elif context.input.failure:
        ended = TurnFailed(reason=cause_of(context, context.input.failure))
    else:
        return  # An error that does not end the turn.
    ended.logged = True
    observe_unreported_work(context)
    end = marker_row(context, stream.END)
    end.status = stream.APART
    if context.settings.activity_days:
        note_usage(context, ended, stream.rows_for_turn_end(context.store, context.actor), end)
    try:
        with transaction(context.store, context.actor, wait=HOOK_WAIT) as workspace:
            context.faults += workspace.faults
            add_summary(ended, workspace.state.sessions.get(context.actor.key))
            is_new = add_turn_end(
                workspace, redact_event(event_of(context, ended), context.settings)
            )
    except (Busy, OSError):  # This way spools the end, and reports the cause.
        is_new = record(context, ended, editor=context.actor) != DUPLICATE
    if is_new:
        append_activity(context, [end])
        points_at_turn_end(context, None, bool(ended.edited))


def observe_unreported_work(context: HookContext) -> None:
    """Add the work of the turn's commands whose end the host did not report."""
    if open_scans(context.store, context.actor):
        from recovery.hook.shell_scans import unreported_work

        append_activity(context, unreported_work(context))


def cause_of(context: HookContext, failure: str) -> str:
    """Return a host's error message as it is logged."""
    return clip(redact_both_ends(failure, context.settings), LONGEST_CAUSE)
