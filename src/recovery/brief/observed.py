"""Telling one session's story as data: how it ended, what was said, and what was done."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise, takewhile

from recovery import clock
from recovery.activity import stream
from recovery.activity.digest import current_todos
from recovery.activity.rows import cut_reply
from recovery.activity.stream import Row
from recovery.brief.model import (
    STILL_OPEN,
    Observed,
    ObservedAnswer,
    ObservedCommand,
    ObservedEdit,
    ObservedSubagent,
    Request,
)
from recovery.brief.plans import asks_for_more_of_a_plan
from recovery.brief.record import SessionRecord
from recovery.brief.subagents import subagents_in
from recovery.brief.switching import resume_command
from recovery.core import schema, sessions, turns
from recovery.core.changes import latest_of_each
from recovery.core.checks import OBSERVED, Run
from recovery.core.observed import FAILED, TEST, AgentReply, Compaction, Failure, Rejection
from recovery.core.observed import Prompt as SentPrompt
from recovery.core.prompts import picks_an_option
from recovery.core.sessions import Prompt
from recovery.core.tasks import Task
from recovery.core.turns import Turn
from recovery.store.long_text import redact_both_ends
from recovery.text import clip

_MOST_LISTED = 20
_SAID_BEFORE = 2
# A session often opens with a greeting or a command, before it says what it is about.
_FIRST_REQUESTS = 3


def story_of(
    record: SessionRecord,
    is_own: bool,
    request: Prompt,
    earlier: list[SessionRecord],
    changed_at: float,
) -> Observed:
    """Return a session's story. `request` may be of one of the `earlier` ones, which it continues.

    A check from before `changed_at` is marked as stale.
    """
    rows = [row for one in (*earlier, record) for row in one.rows]
    worked = [turn for one in (*earlier, record) for turn in one.turns]
    changes = latest_of_each(change for turn in worked for change in turn.changes)
    stands = record.standing_of([run for turn in worked for run in turn.runs])
    ended, cause = _ending(record)
    context, said = _words(record, ended)
    asked_at = clock.epoch(request.at)
    finished = [clock.epoch(task.updated) for task in _tasks(record) if task.evidence]
    # All before this moment was work that is finished.
    settled_at = max((moment for moment in finished if moment <= asked_at), default=0)
    plans = [row for row in rows if row.kind == stream.PLAN][-1:]
    if plans and not asks_for_more_of_a_plan(request.text):
        commits = [r.moment for r in rows if r.kind == stream.COMMIT and r.moment < asked_at]
        plans = [] if plans[0].moment < max([0, *finished, *commits]) else plans
    checks = [
        replace(
            _check(run, asked_at, changed_at, worked),
            of_finished_work=clock.epoch(run.at) < settled_at,
        )
        for run in stands.runs
        if run.how == OBSERVED
    ]
    return Observed(
        host=record.session.host,
        session=record.session.id,
        ended=ended,
        cause=cause,
        at=record.last_heard,
        branch=_branch(record),
        own=is_own,
        continued=record.is_continuation,
        resume_command=resume_command(record.session),
        request=request.text,
        ref=_ref(record, request),
        earlier_requests=_earlier_requests(record),
        context=context,
        said=said[-1] if said else None,
        said_before=said[-1 - _SAID_BEFORE : -1],
        plan=plans[-1].text if plans else None,
        plan_since_request=bool(plans) and plans[-1].moment >= asked_at,
        todos=[{"text": todo.text, "status": todo.status} for todo in current_todos(rows)],
        edits=[
            ObservedEdit(change.path, change.line, change.ended >= asked_at)
            for change in changes[-_MOST_LISTED:]
        ],
        commands=observed_commands(rows, asked_at, changed_at),
        checks=checks,
        question=record.question,
        running=record.is_running,
        answers=_answers(record, asked_at, settled_at),
        subagents=_subagents(record, ended, asked_at),
        compaction=None if ended == "answered" else _compaction(record, asked_at),
    )


def _tasks(record: SessionRecord) -> list[Task]:
    """Return the tasks that it worked on, the completed ones first."""
    known = (*record.view.state.recently_done, *record.view.state.tasks.values())
    key = record.actor.key
    return [task for task in known if key in task.sessions and not task.is_todo]


def _subagents(record: SessionRecord, ended: str, asked_at: float) -> list[ObservedSubagent]:
    def notices() -> Iterator[tuple[float, str]]:
        for event in record.events:
            if isinstance(sent := event.payload, schema.PromptSent):
                yield clock.epoch(event.at), sent.text
        # One that comes in mid-turn fires no hook.
        for entry in record.transcript.entries:
            if isinstance(entry, SentPrompt) and not entry.is_users:
                yield entry.moment or asked_at, entry.text

    # A report that the agent has answered on or acted on is in its own words or edits by now.
    acted = [row.moment for row in record.rows if row.kind in (stream.EDIT, stream.END)]
    digested_at = math.inf if ended == "answered" else max(acted, default=0)
    began = clock.epoch(_still_open(record)[0].at) if _still_open(record) else asked_at
    return subagents_in(record.rows, notices(), began, digested_at, partial(_safe, record))


def _compaction(record: SessionRecord, asked_at: float) -> str | None:
    read = [r.text for r in record.rows if r.kind == stream.COMPACTION and r.moment >= asked_at]
    entries = record.transcript.split_at(record.prompts[-1], (Compaction,))[1]
    return [None, *read, *(_safe(record, entry.text) for entry in entries[-1:])][-1] or None


def _still_open(record: SessionRecord) -> list[Prompt]:
    """Return the prompts before the last whose turn that one joined, unless all were answered."""
    span = {turn.seq for turn in turns.with_joined(record.turns)}
    is_open = not record.session.is_answered
    return [prompt for prompt in record.prompts[:-1] if is_open and prompt.seq in span]


def _ending(record: SessionRecord) -> tuple[str, str | None]:
    """Return how its last request stands. Some hosts note a failure only in the transcript."""
    turn = turns.last_outcome(record.turns)
    if turn and turn.ending not in (turns.CUT_OFF, turns.JOINED):
        return turn.ending, turn.cause
    since = record.transcript.split_at(record.prompts[-1], (AgentReply, Failure))[1]
    if since and isinstance(since[-1], Failure):
        return turns.FAILED, clip(_safe(record, since[-1].text), 300)
    return turns.CUT_OFF, None


def _words(record: SessionRecord, ended: str) -> tuple[str | None, list[str]]:
    """Return what the agent said last before the request, and what it has said since."""
    request, context = record.prompts[-1], _reply_before(record, len(record.prompts) - 1)
    since_request = [text for seq, text in record.replies.items() if seq > request.seq]
    # Any but the first answers a host's notification.
    is_asking = any(map(turns.question_in, since_request[:1]))
    said = since_request[:1] + since_request[1:][-1:] if is_asking else since_request[-2:]
    has_reply, lacks_context = (
        said and ended == "answered",
        not context and len(record.prompts) > 1,
    )
    # With no hooks, a notification begins no turn, so the agent may go on after its reply.
    sent = [row.text for row in stream.since_last_end(record.rows) if row.kind == stream.REPLY]
    if has_reply and record.session.is_past:
        said += sent[-1:]
    if has_reply and not lacks_context:
        return context, said

    ends = (event.payload for event in record.events)
    replies = (end.reply or "" for end in ends if isinstance(end, schema.TurnEnded))
    logged = {text[:100].strip() for text in replies}

    def unlogged(texts: list[str]) -> list[str]:
        """Return the last texts that come after any logged reply, redacted."""
        newest_first = map(partial(_safe, record), reversed(texts[-_SAID_BEFORE - 1 :]))
        return list(takewhile(lambda text: text[:100].strip() not in logged, newest_first))[::-1]

    before, since = (
        [entry.text for entry in part]
        for part in record.transcript.split_at(request, (AgentReply,))
    )
    if not has_reply:
        said += unlogged(since or sent)
    if lacks_context:  # The turn before was interrupted, or the request was sent in mid-turn.
        context = "".join(unlogged(before)[-1:]) or None
    return context, said


def _earlier_requests(record: SessionRecord) -> list[Request]:
    outcomes = {
        prompt.seq: ": ".join(filter(None, (prompt.turn, prompt.cause)))
        for prompt in record.session.pending
        if prompt.turn not in (sessions.ANSWERED, sessions.OPEN)
    }
    outcomes = {prompt.seq: STILL_OPEN for prompt in _still_open(record)} | outcomes
    tasks = {seq: task for task in _tasks(record) for seq in task.request_seqs}
    # Some hosts fire no hook for an API error.
    for prompt, following in pairwise(record.session.pending):
        is_unsettled = prompt.turn in (sessions.OPEN, sessions.CUT_OFF)
        if is_unsettled and (failure := record.transcript.failure_between(prompt, following)):
            outcomes[prompt.seq] = f"{sessions.FAILED}: {clip(_safe(record, failure), 300)}"
    requests = [
        Request(
            prompt.text,
            _ref(record, prompt),
            outcomes.get(prompt.seq),
            _reply_before(record, index) if picks_an_option(prompt.text) else None,
            task.id if (task := tasks.get(prompt.seq)) else None,
            task.evidence if task else None,
        )
        for index, prompt in enumerate(record.prompts[:-1])
        if prompt.seq != record.session.continued_seq
    ]
    return requests[:_FIRST_REQUESTS] + requests[_FIRST_REQUESTS:][-_MOST_LISTED:]


def _reply_before(record: SessionRecord, index: int) -> str | None:
    """Return the last reply to the user between a prompt and the one before it."""
    after, before = record.prompts[index - 1].seq if index else 0, record.prompts[index].seq
    between = [text for seq, text in record.replies.items() if after < seq < before]
    return between[-1] if between else None


def _answers(record: SessionRecord, asked_at: float, settled_at: float) -> list[ObservedAnswer]:
    rows = [
        row for row in record.rows if row.kind in (stream.ANSWER, stream.REJECTION) and row.text
    ]
    known = {row.text[:100] for row in record.all_rows}
    # Some hosts put the user's words in the transcript only.
    unseen = [
        ObservedAnswer("a tool call", text, True, is_since)
        for is_since, entries in zip(
            (False, True), record.transcript.split_at(record.prompts[-1], (Rejection,)), strict=True
        )
        for text in (_safe(record, e.text) for e in entries if (e.moment or math.inf) > settled_at)
        if text[:100] not in known
    ]
    answers = [
        ObservedAnswer(row.question, row.text, row.kind == stream.REJECTION, row.moment >= asked_at)
        for row in rows
        if row.moment > settled_at
    ]
    return sorted(answers + unseen, key=lambda answer: answer.since_request)[-_MOST_LISTED:]


def _ref(record: SessionRecord, prompt: Prompt) -> str:
    """Return what `recover show` takes; nothing for a prompt that is not in the log."""
    return f"e{prompt.seq}" if prompt.seq <= record.view.log.end.seq else ""


def _branch(record: SessionRecord) -> str | None:
    sent = (event.payload for event in reversed(record.events))
    return next((prompt.branch for prompt in sent if isinstance(prompt, schema.PromptSent)), None)


def _safe(record: SessionRecord, text: str) -> str:
    return cut_reply(redact_both_ends(text, record.settings)).strip()


def _check(run: Run, asked_at: float, changed_at: float, worked: list[Turn]) -> ObservedCommand:
    moment = clock.epoch(run.at)
    is_stale = turns.is_outdated(run, worked) or moment < changed_at
    return ObservedCommand(
        run.name, run.outcome, None, run.name, moment >= asked_at, is_stale, run.result, run.failure
    )


def observed_commands(rows: list[Row], asked_at: float, changed_at: float) -> list[ObservedCommand]:
    """Return the last commands, and the latest run of each recent check however long ago."""
    of_commands = (row for row in rows if row.kind == stream.COMMAND)
    lines = groupby(of_commands, lambda row: (row.at, row.text))
    commands = [max(same_line, key=_weight) for _, same_line in lines]
    latest = {row.check: row for row in commands if row.check}
    by_age = sorted(latest.values(), key=lambda row: row.moment)
    kept = {*commands[-_MOST_LISTED:], *by_age[-_MOST_LISTED // 2 :]}
    last_edit = max((i for i, row in enumerate(rows) if row.kind == stream.EDIT), default=-1)
    return [
        ObservedCommand(
            row.text,
            row.outcome,
            row.output or None,
            row.check or None,
            row.moment >= asked_at,
            index < last_edit or row.moment < changed_at,
            failure=row.failure or None,
        )
        for index, row in enumerate(rows)
        if row in kept
    ]


def _weight(row: Row) -> tuple[bool, bool]:
    """Rank the checks of one command line: a failure speaks for the line, and then a test."""
    return row.outcome == FAILED, row.check_kind == TEST
