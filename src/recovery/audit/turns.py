"""The model's turns as a report has them, and their models and tokens added up."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import cast

from recovery.audit.model import Ending, Tokens, Turn, TurnRun, Usage
from recovery.core import turns
from recovery.core.checks import Run, standing, summary_lines

_RUN_FIELDS = [one.name for one in fields(Run)]


def reported_turns(log: turns.Turns, worktree: str | None) -> Iterator[Turn]:
    """Yield a log's turns in order."""
    asking, last_to_change = set(), {}
    for session in log.by_session.values():
        asking.update([turn.seq] if (turn := turns.open_question(session)) else [])
        for changing in (turn for turn in session if turn.changes):
            last_to_change[changing.host, changing.session] = [changing]
    for turn in log.by_seq.values():
        shown = Turn(turn.seq, turn.at, turn.host, turn.session, worktree, turn.branch)
        shown.tasks, shown.continues = tuple(turn.tasks), turn.continues
        shown.ended, shown.ended_at, shown.cause = (
            cast(Ending, turn.ending),
            turn.ended_at,
            turn.cause,
        )
        shown.closing, shown.question = turn.reply, turn.question if turn.seq in asking else None
        shown.model, shown.tokens = turn.model, Tokens(*turn.tokens) if turn.tokens else None
        shown.files, shown.has_work = tuple(turn.files) if turn.changes else (), turn.has_work
        shown.pull_requests = tuple(turn.pull_requests)
        if turn.runs:
            later = last_to_change.get((turn.host, turn.session), [])
            runs = standing(turn.runs).runs
            shown.runs = tuple(reported_run(run, turns.is_outdated(run, later)) for run in runs)
            shown.checks = tuple(summary_lines(runs))
        yield shown


def reported_run(run: Run, is_stale: bool = False) -> TurnRun:
    return TurnRun(**{name: getattr(run, name) for name in _RUN_FIELDS}, stale=is_stale)


def usage_of(reported: Iterable[Turn]) -> Usage:
    usage, models = Usage(), set()
    for turn in reported:
        usage.turns += 1
        if turn.model:
            models.add(turn.model)
        if turn.tokens:
            usage.reported += 1
            usage.shared += len(turn.tasks) > 1
            usage.tokens = _summed(usage.tokens or Tokens(), turn.tokens)
    usage.models = sorted(models)
    return usage


def _summed(one: Tokens, other: Tokens) -> Tokens:
    return Tokens(one.input + other.input, one.output + other.output, one.cached + other.cached)
