"""Picking out blockers, completions and constraints."""

from dataclasses import replace

from recovery import clock
from recovery.audit.model import (
    Blocker,
    Breach,
    Completion,
    Constraint,
    Overview,
    TaskReport,
    Usage,
)
from recovery.core import schema
from recovery.core.checks import VERIFIED
from recovery.core.events import Event
from recovery.core.tasks import BLOCKED, COMPLETED

TaskKey = tuple[str | None, str]


class OverviewBuilder:
    """Takes the events of each work tree's log in order."""

    def __init__(self) -> None:
        self._blockers: list[Blocker] = []
        self._blocked: dict[TaskKey, Blocker] = {}
        self._completions: dict[TaskKey, Completion] = {}
        self._last_checks: dict[TaskKey, schema.CheckEvent] = {}
        self._constraints: dict[TaskKey, Constraint] = {}
        self._breaches: list[tuple[str | None, str, Breach]] = []

    def add(self, worktree: str | None, event: Event, about: schema.Payload) -> None:
        match about:
            case schema.TaskEnteredState():
                self._transition((worktree, about.task), event.at, about)
            case schema.TaskEvent() if blocker := self._blocked.get((worktree, about.task)):
                blocker.reason = about.reason or blocker.reason
                blocker.decides = about.decides or blocker.decides
            case schema.TaskConcluded() if done := self._completions.get((worktree, about.task)):
                done.closing = about.closing
            case schema.CheckEvent(task=str(task_id)):
                self._last_checks[worktree, task_id] = about
            case schema.ItemAdded(kind="constraint"):
                paths = list(map(str, about.paths or ()))
                added = Constraint(about.id, worktree, about.text, about.why, paths, added=event.at)
                self._constraints[worktree, about.id] = added
            case schema.ItemEdited() if item := self._constraints.get((worktree, about.id)):
                item.text, item.why = about.text, None
            case schema.ItemClosed() if item := self._constraints.get((worktree, about.id)):
                item.lifted = event.at
            case schema.SnapshotTaken(breached=list(breached)):
                self._breaches += [
                    (worktree, item_id, Breach(event.at, path, event.task, worktree))
                    for item_id, path in breached
                ]

    def add_earlier_constraint(self, stated: Constraint) -> None:
        """Add a constraint as it is stated. Call it before its log's events, which overrule it."""
        known = replace(stated, earlier=True, breaches=[])
        self._constraints.setdefault((stated.worktree, stated.id), known)

    def block(self, key: TaskKey, since: str, reason: str | None, decides: str | None) -> None:
        self._blocked[key] = Blocker(key[1], key[0], "", reason, decides, since)
        self._blockers.append(self._blocked[key])

    def unblock(self, key: TaskKey, at: str) -> None:
        if blocker := self._blocked.pop(key, None):
            blocker.until = at

    def forget(self, key: TaskKey) -> None:
        """Leave out a task that another has replaced."""
        self._blocked.pop(key, None)
        self._blockers = [one for one in self._blockers if (one.worktree, one.task) != key]

    def finish(self, tasks: dict[TaskKey, TaskReport], end: str, usage: Usage) -> Overview:
        completions = list(self._completions.values())
        titled: list[Blocker | Completion] = [*self._blockers, *completions]
        for about in titled:
            about.title = tasks[about.worktree, about.task].title
        for blocker in self._blockers:
            elapsed = clock.epoch(blocker.until or end) - clock.epoch(blocker.since)
            blocker.seconds = max(0, int(elapsed))
        for worktree, item_id, breach in self._breaches:
            self._constraint_named(worktree, item_id).breaches.append(breach)
        return Overview(
            sorted(self._blockers, key=_blocker_order),
            [done for done in completions if done.evidence == VERIFIED],
            [done for done in completions if done.evidence != VERIFIED],
            sorted(self._constraints.values(), key=_constraint_order),
            usage,
        )

    def _transition(self, key: TaskKey, at: str, entered: schema.TaskEnteredState) -> None:
        self.unblock(key, at)
        if entered.status == BLOCKED:
            self.block(key, at, entered.reason, entered.decides)
        elif entered.status == COMPLETED:
            done = Completion(key[1], key[0], "", at, entered.evidence, entered.command)
            if isinstance(entered, schema.TaskMoved) and entered.outcome:
                done.observed = entered.command is not None and entered.check is None
            elif check := self._last_checks.get(key):  # Release 0.2.0 named no run here.
                done.check = done.check or check.command
                done.observed = isinstance(check, schema.CheckObserved)
            if isinstance(entered, schema.TaskMoved):
                done.result, done.closing = entered.result, entered.closing
                done.passed, done.failed = entered.passed or 0, entered.failed or 0
            self._completions[key] = done

    def _constraint_named(self, worktree: str | None, item_id: str) -> Constraint:
        """Return the constraint that a breach names. `C1@side` is another work tree's."""
        if known := self._constraints.get((worktree, item_id)):
            return known
        number, is_elsewhere, tree = item_id.partition("@")
        others = [
            item
            for item in self._constraints.values()
            if is_elsewhere and item.id == number and item.worktree != worktree
        ]
        named = [item for item in others if (item.worktree or "").startswith(f"{tree} (")]
        if len(named or others) == 1:
            return (named or others)[0]
        return self._constraints.setdefault((worktree, item_id), Constraint(item_id, worktree, ""))


def _blocker_order(blocker: Blocker) -> tuple[bool, int, str, str]:
    return blocker.until is not None, -blocker.seconds, blocker.worktree or "", blocker.task


def _constraint_order(item: Constraint) -> tuple[bool, str, str]:
    return not item.breaches, item.worktree or "", item.id.zfill(9)
