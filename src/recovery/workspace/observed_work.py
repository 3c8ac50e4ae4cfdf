"""Moving the edits, commits and checks in the sessions' activity into the log.

Hooks append rows without a lock. Every full transaction logs the new ones before anything else,
so the tasks that they are given to are those that were open when the work was done.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import field
from itertools import groupby, pairwise

from recovery import clock
from recovery.activity import stream
from recovery.activity.digest import latest_edits
from recovery.activity.stream import Row
from recovery.core import schema
from recovery.core.actor import Actor, plain_id
from recovery.core.checks import Run, split_name, standing
from recovery.core.events import Event, source_key
from recovery.core.observed import (
    CHECK_KINDS,
    DELIVERY_STEPS,
    FAILED,
    NO_TEST_RAN,
    NOT_STARTED,
    PASSED,
    UNKNOWN,
)
from recovery.core.state import State
from recovery.core.turns import FAILED as TURN_FAILED
from recovery.core.turns import turn_at
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.layout import Store
from recovery.text import one_line
from recovery.worktree import LISTED_FILES

_WORK = (stream.EDIT, stream.COMMIT, stream.PULL_REQUEST, stream.UNSEEN)
_LOGGED_APART = (stream.COMMAND, stream.PLAN, stream.DELIVERY)
# A file's time is coarse, and another stream may be written while these are looked at.
_FILE_TIME_SLACK = 3 * 10**9
# A tool's hook reports its edit this long after the write, at most.
_REPORTED_WITHIN = 2
_A_COUNT = r"(?i)\b(?:pass|fail)\w*[:=] ?\d|\d (?:tests? )?(?:pass|fail)"
_LONGEST_HINT = 120


@lean_dataclass()
class Unlogged:
    """A session's rows that are not in the log. `until` marks the last of them."""

    actor: Actor
    rows: list[Row]
    until: str


@lean_dataclass()
class _Report:
    """That a session changed a file at some moment."""

    session_key: str
    moment: float
    is_by_tool: bool = True


@lean_dataclass()
class _Batch:
    """Rows that become one `turn.worked`."""

    rows: list[Row] = field(default_factory=list)

    def take(self) -> Iterator[tuple[schema.ObservedWork, str]]:
        rows, self.rows = self.rows, []
        edits = latest_edits(rows)
        for start in range(0, max(len(edits), bool(rows)), LISTED_FILES):
            part, is_last = edits[start : start + LISTED_FILES], start + LISTED_FILES >= len(edits)
            commits = [row.id for row in rows if _is_commit(row) and is_last]
            opened = [row.text for row in rows if row.kind == stream.PULL_REQUEST and is_last]
            worked = schema.TurnWorked(
                changed=[row.path for row in part] or None,
                lines=[row.line for row in part] if any(row.line for row in part) else None,
                began=clock.stamp(max(0, min(map(_began, rows)))),
                commits=commits or None,
                pull_requests=opened or None,
                partial=any(row.kind == stream.UNSEEN for row in rows) or None,
            )
            yield worked, max((row.at for row in rows), key=clock.epoch)


def sessions_with_new_rows(store: Store, state: State, checkpoint: Checkpoint) -> list[Actor]:
    """Return the sessions whose activity may have grown since the last look, and note this look."""
    since, actors = checkpoint.activity_seen - _FILE_TIME_SLACK, {}
    for path in stream.all_stream_files(store):
        actor, written = stream.actor_of(path), (files.signature(path) or [0, 0])[1]
        session = state.sessions.get(actor.key)
        is_named_well = (actor.host or "").isalnum() and plain_id(actor.session) == actor.session
        # A clock that is set back hides a write from the file's time.
        if is_named_well and (written >= since or (session and session.is_working)):
            actors[actor.key] = actor
        checkpoint.activity_seen = max(checkpoint.activity_seen, written)
    return list(actors.values())


def unlogged(store: Store, state: State, actor: Actor, before: float = math.inf) -> Unlogged | None:
    """Return a session's new rows, up to the first from that moment on; None if it has none."""
    rows, until = [], ""
    for row, mark in stream.rows_after(store, actor, state.logged_until.get(actor.key)):
        if row.moment >= before:
            break
        rows.append(row)
        until = mark
    return Unlogged(actor, rows, until) if rows else None


def drop_others_edits(state: State, sessions: list[Unlogged]) -> None:
    """Take out each scanned edit that someone had reported by the time its command ended."""
    scanned = {row.path for one in sessions for row in one.rows if row.status == stream.SCANNED}
    reports: dict[str, list[_Report]] = {path: [] for path in scanned}
    for key, session in state.sessions.items() if scanned else ():
        for change in (change for turn in session.turns for change in turn.changes):
            reports.get(change.path, []).append(_Report(key, change.ended))
    for one in sessions:
        for row in (row for row in one.rows if row.kind == stream.EDIT):
            report = _Report(one.actor.key, row.moment, row.status != stream.SCANNED)
            reports.get(row.path, []).append(report)
    for one in sessions:
        one.rows = [
            row
            for row in one.rows
            if row.status != stream.SCANNED or not _was_reported(row, one.actor, reports[row.path])
        ]


def commit_moments(sessions: list[Unlogged]) -> list[float]:
    return sorted(row.moment for one in sessions for row in one.rows if _is_commit(row))


