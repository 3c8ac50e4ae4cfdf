"""Getting a hook's event onto the disk: straight into the log if possible, else into the spool."""

from __future__ import annotations

from recovery.core.events import Event
from recovery.core.schema import Payload, PromptSent
from recovery.errors import Busy, Refusal, describe
from recovery.store import writer
from recovery.store.lock import HOOK_WAIT, Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from recovery.hook.context import HookContext
    from recovery.store.checkpoint import Checkpoint


def draft(context: HookContext, payload: Payload) -> Event:
    payload.via = context.via
    event = Event.of(payload, context.at, context.actor.host, context.actor.session)
    return writer.redact_event(event, context.settings)


def append_lightly(
    context: HookContext, event: Event, finish: Callable[[Checkpoint], None] | None = None
) -> bool:
    """False if the event was spooled for a full transaction, which the caller then runs."""
    is_logged = False
    try:
        with Lock(context.store.path("lock"), HOOK_WAIT):
            checkpoint = context.current_checkpoint()
            if checkpoint and not (event.type == "prompt" and context.needs_brief(checkpoint)):
                if not checkpoint.is_duplicate_delivery(
                    writer.delivery_key(event), context.via, context.moment
                ):
                    if isinstance(sent := event.payload, PromptSent) and (
                        task := checkpoint.reminder_for(context.actor.key)[0]
                    ):
                        sent.task = task
                    writer.commit_events(context.store, checkpoint, [event])
                    is_logged = True
                    if finish:
                        finish(checkpoint)
                is_logged = True
                checkpoint.save(context.store)
                return True
    except (Busy, OSError) as error:
        if is_logged:
            raise
        set_aside(context, event, error)
        return True
    to_spool(context, event)
    return False


def set_aside(context: HookContext, event: Event, cause: Exception) -> None:
    to_spool(context, event)
    context.faults.append(
        f"{_noun(event)} is safe in .recovery/spool/ and will be filed by the next command. "
        f"{describe(cause)}"
    )


def to_spool(context: HookContext, event: Event) -> None:
    from recovery.store import spool

    try:
        spool.put(context.store, event)
    except OSError as error:
        raise Refusal(f"{_noun(event)} could NOT be recorded. {describe(error)}") from error


def _noun(event: Event) -> str:
    return "This prompt" if event.type == "prompt" else "This event"
