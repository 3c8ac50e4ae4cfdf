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

    @property
    def key(self) -> str:
        return f"{self.delivery.step} {self.delivery.at}"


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
    settled = {(c.worktree, key) for c in report.turn_context for key in c.settled}
    failures = standing_failures(report.turns, since)
    if report.scope.task or report.scope.session:  # A later look at CI may be left out.
        failures = [one for one in failures if one.delivery.step != CI]
    return [one for one in failures if (one.turn.worktree, one.key) not in settled]


def settled_in_git(git: Git, failures: list[Failure]) -> Iterator[TurnContext]:
    """Yield a context for each that git shows settled. No hook sees what people do by hand."""
    is_settled = {COMMIT: _was_committed_since, PUSH: _is_all_pushed, CI: _was_pushed_since}
    for one in failures:
        if one.delivery.step in is_settled and is_settled[one.delivery.step](git, one):
            yield TurnContext(one.turn.worktree, one.turn.seq, settled=(one.key,))


def _was_committed_since(git: Git, failure: Failure) -> bool:
    times = _times_on_branch(git, failure, ["-1", "--format=%ct", *git.by_user()], [])
    return any(second > clock.epoch(failure.delivery.at) for second in times or ())


def _is_all_pushed(git: Git, failure: Failure) -> bool:
    """Return whether a remote has all that the branch had then, or a rebased copy of it."""
    times = _times_on_branch(git, failure, ["--format=%at"], ["--not", "--remotes"])
    return times is not None and all(one > clock.epoch(failure.delivery.at) for one in times)


def _was_pushed_since(git: Git, failure: Failure) -> bool:
    layout, ref = ("--date=unix", "--format=%gd %gs"), failure.delivery.ref
    moves = git.ask(*GIT_LOG, "--walk-reflogs", *layout, "--remotes", "--") or ""
    name = f"/{re.escape(ref)}" if ref else ""
    times = re.findall(rf"(?m){name}@\{{(\d+)\}} update by push$", moves)
    return any(int(second) > clock.epoch(failure.delivery.at) for second in times)


def _times_on_branch(
    git: Git, failure: Failure, options: list[str], limits: list[str]
) -> list[int] | None:
    """Ask `git log` about its ref. That may be mistyped, renamed or erased, so others stand in."""
    ref, branch = failure.delivery.ref, failure.turn.branch
    named = [f"refs/heads/{ref}", f"refs/tags/{ref}"] if ref else []
    named += [f"refs/heads/{branch}"] if branch else []
    for tip in [*named, "HEAD"]:
        if (output := git.ask(*GIT_LOG, *options, tip, *limits, "--")) is not None:
            return [int(word) for word in output.split() if word.isdecimal()]
    return None
