"""Joining the record to git's commits by time and by the heads that it noted. No git hook."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from recovery import clock
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.observed import PASSED
from recovery.core.tasks import COMPLETED, PLANNING, Task
from recovery.git import Commit, Git
from recovery.jsonio import Json
from recovery.workspace.view import StoreView


@dataclass
class Work:
    """What was recorded between two commits."""

    prompts: list[Json] = field(default_factory=list)
    tasks: list[Json] = field(default_factory=list)
    checks: list[Json] = field(default_factory=list)
    decisions: list[Json] = field(default_factory=list)


def work_for_commit(view: StoreView, commit: Commit) -> Work:
    """Return what was recorded between the user's previous commit and this one.

    Author times are used, since a rebase keeps them. Someone else's commit has none.
    """
    git = Git(view.store.root)
    if git.setting("user.email") not in (None, commit.email):
        return Work()
    previous = latest_own_commit(git, commit.parent) if commit.parent else None
    return work_in(view, events_between(view, previous, commit))


def latest_own_commit(git: Git, tip: str) -> Commit | None:
    """Return the user's latest commit up to `tip`, passing over merges and others' commits."""
    return next(iter(git.commits("-1", "--no-merges", *git.by_user(), tip)), None)


def changed_files(event: Event) -> list[str]:
    taken = event.payload
    return (taken.changed or []) if isinstance(taken, schema.SnapshotTaken) else []


def events_between(view: StoreView, parent: Commit | None, commit: Commit | None) -> list[Event]:
    """Return the events after `parent` and before `commit`.

    git counts whole seconds, so a commit's own second is before it until its hash is noted.
    """
    events: list[Event] = []
    since = parent.authored if parent else 0
    until, start = commit.authored + 1 if commit else float("inf"), None
    for event in view.log.since(since).events():
        moment, head = clock.epoch(event.at), event.head
        if event.payload.imported and event.type == "prompt":
            events += [event] if since + 1 <= moment < until else []
        elif moment >= until or (commit and head == commit.hash):
            break
        else:
            if parent and start is None and head == parent.hash and moment < since + 1:
                start = len(events)
            events.append(event)
    earliest = since + 1 if start is None else since
    first = next(
        (i for i, event in enumerate(events) if clock.epoch(event.at) >= earliest), len(events)
    )
    first = max(first, start or 0)
    return _prompt_under_way(events[:first], events[first:]) + events[first:]


def _prompt_under_way(before: list[Event], after: list[Event]) -> list[Event]:
    """Return the prompt whose turn spans the earlier commit, since it led to both."""
    turn_marks = ("prompt", "turn.ended")
    last = next((event for event in reversed(before) if event.type in turn_marks), None)
    following = next(
        (event for event in after if event.type not in ("snapshot", "check.observed")), None
    )
    goes_on = following is None or following.type not in (*turn_marks, "session.started")
    return [last] if last and last.type == "prompt" and goes_on else []


def work_in(view: StoreView, events: list[Event], also: Sequence[str] = ()) -> Work:
    work, tasks = Work(), view.closed_tasks() | view.state.tasks
    statuses: dict[str, str | None] = {}
    for event in events:
        data, about = event.payload, {"seq": event.seq, "at": event.at}
        if isinstance(data, schema.PromptSent) and data.origin == "user":
            work.prompts.append(
                about | {"host": event.host, "session": event.session, "text": data.text}
            )
        elif isinstance(data, schema.CheckFinished):
            work.checks.append(
                about | {"command": data.command, "exit_code": data.exit_code, "task": data.task}
            )
        elif isinstance(data, schema.CheckObserved):
            seen = {"command": data.command, "task": data.task, "observed": data.outcome}
            work.checks.append(about | seen | {"exit_code": 0 if data.outcome == PASSED else None})
        elif isinstance(data, schema.MemoryAdded) and data.kind == "decision":
            work.decisions = [d for d in work.decisions if d["id"] != data.supersedes]
            stated = {"id": data.id, "text": data.text, "why": data.why}
            work.decisions.append(about | stated | {"rejected": data.rejected or []})
        is_work = isinstance(data, schema.TaskEvent | schema.CheckEvent) or changed_files(event)
        if is_work and event.task in tasks and not data.imported:
            entered = data.status if isinstance(data, schema.TaskEvent) else None
            statuses[event.task] = entered or statuses.get(event.task)
    for task_id in filter(tasks.__contains__, also):
        statuses.setdefault(task_id, tasks[task_id].status)
    for task_id, entered in statuses.items():
        task = tasks[task_id]
        status = entered or _status_at(task, events[-1].at)
        is_done = status == COMPLETED
        work.tasks.append(
            {
                "id": task_id,
                "title": task.title,
                "status": status,
                "reason": task.reason,
                "evidence": task.evidence if is_done else None,
                "check": task.check.command if task.check and is_done else None,
            }
        )
    return work


def _status_at(task: Task, at: str) -> str:
    earlier = [s.status for s in task.timeline if s.status and clock.epoch(s.at) <= clock.epoch(at)]
    return earlier[-1] if earlier else PLANNING
