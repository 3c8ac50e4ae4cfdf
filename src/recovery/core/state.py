"""The state that the log folds into. It holds what is open and recent, not the history."""

from copy import copy
from dataclasses import field, replace

from recovery import clock
from recovery.core.actor import Actor
from recovery.core.checks import Run
from recovery.core.items import Item
from recovery.core.sessions import Prompt, Session, Snapshot
from recovery.core.standing import Rule
from recovery.core.tasks import BLOCKED, IN_PROGRESS, Task
from recovery.lean_dataclass import lean_dataclass

KEPT_RECENT = 10


@lean_dataclass()
class State:
    seq: int = 0
    rev: int = 0
    updated: str | None = None
    last_task_seq: int = 0
    goal: str | None = None
    out_of_scope: str | None = None
    goal_at: str | None = None
    tasks: dict[str, Task] = field(default_factory=dict)
    items: dict[str, Item] = field(default_factory=dict)
    # How each closed task or item ended, by id.
    closed: dict[str, str] = field(default_factory=dict)
    # How many tasks the archive has, by their state.
    archived: dict[str, int] = field(default_factory=dict)
    # The highest number given out under each parent id ("" at the top) and each item letter.
    counters: dict[str, int] = field(default_factory=dict)
    # The id that each edit or import produced, by its source key.
    sources: dict[str, str] = field(default_factory=dict)
    recently_done: list[Task] = field(default_factory=list)
    recent_prompts: list[Prompt] = field(default_factory=list)
    # The user's lasting rules, oldest first.
    rules: list[Rule] = field(default_factory=list)
    checks: list[Run] = field(default_factory=list)
    sessions: dict[str, Session] = field(default_factory=dict)
    # By session, the last row of its activity that is in the log.
    logged_until: dict[str, str] = field(default_factory=dict)
    # By session, or "" for all: what a host's file has from before then is dismissed or erased.
    unread_before: dict[str, str] = field(default_factory=dict)
    prompt_days: list[str] = field(default_factory=list)
    archive_days: list[str] = field(default_factory=list)
    snapshot: Snapshot | None = None
    # True for each followed task file, and False for one that the user stopped following.
    task_files: dict[str, bool] = field(default_factory=dict)

    def copy_of_board(self) -> "State":
        """Return a copy whose tasks and items do not change with this state's."""
        tasks = {key: copy(task) for key, task in self.tasks.items()}
        items = {key: copy(item) for key, item in self.items.items()}
        return replace(
            self, tasks=tasks, items=items, closed=dict(self.closed), counters=dict(self.counters)
        )

    def items_of(self, kind: str) -> list[Item]:
        return [item for item in self.items.values() if item.kind == kind]

    def with_status(self, status: str) -> list[Task]:
        return [task for task in self.tasks.values() if task.status == status]

    def below(self, parent: Task) -> list[Task]:
        """Return the open tasks under a task, at any depth."""
        if parent.id not in self.counters:  # It has never had one, as most have not.
            return []
        prefix = f"{parent.id}."
        return [task for task_id, task in self.tasks.items() if task_id.startswith(prefix)]

    def todos_of(self, parent: Task) -> list[Task]:
        """Return a task's open todos."""
        return [task for task in self.below(parent) if task.is_todo]

    def followed_files(self) -> list[str]:
        return [name for name, is_followed in self.task_files.items() if is_followed]

    def status_of(self, task_id: str) -> str | None:
        task = self.tasks.get(task_id)
        return task.status if task else self.closed.get(task_id)

    def next_task_id(self, parent: str | None) -> str:
        number = self.counters.get(parent or "", 0) + 1
        return f"{parent}.{number}" if parent else str(number)

    def current_task(self, actor: Actor) -> Task | None:
        """Return the task that this session last started or noted, else the latest one overall."""
        session = self.sessions.get(actor.key)
        own = [self.tasks[i] for i in reversed(session.tasks if session else []) if i in self.tasks]
        active = [task for task in self.with_status(IN_PROGRESS) if not task.is_todo]
        active.sort(key=lambda task: (is_anothers(task, actor), -task.focus_seq))
        return min([*own, *active], key=_state_rank, default=None)

    def unread_until(self, session_key: str) -> float:
        """Return the moment of the last erasure or dismissal that bears on the session."""
        marks = (self.unread_before.get(key, "") for key in ("", session_key))
        return max(map(clock.epoch_or_zero, marks))

    def in_outline_order(self) -> list[tuple[Task, int]]:
        """Open tasks with their depth, each followed by its subtasks; side tasks last."""
        children: dict[str | None, list[Task]] = {}
        for task in self.tasks.values():
            children.setdefault(task.parent if task.parent in self.tasks else None, []).append(task)
        ordered: list[tuple[Task, int]] = []

        def visit(task: Task, depth: int) -> None:
            ordered.append((task, depth))
            for child in children.get(task.id, ()):
                visit(child, depth + 1)

        for task in sorted(children.get(None, []), key=lambda task: task.is_side):
            visit(task, 0)
        return ordered


def add_day(days: list[str], at: str) -> None:
    day = at[:10]
    if days[-1:] != [day] and day not in days:
        days.append(day)


def is_anothers(task: Task, actor: Actor) -> bool:
    return actor.session is not None and task.is_anothers(actor.key)


def _state_rank(task: Task) -> int:
    """Rank a task by state, so that a note on a planned one does not make it current."""
    return {IN_PROGRESS: 0, BLOCKED: 1}.get(task.status, 2)
