"""How the project differs now from what was recorded."""

import os
from collections.abc import Callable, Iterator

from recovery.brief.model import Drift
from recovery.changes.spec_references import dead_reference
from recovery.core.checks import STALE, label, standing
from recovery.core.items import Item
from recovery.core.sessions import Snapshot
from recovery.core.state import State
from recovery.core.tasks import PLANNING, file_of
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.memory.summaries import RecordSummary
from recovery.redact import MARK
from recovery.restore.losses import loss_text
from recovery.restore.trees import losses_in_view
from recovery.text import counted, listed, one_line, storable
from recovery.workspace.snapshots import breaches, changed_since, unreverted_breaches
from recovery.workspace.unticked import boxes_to_tick
from recovery.workspace.view import StoreView
from recovery.worktree import Worktree, WorktreeStatus

_GIT_SECONDS = 2
_IS_STALE = "passed, but is stale: the files have changed since"
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


def find_drift(
    view: StoreView,
    tree_status: WorktreeStatus,
    decisions: list[RecordSummary],
    constraints: list[Item],
    taken_back: set[str],
    subject_of: Callable[[str], str | None],
) -> list[Drift]:
    """Return each difference between the record and the project, the most pressing first.

    `taken_back` are the files of turns that the user rewound, whose loss was meant.
    `subject_of` gives a commit's subject, redacted.
    """
    state, store = view.state, view.store
    worktree = view.worktree(_GIT_SECONDS)
    changed = changed_since(worktree, state.snapshot, tree_status)
    drift = [
        *_discarded(view, tree_status, taken_back),
        *_constrained(state, constraints, worktree, tree_status, changed),
    ]
    for marker, name in _OPERATIONS.items():
        if store.git_dir and os.path.exists(os.path.join(store.git_dir, marker)):
            drift.append(Drift("operation", f"a {name} is in progress"))
    try:
        if tree_status.problem:
            raise GitUnavailable(tree_status.problem)
        branch = tree_status.branch and worktree.redact(tree_status.branch)
        git = Git(store.root, _GIT_SECONDS)
        drift += _history(git, state.snapshot, tree_status.head, branch, subject_of)
        drift += _task_branches(state, branch)
        drift += _files(worktree, tree_status, changed)
        drift += _unpushed(git, tree_status)
    except GitUnavailable as error:
        drift.append(Drift("unknown", f"files and commits were not compared: {error}"))
    drift += _checks(view, worktree)
    drift += [Drift("unticked", text) for text in boxes_to_tick(view, state.recently_done)]
    drift += _references(view, decisions)
    redact = view.settings.redact  # Names from git and the work tree have not been through the log.
    return [Drift(one.kind, redact(one.text), list(map(redact, one.paths))) for one in drift]


def _discarded(
    view: StoreView, tree_status: WorktreeStatus, taken_back: set[str]
) -> Iterator[Drift]:
    try:
        lost = losses_in_view(view.store, tree_status, _GIT_SECONDS)
    except (Refusal, OSError):
        return  # git's failure is reported with the files.
    if lost := [loss for loss in lost if loss.is_by_command or loss.path not in taken_back]:
        yield Drift("discarded", loss_text(lost), sorted({storable(loss.path) for loss in lost}))


def _constrained(
    state: State,
    constraints: list[Item],
    worktree: Worktree,
    tree_status: WorktreeStatus,
    changed: list[str],
) -> Iterator[Drift]:
    fresh = breaches(worktree, constraints, tree_status, changed, state.snapshot)
    # Earlier breaches of another work tree's constraint are not kept, so what is uncommitted tells.
    foreign = [item for item in constraints if item.id not in state.items]
    fresh += breaches(worktree, foreign, tree_status, tree_status.paths, None)
    for item in constraints:
        if paths := sorted(
            {
                *unreverted_breaches(worktree, item, tree_status),
                *(path for item_id, path in fresh if item_id == item.id),
            }
        ):
            yield Drift(
                "constrained", f"{listed(paths)} changed despite constraint {item.id}", paths
            )


