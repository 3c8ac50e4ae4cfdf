"""Putting a report together from the logs, git and the decisions journal."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from recovery import __version__, clock
from recovery.audit import phrases
from recovery.audit.commits import WorktreeTrail, placed_commits
from recovery.audit.compile import Compiler
from recovery.audit.deliveries import settled_in_git, standing_failures
from recovery.audit.identity import Repository, author_of, repository_of
from recovery.audit.model import REPORT_FORMAT, Entry, Report, Scope, Turn, TurnContext
from recovery.audit.period import Period, parse_moment
from recovery.audit.selection import Selection
from recovery.audit.work import RECENT
from recovery.changes.commits import MOST_COMMITS, own_commits
from recovery.core import schema
from recovery.core.changes import Commit
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.jsonio import first_text, parse_object
from recovery.memory.folders import project_memory
from recovery.store import files
from recovery.store.layout import stores_beside
from recovery.store.reader import Progress, every_log
from recovery.text import storable
from recovery.workspace.last_words import with_last_words
from recovery.workspace.transaction import read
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
    view = replace(view, settings=view.settings.for_export())
    views = {one.store.id: one for one in (view, *_views_beside(view))}
    logs = every_log(view.store, view.log)
    places = [Selection(log, period, scope, view.settings) for log in logs]
    # A task's id means something in one worktree only.
    selections = places[:1] if scope.task else places
    commits = _commits_in(view, period)
    for place in places if commits else ():
        place.trail = WorktreeTrail(place.worktree)
    compiler = Compiler(scope, generated := clock.stamp(now))
    for selection in selections:
        for constraint in selection.constraints():
            compiler.overview.add_earlier_constraint(constraint)
        compiler.add_log(selection.worktree, selection.shown(progress), selection.earlier)
        for task_id, earlier in selection.active_tasks():
            compiler.task(selection.worktree, task_id, earlier)
    _refuse_unknown_names(view, scope, selections)
    if not scope.is_filtered:
        compiler.unassigned += _unlogged_decisions(view, period, now)

    project = view.settings.redact(storable(os.path.basename(view.store.root)))
    author, repository, settled = None, Repository(project, None), []
    try:
        git = Git(view.store.root, seconds=60)
        author = author_of(git, view.settings.redact)
        if view.store.git_dir:
            repository = repository_of(view.store, git, view.settings.redact)
            _add_commits(views, git, commits, places, compiler)
            failures = standing_failures(compiler.turns, clock.epoch(compiler.end) - RECENT)
            settled = list(settled_in_git(git, failures))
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
    report.turn_context = _turn_context(selections, report.turns) + settled
    talk = sum(len(each.narrowing.talk_left_out) for each in selections if each.narrowing)
    return Audit([report], selections, notes=[phrases.talk_left_out(talk)] if talk else [])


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


def _views_beside(view: StoreView) -> Iterator[StoreView]:
    """Yield the other work trees' stores, once they have logged what their sessions last did."""
    for store in stores_beside(view.store):
        with suppress(Refusal, OSError):
            yield with_last_words(read(store))


def _commits_in(view: StoreView, period: Period) -> list[Commit]:
    """Return the user's commits. Some from before the period tell what was committed by then."""
    if view.store.git_dir is None:
        return []
    try:
        git = Git(view.store.root, seconds=60)
        commits = own_commits(git, view.log, (period.since or 0) - 2 * clock.DAY)
    except GitUnavailable:
        return []  # Asking for the author fails too, and says why.
    if len(commits) == MOST_COMMITS:
        view.messages.append(f"The report lists only your latest {MOST_COMMITS:,} commits.")
    return commits


def _add_commits(
    views: dict[str, StoreView],
    git: Git,
    commits: list[Commit],
    places: list[Selection],
    compiler: Compiler,
) -> None:
    scope, trails = compiler.scope, [place.trail for place in places if place.trail]
    if not trails:
        return
    for place, trail in zip(places[1:], trails[1:], strict=True) if scope.task else ():
        for event in place.recent.events():  # The report has not read this log.
            trail.add(event)
    for place, trail in zip(places, trails, strict=True):
        if view := views.get(place.log.store_id):
            trail.add_work_tree(view)
    for entry, task_ids in placed_commits(git, commits, trails, places[0].settings):
        if not places[0].period.includes(entry.at) or scope.branch not in (None, entry.branch):
            continue
        keys = ((entry.worktree, task_id) for task_id in task_ids)
        shown = [compiler.tasks[key] for key in keys if key in compiler.tasks]
        for task in shown:
            task.entries.append(entry)
        # A branch's report has all its commits, also one of a task that is elsewhere.
        is_of_session = (entry.session or "").startswith(scope.session or "")
        if not shown and scope.task is None and is_of_session:
            compiler.unassigned.append(entry)


def _unlogged_decisions(view: StoreView, period: Period, now: float) -> Iterator[Entry]:
    """Yield the decisions that are only in the journal, which have a date but no time."""
    memory, redact = project_memory(view.store), view.settings.redact
    lines = [
        line
        for name in memory.journal_files("decision")
        for line in (files.read(memory.file(name)) or b"").splitlines()
        if line and not line.startswith(b"#")
    ]
    logged = {added.id for _, added in view.log.of_kind(schema.MemoryAdded)} if lines else set()
    if all(first_text(parse_object(line), "id") in logged for line in lines):
        return
    from recovery.memory.journal import read_journal  # It loads pydantic, which is slow.

    for entry in read_journal("decision", [memory]).entries:
        if entry.ref in logged or not entry.record.date:
            continue
        day = _day_of(entry.record.date, now)
        if day is None:
            view.messages.append(f"{entry.where} is left out: write its date as 2026-12-25.")
        elif (period.since or 0) < day + clock.DAY and day < (period.until or float("inf")):
            fields = entry.record.model_dump()
            detail = phrases.decision(fields["why"], fields["alternatives_considered"])
            text, detail = redact(entry.record.headline), redact(f"{detail} (from the journal)")
            yield Entry(None, clock.stamp(day), "decision", text, detail)


def _day_of(written: str, now: float) -> float | None:
    """Return the start of the day that a person wrote; None unless it names its year."""
    with suppress(ValueError, OverflowError):
        return clock.epoch(written[:10])
    with suppress(Refusal):
        return parse_moment(written, now) if re.search(r"\d{4}", written) else None
    return None
