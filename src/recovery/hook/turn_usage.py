"""Noting a turn's model and token counts, where its host gives them."""

from recovery import clock
from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core.observed import Usage
from recovery.core.schema import PromptSent, SessionStarted, TurnEnd, TurnEnded
from recovery.hook.context import HookContext
from recovery.hosts.transcripts import usage_between
from recovery.store.reader import Log, find_end
from recovery.workspace.turn_end import add_usage


def note_usage(context: HookContext, ended: TurnEnd, rows: list[Row], end: Row) -> None:
    """Set the event's model and counts. `rows` are the session's, and `end` is this stop's."""
    usage = _usage_since_last_end(context, rows, end) if end.path else None
    add_usage(ended, usage, context.input.model)


def _usage_since_last_end(context: HookContext, rows: list[Row], end: Row) -> Usage | None:
    host = context.host.name
    # The last end comes first, since the host may have written a call's row only after it.
    last_end = [row for row in rows if row.kind == stream.END][-1:]
    prompts = [row for row in stream.since_last_end(rows) if row.kind == stream.PROMPT]
    sent, reopened = _turn_times(context)
    if reopened:
        # The session was killed in mid-turn, so what came before is that turn's.
        last_end, prompts = [], [row for row in prompts if row.moment >= reopened]
    for start in (*last_end, *prompts[:1]):
        if start.path == end.path:
            return usage_between(host, end.path, start.size, end.size, 0, start.moment)
    # The prompt's hook named no transcript, or the file has moved since.
    began = prompts[0].moment if prompts else sent or reopened
    return usage_between(host, end.path, 0, end.size, began, began) if began else None


def _turn_times(context: HookContext) -> tuple[float | None, float | None]:
    """Return when the user last wrote, and when the session was reopened after a turn with no end.

    Each counts only since the session's last stop. Only the log's last two segments are read.
    """
    seen = context.checkpoint
    end = seen.end if seen and seen.matches_log(context.store) else find_end(context.store.log)
    log = Log(context.store.log, end, segments=[end.segment - 1, end.segment])
    sent = started = None
    for event in log.of_session(context.actor.host, context.actor.session, 0):
        if isinstance(about := event.payload, TurnEnded):
            break
        if isinstance(about, SessionStarted) and not about.mid_turn:
            started = started or clock.epoch(event.at)
        elif isinstance(about, PromptSent):
            if started:
                return sent, started
            if about.origin == "user":
                sent = sent or clock.epoch(event.at)
    return sent, None
