"""The commits, pushes and CI runs that failed, and that nothing has settled since."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from recovery import clock
from recovery.audit.model import Report, Turn, TurnContext
from recovery.changes.commits import GIT_LOG
from recovery.core.observed import CI, COMMIT, FAILED, PUSH
from recovery.core.turns import Delivery
from recovery.git import Git


@dataclass
class Failure:
    delivery: Delivery
    turn: Turn


def standing_failures(turns: list[Turn], since: float) -> list[Failure]:
    """Return those from that moment on which no later try in their work tree has replaced."""
    tries = [Failure(one, turn) for turn in turns for one in turn.deliveries]
    standing: dict[str | None, list[Failure]] = defaultdict(list)
    for new in sorted(tries, key=lambda one: clock.epoch(one.delivery.at)):
        kept = standing[new.turn.worktree]
        kept[:] = [old for old in kept if not new.delivery.settles(old.delivery)]
        if new.delivery.outcome == FAILED and clock.epoch(new.delivery.at) > since:
            kept.append(new)
    return [failure for kept in standing.values() for failure in kept]


def open_failures(report: Report, since: float) -> list[Failure]:
    """Return the standing ones that git did not show to be overtaken when the report was made."""
    settled = {(c.worktree, c.seq, step) for c in report.turn_context for step in c.settled}
    return [
        one
        for one in standing_failures(report.turns, since)
        if (one.turn.worktree, one.turn.seq, one.delivery.step) not in settled
    ]


def settled_in_git(git: Git, failures: list[Failure]) -> Iterator[TurnContext]:
    """People often do by hand what their agent could not, and no hook sees that."""
    is_settled = {COMMIT: _was_committed_since, PUSH: _is_all_pushed, CI: _was_pushed_since}
    for failure in failures:
        step, ref = failure.delivery.step, failure.delivery.ref or failure.turn.branch
        if step in is_settled and is_settled[step](git, ref, clock.epoch(failure.delivery.at)):
            yield TurnContext(failure.turn.worktree, failure.turn.seq, settled=(step,))


def _was_committed_since(git: Git, ref: str | None, moment: float) -> bool:
    times = git.ask(*GIT_LOG, "-1", "--format=%ct", *git.by_user(), _tip(ref), "--")
    return times is None or any(int(second) > moment for second in times.split())


def _is_all_pushed(git: Git, ref: str | None, moment: float) -> bool:
    """Return whether a remote has all that the branch had then, or a rebased copy of it."""
    times = git.ask(*GIT_LOG, "--format=%at", _tip(ref), "--not", "--remotes", "--")
    return all(int(second) > moment for second in (times or "").split())


def _was_pushed_since(git: Git, ref: str | None, moment: float) -> bool:
    layout = ("--date=unix", "--format=%gd %gs")
    moves = git.ask(*GIT_LOG, "--walk-reflogs", *layout, "--remotes", "--") or ""
    name = f"/{re.escape(ref)}" if ref else ""
    times = re.findall(rf"(?m){name}@\{{(\d+)\}} update by push$", moves)
    return any(int(second) > moment for second in times)


def _tip(ref: str | None) -> str:
    return f"refs/heads/{ref}" if ref else "HEAD"
