"""If the board changed, takes it in and reports refusals at once."""

from recovery.errors import Busy
from recovery.hook.context import HookContext
from recovery.store.checkpoint import Checkpoint
from recovery.store.lock import HOOK_WAIT, Lock
from recovery.store.writer import checkpoint_if_up_to_date


def handle(context: HookContext) -> None:
    seen = context.checkpoint
    is_noted = (
        seen
        and context.actor.key in seen.acted
        and not (seen.notices and context.output_reaches_agent)
    )
    if seen and is_noted and seen.matches_board(context.store):
        return
    try:
        with Lock(context.store.path("lock"), HOOK_WAIT):
            if checkpoint := checkpoint_if_up_to_date(context.store, context.settings):
                _note(context, checkpoint)
                checkpoint.save(context.store)
                return
        from recovery.workspace.transaction import transaction

        with transaction(context.store, context.actor, wait=HOOK_WAIT) as workspace:
            context.faults += workspace.faults
            _note(context, workspace.checkpoint)
    except Busy:
        return  # The edit stays in the file for the next writer.


def _note(context: HookContext, checkpoint: Checkpoint) -> None:
    checkpoint.note_acted(context.actor.key, True)
    context.deliver_notices(checkpoint)
