"""`recover restore` and `diff`."""

import shlex
import sys
import time

import click

from recovery import clock
from recovery.cli.context import access
from recovery.cli.output import json_option, show, show_page, warn
from recovery.operations.restore import (
    ListedPoint,
    Restored,
    RestoredFile,
    changes_since,
    has_inherited_points,
    list_points,
    open_losses,
    project_with_git,
    restore,
)
from recovery.restore.diff import diff_bytes, page_diff
from recovery.restore.home import INHERITED
from recovery.restore.losses import loss_text, restore_command
from recovery.restore.points import BEFORE_REMOVAL, BEFORE_RESTORE, BEFORE_WRITE
from recovery.text import listed, one_line

_MOST_NAMED = 10
_LONGEST_UNDO = 4000
# These points name the files that are about to change, also those that never existed.
_ABSENT = {
    BEFORE_WRITE: "not there yet: ",
    BEFORE_REMOVAL: "not there: ",
    BEFORE_RESTORE: "not there: ",
}


@click.command("restore", epilog="Example: recover restore src/pay.py")
@click.argument("paths", metavar="PATH...", nargs=-1, type=click.Path())
@click.option("--from", "point", metavar="POINT", help="The point to take the files from.")
@click.option(
    "--lost", "only_lost", is_flag=True, help="Only discarded work; never over newer work."
)
@click.option("--list", "is_listing", is_flag=True, help="List the points, or those of PATH.")
@json_option
def restore_files(
    paths: tuple[str, ...], point: str | None, only_lost: bool, is_listing: bool, as_json: bool
) -> None:
    """Bring back uncommitted files from a restore point.

    A file gets the version that was lost, or else its newest copy that differs. A folder gets the
    work that was discarded in it. With --from, they become as they were at that point. What is
    overwritten is kept in a new point.
    """
    if sum(map(bool, (point, only_lost, is_listing))) > 1:
        raise click.UsageError("Give only one of --from, --lost and --list.")
    _tell_of_inherited_points()
    if is_listing:
        points = list_points(access, list(paths))
        text = "\n".join(map(_point_line, points)) or "No restore points."
        show_page(as_json, points, text)
    elif paths or only_lost:
        result = restore(access, list(paths), point, only_lost)
        show(as_json, result, _restored_text(result))
    else:
        lost = open_losses(project_with_git(access))
        hint = f" Note: {loss_text(lost)}." if lost else ""
        raise click.UsageError(f"Name a file or a folder, or give --lost or --list.{hint}")


@click.command(epilog="Example: recover diff --stat")
@click.argument("point", required=False)
@click.option("--stat", "is_stat", is_flag=True, help="Show only how much changed in each file.")
def diff(point: str | None, is_stat: bool) -> None:
    """Show what changed since a restore point.

    By default, since the start of the latest turn that changed files.
    """
    _tell_of_inherited_points()
    changes = changes_since(access, point)
    since = f"point {changes.since.point} ({_when(changes.since)})"
    warn(f"Since {since}:" if changes.sides else f"Nothing to show since {since}.")
    for line in _skipped_lines("Not compared", changes.skipped):
        warn(line)
    if changes.sides and sys.stdout.isatty():
        page_diff(project_with_git(access), changes.sides, is_stat)
    elif changes.sides:
        sys.stdout.buffer.write(diff_bytes(project_with_git(access), changes.sides, is_stat))


def _tell_of_inherited_points() -> None:
    if has_inherited_points(project_with_git(access)):
        warn(f"Note: {INHERITED}")


def _when(point: ListedPoint) -> str:
    return f"{point.reason}, {clock.ago(point.at, time.time())}"


def _point_line(point: ListedPoint) -> str:
    gone = _ABSENT.get(point.reason, "deleted: ")
    groups = {"": point.files, gone: point.deleted, "not copied: ": list(point.skipped)}
    parts = [f"{label}{listed(paths, 3)}" for label, paths in groups.items() if paths]
    what = one_line("; ".join(parts)) or "nothing uncommitted"
    return f"{point.point:>3}  {clock.to_minute(point.at)}  {point.reason:<16}  {what}"


def _restored_text(result: Restored) -> str:
    nothing = "Nothing was restored." if result.skipped else "Nothing differs from that point."
    lines = list(map(_restored_line, result.restored)) or [nothing]
    lines += _skipped_lines("Not restored", result.skipped)
    if result.undo:
        paths = [file.path for file in result.restored]
        command = restore_command(f"--from {result.undo}", paths) or _quoted_for_sh(
            paths, result.undo
        )
        lines.append(f"To undo: {command}")
    return "\n".join(lines)


def _restored_line(file: RestoredFile) -> str:
    path = one_line(file.path)
    if file.removed:
        return f"Removed {path}, which did not exist at point {file.point}."
    if file.beside:
        return f"{one_line(file.beside)} has other work, so the lost version is now in {path}."
    return f"Restored {path} from point {file.point}."


def _quoted_for_sh(paths: list[str], point: int) -> str:
    words = shlex.join(paths)
    is_usable = words.isprintable() and len(words) <= _LONGEST_UNDO and "\\" not in words
    return f"recover restore --from {point} -- {words if is_usable else 'PATH...'}"


def _skipped_lines(label: str, skipped: dict[str, str]) -> list[str]:
    lines = [f"{label}: {one_line(path)}, which {reason}." for path, reason in skipped.items()]
    more = len(lines) - _MOST_NAMED
    return lines[:_MOST_NAMED] + [f"{label}: {more:,} more."] * (more > 0)
