"""A shell command's restore points, edits and commits, and the content that its tests ran on.

This is for a command that may write. One that only reads stays on the light path.
"""

from contextlib import suppress

from recovery.activity import stream
from recovery.activity.command_line import CommandLine
from recovery.activity.command_rows import CommandRows
from recovery.activity.open_scans import open_scans, scan_path
from recovery.activity.stream import Row
from recovery.fingerprint import content_fingerprint
from recovery.hook.context import HookContext
from recovery.hook.point_scans import hook_worktree, points_around_command, quick_status
from recovery.jsonio import compact, parse_object
from recovery.restore.points import AFTER_COMMAND, BEFORE_COMMAND
from recovery.store import files
from recovery.workspace.scan import Difference, Scan, difference, scan
from recovery.worktree import Worktree, WorktreeStatus


def scan_before(context: HookContext, line: CommandLine, command: str) -> None:
    worktree = hook_worktree(context, context.store.root)
    status = quick_status(context, worktree)
    points_around_command(context, line, status, BEFORE_COMMAND)
    found = scan(context.store, worktree, status) if context.settings.activity_days else None
    if found:
        with suppress(OSError):  # The turn's end then compares the tree, and reports the disk.
            path = scan_path(context.store, context.actor, context.via + command)
            files.save(path, compact(vars(found)).encode())


def with_scanned_work(context: HookContext, read: CommandRows) -> list[Row]:
    """Return the command's rows, with those of its edits and commits in their places."""
    line, worktree = read.line, hook_worktree(context, context.store.root)
    status = quick_status(context, worktree)
    points_around_command(context, line, status, AFTER_COMMAND)
    if not context.settings.activity_days:
        return []
    before = _take_scan(context, read.command.text)
    changes = difference(context.store, worktree, before, status) if before else None
    _note_tested_content(context, read, status, changes)
    if before is None or changes is None:
        return [Row(stream.UNSEEN), *read.rows, *read.deliveries(context.store)]
    if not line.may_write(0, len(line.commands)):  # A check's new files are its own output.
        changes.lines = {path: changes.lines[path] for path in changes.rewritten}
    edits = _edit_rows(context, before, changes)
    commits = [Row(stream.COMMIT, id=key) for key in changes.commits] if line.may_commit else []
    writes_last = any(
        line.may_write(call.place + 1, len(line.commands)) for call in read.calls[-1:]
    )
    work = [*read.rows, *edits] if writes_last else [*edits, *read.rows]
    return [*work, *commits, *read.deliveries(context.store, len(commits))]


def unreported_work(context: HookContext) -> list[Row]:
    """Return the edits and commits of this turn's commands whose end no hook reported."""
    waiting = [_load(path) for path in open_scans(context.store, context.actor)]
    before = next((one for one in waiting if one and _is_of_this_turn(context, one)), None)
    if before is None:
        return []
    worktree = hook_worktree(context, context.store.root)
    changes = difference(context.store, worktree, before, quick_status(context, worktree))
    if changes is None:
        return []
    commits = [Row(stream.COMMIT, id=key) for key in changes.commits]
    return [*_edit_rows(context, before, changes), *commits]


def _take_scan(context: HookContext, command: str) -> Scan | None:
    """Return the command's scan, or else the latest: another hook may have rewritten the line."""
    waiting = open_scans(context.store, context.actor)
    own = scan_path(context.store, context.actor, context.via + command)
    if own in waiting:
        return _load(own)
    latest = _load(waiting[-1]) if waiting else None
    return latest if latest and _is_of_this_turn(context, latest) else None


def _load(path: str) -> Scan | None:
    """Read a scan and remove its file."""
    try:
        fields = parse_object(files.read(path) or b"")
        files.remove(path)
    except OSError:
        return None
    return Scan(**fields) if fields and fields.keys() == Scan.__annotations__.keys() else None


def _is_of_this_turn(context: HookContext, found: Scan) -> bool:
    return found.moment >= context.prompted_at


def _edit_rows(context: HookContext, before: Scan, changes: Difference) -> list[Row]:
    millis = max(1, int((context.moment - before.moment) * 1000))
    redact = context.settings.redact
    return [
        Row(stream.EDIT, path=redact(path), line=line, status=stream.SCANNED, millis=millis)
        for path, line in changes.lines.items()
    ]


def _note_tested_content(
    context: HookContext, read: CommandRows, status: WorktreeStatus, changes: Difference | None
) -> None:
    """Give each test that passed the work tree's fingerprint, if that is what it ran on."""
    tested = [row for row, place in read.passes if _ran_on_final_content(read, place, changes)]
    if not tested:
        return
    followed = context.checkpoint.followed if context.checkpoint else []
    contents = Worktree(context.store.root).contents(status)
    tree = content_fingerprint(contents, context.settings.follow_task_files, followed)
    for row in tested:
        row.tree = tree or ""


def _ran_on_final_content(read: CommandRows, place: int, changes: Difference | None) -> bool:
    line = read.line
    if line.may_write(place + 1, len(line.commands)):
        return changes is not None and not (changes.lines or changes.has_switched)
    if changes is None or line.may_write(0, place):
        return True
    return not (changes.rewritten or changes.has_switched)
