"""Records the end of a session, or an interrupted turn."""

from recovery.core import schema
from recovery.hook.context import HookContext
from recovery.hook.record import append_lightly, draft
from recovery.store.lock import HOOK_WAIT


def handle(context: HookContext) -> None:
    kind = schema.TurnInterrupted if context.input.is_interrupt else schema.SessionEnded
    if append_lightly(context, draft(context, kind(reason=context.input.reason))):
        return
    from recovery.workspace.transaction import transaction

    with transaction(context.store, context.actor, wait=HOOK_WAIT) as workspace:
        context.faults += workspace.faults
