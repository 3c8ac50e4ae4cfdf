"""Logs the prompt, then reminds the agent of its task, or briefs a new session."""

from recovery.activity import stream
from recovery.core.prompts import is_from_host
from recovery.core.schema import PromptSent
from recovery.errors import Busy
from recovery.hook.context import ROOM_BESIDE_BRIEF, HookContext
from recovery.hook.observe import append_activity, marker_row
from recovery.hook.record import record
from recovery.jsonio import compact
from recovery.store.checkpoint import Checkpoint, load_checkpoint
from recovery.store.history import LAYOUT
from recovery.store.lock import HOOK_WAIT, Lock
from recovery.store.writer import LOGGED


def handle(context: HookContext) -> None:
    text = _text_of(context)
    is_users = not (context.input.is_subagent or is_from_host(text))
    sent = PromptSent(
        text=text,
        origin="user" if is_users else "host",
        gap=None if text else True,
        malformed=context.is_malformed or None,
        branch=context.store.branch(),
        layout=LAYOUT,
    )
    if record(context, sent) != LOGGED or context.input.is_subagent:
        return
    if is_users and context.input.transcript:
        append_activity(context, [marker_row(context, stream.PROMPT)])
    if _begin_turn(context):
        from recovery.hook.session_start import give_brief
        from recovery.workspace.view import read_without_lock

        give_brief(context, read_without_lock(context.store))


def _text_of(context: HookContext) -> str:
    prompt = context.input.prompt
    if not prompt and prompt != 0:
        context.faults.append("The host did not pass on this prompt's text, so a gap was recorded.")
        return ""
    if not isinstance(prompt, str):
        context.faults.append("The host's prompt was not text, so it was kept as JSON.")
        context.is_malformed = True
        return compact(prompt)
    return prompt


def _begin_turn(context: HookContext) -> bool:
    """Note the new turn and remind the agent. Return whether it needs the brief instead."""
    try:
        with Lock(context.store.path("lock"), HOOK_WAIT):
            if (checkpoint := load_checkpoint(context.store)) is None:
                return False
            needs_brief = context.needs_brief(checkpoint)
            checkpoint.note_acted(context.actor.key, False)
            if context.output_reaches_agent:
                _remind(context, checkpoint, needs_brief)
            checkpoint.save(context.store)
    except Busy:
        return False  # The prompt is logged, and the next one brings the reminder.
    return needs_brief


def _remind(context: HookContext, checkpoint: Checkpoint, needs_brief: bool) -> None:
    checkpoint.note_briefed(context.actor.key, context.moment)
    if needs_brief:
        context.deliver_notices(checkpoint, ROOM_BESIDE_BRIEF)
    else:
        context.deliver_notices(checkpoint)
        context.say(checkpoint.reminder_for(context.actor.key)[1])
