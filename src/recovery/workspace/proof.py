"""The proof of a task's work: the request behind it, the files changed and the checks observed."""

from recovery import clock
from recovery.activity import stream
from recovery.activity.digest import checks_summary
from recovery.activity.stream import Row
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.events import source_key
from recovery.core.observed import FAILED, PASSED
from recovery.core.prompts import request_in
from recovery.core.recorder import Recorder
from recovery.core.state import State
from recovery.core.tasks import Task
from recovery.jsonio import Json
from recovery.sentences import both_ends_of
from recovery.text import one_line
from recovery.workspace.view import StoreView

_LONGEST_REQUEST = 600
_MOST_FILES = 30


def observed_checks(view: StoreView, task: Task) -> list[Row]:
    """Return the checks that any session ran while the task was current, oldest first."""
    created = clock.epoch(task.created)
    rows = [
        row
        for session in (view.state.sessions.values() if view.settings.activity_days else ())
        if session.is_working or clock.epoch(session.last_at) >= created
        for row in stream.read_rows(view.store, Actor(session.host, session.id), {"task": task.id})
    ]
    return sorted(rows, key=lambda row: row.moment)


def record_deciding_check(recorder: Recorder, task: Task, rows: list[Row]) -> None:
    """Log the run that decides the task's label, unless a later check is on record."""
    row = _deciding_run(rows)
    if row and not (task.check and clock.epoch(task.check.at) >= row.moment):
        recorder.record(
            schema.CheckObserved(
                check=source_key(row.at, task.id)[:8],
                task=task.id,
                command=row.check,
                outcome=row.outcome,
                tree=row.tree if row.tree.isalnum() else None,
                updated=clock.stamp(row.moment),
            )
        )


def record_observed_tests(recorder: Recorder, turn: list[Row]) -> None:
    """At a turn's end, log each open task's latest test run: one event, however many runs."""
    for task_id in dict.fromkeys(row.task for row in turn):
        if task := recorder.state.tasks.get(task_id):
            tests = [row for row in turn if row.task == task_id and row.check_kind == stream.TEST]
            record_deciding_check(recorder, task, tests)


def proof_fields(view: StoreView, task: Task, changed: list[str], checks: list[Row]) -> Json:
    """Return the keys of `task.moved` that hold the proof, but for the closing words."""
    files = list(dict.fromkeys([*task.changed, *changed]))
    more = [f"and {len(files) - _MOST_FILES} more"] if len(files) > _MOST_FILES else []
    sent = [event.payload for seq in task.request_seqs if (event := view.log.event(seq))]
    requests = [request_in(prompt.text) for prompt in sent if isinstance(prompt, schema.PromptSent)]
    request = " Then: ".join(both_ends_of(text, _LONGEST_REQUEST) for text in requests if text)
    return {
        "request": request or None,
        "request_from": " ".join(map(str, task.request_seqs)) if request else None,
        "edited": "\n".join([*map(one_line, files[:_MOST_FILES]), *more]) or None,
        "checks": checks_summary(checks),
    }


def closing_fields(view: StoreView, task: Task) -> Json:
    """Return the last reply about the task, if its turn is over. Otherwise its end brings one."""
    seq = _last_reply_about(view.state, task)
    event = view.log.event(seq) if seq else None
    ended = event.payload if event else None
    if isinstance(ended, schema.TurnEnded) and (closing := ended.closing or ended.reply):
        return {"closing": closing, "closing_from": str(seq)}
    return {}


def _last_reply_about(state: State, task: Task) -> int:
    involved = [session for session in state.sessions.values() if session.worked_on(task.id)]
    if not involved or involved[-1].is_working or involved[-1].reply is None:
        return 0
    # A session that has moved on to another task was last speaking of that one.
    return (
        involved[-1].reply_seq
        if task.id in (involved[-1].prompt_task, *involved[-1].tasks[-1:])
        else 0
    )


def _deciding_run(rows: list[Row]) -> Row | None:
    """Return the latest test with a known outcome, or a later lint or build that still fails."""
    mended = {stream.SCRIPT}
    for row in reversed(rows):
        if row.check_kind in mended:
            continue
        if row.outcome == FAILED or (row.outcome, row.check_kind) == (PASSED, stream.TEST):
            return row
        if row.outcome == PASSED:
            mended.add(row.check_kind)
    return None
