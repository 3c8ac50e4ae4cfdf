"""Joining the record to git's commits by time and by the heads that it noted. No git hook."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from recovery import clock
from recovery.core import schema
from recovery.core.actor import NOBODY
from recovery.core.events import Event
from recovery.core.observed import PASSED
from recovery.core.tasks import COMPLETED, DROPPED, PLANNING, Task, in_words
from recovery.errors import Refusal
from recovery.git import Commit, Git
from recovery.jsonio import Json
from recovery.text import counted, one_line
from recovery.workspace.snapshots import changed_since
from recovery.workspace.view import StoreView

_SUBJECT_WIDTH = 72
_MOST_OPEN = 8


@dataclass
class Work:
    """What was recorded between two commits."""

    prompts: list[Json] = field(default_factory=list)
    tasks: list[Json] = field(default_factory=list)
    checks: list[Json] = field(default_factory=list)
    decisions: list[Json] = field(default_factory=list)


def work_behind(view: StoreView, commit: Commit) -> Work:
    """Author times are used, since a rebase keeps them. Someone else's commit has none."""
    git = Git(view.store.root)
    if git.setting("user.email") not in (None, commit.email):
        return Work()
    previous = _latest_own(git, commit.parent) if commit.parent else None
    return _work_in(view, _between(view, previous, commit))


def draft_message(view: StoreView) -> str:
    previous = _latest_own(Git(view.store.root), "HEAD") if view.store.git_dir else None
    events = _between(view, previous, None)
    behind_the_diff = _tasks_behind_the_diff(view, events)
    work = _work_in(view, events, behind_the_diff)
    worked_on = [task for task in work.tasks if task["status"] != PLANNING]
    if not worked_on and not work.decisions:
        raise Refusal(
            "No task or decision was recorded since the last commit, "
            "so there is nothing to draft from. See: recover status"
        )
    done = [task for task in worked_on if task["status"] == COMPLETED]

    def distance(task: Json) -> tuple[bool, bool, bool, int]:
        """A main task says more than its subtasks or a side task."""
        status, is_behind = task["status"], task["id"] in behind_the_diff
        return status == DROPPED, not is_behind, status != COMPLETED, task["id"].count(".")

    lead = min(worked_on, key=distance, default=None)
    subject = lead["title"] if lead else work.decisions[0]["text"]
    still_open = [f"{task.title} ({_standing(task)})" for task in view.state.tasks.values()]
    if len(still_open) > _MOST_OPEN:
        active = [text for text in still_open if not text.endswith("(planning)")][:_MOST_OPEN]
        still_open = [*active, f"{counted(len(still_open) - len(active), 'more task')}"]
    paragraphs = {
        "Done": [f"{task['title']} ({task['evidence']}{_by(task)})" for task in done],
        "Dropped": [
            f"{t['title']}: {t['reason'] or 'no reason given'}"
            for t in worked_on
            if t["status"] == DROPPED
        ],
        "Decided": [f"{decision['text']}: {decision['why']}" for decision in work.decisions],
        "Rejected": [option for decision in work.decisions for option in decision["rejected"]],
        "Still open": still_open,
    }
    lines = [one_line(subject, _SUBJECT_WIDTH).lstrip("# ")]
    for heading, entries in paragraphs.items():
        lines += ["", f"{heading}:", *map(_bullet, entries)] if entries else []
    return view.settings.redact("\n".join(lines))


def _latest_own(git: Git, tip: str) -> Commit | None:
    """What was pulled in meanwhile does not end the user's stretch of work."""
    return next(iter(git.commits("-1", "--no-merges", *git.by_user(), tip)), None)


def _tasks_behind_the_diff(view: StoreView, events: list[Event]) -> list[str]:
    worktree, state = view.worktree(), view.state
    tree_status, current = worktree.status(), state.current_task(NOBODY)
    changes = [(event.task, _changed_files(event)) for event in events]
    changes.append(
        (current.id if current else None, changed_since(worktree, state.snapshot, tree_status))
    )
    uncommitted = set(tree_status.paths)
    return [task for task, paths in changes if task and uncommitted.intersection(paths)]


def _changed_files(event: Event) -> list[str]:
    taken = event.payload
    return (taken.changed or []) if isinstance(taken, schema.SnapshotTaken) else []


def _between(view: StoreView, parent: Commit | None, commit: Commit | None) -> list[Event]:
    """git counts whole seconds, so a commit's own second is before it until its hash is noted."""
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
    """A turn that made several commits led to each of them."""
    turn_marks = ("prompt", "turn.ended")
    last = next((event for event in reversed(before) if event.type in turn_marks), None)
    following = next(
        (event for event in after if event.type not in ("snapshot", "check.observed")), None
    )
    goes_on = following is None or following.type not in (*turn_marks, "session.started")
    return [last] if last and last.type == "prompt" and goes_on else []


def _work_in(view: StoreView, events: list[Event], also: Sequence[str] = ()) -> Work:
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
        is_work = isinstance(data, schema.TaskEvent | schema.CheckEvent) or _changed_files(event)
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


def _standing(task: Task) -> str:
    detail = task.reason or (task.next and f"next: {task.next}")
    return "; ".join(
        filter(
            None,
            (in_words(task.status), detail if task.status != PLANNING else None),
        )
    )


def _by(task: Json) -> str:
    return f": {task['check']}" if task["check"] else ""


def _bullet(text: str) -> str:
    return textwrap.fill(
        one_line(text, 600),
        _SUBJECT_WIDTH,
        initial_indent="- ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
