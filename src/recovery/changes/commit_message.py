"""Drafting a commit message from what was recorded since the last commit."""

import textwrap

from recovery.changes.commits import changed_files, events_between, latest_own_commit, work_in
from recovery.core.actor import NOBODY
from recovery.core.events import Event
from recovery.core.tasks import COMPLETED, DROPPED, PLANNING, Task, in_words
from recovery.errors import Refusal
from recovery.git import Git
from recovery.jsonio import Json
from recovery.text import counted, one_line
from recovery.workspace.snapshots import changed_since
from recovery.workspace.view import StoreView

_SUBJECT_WIDTH = 72
_MOST_OPEN = 8


def draft_message(view: StoreView) -> str:
    previous = latest_own_commit(Git(view.store.root), "HEAD") if view.store.git_dir else None
    events = events_between(view, previous, None)
    uncommitted_tasks = _tasks_of_uncommitted_files(view, events)
    work = work_in(view, events, uncommitted_tasks)
    worked_on = [task for task in work.tasks if task["status"] != PLANNING]
    if not worked_on and not work.decisions:
        raise Refusal(
            "No task or decision was recorded since the last commit, "
            "so there is nothing to draft from. See: recover status"
        )
    done = [task for task in worked_on if task["status"] == COMPLETED]

    def distance(task: Json) -> tuple[bool, bool, bool, int]:
        """Rank a task for the subject: a main task says more than a subtask or a side task."""
        status, is_behind = task["status"], task["id"] in uncommitted_tasks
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


def _tasks_of_uncommitted_files(view: StoreView, events: list[Event]) -> list[str]:
    worktree, state = view.worktree(), view.state
    tree_status, current = worktree.status(), state.current_task(NOBODY)
    changes = [(event.task, changed_files(event)) for event in events]
    changes.append(
        (current.id if current else None, changed_since(worktree, state.snapshot, tree_status))
    )
    uncommitted = set(tree_status.paths)
    return [task for task, paths in changes if task and uncommitted.intersection(paths)]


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
