"""The open work of the repository's other work trees."""

import time
from contextlib import suppress

from recovery import clock
from recovery.brief.ageing import KEPT_DAYS
from recovery.brief.model import OtherWorktree
from recovery.core.actor import NOBODY
from recovery.core.sessions import ANSWERED
from recovery.core.state import State
from recovery.errors import Refusal
from recovery.store.checkpoint import load_checkpoint
from recovery.store.layout import other_worktrees, stores_beside
from recovery.text import listed, one_line, quoted, storable
from recovery.workspace.transaction import read
from recovery.workspace.view import StoreView, read_without_lock
from recovery.worktree import Worktree

# For `git status` in all of them together.
_GIT_SECONDS = 1
_LISTED = 20


def other_views(view: StoreView) -> list[StoreView]:
    """Return the other work trees' stores, after taking in any hand edit of their boards."""
    views = []
    for store in stores_beside(view.store):
        with suppress(Refusal, OSError):
            seen = load_checkpoint(store)
            is_edited = seen and not seen.matches_board(store)
            views.append(read(store) if is_edited else read_without_lock(store))
    return views


def open_work_elsewhere(
    view: StoreView, others: list[StoreView], now: float
) -> list[OtherWorktree]:
    """Return each that has open tasks, an unanswered prompt or uncommitted files; latest first."""
    states = {other.store.root: other.state for other in others}
    trees = [(tree, states.get(tree.root) or State()) for tree in other_worktrees(view.store)]
    trees.sort(key=lambda pair: -_last_heard(pair[1]))
    found, deadline = [], time.monotonic() + _GIT_SECONDS

    def shown(text: str) -> str:
        return view.settings.redact(storable(text))

    for tree, state in trees:
        left = deadline - time.monotonic()
        paths = Worktree(tree.root, left).status().paths if left > 0 else []
        task = state.current_task(NOBODY) or next(iter(state.tasks.values()), None)
        request, branch = _unanswered(state, now), tree.branch()
        if task or request or paths:
            found.append(
                OtherWorktree(
                    path=shown(view.store.way_to(tree.root)),
                    branch=branch and shown(branch),
                    task={"id": task.id, "status": task.status, "title": shown(task.title)}
                    if task
                    else None,
                    open_tasks=len(state.tasks),
                    request=request and shown(request),
                    uncommitted=list(map(shown, paths[:_LISTED])),
                )
            )
    return found


def worktree_line(other: OtherWorktree, width: int) -> str:
    facts = []
    if task := other.task:
        more = f" (and {other.open_tasks - 1} more open)" * (other.open_tasks > 1)
        facts.append(f"task {task['id']} [{task['status']}] {one_line(task['title'], width)}{more}")
    if other.request:
        facts.append(f"not answered: {quoted(one_line(other.request, width))}")
    if other.uncommitted:
        facts.append(f"uncommitted: {one_line(listed(other.uncommitted, 3), width)}")
    branch = f" (branch {one_line(other.branch, 60)})" if other.branch else ""
    return f"{one_line(other.path, 100)}{branch}: {'; '.join(facts)}"


def _last_heard(state: State) -> float:
    times = (state.updated, *(session.last_at for session in state.sessions.values()))
    return max(map(clock.epoch, filter(None, times)), default=0)


def _unanswered(state: State, now: float) -> str | None:
    """Return the latest prompt there, if it is recent and no later one was answered."""
    latest = max(state.sessions.values(), key=lambda session: session.turn_seq, default=None)
    prompt = latest.pending[-1] if latest and latest.pending else None
    is_recent = prompt and now - clock.epoch(prompt.at) < KEPT_DAYS * clock.DAY
    return prompt.text if prompt and is_recent and prompt.turn != ANSWERED else None
