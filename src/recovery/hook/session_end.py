"""Records the end of a session."""

from recovery.core.schema import SessionEnded
from recovery.hook.context import HookContext
from recovery.hook.record import record


def handle(context: HookContext) -> None:
    record(context, SessionEnded(reason=context.input.reason), editor=context.actor)
