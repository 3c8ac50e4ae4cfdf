"""The user's commits as a report's entries, each with its work tree and its branch."""

import math
from bisect import bisect_right
from collections.abc import Iterator

from recovery import clock
from recovery.audit.model import PUSHED, Entry
from recovery.changes.commits import GIT_LOG, Trail
from recovery.core.changes import Commit, commit_key
from recovery.core.events import Event
from recovery.core.turns import Turn
from recovery.git import Git
from recovery.store.settings import Settings
from recovery.text import storable

_MADE_HERE = ("commit", "cherry-pick", "revert", "am:")


class WorktreeTrail(Trail):
    """A work tree's trail, with the branches that it was on."""

    def __init__(self, worktree: str | None) -> None:
        super().__init__()
        self.worktree = worktree
        self._branches: list[tuple[float, str]] = []

    def add(self, event: Event) -> Turn | None:
        turn, branch = super().add(event), self.turns.branch
        if branch and (not self._branches or self._branches[-1][1] != branch):
            self._branches.append((clock.epoch(event.at), branch))
        return turn

    def branch_at(self, moment: float) -> str | None:
        """Return the branch that was last noted before the moment."""
        place = bisect_right(self._branches, moment, key=lambda noted: noted[0])
        return self._branches[place - 1][1] if place else None

    def has_been_on(self, branch: str | None) -> bool:
        return any(branch == name for _, name in self._branches)


def placed_commits(
    git: Git, commits: list[Commit], trails: list[WorktreeTrail], settings: Settings
) -> Iterator[tuple[Entry, list[str]]]:
    """Yield each commit's entry, with the ids of its tasks in that entry's work tree."""
    branches = {key: settings.redact(name) for key, name in _branches_by_reflog(git).items()}
    by_trail: dict[WorktreeTrail, list[Commit]] = {trail: [] for trail in trails}
    for commit in commits:
        commit.paths[:] = map(settings.redact, commit.paths)
        by_trail[_made_in(commit, branches.get(commit.key), trails)].append(commit)
    pushed = _on_a_remote(git, commits)
    for trail, own in by_trail.items():
        for commit, held in zip(own, trail.changes.of_commits(own), strict=True):
            subject = settings.redact(commit.subject)
            entry = Entry(None, clock.stamp(held.moment), "commit", subject, commit.hash[:12])
            entry.worktree, entry.branch = trail.worktree, branches.get(commit.key)
            entry.status = PUSHED if commit.key in pushed else None
            if entry.branch is None:
                entry.branch = _likely_branch(settings.redact(commit.source), held.moment, trail)
            if held.turns:
                turn = trail.turns.by_seq[held.made_in or held.turns[-1]]
                entry.host, entry.session = turn.host, turn.session
            yield entry, held.tasks


def _on_a_remote(git: Git, commits: list[Commit]) -> set[str]:
    """Return the keys of those whose every copy a remote-tracking branch has."""
    if not (commits and git.ask("for-each-ref", "--count=1", "refs/remotes")):
        return set()
    since = f"--since=@{min(commit.authored for commit in commits)} +0000"
    tips = ("--ignore-missing", "--branches", "HEAD")
    local = git.require(*GIT_LOG, "--format=%at %s", since, *tips, "--not", "--remotes", "--")
    rows = (line.split(" ", 1) for line in storable(local).split("\n") if " " in line)
    unpushed = {commit_key(int(authored), subject) for authored, subject in rows}
    return {commit.key for commit in commits} - unpushed


def _branches_by_reflog(git: Git) -> dict[str, str]:
    """Return the branch that each commit was made on, by the commit's key.

    A commit does not name its branch. A branch's reflog does, until it is deleted or expires.
    """
    layout = "--format=%at%x00%s%x00%gD%x00%gs"
    output = git.ask(*GIT_LOG, "--walk-reflogs", layout, "--branches", "--")
    rows = (line.split("\0") for line in storable(output or "").split("\n"))
    made = [row for row in rows if len(row) == 4 and row[3].startswith(_MADE_HERE)]
    made.sort(key=lambda row: row[3].startswith("commit"))  # The original wins over a pick of it.
    return {
        commit_key(int(authored or 0), subject): _short(place.rpartition("@{")[0])
        for authored, subject, place, _ in made
    }


def _likely_branch(source: str, moment: float, trail: WorktreeTrail) -> str | None:
    """Return the branch that the record was on then, if it had been on the one that holds it."""
    if source != "HEAD" and not trail.has_been_on(_short(source)):
        return _short(source)
    return trail.branch_at(moment)


def _made_in(commit: Commit, branch: str | None, trails: list[WorktreeTrail]) -> WorktreeTrail:
    def likelihood(trail: WorktreeTrail) -> tuple[bool, bool, bool, float]:
        is_on_it = branch is not None and trail.branch_at(commit.authored + 1) == branch
        noted = trail.changes.first_seen.get(commit.hash, math.inf)
        return trail.changes.was_made_here(commit), is_on_it, trail.has_been_on(branch), -noted

    return max(trails, key=likelihood)


def _short(ref: str) -> str:
    return ref.removeprefix("refs/heads/")
