"""Records a turn's end with its reply and a summary, and holds the stop if the check says so."""

from functools import partial
from itertools import pairwise

from recovery.activity import stream
from recovery.activity.prune import prune
from recovery.activity.rows import cut_reply
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.sessions import OPEN, Prompt, Snapshot
from recovery.errors import Busy, SlowConfig
from recovery.hook.context import HookContext
from recovery.hook.observe import append_activity, marker_row
from recovery.hook.point_scans import points_at_turn_end
from recovery.hook.record import event_of, report_spooled
from recovery.hook.stop_check import check_turn
from recovery.hook.turn_failed import cause_of, observe_unreported_work
from recovery.hook.turn_usage import note_usage
from recovery.hosts.transcripts import wait_until_written
from recovery.store.lock import HOOK_WAIT
from recovery.store.long_text import redact_both_ends
from recovery.store.project_list import remember_project
from recovery.store.safe_event import redact_event, redact_for_spool
from recovery.store.settings import redaction_only
from recovery.store.writer import spool_event
from recovery.workspace.liveness import note_process
from recovery.workspace.session_work import add_turn_end, record_snapshot
from recovery.workspace.task_file_changes import apply_task_files
from recovery.workspace.transaction import transaction
from recovery.workspace.transcript import SessionTranscript
from recovery.workspace.turn_end import add_summary, ended_with
from recovery.workspace.workspace import Workspace
from recovery.worktree import LISTED_FILES, Worktree, WorktreeStatus


def handle(context: HookContext) -> None:
    is_observing = context.settings.activity_days > 0
    observe_unreported_work(context)
    rows = stream.rows_for_turn_end(context.store, context.actor) if is_observing else []
    if is_observing and context.host.hooks.writes_transcript_late:
        size = next((row.size for row in reversed(rows) if row.kind == stream.END), 0)
        wait_until_written(context.host.name, context.input.transcript, size)
    end = marker_row(context, stream.END)
    end.status = stream.APART
    transcript = SessionTranscript(
        context.store, context.actor, [*rows, end] if is_observing else []
    )
    turn = stream.since_last_end(rows)
    said = [row.text for row in turn if row.kind == stream.REPLY][-1:]
    tally: dict[str, int] = {}
    reply = context.input.reply or "".join(said) or transcript.last_reply()
    try:
        reply = redact_both_ends(reply, context.settings, tally)
    except SlowConfig as error:
        _spool(context, ended_with(redact_both_ends(reply, redaction_only(None)), False), error)
        return
    ended = ended_with(reply, is_observing)
    ended.redacted = tally or None
    if is_observing:
        note_usage(context, ended, rows, end)
    tree_status = Worktree(context.store.root).status()
    try:
        with transaction(context.store, context.actor, wait=2 * HOOK_WAIT) as workspace:
            context.faults += workspace.faults
            if context.actor.key not in workspace.checkpoint.processes:
                note_process(workspace.checkpoint, context.actor, context.host)
            workspace.checkpoint.note_scheduled(context.actor.key, context.input.scheduled)
            _record_earlier_failures(context, workspace, transcript)
            _dismiss_rewound_rules(context, workspace, transcript)
            before = workspace.state.snapshot
            record_snapshot(workspace, tree_status)
            apply_task_files(workspace, context.actor, again=True)
            hold, end.seq = _end_turn(context, workspace, tree_status, before, ended)
    except Busy as error:
        _spool(context, ended, error)
        points_at_turn_end(context, tree_status, False)
    else:
        # Only now is the asking on record, and so sure not to be repeated.
        context.reply.hold = hold
        if not end.seq:
            return
        was_rewound = partial(_follows_a_rewind, context, workspace, transcript)
        points_at_turn_end(context, tree_status, bool(ended.changed), was_rewound)
    end.text = cut_reply(reply)
    append_activity(context, [end])
    prune(context.store, context.settings.activity_days, context.moment)


def _spool(context: HookContext, ended: schema.TurnEnded, cause: Busy) -> None:
    event = redact_for_spool(event_of(context, ended), context.settings)[0]
    spool_event(context.store, event)
    report_spooled(context, event, cause)


def _end_turn(
    context: HookContext,
    workspace: Workspace,
    tree_status: WorktreeStatus,
    before: Snapshot | None,
    ended: schema.TurnEnded,
) -> tuple[str, int]:
    """Return the reason to hold the stop, and the event's `seq`: 0 for a second delivery."""
    session = workspace.state.sessions.get(context.actor.key)
    if session and session.prompts == 1:  # Some hosts have no start hook.
        remember_project(context.store.root)
    unconcluded = session.unconcluded if session else []
    # Another tool's hook may have held the last stop.
    if not ((session and session.expects_an_end) or context.input.was_stop_held):
        ended.missing = "prompt"
    check = check_turn(context, workspace, tree_status, before)
    add_summary(ended, session)
    ended.changed, ended.miss = check.changed[:LISTED_FILES], check.miss
    ended.asked = True if check.hold else None
    event = redact_event(event_of(context, ended), context.settings)
    if not add_turn_end(workspace, event):
        return "", 0
    if closing := ended.closing or ended.reply:
        for task_id in unconcluded:
            workspace.record(
                schema.TaskConcluded(task=task_id, closing=closing, closing_from=str(event.seq))
            )
    context.faults += check.reports
    if not check.hold or context.host.hooks.can_block_stop != "yes":
        for report in check.reports:
            workspace.checkpoint.notify(report)
    return check.hold, event.seq


def _record_earlier_failures(
    context: HookContext, workspace: Workspace, transcript: SessionTranscript
) -> None:
    """Record the API errors that the transcript shows for earlier prompts.

    Some hosts fire no hook for an API error, and this stop would pass for that turn's too.
    """
    session = workspace.state.sessions.get(context.actor.key)
    waiting = [prompt for prompt in session.pending if prompt.turn == OPEN] if session else []
    for prompt, following in pairwise(waiting):
        if failure := transcript.failure_between(prompt, following):
            cause = cause_of(context, failure)
            workspace.record(schema.TurnFailed(reason=cause, prompt_seq=str(prompt.seq)))


def _dismiss_rewound_rules(
    context: HookContext, workspace: Workspace, transcript: SessionTranscript
) -> None:
    """End the lasting rules that were taken back, while the transcript's end still shows that."""
    own = {rule.seq for rule in workspace.state.rules if rule.session == context.actor.key}
    prompts = [
        Prompt(event.seq, event.at, event.host, event.session, sent.text)
        for event in filter(None, map(workspace.log.event, own))
        if isinstance(sent := event.payload, schema.PromptSent)
    ]
    for prompt in transcript.taken_back(prompts) if prompts else ():
        workspace.record(schema.BriefDismissed(target=f"e{prompt.seq}"))


def _follows_a_rewind(
    context: HookContext, workspace: Workspace, transcript: SessionTranscript
) -> bool:
    """Return whether the user took back the prompt before this turn's."""
    recent = workspace.state.recent_prompts
    own = [one for one in recent if Actor(one.host, one.session).key == context.actor.key]
    return bool(own[1:] and transcript.taken_back(own[-2:-1]))
