"""Takes in edits, records the start, and injects the brief."""

from recovery import clock
from recovery.brief.build import build_brief
from recovery.brief.text import Budget, brief_text
from recovery.core.actor import NOBODY
from recovery.errors import Busy, describe
from recovery.hook.record import draft
from recovery.hook.visit import ROOM_BESIDE_BRIEF, Visit
from recovery.store.ledger import echo_key
from recovery.store.lock import HOOK_WAIT
from recovery.workspace.reading import Reading, peek
from recovery.workspace.transaction import Workspace, transaction

# Kept free for a fault, which hosts with one channel put beside the brief.
_ROOM_FOR_WARNING = 640
_SAME_MOMENT = 5


def handle(visit: Visit) -> None:
    try:
        with transaction(visit.store, visit.actor, editor=NOBODY, wait=2 * HOOK_WAIT) as workspace:
            visit.faults += workspace.faults
            if not _record_start(visit, workspace):
                return
        reading = workspace.reading()
    except (Busy, OSError) as error:
        visit.faults.append(describe(error))
        reading = peek(visit.store)
    if visit.is_heard:
        give_brief(visit, reading)


def _record_start(visit: Visit, workspace: Workspace) -> bool:
    """Says whether a brief is still owed."""
    checkpoint, key = workspace.checkpoint, visit.actor.key
    session = workspace.state.sessions.get(key)
    turn_at = session.turn_at if session and session.turn_open else None
    is_overtaken = (
        visit.host.starts_with_prompt
        and turn_at is not None
        and abs(visit.moment - clock.epoch(turn_at)) < _SAME_MOMENT
    )
    is_compaction = visit.call.is_compaction
    started = draft(visit, "session.started", mid_turn=is_compaction or is_overtaken or None)
    if checkpoint.is_echo(echo_key(started), visit.via, visit.moment):
        return False
    workspace.add(started)
    if is_overtaken and not is_compaction and key in checkpoint.briefed:
        return False
    checkpoint.briefed.pop(key, None)
    if visit.is_heard:
        checkpoint.note_briefed(key, visit.moment)
        visit.deliver_notices(checkpoint, ROOM_BESIDE_BRIEF)
    return True


def give_brief(visit: Visit, reading: Reading) -> None:
    brief = build_brief(reading, visit.actor, visit.moment, being_answered=visit.at)
    taken = visit.reply.context + " " * (_ROOM_FOR_WARNING if visit.faults else 1)
    text = brief_text(brief, Budget.for_host(visit.host, reading.settings).after(taken))
    # The brief goes first, since its first line may be the warning that it is stale.
    visit.reply.context = "\n".join(filter(None, (text, visit.reply.context)))
