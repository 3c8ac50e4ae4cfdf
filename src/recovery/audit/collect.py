"""Putting a report together from the logs, git and the decisions journal."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from recovery import __version__, clock
from recovery.audit import phrases
from recovery.audit.commits import MOST_COMMITS, own_commits, placed_commits
from recovery.audit.compile_turns import TurnCompiler
from recovery.audit.identity import Repository, author_of, repository_of
from recovery.audit.model import REPORT_FORMAT, Entry, Report, Scope, Turn, TurnContext
from recovery.audit.period import Period
from recovery.audit.selection import Selection
from recovery.audit.sessions import start_of, turn_at
from recovery.audit.unended import observed_turns
from recovery.audit.unfiltered import every_task, every_turn, unfiltered
from recovery.core import schema
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.memory.folders import project_memory
from recovery.memory.journal import read_journal
from recovery.store.reader import Progress, every_log
from recovery.text import storable
from recovery.workspace.view import StoreView


@dataclass(frozen=True)
class Audit:
    """One store's report with the logs behind it, or a team's: one for each person and project."""

    reports: list[Report]
    selections: list[Selection] = field(default_factory=list)
    # The files that were merged, and what a reader should know about that.
    sources: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(
    view: StoreView, period: Period, scope: Scope, now: float, progress: Progress | None = None
) -> Audit:
    if scope.task is not None and view.state.status_of(scope.task) is None:
        raise Refusal(f"There is no task {scope.task}. See the ids with: recover task list --all")
    # A task's id means something in one worktree only.
    logs = [view.log] if scope.task else every_log(view.store, view.log)
    selections = [Selection(log, period, scope, view.settings) for log in logs]
    compiler = TurnCompiler(scope, generated := clock.stamp(now))
    for selection in selections:
        for constraint in selection.constraints():
            compiler.overview.add_earlier_constraint(constraint)
        compiler.add_log(selection.worktree, selection.shown(progress), selection.earlier)
        for task_id, earlier in selection.active_tasks():
            compiler.task(selection.worktree, task_id, earlier)
    _refuse_unknown_names(view, scope, selections)
    compiler.add_observed(observed_turns(view, selections, compiler.turns))
    if not scope.is_filtered:
        compiler.unassigned += _unlogged_decisions(view, period)

    project = view.settings.redact(storable(os.path.basename(view.store.root)))
    author, repository = None, Repository(project, None)
    try:
        git = Git(view.store.root, seconds=60)
        author = author_of(git, view.settings.redact)
        if view.store.git_dir:
            repository = repository_of(view.store, git, view.settings.redact)
            _add_commits(view, git, selections, compiler, generated)
    except GitUnavailable as error:
        if view.store.git_dir:
            view.messages.append(f"The report lists no commits: {error}.")
    report = Report(
        format=REPORT_FORMAT,
        project=project,
        author=author,
        repository=repository,
        tool_version=__version__,
        generated=generated,
        scope=replace(scope, branch=scope.branch and view.settings.redact(scope.branch)),
        head=selections[0].head.head,
        logs=[selection.head for selection in selections],
        **compiler.sections(),
    )
    report.turn_context = _turn_context(selections, report.turns)
    return Audit([report], selections)


def _turn_context(selections: list[Selection], turns: list[Turn]) -> list[TurnContext]:
    """Return the context of these turns. A selection knows of others too."""
    found = [context for each in selections for context in each.turn_context()]
    shown = {(turn.worktree, turn.seq) for turn in turns} if found else set()
    return [context for context in found if (context.worktree, context.seq) in shown]


def _refuse_unknown_names(view: StoreView, scope: Scope, selections: list[Selection]) -> None:
    if scope.session and not any(each.has_seen_session for each in selections):
        raise Refusal(
            f"No session {scope.session} has events in that period. See the ids with: recover log"
        )
    is_in_record = any(each.narrowing and each.narrowing.has_seen_branch for each in selections)
    if scope.branch and not is_in_record:
        ref = f"refs/heads/{scope.branch}"
        if not view.store.git_dir or Git(view.store.root).ask("show-ref", "--verify", ref) is None:
            raise Refusal(
                f"There is no local branch {scope.branch}, and that period's record names none. "
                "See the names with: git branch"
            )


def _add_commits(
    view: StoreView, git: Git, selections: list[Selection], compiler: TurnCompiler, generated: str
) -> None:
    scope, commits = compiler.scope, own_commits(git, selections[0])
    if len(commits) == MOST_COMMITS:
        view.messages.append(f"The report lists only your latest {MOST_COMMITS:,} commits.")
    if not commits:
        return
    places = [*selections, *(_other_worktrees(view, selections[0]) if scope.task else ())]
    tasks = every_task(places, generated) if scope.is_filtered else compiler.tasks
    loose = []
    for entry, homes in list(placed_commits(git, commits, places, tasks)):
        if scope.branch in (None, entry.branch):
            keys = ((home.worktree, home.id) for home in homes)
            shown = [compiler.tasks[key] for key in keys if key in compiler.tasks]
            for task in shown:
                task.entries.append(entry)
            # A branch's report has all its commits, also one of a task that is elsewhere.
            if not (shown or scope.task or (homes and scope.session)):
                loose.append(entry)
    compiler.unassigned += _made_in(scope.session, loose, places) if scope.session else loose


def _other_worktrees(view: StoreView, own: Selection) -> Iterator[Selection]:
    """Yield the logs that a report on one task leaves out, with their files and branches read."""
    for log in every_log(view.store, view.log)[1:]:
        other = unfiltered(own, log)
        for event in other.recent.events():
            other.trail.add(event)
        yield other


def _made_in(session: str, commits: list[Entry], selections: list[Selection]) -> Iterator[Entry]:
    turns = sorted(every_turn(selections), key=start_of) if commits else []
    for commit in commits:
        if (turn := turn_at(turns, commit)) and (turn.session or "").startswith(session):
            yield commit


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
