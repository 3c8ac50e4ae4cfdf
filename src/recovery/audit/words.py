"""Short phrases that every rendering of a report shares. No report stores them."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import takewhile

from recovery import clock
from recovery.audit.model import Report, TaskReport, Tokens, Turn, TurnRun, Usage
from recovery.core.check_scope import scope_of
from recovery.core.checks import OBSERVED, Run, standing
from recovery.core.observed import (
    BUILD,
    CI,
    COMMIT,
    FAILED,
    LINT,
    PASSED,
    PUSH,
    SCRIPT,
    TEST,
    UNKNOWN,
)
from recovery.core.tasks import in_words
from recovery.core.turns import Delivery
from recovery.text import counted, listed, one_line

NOT_REPORTED = "not reported"
# How a turn ended, where that was not with a reply.
ENDINGS = {
    "interrupted": "Interrupted.",
    "failed": "The agent stopped on an error.",
    "cut_off": "The agent had not finished: the session was cut off, or is still running.",
    "joined": "Another prompt came before the reply.",
    "unknown": "What came of it is not on record.",
}
_CHECKS = {TEST: "Tests", LINT: "A lint or type check", BUILD: "The build", SCRIPT: "A script"}
_DELIVERIES = {
    (COMMIT, FAILED): "A commit failed",
    (PUSH, FAILED): "A push failed",
    (PUSH, PASSED): "Pushed",
    (CI, FAILED): "CI failed",
    (CI, PASSED): "CI passed",
}
_COMMAND = 60
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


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


def moment(at: str) -> str:
    """Return a timestamp as `30 Dec 2026, 14:05`, in the zone that it was recorded in."""
    when = datetime.fromisoformat(at)
    return f"{when.day} {_MONTHS[when.month - 1]} {when.year}, {when:%H:%M}"


def period_of(reports: list[Report]) -> str:
    """Return the time that the reports span, and a single report's filter."""
    starts = [r.scope.since or next((turn.at for turn in r.turns), None) for r in reports]
    first = min(filter(None, starts), key=clock.epoch, default=None)
    end = max(map(end_of, reports), key=clock.epoch)
    zone = f" (UTC{first[-6:]})" if first and first[-6:] != end[-6:] else ""
    start = moment(first) + zone if first else "The start of the record"
    only = filter_of(reports[0]) if len(reports) == 1 else ""
    return ", ".join(filter(None, [f"{start} to {moment(end)} (UTC{end[-6:]})", only]))


def filter_of(report: Report) -> str:
    """Return what narrows it besides its period, such as `branch main only`."""
    filters = ((key, getattr(report.scope, key)) for key in ("task", "session", "branch"))
    return ", ".join(f"{key} {value} only" for key, value in filters if value)


def anchor_of(report: Report, *names: object) -> str:
    """Return an id for a place in a page. It is a hash, since a report's names may be anything."""
    key = repr((report.head, report.logs[0].store, *names)).encode()
    return f"at-{hashlib.sha256(key).hexdigest()[:10]}"


def time_in_states(task: TaskReport) -> str:
    totals: dict[str, int] = {}
    for span in task.spans:
        totals[span.status] = totals.get(span.status, 0) + span.seconds
    return ", ".join(
        f"{clock.span(seconds)} {in_words(status)}" for status, seconds in totals.items() if seconds
    )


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


def turn_facts(turn: Turn) -> list[str]:
    """Return what is known of a turn besides its words and its checks."""
    facts = [] if turn.ended == "answered" else [ENDINGS[turn.ended]]
    if turn.files:
        facts.append(f"Changed {listed(list(turn.files), 8)}.")
    if turn.said:
        facts.append(f"It last said: “{one_line(turn.said)}”")
    for delivery in turn.deliveries:
        if said := delivery_in_words(delivery):
            facts.append(sentence(": ".join(filter(None, [said, reason_of(delivery)])), 400))
    if turn.pull_requests:
        facts.append(f"Opened {listed(list(turn.pull_requests))}")
    if turn.model or turn.tokens:
        facts.append(f"Model: {turn.model or NOT_REPORTED}. Tokens: {_tokens(turn.tokens)}.")
    return facts


def delivery_in_words(delivery: Delivery) -> str:
    """Return such as `A push failed`; nothing where git has it, or nothing is known."""
    return _DELIVERIES.get((delivery.step, delivery.outcome), "")


