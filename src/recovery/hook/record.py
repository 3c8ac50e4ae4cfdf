"""Getting a hook's event onto the disk: straight into the log if possible, else into the spool."""

from __future__ import annotations

from recovery.core.events import Event
from recovery.errors import Busy, Refusal, describe
from recovery.store import ledger
from recovery.store.lock import HOOK_WAIT, Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from recovery.hook.visit import Visit
    from recovery.store.checkpoint import Checkpoint


def draft(visit: Visit, event_type: str, **data: object) -> Event:
    event = Event(
        event_type, visit.at, visit.actor.host, visit.actor.session, data | {"via": visit.via}
    )
    return ledger.make_safe(event, visit.settings)


def append_lightly(
    visit: Visit, event: Event, finish: Callable[[Checkpoint], None] | None = None
) -> bool:
    """False if the event was spooled for a full transaction, which the caller then runs."""
    is_logged = False
    try:
        with Lock(visit.store.path("lock"), HOOK_WAIT):
            checkpoint = visit.current_checkpoint()
            if checkpoint and not (event.type == "prompt" and visit.is_owed_brief(checkpoint)):
                if not checkpoint.is_echo(ledger.echo_key(event), visit.via, visit.moment):
                    if event.type == "prompt" and (
                        task := checkpoint.reminder_for(visit.actor.key)[0]
                    ):
                        event.data["task"] = task
                    ledger.commit_events(visit.store, checkpoint, [event])
                    is_logged = True
                    if finish:
                        finish(checkpoint)
                is_logged = True
                checkpoint.save(visit.store)
                return True
    except (Busy, OSError) as error:
        if is_logged:
            raise
        set_aside(visit, event, error)
        return True
    to_spool(visit, event)
    return False


def set_aside(visit: Visit, event: Event, cause: Exception) -> None:
    to_spool(visit, event)
    visit.faults.append(
        f"{_noun(event)} is safe in .recovery/spool/ and will be filed by the next command. "
        f"{describe(cause)}"
    )


def to_spool(visit: Visit, event: Event) -> None:
    from recovery.store import spool

    try:
        spool.put(visit.store, event)
    except OSError as error:
        raise Refusal(f"{_noun(event)} could NOT be recorded. {describe(error)}") from error


def _noun(event: Event) -> str:
    return "This prompt" if event.type == "prompt" else "This event"
