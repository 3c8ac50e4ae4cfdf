"""Logs the prompt, then reminds the agent of its task, or briefs a new session."""

from recovery.errors import Busy
from recovery.hook.record import append_lightly, draft
from recovery.hook.visit import ROOM_BESIDE_BRIEF, Visit
from recovery.hosts.base import HOST_MADE
from recovery.jsonio import compact
from recovery.store.checkpoint import Checkpoint
from recovery.store.ledger import append_history
from recovery.store.lock import HOOK_WAIT


def handle(visit: Visit) -> None:
    text = _text_of(visit)
    prompt = draft(
        visit,
        "prompt",
        text=text,
        origin="host" if text[:200].lstrip().startswith(HOST_MADE) else "user",
        gap=None if text else True,
        malformed=visit.is_malformed or None,
    )
    if "clipped" in prompt.data:
        visit.faults.append("This prompt is over 16 MB; the rest of it was not recorded.")

    def finish(checkpoint: Checkpoint) -> None:
        append_history(visit.store, checkpoint, prompt)
        _begin_turn(visit, checkpoint)

    if not append_lightly(visit, prompt, finish):
        _file_from_spool(visit)


def _text_of(visit: Visit) -> str:
    prompt = visit.call.prompt
    if not prompt and prompt != 0:
        visit.faults.append("The host did not pass on this prompt's text, so a gap was recorded.")
        return ""
    if not isinstance(prompt, str):
        visit.faults.append("The host's prompt was not text, so it was kept as JSON.")
        visit.is_malformed = True
        return compact(prompt)
    return prompt


def _begin_turn(visit: Visit, checkpoint: Checkpoint, remind: bool = True) -> None:
    checkpoint.note_acted(visit.actor.key, False)
    if visit.is_heard:
        checkpoint.note_briefed(visit.actor.key, visit.moment)
        if remind:
            visit.deliver_notices(checkpoint)
            visit.say(checkpoint.reminder_for(visit.actor.key)[1])
        else:
            visit.deliver_notices(checkpoint, ROOM_BESIDE_BRIEF)


def _file_from_spool(visit: Visit) -> None:
    from recovery.core.actor import NOBODY
    from recovery.workspace.transaction import transaction

    try:
        # What was edited between turns is the user's doing, not this session's.
        with transaction(visit.store, visit.actor, editor=NOBODY, wait=HOOK_WAIT) as workspace:
            is_owed_brief = visit.is_owed_brief(workspace.checkpoint)
            visit.faults += workspace.faults
            _begin_turn(visit, workspace.checkpoint, remind=not is_owed_brief)
    except Busy:
        return  # The prompt is in the spool, and whoever holds the lock is a writer.
    if is_owed_brief:
        from recovery.hook.session_start import give_brief

        give_brief(visit, workspace.reading())
