"""The user's commits on every local branch, each with the tasks that it holds work from."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from recovery import clock
from recovery.audit.model import Entry, TaskReport
from recovery.audit.overview import TaskKey
from recovery.audit.selection import Selection
from recovery.core.tasks import IN_PROGRESS
from recovery.git import Git
from recovery.text import storable

MOST_COMMITS = 2000
_LOG = ("log", "--no-show-signature", "--encoding=UTF-8", "--no-color")
_MADE_HERE = ("commit", "cherry-pick", "revert", "am:")


@dataclass
class Commit:
    hash: str
    authored: int
    subject: str
    # A branch that holds it.
    source: str
    paths: list[str] = field(default_factory=list)


def own_commits(git: Git, own: Selection) -> list[Commit]:
    """Return the user's commits since the record began, oldest first."""
    first = next(own.log.events(), None)
    if first is None:
        return []
    # Some from before the period are read, to tell which changes were committed by then.
    since = int(max((own.period.since or 0) - 2 * clock.DAY, clock.epoch(first.at)))
    recorded = next(own.log.of_types(("snapshot",)), None)
    before_record = [f"^{recorded.head}"] if recorded and recorded.head else []
    output = git.ask(
        *_LOG,
        *("-z", "--name-only", "--no-renames", "--format=%x01%H %at %S %s", "--ignore-missing"),
        *(f"--since=@{since} +0000", f"-{MOST_COMMITS}", *git.by_user()),
        *("--branches", "HEAD", *before_record, "--"),
    )
    commits: list[Commit] = []
    for part in storable(output or "").split("\0"):
        if part.startswith("\x01") and part.count(" ") >= 3:
            name, authored, source, subject = part[1:].split(" ", 3)
            commits.append(Commit(name, int(authored or 0), subject, source))
        elif part and commits:
            commits[-1].paths.append(part.removeprefix("\n"))
    commits.reverse()  # Those of one second stay in the order that they were made.
    return sorted(commits, key=lambda commit: commit.authored)


def placed_commits(
    git: Git, commits: list[Commit], selections: list[Selection], tasks: dict[TaskKey, TaskReport]
) -> Iterator[tuple[Entry, list[TaskReport]]]:
    """Yield each commit of the period with its tasks. A rebased or picked copy counts once."""
    own, made_on = selections[0], _branches_by_reflog(git) if commits else {}
    sources: dict[tuple[int, str], str] = {}
    last_commit_of: dict[tuple[str | None, str], float] = {}
    work = _work_times(tasks) if commits else []
    for commit in commits:
        if sources.setdefault((commit.authored, commit.subject), commit.source) != commit.source:
            continue
        branch = made_on.get((commit.authored, commit.subject))
        branch = branch and own.settings.redact(branch)
        place = _worktree_of(commit, branch, selections)
        moment = _moment_of(commit, place.trail.first_seen.get(commit.hash))
        ids: list[str] = []
        for path in commit.paths:
            ids += place.trail.tasks_in(path, moment, last_commit_of.get((place.worktree, path), 0))
            last_commit_of[place.worktree, path] = moment
        if own.period.includes(at := clock.stamp(moment)):
            keys = [(place.worktree, task_id) for task_id in dict.fromkeys(ids)]
            entry = Entry(None, at, "commit", own.settings.redact(commit.subject), commit.hash[:12])
            entry.branch = branch or _likely_branch(commit, moment, place)
            homes = [tasks[key] for key in keys if key in tasks]
            yield entry, homes if keys else _last_worked_on(work, place.worktree, moment)


def _branches_by_reflog(git: Git) -> dict[tuple[int, str], str]:
    """Return the branch that each commit was made on, by what a rebase keeps of it.

    A commit does not name its branch. A branch's reflog does, until it is deleted or expires.
    """
    output = git.ask(
        *_LOG, "--walk-reflogs", "--format=%at%x00%s%x00%gD%x00%gs", "--branches", "--"
    )
    rows = (line.split("\0") for line in storable(output or "").split("\n"))
    made = [row for row in rows if len(row) == 4 and row[3].startswith(_MADE_HERE)]
    made.sort(key=lambda row: row[3].startswith("commit"))  # The original wins over a pick of it.
    return {
        (int(authored or 0), subject): place.rpartition("@{")[0].removeprefix("refs/heads/")
        for authored, subject, place, _ in made
    }


def _likely_branch(commit: Commit, moment: float, place: Selection) -> str | None:
    """Return the branch that the record was on then, if it had been on the one that holds it."""
    source = place.settings.redact(commit.source.removeprefix("refs/heads/"))
    if source != "HEAD" and not place.trail.has_been_on(source):
        return source
    return place.trail.branch_at(moment)


def _worktree_of(commit: Commit, branch: str | None, selections: list[Selection]) -> Selection:
    def likelihood(selection: Selection) -> tuple[bool, bool, float]:
        trail = selection.trail
        noted = trail.first_seen.get(commit.hash)
        is_on_it = branch is not None and trail.branch_at(commit.authored + 1) == branch
        return is_on_it, trail.has_been_on(branch), -clock.epoch(noted) if noted else -float("inf")

    return max(selections, key=likelihood)


def _moment_of(commit: Commit, first_seen: str | None) -> float:
    """Return the commit's time. git drops the fraction, so it is as late as the record allows."""
    latest = commit.authored + 0.999
    noted = clock.epoch(first_seen) - 0.001 if first_seen else latest
    return max(commit.authored, min(noted, latest))


def _work_times(tasks: dict[TaskKey, TaskReport]) -> list[tuple[float, float, TaskReport]]:
    """Return each time in progress, up to an hour after it ended."""
    return [
        (clock.epoch(span.start), clock.epoch(span.end) + clock.HOUR, task)
        if span is not task.spans[-1] or task.status != IN_PROGRESS
        else (clock.epoch(span.start), float("inf"), task)
        for task in tasks.values()
        for span in task.spans
        if span.status == IN_PROGRESS
    ]


def _last_worked_on(
    work: list[tuple[float, float, TaskReport]], worktree: str | None, moment: float
) -> list[TaskReport]:
    """Return the task last worked on, for a commit none of whose files the record places."""

    def last_work(task: TaskReport) -> float:
        times = (
            clock.epoch(e.at) for e in task.entries if e.kind in ("transition", "note", "check")
        )
        return max((time for time in times if time <= moment), default=0)

    near = [
        task for start, end, task in work if start <= moment < end and task.worktree == worktree
    ]
    return [max(near, key=last_work)] if near else []