def _history(
    git: Git,
    last: Snapshot | None,
    head: str | None,
    branch: str | None,
    subject_of: Callable[[str], str | None],
) -> Iterator[Drift]:
    if last is None:
        return
    if last.branch != branch and (last.branch or last.head):
        now, then = (
            f"branch {name}" if name else "a detached HEAD" for name in (branch, last.branch)
        )
        yield Drift("branch", f"now on {now}; the record was made on {then}")
    if head is None or last.head == head:
        return
    if last.head and git.ask("merge-base", "--is-ancestor", last.head, head) is None:
        how = "history was rewritten or reset: " if last.branch == branch else ""
        yield Drift(
            "rewritten" if how else "branch",
            f"{how}the recorded commit {last.head[:7]} is not in HEAD's history",
        )
        return
    span = f"{last.head}..{head}" if last.head else head
    number = int(git.require("rev-list", "--count", span))
    subject = subject_of(head)
    latest = "" if subject is None else f", latest {head[:7]} {one_line(subject, 60)}"
    yield Drift("commits", f"{counted(number, 'new commit')} since the last record{latest}")


def _task_branches(state: State, branch: str | None) -> Iterator[Drift]:
    elsewhere: dict[str, list[str]] = {}
    for task in state.tasks.values():
        if branch and task.status != PLANNING and task.branch and task.branch != branch:
            elsewhere.setdefault(task.branch, []).append(task.id)
    for name, ids in elsewhere.items():
        which = f"task {ids[0]} was" if len(ids) == 1 else f"tasks {listed(ids)} were"
        yield Drift("task_branch", f"{which} last worked on under branch {name}, not {branch}")


def _files(worktree: Worktree, tree_status: WorktreeStatus, changed: list[str]) -> Iterator[Drift]:
    if changed:
        yield Drift("changed", f"changed since the last record: {listed(changed)}", changed)
    if worktree.has_git and tree_status.paths:
        yield Drift(
            "uncommitted",
            f"{counted(len(tree_status.paths), 'uncommitted file')}: {listed(tree_status.paths)}",
            tree_status.paths,
        )


def _unpushed(git: Git, tree_status: WorktreeStatus) -> Iterator[Drift]:
    number, target = tree_status.ahead, tree_status.upstream
    if tree_status.head and target is None and git.ask("remote"):
        number = int(git.require("rev-list", "--count", "HEAD", "--not", "--remotes"))
    if number:
        yield Drift(
            "unpushed", f"{counted(number, 'commit')} not pushed to {target or 'any remote'}"
        )


def _checks(view: StoreView, worktree: Worktree) -> Iterator[Drift]:
    """Yield each run that never finished, and each task whose tests passed on other content."""
    state = view.state
    groups = {
        f" (task {task.id})": standing(task.runs) for task in state.tasks.values() if task.runs
    }
    groups[""] = standing(
        run for run in state.checks[-1:] if state.tasks.keys().isdisjoint(run.tasks)
    )
    has_passes = any(stands.passes for stands in groups.values())
    tree = view.fingerprint(worktree.contents()) if has_passes else None
    told = set()
    for whose, stands in groups.items():
        unfinished = [(run, "started, outcome unknown") for run in stands.runs if run.is_unfinished]
        stale = stands.passes[-1:] if label(stands, tree) == STALE else []
        for run, what in (*unfinished, *((run, _IS_STALE) for run in stale)):
            if run.seq not in told:
                told.add(run.seq)
                yield Drift("check", f"`{one_line(run.name, 60)}`{whose} {what}")


def _references(view: StoreView, decisions: list[RecordSummary]) -> Iterator[Drift]:
    state, root = view.state, view.store.root
    for task in state.tasks.values():
        path = file_of(task.at or "")
        # `at` may also be words, such as "the checkout form".
        is_path = (
            "://" not in path
            and MARK not in (task.at or "")
            and (path != task.at or " " not in path)
        )
        if path and is_path and not os.path.lexists(os.path.join(root, path)):
            yield Drift(
                "missing",
                f"{one_line(path, 80)}, where task {task.id} stands, does not exist",
                [path],
            )
    cited = [(f"task {task.id}", task.spec) for task in state.tasks.values()]
    cited += [(item.id, item.spec) for item in state.items.values()]
    cited += [(f"decision {decision.id}", decision.spec) for decision in decisions]
    flaws = {spec: dead_reference(view, spec) for spec in {spec for _, spec in cited if spec}}
    for owner, spec in cited:
        if spec and flaws[spec]:
            yield Drift("spec", f"{owner} cites {one_line(spec, 80)}, but {flaws[spec]}")