def reason_of(delivery: Delivery) -> str:
    return one_line("; ".join((delivery.failure or "").splitlines()[:2]), 200)


def is_filtered(run: Run) -> bool:
    scope = scope_of(run.command, run.folder)
    return scope is not None and scope.is_filtered


def breadth_of(run: Run) -> tuple[bool, int, bool]:
    """Return what sorts runs from the narrowest to the widest."""
    scope = scope_of(run.command, run.folder)
    return not is_filtered(run), run.passed, scope is None or "" in scope.targets


def outcome_of(run: Run) -> str:
    """Return how a run ended, as `41 tests passed` or `The build failed`."""
    what = _CHECKS.get(run.kind, "A check")
    if run.outcome == UNKNOWN:
        why = "the result could not be read" if run.hint else "the result was not seen"
        return f"{what}: {run.remark}" if run.remark else f"{what} ran, but {why}"
    if run.kind == TEST and run.outcome == FAILED and run.failed:
        others = f", {run.passed:,} passed" if run.passed else ""
        return f"{counted(run.failed, 'test')} failed{others}"
    if run.kind == TEST and run.outcome == PASSED and run.passed:
        return f"{counted(run.passed, 'test')} passed"
    return f"{what} {run.outcome}"


def run_in_words(run: Run) -> str:
    """Return its outcome, the start of its command, and what failed."""
    command = re.sub(r"^(?:\w+=\S* +)+", "", one_line(run.command))
    if len(command) > _COMMAND:
        command = f"{command[:_COMMAND].rsplit(' ', 1)[0]} …"
    named = f": {one_line(run.what_failed.partition(' | ')[0], 120)}" if run.what_failed else ""
    return f"{outcome_of(run)} ({command}){named}"


def checks_in_words(runs: Iterable[Run], in_session: Sequence[Run] = ()) -> str:
    """Return the failures that stand; or else the last test that passed, or the last run."""
    stands = standing(runs)
    if stands.failures:
        said = failures_in_words(stands.failures[-2:], in_session or stands.runs)
        last = stands.failures[-1]
        earlier = [run for run in stands.passes if run.seq < last.seq and last.kind != TEST]
        return " ".join([said, *(f"Before that: {run_in_words(run)}." for run in earlier[-1:])])
    known = [run for run in stands.runs if run.outcome != UNKNOWN]
    for run in (stands.passes or known or stands.runs)[-1:]:
        said = sentence(run_in_words(run), 240)
        if run.hint:
            said = f"{said} It printed “{run.hint}”."
        elif run.outcome == UNKNOWN and run.how == OBSERVED and not run.remark:
            return f"{said} That happens when a run is in the background, or its output is cut."
        return f"{said} Files changed after that." if is_stale(run) else said
    return ""


def failures_in_words(failures: list[Run], in_session: Sequence[Run]) -> str:
    """Return them, with what is known to have happened since the last."""
    said, last = [sentence(run_in_words(run), 240) for run in failures], failures[-1]
    later = [run for run in in_session if run.seq > last.seq]
    if is_stale(last):
        said.append(f"That was on {moment(last.at)}. Files changed after that.")
    if any(run.outcome == UNKNOWN and run.kind == last.kind for run in later):
        said.append("It was run again, and that result was not seen.")
    return " ".join(filter(None, [*said, tests_since(last.seq, later)]))


def tests_since(seq: int, in_session: Sequence[Run]) -> str:
    """Return the last run of tests after that event if it failed, or else the largest pass."""
    later = takewhile(lambda run: run.seq > seq, reversed(in_session))
    tests = [run for run in later if run.kind == TEST and run.outcome != UNKNOWN]
    if not tests:
        return ""
    if tests[0].outcome == FAILED:
        return f"Later in the session: {outcome_of(tests[0])}."
    largest = max((run for run in tests if run.outcome == PASSED), key=lambda run: run.passed)
    return f"Later in the session: {run_in_words(largest)}."


def is_stale(run: Run) -> bool:
    return isinstance(run, TurnRun) and run.stale


def sentence(text: str, limit: int = 160) -> str:
    line = one_line(text, limit)
    return line if line.endswith((".", "!", "?", "…")) else f"{line}."


def _tokens(tokens: Tokens | None) -> str:
    if tokens is None:
        return NOT_REPORTED
    cached = f" ({tokens.cached:,} cached)" if tokens.cached else ""
    return f"{tokens.input:,} in{cached}, {tokens.output:,} out"
