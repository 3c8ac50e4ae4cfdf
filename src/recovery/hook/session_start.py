"""Takes in edits, records the start, and injects the brief."""

from recovery import clock
from recovery.activity.prune import prune
from recovery.brief.build import build_brief
from recovery.brief.greeting import greeting
from recovery.brief.text import Budget, brief_text
from recovery.core import schema
from recovery.core.actor import NOBODY, Actor
from recovery.errors import Busy, describe
from recovery.hook.context import ROOM_BESIDE_BRIEF, HookContext
from recovery.hook.record import event_of
from recovery.hosts.base import START
from recovery.store.checkpoint import KEPT
from recovery.store.lock import HOOK_WAIT
from recovery.store.project_list import remember_project
from recovery.store.safe_event import redact_event
from recovery.store.session_marks import prune_hidden
from recovery.workspace.display import for_display
from recovery.workspace.liveness import note_process, was_started_by_a_session
from recovery.workspace.transaction import transaction
from recovery.workspace.unhooked import with_unhooked_sessions
from recovery.workspace.view import StoreView, read_without_lock
from recovery.workspace.workspace import Workspace

# Kept free for a fault, which hosts with one channel put beside the brief.
_ROOM_FOR_WARNING = 640
_SAME_MOMENT = 5
_DIGEST_DAYS = 30


def handle(context: HookContext) -> None:
    remember_project(context.store.root)
    try:
        with transaction(
            context.store, context.actor, editor=NOBODY, wait=2 * HOOK_WAIT
        ) as workspace:
            context.faults += workspace.faults
            if not _record_start(context, workspace):
                return
        view = workspace.view()
        # Only now is the work of a session that died long ago in the log.
        prune(context.store, context.settings.activity_days, context.moment)
        _prune_hidden(context, view)
    except (Busy, OSError) as error:
        context.faults.append(describe(error))
        view = read_without_lock(context.store)
    if not context.input.is_compaction:
        # Not at the top, since a prompt that needs the brief loads this module too.
        from recovery.install.ignore_rules import add_missing_rules

        context.messages += add_missing_rules(context.store)
    if context.output_reaches_agent:
        give_brief(context, view)


def _prune_hidden(context: HookContext, view: StoreView) -> None:
    """Keep a session's digests for as long as it may be resumed, or a brief may quote it."""
    oldest = context.moment - _DIGEST_DAYS * clock.DAY
    recent = (one for one in view.state.sessions.values() if clock.epoch(one.last_at) > oldest)
    prune_hidden(context.store, [Actor(one.host, one.id) for one in recent], oldest)


def _record_start(context: HookContext, workspace: Workspace) -> bool:
    """Record the session's start, and return whether it still needs a brief."""
    checkpoint, key = workspace.checkpoint, context.actor.key
    note_process(checkpoint, context.actor, context.host)
    if was_started_by_a_session(checkpoint, context.actor, context.host):
        checkpoint.helpers = [*checkpoint.helpers, key][-KEPT:]
    session = workspace.state.sessions.get(key)
    turn_at = session.turn_at if session and session.turn_open else None
    is_overtaken = (
        context.host.hooks.starts_with_prompt
        and turn_at is not None
        and abs(context.moment - clock.epoch(turn_at)) < _SAME_MOMENT
    )
    is_compaction = context.input.is_compaction
    is_mid_turn, head = is_compaction or is_overtaken, context.store.recent_head()
    started = schema.SessionStarted(mid_turn=is_mid_turn or None, head=head)
    if not workspace.add(redact_event(event_of(context, started), context.settings)):
        return False
    if key in checkpoint.helpers:
        return False
    if is_overtaken and not is_compaction and key in checkpoint.briefed:
        return False
    checkpoint.briefed.pop(key, None)
    if context.output_reaches_agent:
        checkpoint.note_briefed(key, context.moment)
        context.deliver_notices(checkpoint, ROOM_BESIDE_BRIEF)
    return True


def give_brief(context: HookContext, view: StoreView) -> None:
    view = for_display(with_unhooked_sessions(view, context.actor), context.faults.append)
    brief = build_brief(view, context.actor, context.moment, hook_at=context.at)
    has_warning = context.faults or context.messages
    taken = context.reply.context + " " * (_ROOM_FOR_WARNING if has_warning else 1)
    text = brief_text(brief, Budget.for_host(context.host, view.settings).after(taken))
    is_start = context.event == START or context.host.hooks.starts_with_prompt
    if is_start and not context.input.is_compaction:
        context.reply.greeting = greeting(brief)
    # The brief goes first, since its first line may be the warning that it is stale.
    context.reply.context = "\n".join(filter(None, (text, context.reply.context)))
