"""Takes in edits, records the start, and injects the brief."""

from recovery.brief.build import build_brief
from recovery.brief.text import Budget, brief_text
from recovery.core.actor import NOBODY
from recovery.errors import Busy, describe
from recovery.hook.record import draft
from recovery.hook.visit import ROOM_BESIDE_BRIEF, Visit
from recovery.store.ledger import echo_key
from recovery.store.lock import HOOK_WAIT
from recovery.workspace.transaction import Reading, peek, transaction

# Kept free for a fault, which hosts with one channel put beside the brief.
_ROOM_FOR_WARNING = 640


def handle(visit: Visit) -> None:
    started = draft(visit, "session.started", compacted=visit.call.is_compaction or None)
    try:
        with transaction(visit.store, visit.actor, editor=NOBODY, wait=2 * HOOK_WAIT) as workspace:
            checkpoint = workspace.checkpoint
            visit.faults += workspace.faults
            if checkpoint.is_echo(echo_key(started), visit.via, visit.moment):
                return
            workspace.add(started)
            checkpoint.briefed.pop(visit.actor.key, None)
            if visit.is_heard:
                checkpoint.note_briefed(visit.actor.key, visit.moment)
                visit.deliver_notices(checkpoint, ROOM_BESIDE_BRIEF)
        reading = workspace.reading()
    except (Busy, OSError) as error:
        visit.faults.append(describe(error))
        reading = peek(visit.store)
    if visit.is_heard:
        give_brief(visit, reading)


def give_brief(visit: Visit, reading: Reading) -> None:
    brief = build_brief(reading, visit.actor, visit.moment, being_answered=visit.at)
    taken = visit.reply.context + " " * (_ROOM_FOR_WARNING if visit.faults else 1)
    text = brief_text(brief, Budget.for_host(visit.host, reading.settings).after(taken))
    # The brief goes first, since its first line may be the warning that it is stale.
    visit.reply.context = "\n".join(filter(None, (text, visit.reply.context)))
