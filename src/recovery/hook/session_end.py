"""Records the end of a session, or an interrupted turn."""

from recovery.core.schema import SessionEnded, TurnInterrupted
from recovery.hook.context import HookContext
from recovery.hook.record import record


def handle(context: HookContext) -> None:
    kind = TurnInterrupted if context.input.is_interrupt else SessionEnded
    record(context, kind(reason=context.input.reason), editor=context.actor)