def events_for(state: State, work: Unlogged, commits: Sequence[float] = ()) -> list[Event]:
    """Return the events for a session's new rows, each under the time of its last row.

    No event spans the moment of a commit, so each edit is on the right side of it.
    """
    session = state.sessions.get(work.actor.key)
    turns = session.turns if session else []

    def part_of(row: Row) -> tuple[int, bool, int]:
        turn, stretch = turn_at(turns, row.moment), bisect_left(commits, row.moment)
        if turn is None:
            return 0, False, stretch
        is_late = turn.ended_at is not None and row.moment > clock.epoch(turn.ended_at)
        return turn.seq, is_late, stretch

    payloads: list[tuple[schema.ObservedWork, str]] = []
    for (seq, is_after_end, _), group in groupby(work.rows, part_of):
        rows = [row for row in group if row.kind in (*_WORK, *_LOGGED_APART)]
        found = list(_payloads(rows))
        has_failed = any(turn.seq == seq and turn.ending == TURN_FAILED for turn in turns)
        if rows and not found and is_after_end and has_failed:  # It shows that the agent went on.
            found = [(schema.TurnWorked(), rows[-1].at)]
        payloads += found
    plans = [row for row in work.rows if row.kind in stream.PLANNING_KINDS]
    if plans and not payloads:  # They must not be taken in twice.
        payloads = [(schema.TurnWorked(), plans[-1].at)]
    if payloads:
        payloads[-1][0].until = work.until or None
    return [Event.of(about, at, work.actor.host, work.actor.session) for about, at in payloads]


def _is_commit(row: Row) -> bool:
    return row.kind == stream.COMMIT and schema.is_token(row.id)


def _began(row: Row) -> float:
    return row.moment - min(max(0, row.millis), 1000 * clock.DAY) / 1000


def _was_reported(row: Row, actor: Actor, reports: list[_Report]) -> bool:
    began = _began(row)
    for report in reports:
        is_anothers_tool = report.is_by_tool and report.session_key != actor.key
        if began < report.moment < row.moment + (_REPORTED_WITHIN if is_anothers_tool else 0):
            return True
    return False


def _payloads(rows: list[Row]) -> Iterator[tuple[schema.ObservedWork, str]]:
    """Yield one turn's work in order, without the runs that a later one among them replaced."""
    runs = [_run_of(row, place) for place, row in enumerate(rows) if row.check]
    _carry_counts_over(runs, rows)
    kept = {run.seq: run for run in standing(runs).runs}
    batch = _Batch()
    for place, row in enumerate(rows):
        if row.kind in _WORK:
            batch.rows.append(row)
        if row.kind in (stream.COMMIT, stream.PLAN, stream.DELIVERY) or place in kept:
            yield from batch.take()
        if row.kind == stream.DELIVERY and row.status in DELIVERY_STEPS:
            yield _observed_delivery(row), row.at
        if row.kind == stream.PLAN:
            yield schema.PlanApproved(text=row.text), row.at
        if place in kept:
            yield _observed_check(kept[place]), row.at
    yield from batch.take()


def _carry_counts_over(runs: list[Run], rows: list[Row]) -> None:
    """Give a run that only listed its failures the counts of the same run just before it."""
    for before, run in pairwise(runs):
        is_repeat = run.name == before.name and run.outcome == before.outcome == FAILED
        has_edits = any(row.kind in _WORK for row in rows[before.seq : run.seq])
        if is_repeat and not (has_edits or run.failed):
            run.runner, run.passed, run.failed = before.runner, before.passed, before.failed


def _outcome_of(row: Row) -> str:
    return row.outcome if row.outcome in (PASSED, FAILED) else UNKNOWN


def _run_of(row: Row, place: int) -> Run:
    """Return a row's run. Anyone can edit a row, so what the log takes unredacted is checked."""
    command, folder = split_name(row.check) if row.folder else (row.check, "")
    kind = row.check_kind if row.check_kind in CHECK_KINDS else CHECK_KINDS[-1]
    run = Run(command, _outcome_of(row), row.at, kind, folder, seq=place)
    run.passed, run.failed, run.failure = row.passed, row.failed, row.failure or None
    run.remark = row.remark if row.remark in (NO_TEST_RAN, NOT_STARTED) else None
    run.runner = row.runner if schema.is_token(row.runner) and row.runner else None
    if run.outcome == UNKNOWN and not run.remark:
        counting = [line for line in row.output.splitlines() if re.search(_A_COUNT, line)]
        run.hint = one_line(counting[-1], _LONGEST_HINT) if counting else None
    run.tree = row.tree if row.tree.isalnum() else None
    return run


def _observed_delivery(row: Row) -> schema.DeliveryObserved:
    return schema.DeliveryObserved(
        kind=row.status,
        outcome=_outcome_of(row),
        failure=row.failure or None,
        ref=row.path or None,
        number=row.id if row.id.isdecimal() else None,
    )


def _observed_check(run: Run) -> schema.CheckObserved:
    return schema.CheckObserved(
        check=source_key(run.at, run.seq)[:8],
        command=run.command,
        folder=run.folder or None,
        kind=run.kind,
        outcome=run.outcome,
        remark=run.remark,
        runner=run.runner,
        passed=run.passed or None,
        failed=run.failed or None,
        failure=run.failure,
        tree=run.tree,
        output=run.hint,
    )
