"""Records the end of a session, or an interrupted turn."""

from recovery.hook.record import append_lightly, draft
from recovery.hook.visit import Visit
from recovery.store.lock import HOOK_WAIT


def handle(visit: Visit) -> None:
    event_type = "turn.interrupted" if visit.call.is_interrupt else "session.ended"
    if append_lightly(visit, draft(visit, event_type, reason=visit.call.reason)):
        return
    from recovery.workspace.transaction import transaction

    with transaction(visit.store, visit.actor, wait=HOOK_WAIT) as workspace:
        visit.faults += workspace.faults
