"""Comparing the work tree with its last snapshot, and making the next."""

from recovery import clock, globs
from recovery.core import schema
from recovery.core.items import Item
from recovery.core.sessions import Snapshot
from recovery.nested_repositories import submodule_of
from recovery.workspace.constraints import binding_constraints
from recovery.workspace.view import StoreView
from recovery.worktree import LISTED_FILES, Worktree, WorktreeStatus

# File times come from a coarser clock than ours, and can lag it by a tick.
_CLOCK_LAG = 0.005


def changed_since(
    worktree: Worktree, snapshot: Snapshot | None, tree_status: WorktreeStatus
) -> list[str]:
    if snapshot is None or tree_status.problem:
        return []
    partial_at = clock.epoch(snapshot.at) if snapshot.partial else None
    return worktree.changed(snapshot.head, snapshot.files, partial_at, tree_status)


def touched_after(worktree: Worktree, paths: list[str], at: str) -> list[str]:
    moment = clock.epoch(at) - _CLOCK_LAG
    return [path for path in paths if worktree.touched_at(path) >= moment]


def breaches(
    worktree: Worktree,
    constraints: list[Item],
    tree_status: WorktreeStatus,
    changed: list[str],
    since: Snapshot | None,
) -> list[tuple[str, str]]:
    """Return a constraint's id and the path, for each changed path that it already covered."""
    found = []
    for item in constraints:
        covered = [path for path in changed if globs.matches(path, item.paths)]
        if covered and worktree.has_git:
            put_back = item.breached.keys() - unreverted_breaches(worktree, item, tree_status)
            covered = [path for path in covered if worktree.redact(path) not in put_back]
        found += [(item.id, path) for path in touched_after(worktree, covered, item.at)]
    if not (found and since and since.head and tree_status.head):
        return found
    # What came with a pull, a checkout or a submodule's update is not the agent's doing.
    has_moved, own = since.head != tree_status.head, set(tree_status.paths)
    if has_moved:
        own |= worktree.committed_by_user(since.head, clock.epoch(since.at))
    return [
        (item_id, path)
        for item_id, path in found
        if path in own
        or (inner in own if (inner := submodule_of(worktree.root, path)) else not has_moved)
    ]


def unreverted_breaches(worktree: Worktree, item: Item, tree_status: WorktreeStatus) -> set[str]:
    """Return the item's earlier breaches that have not been put back. Only git can tell."""
    if not worktree.has_git:
        return set()
    bases = {breach.base for breach in item.breached.values()}
    differing = {
        base: {*tree_status.files, *worktree.between_commits(base, tree_status.head)}
        for base in bases
    }
    return {
        path
        for path, breach in item.breached.items()
        if {path, submodule_of(worktree.root, path)} & differing[breach.base]
        or worktree.by_redacted_name(differing[breach.base], [path])
    }


def next_snapshot(
    view: StoreView, tree_status: WorktreeStatus, task_id: str | None
) -> schema.SnapshotTaken | None:
    """Return the event that records the work tree; None if nothing changed."""
    worktree, last = view.worktree(), view.state.snapshot
    changed = changed_since(worktree, last, tree_status)
    branch = tree_status.branch and worktree.redact(tree_status.branch)
    is_same = last is not None and (last.head, last.branch) == (tree_status.head, branch)
    if tree_status.problem or (is_same and not changed):
        return None
    constraints = binding_constraints(view) if changed else []
    breached = breaches(worktree, constraints, tree_status, changed, last)[:LISTED_FILES]
    return schema.SnapshotTaken(
        task=task_id,
        head=tree_status.head,
        branch=tree_status.branch,
        files=[list(pair) for pair in tree_status.files.items()],
        partial=True if tree_status.unlisted else None,
        changed=changed[:LISTED_FILES],
        breached=[list(pair) for pair in breached] or None,
    )
