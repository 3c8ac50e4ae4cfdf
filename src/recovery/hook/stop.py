"""Records the turn's end. If files changed and no task did, asks once for an update."""

from recovery import clock
from recovery.core import schema
from recovery.core.sessions import Session
from recovery.errors import Busy
from recovery.hook.context import HookContext
from recovery.hook.record import event_of, report_spooled
from recovery.hosts.base import CONTINUATION
from recovery.store.lock import HOOK_WAIT
from recovery.store.safe_event import redact_event
from recovery.store.writer import spool_event
from recovery.text import clip, listed, one_line
from recovery.workspace.snapshots import breaches, changed_since, record_snapshot, touched_after
from recovery.workspace.transaction import transaction
from recovery.workspace.verify import altered_since
from recovery.workspace.workspace import Workspace
from recovery.worktree import LISTED_FILES, Worktree, WorktreeStatus

_KEPT_OF_REPLY = 300
_LONGEST_REASON = 2000


def handle(context: HookContext) -> None:
    tally: dict[str, int] = {}
    reply = clip(context.settings.redact(context.input.reply or "", tally), _KEPT_OF_REPLY)
    ended = schema.TurnEnded(reply=reply or None, redacted=tally or None)
    tree_status = Worktree(context.store.root).status()
    try:
        with transaction(context.store, context.actor, wait=2 * HOOK_WAIT) as workspace:
            context.faults += workspace.faults
            hold = _end_turn(context, workspace, tree_status, ended)
    except Busy as error:
        event = redact_event(event_of(context, ended), context.settings)
        spool_event(context.store, event)
        report_spooled(context, event, error)
        return
    # Only now is the asking on record, and so sure not to be repeated.
    context.reply.hold = hold


def _end_turn(
    context: HookContext, workspace: Workspace, tree_status: WorktreeStatus, ended: schema.TurnEnded
) -> str:
    state, worktree = workspace.state, workspace.view().worktree()
    session = state.sessions.get(context.actor.key)
    changed, reports, hold = [], [], ""
    if session and session.turn_at:
        baseline = session.baseline or state.snapshot
        changed = touched_after(
            worktree,
            changed_since(worktree, baseline, tree_status),
            session.turn_at,
        )
        is_unsure = all(map(worktree.is_undated_deletion, changed))
        changed = [] if is_unsure or _is_anothers_work(context, workspace, session) else changed
        reports = _guard_rail_reports(
            workspace, breaches(worktree, state, tree_status, changed, baseline), session.turn_at
        )
        wishes = [*reports]
        if changed and state.last_task_seq < session.turn_seq:
            wishes.append(_wish_for_update(context, workspace, changed))
        may_ask = session.turn_open and not session.asked and not context.input.is_looping
        if (
            wishes
            and may_ask
            and context.settings.stop_check
            and context.host.can_block_stop != "no"
        ):
            hold = clip(f"{CONTINUATION} {' '.join(wishes)}", _LONGEST_REASON)
    record_snapshot(workspace, tree_status)
    ended.changed, ended.asked = changed[:LISTED_FILES], True if hold else None
    if not workspace.add(redact_event(event_of(context, ended), context.settings)):
        return ""
    context.faults += reports
    if not hold or context.host.can_block_stop != "yes":
        for report in reports:
            workspace.checkpoint.notify(report)
    return hold


def _is_anothers_work(context: HookContext, workspace: Workspace, session: Session) -> bool:
    """A turn that used no tool did not make the changes of a session that ran beside it."""
    acted = workspace.checkpoint.acted
    began = clock.epoch(session.turn_at or session.last_at)
    others = (
        other
        for key, other in workspace.state.sessions.items()
        if key in acted and other is not session
    )
    return context.actor.key not in acted and any(
        clock.epoch(other.last_at) > began - (clock.HOUR if other.turn_open else 0)
        for other in others
    )


def _guard_rail_reports(
    workspace: Workspace, breached: list[tuple[str, str]], since: str
) -> list[str]:
    by_constraint: dict[str, list[str]] = {}
    for item_id, path in breached:
        by_constraint.setdefault(item_id, []).append(path)
    reports = [
        f"{listed(paths)} changed in this turn despite constraint {item_id} "
        f"({one_line(workspace.state.items[item_id].statement, 200)}). "
        "The user decides whether that stays."
        for item_id, paths in by_constraint.items()
    ]
    if altered := altered_since(workspace, since):
        reports.append(
            f"The session record was changed from outside: {listed(altered)}. To restore it: "
            "recover rebuild"
        )
    return reports


def _wish_for_update(context: HookContext, workspace: Workspace, changed: list[str]) -> str:
    task = workspace.state.current_task(context.actor)
    how = 'recover task add "TITLE" --start'
    if task:
        how = (
            f'recover task note {task.id} --at FILE:LINE --next "STEP" (or recover task done '
            f"{task.id})"
        )
    return (
        f"Files changed in this turn ({listed(changed)}) and no task did. Update the board, "
        f"then stop: {how}"
    )
