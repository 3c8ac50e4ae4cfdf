"""Records what a tool did. What changes the board is taken in at once."""

import os

from recovery import globs
from recovery.activity import stream
from recovery.activity.digest import current_todos
from recovery.activity.rows import RowMaker
from recovery.activity.stream import Row
from recovery.core.observed import Answer, Command, Edit, Observed, Rejection
from recovery.errors import Busy
from recovery.hook.context import HookContext
from recovery.hook.observe import append_activity, session_rows
from recovery.hosts import tools_of
from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.text import can_be_a_path

_MOST_OBSERVED = 100
# A file's time lags the clock by up to this many seconds.
_FILE_TIME_SLACK = 0.02


def handle(context: HookContext) -> None:
    if not context.settings.activity_days:
        context.input.transcript = None
    observed = _observe(context)
    written = [*context.input.paths, *(seen.path for seen in observed if isinstance(seen, Edit))]
    if written and context.settings.restore_points:
        from recovery.hook.restore_points import copy_after_write

        copy_after_write(context, written)
    maker = RowMaker(context.store, context.settings, context.folder)
    context.settings.learns = any(isinstance(seen, Answer | Rejection) for seen in observed)
    rows = [row for seen in observed for row in _rows_for(context, maker, seen)]
    context.keep_hidden()
    append_activity(context, rows)
    may_have_written = not observed or any(isinstance(seen, Edit | Command) for seen in observed)
    if (context.input.follows_a_tool and may_have_written) or _moves_a_task(context, rows):
        _take_in_files(context, rows)


def _observe(context: HookContext) -> list[Observed]:
    if context.input.is_mcp_call:
        return [Edit(path) for path in context.input.paths if _was_written(context, path)]
    found = tools_of(context.host.name).observe(
        context.payload, context.input, lambda: current_todos(session_rows(context))
    )
    return [seen for _, seen in zip(range(_MOST_OBSERVED), found, strict=False)]


def _was_written(context: HookContext, path: str) -> bool:
    """Return whether a file that an MCP tool names has changed in this turn."""
    if not can_be_a_path(path):
        return False
    place = os.path.join(context.folder, os.path.expanduser(path))
    if os.path.isfile(place):
        if os.name == "nt" and context.input.removes_files:  # A move changes neither time there.
            return True
        return (
            max(os.path.getmtime(place), os.path.getctime(place))
            >= context.prompted_at - _FILE_TIME_SLACK
        )
    is_missing = os.path.isdir(os.path.dirname(place)) and not os.path.lexists(place)
    return is_missing and context.input.removes_files


def _rows_for(context: HookContext, maker: RowMaker, seen: Observed) -> list[Row]:
    if not isinstance(seen, Command):
        return maker.rows_for(seen)
    if not (context.settings.activity_days or context.settings.restore_points):
        return []
    read = maker.command(seen)
    if read.line.only_reads:
        return read.rows + read.deliveries(context.store)
    from recovery.hook.shell_scans import with_scanned_work

    return with_scanned_work(context, read)


def _take_in_files(context: HookContext, rows: list[Row]) -> None:
    """Take in a changed board or task file, and pass on the notices that wait for the agent."""
    seen = context.checkpoint
    is_due = seen is None or _moves_a_task(context, rows) or _needs_transaction(context, seen, rows)
    has_notices = seen and context.output_reaches_agent and seen.notices_for(context.actor.key)
    if seen and not (is_due or has_notices) and seen.matches_files(context.store):
        return
    from recovery.store.lock import HOOK_WAIT, Lock
    from recovery.store.writer import checkpoint_if_up_to_date

    try:
        with Lock(context.store.path("lock"), HOOK_WAIT):
            checkpoint = checkpoint_if_up_to_date(context.store, context.settings)
            if checkpoint and not is_due:
                context.deliver_notices(checkpoint)
                checkpoint.save(context.store)
                return
        from recovery.workspace.transaction import transaction

        with transaction(context.store, context.actor, wait=HOOK_WAIT) as workspace:
            context.faults += workspace.faults
            context.deliver_notices(workspace.checkpoint)
    except Busy:
        return  # The edit stays in the file for the next writer.


def _moves_a_task(context: HookContext, rows: list[Row]) -> bool:
    """Return whether the rows hold a plan or todos, or an edit that no task is in progress for."""
    if not context.settings.has_auto_tasks:
        return False
    if any(row.kind in stream.PLANNING_KINDS for row in rows):
        return True
    if context.checkpoint and context.actor.key in context.checkpoint.at_work:
        return False
    edited = (row.path for row in rows if row.kind == stream.EDIT)
    return not all(
        globs.is_task_file(path, [*context.host.agent.plan_files], []) for path in edited
    )


def _needs_transaction(context: HookContext, seen: Checkpoint, rows: list[Row]) -> bool:
    """Return whether an edit is of a task file, or of one that another session is working on."""
    patterns, key = context.settings.follow_task_files, context.actor.key
    for path in (row.path for row in rows if row.kind == stream.EDIT):
        if globs.is_task_file(path, patterns, []):
            return True
        editor = seen.sole_editors.get(files.checksum(path.encode()) or "")
        if editor != key and (editor or _has_company(context, seen)):
            return True
    return False


def _has_company(context: HookContext, seen: Checkpoint) -> bool:
    """Return whether another session has worked during this turn. Its edits may not be logged."""
    others = {key for key, (_, runs) in seen.turns.items() if runs and key != context.actor.key}
    for path in stream.all_stream_files(context.store) if others else ():
        is_anothers = stream.actor_of(path).key in others
        if is_anothers and (files.signature(path) or [0, 0])[1] / 1e9 >= context.prompted_at:
            return True
    return False
