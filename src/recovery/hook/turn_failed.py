"""Records a turn that ended with no reply: one that failed, or that the user interrupted."""

from recovery.activity import stream
from recovery.activity.digest import checks_summary, edited_summary
from recovery.core.schema import TurnEnd, TurnFailed, TurnInterrupted
from recovery.hook.context import HookContext
from recovery.hook.observe import append_activity, turn_rows
from recovery.hook.record import record
from recovery.hook.restore_points import point_at_turn_end
from recovery.store.long_text import redact_both_ends
from recovery.store.writer import DUPLICATE
from recovery.text import clip

_LONGEST_CAUSE = 300


def handle(context: HookContext) -> None:
    ended: TurnEnd
    if context.input.is_interrupt:
        ended = TurnInterrupted(reason=context.input.reason)
    elif context.input.failure:
        ended = TurnFailed(reason=cause_of(context, context.input.failure))
    else:
        return  # An error that does not end the turn.
    rows = turn_rows(context)
    ended.edited, ended.checks = edited_summary(rows), checks_summary(rows)
    if record(context, ended, editor=context.actor) != DUPLICATE:
        append_activity(context, [stream.Row(stream.END)])
        point_at_turn_end(context, bool(ended.edited))


def cause_of(context: HookContext, failure: str) -> str:
    """Return a host's error message as it is logged."""
    return clip(redact_both_ends(failure, context.settings), _LONGEST_CAUSE)
