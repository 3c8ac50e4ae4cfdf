"""What a turn did in another work tree, which the agent entered after its prompt."""

from recovery import clock
from recovery.core.items import Item
from recovery.core.sessions import Session
from recovery.lean_dataclass import lean_dataclass
from recovery.store.layout import ProjectRoot
from recovery.store.worktrees import usable_store
from recovery.workspace.snapshots import breaches, touched_after
from recovery.workspace.view import StoreView, read_without_lock
from recovery.worktree import Worktree


@lean_dataclass()
class VisitedWork:
    """The paths are from the top of the turn's own work tree."""

    changed: list[str]
    breached: list[tuple[str, str]]
    has_board_changed: bool


def work_in_visited_tree(
    view: StoreView, visited: ProjectRoot, session: Session, constraints: list[Item]
) -> VisitedWork:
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
    return VisitedWork(
        [f"{way}/{path}" for path in changed],
        [(item_id, f"{way}/{path}") for item_id, path in breached],
        bool(updated and clock.epoch(updated) >= clock.epoch(since)),
    )
