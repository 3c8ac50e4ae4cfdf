"""If the board changed, takes it in and reports refusals at once."""

from recovery.errors import Busy
from recovery.hook.visit import Visit
from recovery.store.checkpoint import Checkpoint
from recovery.store.lock import HOOK_WAIT, Lock


def handle(visit: Visit) -> None:
    seen = visit.checkpoint
    is_noted = seen and visit.actor.key in seen.acted and not (seen.notices and visit.is_heard)
    if seen and is_noted and seen.matches_board(visit.store):
        return
    try:
        with Lock(visit.store.path("lock"), HOOK_WAIT):
            if checkpoint := visit.current_checkpoint():
                _note(visit, checkpoint)
                checkpoint.save(visit.store)
                return
        from recovery.workspace.transaction import transaction

        with transaction(visit.store, visit.actor, wait=HOOK_WAIT) as workspace:
            visit.faults += workspace.faults
            _note(visit, workspace.checkpoint)
    except Busy:
        return  # The edit stays in the file for the next writer.


def _note(visit: Visit, checkpoint: Checkpoint) -> None:
    checkpoint.note_acted(visit.actor.key, True)
    visit.deliver_notices(checkpoint)
