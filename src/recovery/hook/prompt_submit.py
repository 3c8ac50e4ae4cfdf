"""Logs the prompt, then reminds the agent of its task, or briefs a new session."""

from recovery.core import schema
from recovery.errors import Busy
from recovery.hook.context import ROOM_BESIDE_BRIEF, HookContext
from recovery.hook.record import append_lightly, draft
from recovery.hosts.base import HOST_MADE
from recovery.jsonio import compact
from recovery.store.checkpoint import Checkpoint
from recovery.store.lock import HOOK_WAIT
from recovery.store.writer import append_history


def handle(context: HookContext) -> None:
    text = _text_of(context)
    prompt = draft(
        context,
        schema.PromptSent(
            text=text,
            origin="host" if text[:200].lstrip().startswith(HOST_MADE) else "user",
            gap=None if text else True,
            malformed=context.is_malformed or None,
        ),
    )
    if prompt.payload.clipped:
        context.faults.append("This prompt is over 16 MB; the rest of it was not recorded.")

    def finish(checkpoint: Checkpoint) -> None:
        append_history(context.store, checkpoint, prompt)
        _begin_turn(context, checkpoint)

    if not append_lightly(context, prompt, finish):
        _file_from_spool(context)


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


def _begin_turn(context: HookContext, checkpoint: Checkpoint, remind: bool = True) -> None:
    checkpoint.note_acted(context.actor.key, False)
    if context.output_reaches_agent:
        checkpoint.note_briefed(context.actor.key, context.moment)
        if remind:
            context.deliver_notices(checkpoint)
            context.say(checkpoint.reminder_for(context.actor.key)[1])
        else:
            context.deliver_notices(checkpoint, ROOM_BESIDE_BRIEF)


def _file_from_spool(context: HookContext) -> None:
    from recovery.core.actor import NOBODY
    from recovery.workspace.transaction import transaction

    try:
        # What was edited between turns is the user's doing, not this session's.
        with transaction(context.store, context.actor, editor=NOBODY, wait=HOOK_WAIT) as workspace:
            needs_brief = context.needs_brief(workspace.checkpoint)
            context.faults += workspace.faults
            _begin_turn(context, workspace.checkpoint, remind=not needs_brief)
    except Busy:
        return  # The prompt is in the spool, and whoever holds the lock is a writer.
    if needs_brief:
        from recovery.hook.session_start import give_brief

        give_brief(context, workspace.view())
