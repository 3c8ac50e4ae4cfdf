"""Merging checked reports into one for each person and project. Each event counts once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from recovery import __version__, clock
from recovery.audit.check import Checked
from recovery.audit.collect import Audit
from recovery.audit.event_pool import EventPool
from recovery.audit.identity import repository_key
from recovery.audit.merging import MergedLog, MergingCompiler, Part, redact_built_in
from recovery.audit.model import REPORT_FORMAT, Report, Scope
from recovery.audit.period import Period
from recovery.audit.words import author_in_full, end_of, filter_of, person_of, project_of
from recovery.core.events import Event
from recovery.errors import Refusal
from recovery.store.reader import Progress
from recovery.text import listed


@dataclass
class _Group:
    """One person's reports on one project, newest first, and the logs that they draw on."""

    reports: list[Report] = field(default_factory=list)
    logs: list[MergedLog] = field(default_factory=list)


def merge(
    pool: EventPool,
    sources: dict[str, Checked],
    period: Period,
    progress: Progress | None = None,
) -> Audit:
    """`pool` holds the events of `sources`, under each one's place among them."""
    groups = _grouped(pool, list(sources.values()))
    done, total = count(1), pool.count()

    def events_of(log: MergedLog) -> Iterator[Event]:
        for event in pool.events(log.id):
            if (events := next(done)) % 2000 == 0 and progress:
                progress(events, total)
            # An older release wrote it, perhaps, and knew fewer kinds of secret.
            event.rewrite_text(redact_built_in)
            yield event

    reports, notes = [], []
    for group in groups:
        if not any(period.overlaps(r.scope.since, end_of(r)) for r in group.reports):
            newest = group.reports[0]
            notes.append(
                f"No report of {person_of(newest)} on {project_of(newest)} covers the period."
            )
            continue
        report = _merged(group, period, events_of)
        reports.append(report)
        whose = f"{person_of(report)} on {project_of(report)}"
        notes += [f"No report of {whose} covers {gap}." for gap in _gaps(group.reports, period)]
        notes += _doubts(group.reports, whose)
    if not reports:
        raise Refusal(
            "No report covers that period, so nothing was merged. "
            "Widen --since and --until, or leave them out."
        )
    reports.sort(key=lambda report: (person_of(report).casefold(), project_of(report).casefold()))
    return Audit(reports, sources=list(sources), notes=notes)


def _grouped(pool: EventPool, sources: list[Checked]) -> list[_Group]:
    """Join each report's logs to their chains, newest first, so that an erasure holds."""
    groups: dict[tuple[str, str], _Group] = {}
    known: dict[str, list[tuple[MergedLog, _Group]]] = {}
    chain_ids = count()
    by_age = sorted(enumerate(sources), key=lambda pair: -clock.epoch(pair[1].report.generated))
    for source, checked in by_age:
        report = checked.report
        joined = [
            next(
                (k for k in known.get(log.store, ()) if not pool.forks_from(k[0].id, source, n)),
                None,
            )
            for n, log in enumerate(report.logs)
        ]
        # A log is one person's, though their address changed or an older report names nobody.
        group = next((pair[1] for pair in joined if pair), None)
        group = group or groups.setdefault(_whose(report), _Group())
        group.reports.append(report)
        for number, (head, found) in enumerate(zip(report.logs, joined, strict=True)):
            if (pair := found) is None:
                name = redact_built_in(head.worktree or f"{report.project} ({head.store[:4]})")
                while any(name == other.worktree for other in group.logs):
                    name += "'"
                pair = (MergedLog(next(chain_ids), name if group.logs else None), group)
                group.logs.append(pair[0])
                known.setdefault(head.store, []).append(pair)
            pool.join(pair[0].id, source, number)
            pair[0].parts.append(Part(checked, head))
    for log in (log for group in groups.values() for log in group.logs):
        log.erasures = pool.last_erasures(log.id)
    return list(groups.values())


def _whose(report: Report) -> tuple[str, str]:
    author, repository = report.author, report.repository
    person = author and (author.email or author.name)
    project = repository_key(repository.url) if repository and repository.url else None
    return (person or report.logs[0].store).casefold(), project or project_of(report)


def _merged(
    group: _Group, period: Period, events_of: Callable[[MergedLog], Iterator[Event]]
) -> Report:
    newest = group.reports[0]
    named = next((report for report in group.reports if report.author), newest)
    compiler = MergingCompiler(_scope_of(group.reports, period), newest.generated)
    for log in group.logs:
        compiler.add_merged_log(log, events_of(log), period)
    compiler.add_entries_from_outside(group.logs, group.reports, period)
    return Report(
        format=REPORT_FORMAT,
        project=redact_built_in(newest.project),
        author=named.author,
        repository=named.repository,
        tool_version=__version__,
        generated=newest.generated,
        scope=compiler.scope,
        head=newest.head,
        logs=[replace(log.parts[0].head, worktree=log.worktree) for log in group.logs],
        turn_context=compiler.turn_context,
        **compiler.sections(),
    )


def _scope_of(reports: list[Report], period: Period) -> Scope:
    """Return the time that the reports span within the period, and any filter that all share."""
    since, until = period.stamps()
    starts = [report.scope.since for report in reports]
    first = min(filter(None, starts), key=clock.epoch) if all(starts) else None
    last = max(map(end_of, reports), key=clock.epoch)
    task, session, branch = (
        values.pop() if len(values := {getattr(r.scope, key) for r in reports}) == 1 else None
        for key in ("task", "session", "branch")
    )
    return Scope(
        max(filter(None, (first, since)), key=clock.epoch, default=None),
        min(filter(None, (last, until)), key=clock.epoch),
        task,
        session,
        branch,
    )


def _doubts(reports: list[Report], whose: str) -> Iterator[str]:
    """Yield a note if the reports name several authors, and one if any was filtered."""
    people = list(dict.fromkeys(author_in_full(report) for report in reports if report.author))
    if len(people) > 1:
        yield f"The reports shown as {whose} name different authors: {listed(people)}."
    filters = list(dict.fromkeys(filter(None, map(filter_of, reports))))
    if filters and len(reports) > 1:
        yield f"Work of {whose} may be missing, since reports have {listed(filters)}."


def _gaps(reports: list[Report], period: Period) -> Iterator[str]:
    """Yield each stretch of over an hour between two reports."""
    covered = None
    for report in sorted(reports, key=lambda r: clock.epoch(r.scope.since) if r.scope.since else 0):
        start, end = report.scope.since, end_of(report)
        is_apart = covered and start and clock.epoch(start) - clock.epoch(covered) > clock.HOUR
        if covered and start and is_apart and period.overlaps(covered, start):
            yield f"{clock.to_minute(covered)} to {clock.to_minute(start)}"
        covered = max(covered or end, end, key=clock.epoch)
