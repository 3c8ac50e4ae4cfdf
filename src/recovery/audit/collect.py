"""Putting a report together from the logs, git and the decisions journal."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from recovery import clock
from recovery.audit import phrases
from recovery.audit.compile import Compiler
from recovery.audit.model import Entry, Report, Scope, TaskReport
from recovery.audit.period import Period
from recovery.audit.selection import Selection
from recovery.core import schema
from recovery.core.tasks import IN_PROGRESS
from recovery.errors import Refusal
from recovery.git import Commit, Git, GitUnavailable
from recovery.memory.folders import project_memory
from recovery.memory.journal import read_journal
from recovery.store.reader import Progress, every_log
from recovery.text import storable
from recovery.workspace.view import StoreView

_MOST_COMMITS = 2000


@dataclass(frozen=True)
class Audit:
    report: Report
    selections: list[Selection]


def collect(
    view: StoreView,
    period: Period,
    task: str | None,
    session: str | None,
    now: float,
    progress: Progress | None = None,
) -> Audit:
    if task is not None and view.state.status_of(task) is None:
        raise Refusal(f"There is no task {task}. See the ids with: recover task list --all")
    since, until = (
        None if moment is None else clock.stamp(moment) for moment in (period.since, period.until)
    )
    scope, generated = Scope(since, until, task, session), clock.stamp(now)
    # A task's id means something in one worktree only.
    logs = [view.log] if task else every_log(view.store, view.log)
    selections = [Selection(log, period, scope, view.settings) for log in logs]
    compiler = Compiler(scope, generated)
    for selection in selections:
        compiler.add_log(selection.worktree, selection.shown(progress), selection.earlier)
        for task_id, earlier in selection.active_tasks():
            compiler.task(selection.worktree, task_id, earlier)
    if session and all(selection.head.after == selection.head.events for selection in selections):
        raise Refusal(
            f"No session {session} has events in that period. See the ids with: recover log"
        )

    own = [task for task in compiler.tasks.values() if task.worktree is None]
    for commit in _commits(view, period, selections[0]):
        home = _task_for_commit(own, clock.epoch(commit.at))
        if home or not (task or session):
            (home.entries if home else compiler.unassigned).append(commit)
    if not (task or session):
        compiler.unassigned += _unlogged_decisions(view, period)
    summary = compiler.finish()
    report = Report(
        format=1,
        project=storable(os.path.basename(view.store.root)),
        generated=generated,
        scope=scope,
        head=selections[0].head.head,
        summary=summary,
        tasks=list(compiler.tasks.values()),
        unassigned=compiler.unassigned,
        host_prompts=compiler.host_prompts,
        refused_edits=compiler.refused_edits,
        gaps=compiler.gaps,
        logs=[selection.head for selection in selections],
    )
    return Audit(report, selections)


def _commits(view: StoreView, period: Period, own: Selection) -> Iterator[Entry]:
    """Yield this user's commits on the current branch that were made since the store was."""
    first = next(own.log.events(), None)
    if view.store.git_dir is None or first is None:
        return
    since = int(max(period.since or 0, clock.epoch(first.at)))
    recorded = next(own.log.of_types(("snapshot",)), None)
    try:
        git = Git(view.store.root)
        commits = git.commits(
            f"--since=@{since} +0000", f"-{_MOST_COMMITS}", *git.by_user(), "HEAD"
        )
    except GitUnavailable as error:
        view.messages.append(f"The report lists no commits: {error}.")
        return
    for commit in commits:
        if recorded and commit.hash == recorded.head:
            return  # This one and the rest were there before the record began.
        at = clock.stamp(_moment_of(commit, own.first_seen.get(commit.hash)))
        if period.includes(at):
            yield Entry(None, at, "commit", view.settings.redact(commit.subject), commit.hash[:12])


def _moment_of(commit: Commit, first_seen: str | None) -> float:
    """Return the commit's time. git drops the fraction, so it is as late as the record allows."""
    latest = commit.authored + 0.999
    noted = clock.epoch(first_seen) - 0.001 if first_seen else latest
    return max(commit.authored, min(noted, latest))


def _task_for_commit(tasks: list[TaskReport], moment: float) -> TaskReport | None:
    """Return the task last worked on, if it was still in progress or had ended within the hour."""

    def last_work(task: TaskReport) -> float:
        times = (
            clock.epoch(e.at) for e in task.entries if e.kind in ("transition", "note", "check")
        )
        return max((time for time in times if time <= moment), default=0)

    def is_near(task: TaskReport) -> bool:
        worked = [
            span
            for span in task.spans
            if span.status == IN_PROGRESS and clock.epoch(span.start) <= moment
        ]
        is_ongoing = bool(worked) and worked[-1] is task.spans[-1] and task.status == IN_PROGRESS
        return bool(worked) and (is_ongoing or moment - clock.epoch(worked[-1].end) < clock.HOUR)

    return max(filter(is_near, tasks), key=last_work, default=None)


def _unlogged_decisions(view: StoreView, period: Period) -> Iterator[Entry]:
    """Yield the decisions that are only in the journal, which have a date but no time."""
    entries = read_journal("decision", [project_memory(view.store)]).entries
    logged = {added.id for _, added in view.log.of_kind(schema.MemoryAdded)} if entries else set()
    redact = view.settings.redact
    for entry in entries:
        try:
            day = clock.epoch((entry.record.date or "")[:10])
        except (ValueError, OverflowError):
            continue
        is_inside = (period.since or 0) < day + clock.DAY and day < (period.until or float("inf"))
        if entry.ref not in logged and is_inside:
            fields = entry.record.model_dump()
            detail = phrases.decision(fields["why"], fields["alternatives_considered"])
            yield Entry(
                None,
                clock.stamp(day),
                "decision",
                redact(entry.record.headline),
                redact(f"{detail} (from the journal)"),
            )
