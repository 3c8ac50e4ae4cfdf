"""Short phrases that every rendering of a report shares. No report stores them."""

import hashlib
from collections import Counter

from recovery import clock
from recovery.audit.model import Entry, Report, TaskReport, Tokens, Turn, Usage
from recovery.core.tasks import in_words
from recovery.text import counted, listed

NOT_REPORTED = "not reported"
ENDINGS = {
    "answered": "answered",
    "interrupted": "interrupted",
    "failed": "failed",
    "cut_off": "no recorded end",
    "joined": "followed by another prompt",
    "unknown": "outcome not recorded",
}


def person_of(report: Report) -> str:
    author = report.author
    return (
        author and (author.name or author.email)
    ) or f"Unnamed author {report.logs[0].store[:4]}"


def author_in_full(report: Report) -> str:
    author = report.author
    return (
        f"{author.name} ({author.email})"
        if author and all(vars(author).values())
        else person_of(report)
    )


def project_of(report: Report) -> str:
    return report.repository.name if report.repository else report.project


def end_of(report: Report) -> str:
    return min(report.scope.until or report.generated, report.generated, key=clock.epoch)


def period_of(reports: list[Report]) -> str:
    """Return the time that the reports span, and a single report's filter."""
    starts = [report.scope.since for report in reports]
    first = min(filter(None, starts), key=clock.epoch) if all(starts) else None
    end = max(map(end_of, reports), key=clock.epoch)
    zone = f" (UTC{first[-6:]})" if first and first[-6:] != end[-6:] else ""
    start = clock.to_minute(first) + zone if first else "The start of the record"
    only = filter_of(reports[0]) if len(reports) == 1 else ""
    return ", ".join(filter(None, [f"{start} to {clock.to_minute(end)} (UTC{end[-6:]})", only]))


def filter_of(report: Report) -> str:
    """Return what narrows it besides its period, such as `branch main only`."""
    filters = ((key, getattr(report.scope, key)) for key in ("task", "session", "branch"))
    return ", ".join(f"{key} {value} only" for key, value in filters if value)


def anchor_of(report: Report, *names: str | None) -> str:
    """Return an id for a place in a page. It is a hash, since a report's names may be anything."""
    key = repr((report.head, report.logs[0].store, *names)).encode()
    return f"at-{hashlib.sha256(key).hexdigest()[:10]}"


def time_in_states(task: TaskReport) -> str:
    totals: dict[str, int] = {}
    for span in task.spans:
        totals[span.status] = totals.get(span.status, 0) + span.seconds
    return ", ".join(
        f"{in_words(status)} {clock.span(seconds)}" for status, seconds in totals.items()
    )


def blocked_earlier(report: Report) -> int:
    """Return how many tasks were blocked in the period and are not at its end."""
    blockers = report.overview.blockers
    return len({(blocker.worktree, blocker.task) for blocker in blockers}) - report.summary.blocked


def entries_in_words(entries: list[Entry]) -> str:
    kinds = Counter(entry.kind for entry in entries)
    counts = [
        counted(kinds.pop(k), k) for k in ("prompt", "check", "decision", "commit") if k in kinds
    ]
    rest = [counted(kinds.total(), "other line" if counts else "line")] if kinds else []
    return ", ".join([*counts, *rest]) or "No prompt or change in this period"


def tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({number:,})" for name, number in counts.items()) or "none"


def usage_in_words(usage: Usage | None) -> str:
    usage = usage or Usage()
    text = f"Model: {listed(usage.models, 3) or NOT_REPORTED}. Tokens: {_tokens(usage.tokens)}"
    if 0 < usage.reported < usage.turns:
        text += (
            f", from {usage.reported:,} of {counted(usage.turns, 'turn')}; the rest {NOT_REPORTED}"
        )
    return f"{text}."


def task_usage_in_words(task: TaskReport) -> str:
    shared = task.usage.shared if task.usage else 0
    note = f" That includes {counted(shared, 'turn')} shared with other tasks." if shared else ""
    return usage_in_words(task.usage) + note


def turn_facts(turn: Turn) -> list[str]:
    """Return what is known of a turn besides its words."""
    facts = [] if turn.ended == "answered" else [ENDINGS[turn.ended].capitalize()]
    if turn.files:
        facts.append(f"Changed: {listed(list(turn.files), 8)}")
    if turn.checks:
        facts.append(f"Checks observed: {'; '.join(turn.checks)}")
    if turn.model or turn.tokens:
        facts.append(f"Model: {turn.model or NOT_REPORTED}. Tokens: {_tokens(turn.tokens)}")
    return facts


def _tokens(tokens: Tokens | None) -> str:
    if tokens is None:
        return NOT_REPORTED
    cached = f" ({tokens.cached:,} cached)" if tokens.cached else ""
    return f"{tokens.input:,} in{cached}, {tokens.output:,} out"
