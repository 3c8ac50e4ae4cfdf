"""The stop check: what changed in a turn, and whether the agent is asked about it."""

from dataclasses import field

from recovery import clock
from recovery.core.changes import paths_of
from recovery.core.items import Item
from recovery.core.ownership import own_tasks
from recovery.core.prompts import STOP_CHECK
from recovery.core.sessions import HELD, NAMED, Session, Snapshot
from recovery.core.tasks import IN_PROGRESS
from recovery.core.turns import work_since_last_end
from recovery.hook.context import HookContext
from recovery.lean_dataclass import lean_dataclass
from recovery.store.layout import ProjectRoot, usable_store
from recovery.text import clip, listed, one_line
from recovery.workspace.constraints import binding_constraints
from recovery.workspace.liveness import is_headless
from recovery.workspace.outside_changes import altered_since
from recovery.workspace.snapshots import breaches, changed_since, touched_after, unreported
from recovery.workspace.view import StoreView, read_without_lock
from recovery.workspace.workspace import Workspace
from recovery.worktree import Worktree, WorktreeStatus

_LONGEST_REASON = 2000


@lean_dataclass()
class StopCheck:
    """The stop check's findings.

    `reports` are breaches of the guard rail, and `hold` is what keeps the agent going.
    """

    changed: list[str] = field(default_factory=list)
    reports: list[str] = field(default_factory=list)
    miss: str | None = None
    hold: str = ""


def check_turn(
    context: HookContext, workspace: Workspace, tree_status: WorktreeStatus, last: Snapshot | None
) -> StopCheck:
    """`last` is the snapshot before the one of this stop."""
    state, worktree = workspace.state, workspace.view().worktree()
    session = state.sessions.get(context.actor.key)
    if session is None or session.turn_at is None:
        return StopCheck()
    changed = paths_of(work_since_last_end(session.turns)[0])
    # A constraint holds whoever made the change, unless another session has reported it.
    baseline = session.baseline or last
    touched = touched_after(
        worktree, changed_since(worktree, baseline, tree_status), session.turn_at
    )
    unclaimed = unreported(workspace.view(), touched, clock.epoch(session.turn_at))
    touched = [path for path in touched if path in unclaimed or worktree.redact(path) in changed]
    if all(map(worktree.is_undated_deletion, touched)):
        touched = [path for path in touched if path in changed]
    may_breach = touched or context.visited or workspace.ignored_breaches
    constraints = binding_constraints(workspace.view()) if may_breach else []
    breached = breaches(worktree, constraints, tree_status, touched, baseline)
    breached += [
        (item_id, path)
        for item_id, path in workspace.ignored_breaches
        if touched_after(worktree, [path], session.turn_at)
    ]
    has_task_changed = state.last_task_seq >= session.turn_seq
    if context.visited:
        visit = _work_in_visited_tree(workspace.view(), context.visited, session, constraints)
        changed, breached = list(dict.fromkeys(changed + visit.changed)), breached + visit.breached
        has_task_changed = has_task_changed or visit.has_board_changed
    reports = _guard_rail_reports(workspace, constraints, breached, session.turn_at)
    check = StopCheck(changed, reports)
    if context.settings.auto_tasks or not context.settings.stop_check:
        return check

    may_hold = (
        session.is_working
        and not (session.asked or context.input.was_stop_held)
        and context.host.hooks.can_block_stop != "no"
        and not is_headless(context.host)
    )
    requests = [*check.reports]
    if changed and not has_task_changed:
        check.miss = HELD if may_hold and _is_due(context, workspace, session) else NAMED
        requests += [_update_request(context, workspace, changed)] * (check.miss == HELD)
    if requests and may_hold:
        check.hold = clip(f"{STOP_CHECK} {' '.join(requests)}", _LONGEST_REASON)
    return check


def _is_due(context: HookContext, workspace: Workspace, session: Session) -> bool:
    """Return whether this miss holds the stop: the first does, and later ones seldom."""
    every = context.settings.stop_check_every
    if session.held_at_prompt is None or every == 1:
        return True
    is_late_enough = session.prompts - session.held_at_prompt >= every
    return is_late_enough and bool(workspace.state.with_status(IN_PROGRESS))


def _guard_rail_reports(
    workspace: Workspace, constraints: list[Item], breached: list[tuple[str, str]], since: str
) -> list[str]:
    statements = {item.id: item.statement for item in constraints}
    by_constraint: dict[str, list[str]] = {}
    for item_id, path in breached:
        by_constraint.setdefault(item_id, []).append(path)
    reports = [
        f"{listed(paths)} changed in this turn despite constraint {item_id} "
        f"({one_line(statements[item_id], 200)}). "
        "The user decides whether that stays."
        for item_id, paths in by_constraint.items()
    ]
    if altered := altered_since(workspace, since):
        reports.append(
            f"The session record was changed from outside: {listed(altered)}. To restore it: "
            "recover rebuild"
        )
    return reports


def _update_request(context: HookContext, workspace: Workspace, changed: list[str]) -> str:
    task = next(iter(own_tasks(workspace.state, context.actor)), None)
    how = 'recover task add "TITLE" --start'
    if task and not context.visited:  # Its commands now reach that work tree's board.
        how = (
            f'recover task note {task.id} --at FILE:LINE --next "STEP" (or recover task done '
            f"{task.id})"
        )
    return (
        f"Files changed in this turn ({listed(changed)}) and no task did. Update the board, "
        f"then stop: {how}"
    )


@lean_dataclass()
class _VisitedWork:
    """The paths are from the top of the turn's own work tree."""

    changed: list[str]
    breached: list[tuple[str, str]]
    has_board_changed: bool


def _work_in_visited_tree(
    view: StoreView, visited: ProjectRoot, session: Session, constraints: list[Item]
) -> _VisitedWork:
    """Return the files that are uncommitted or newly committed there, and touched in the turn.

    That tree may be younger than the turn, so there is no snapshot to compare with.
    """
    since = session.turn_at or session.last_at
    worktree, baseline = Worktree(visited.root, 2), session.baseline or view.state.snapshot
    tree_status = worktree.status()
    paths = set(tree_status.paths)
    if baseline and baseline.head:
        paths |= worktree.committed_by_user(baseline.head, clock.epoch(since)) - {""}
    changed = touched_after(worktree, sorted(paths), since)
    breached = breaches(worktree, constraints, tree_status, changed, None)
    store, way = usable_store(visited), view.store.way_to(visited.root)
    updated = store and read_without_lock(store).state.updated
    return _VisitedWork(
        [f"{way}/{path}" for path in changed],
        [(item_id, f"{way}/{path}") for item_id, path in breached],
        bool(updated and clock.epoch(updated) >= clock.epoch(since)),
    )
