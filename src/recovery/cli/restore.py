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
    changes_since,
    list_points,
    project_with_git,
    restore,
)
from recovery.restore.diff import diff_bytes, page_diff
from recovery.restore.discarded import loss_text, losses, restore_command
from recovery.text import listed, one_line

_MOST_NAMED = 10
_LONGEST_UNDO = 4000


@click.command("restore", epilog="Example: recover restore src/pay.py")
@click.argument("paths", metavar="PATH...", nargs=-1, type=click.Path())
@click.option("--from", "point", metavar="POINT", help="The point to take the files from.")
@click.option("--list", "is_listing", is_flag=True, help="List the points, or those of PATH.")
@json_option
def restore_files(
    paths: tuple[str, ...], point: str | None, is_listing: bool, as_json: bool
) -> None:
    """Bring back uncommitted files from a restore point.

    A file gets its newest copy that differs, and a folder the work that was discarded in it. With
    --from, they become as they were at that point. What is overwritten is kept in a new point.
    """
    if is_listing:
        if point:
            raise click.UsageError("--list and --from cannot be used together.")
        points = list_points(access, list(paths))
        text = "\n".join(map(_point_line, points)) or "No restore points."
        show_page(as_json, points, text)
    elif paths:
        result = restore(access, list(paths), point)
        show(as_json, result, _restored_text(result))
    else:
        lost = losses(project_with_git(access), time.time(), 20)
        hint = f" Note: {loss_text(lost)}." if lost else ""
        raise click.UsageError(f"Name a file or a folder, or give --list.{hint}")


@click.command(epilog="Example: recover diff --stat")
@click.argument("point", required=False)
@click.option("--stat", "is_stat", is_flag=True, help="Show only how much changed in each file.")
def diff(point: str | None, is_stat: bool) -> None:
    """Show what changed since a restore point.

    By default, since the start of the latest turn that changed files.
    """
    changes = changes_since(access, point)
    since = f"point {changes.since.point} ({_when(changes.since)})"
    warn(f"Since {since}:" if changes.sides else f"Nothing to show since {since}.")
    for line in _skipped_lines("Not compared", changes.skipped):
        warn(line)
    if changes.sides and sys.stdout.isatty():
        page_diff(project_with_git(access), changes.sides, is_stat)
    elif changes.sides:
        sys.stdout.buffer.write(diff_bytes(project_with_git(access), changes.sides, is_stat))


def _when(point: ListedPoint) -> str:
    return f"{point.reason}, {clock.ago(point.at, time.time())}"


def _point_line(point: ListedPoint) -> str:
    groups = {"": point.files, "deleted: ": point.deleted, "not copied: ": list(point.skipped)}
    parts = [f"{label}{listed(paths, 3)}" for label, paths in groups.items() if paths]
    what = one_line("; ".join(parts)) or "nothing uncommitted"
    return f"{point.point:>3}  {clock.to_minute(point.at)}  {point.reason:<16}  {what}"


def _restored_text(result: Restored) -> str:
    lines = [
        f"Removed {one_line(file.path)}, which did not exist at point {file.point}."
        if file.removed
        else f"Restored {one_line(file.path)} from point {file.point}."
        for file in result.restored
    ] or ["Nothing was restored." if result.skipped else "Nothing differs from that point."]
    lines += _skipped_lines("Not restored", result.skipped)
    if result.undo:
        paths = [file.path for file in result.restored]
        command = restore_command(paths, result.undo) or _quoted_for_sh(paths, result.undo)
        lines.append(f"To undo: {command}")
    return "\n".join(lines)


def _quoted_for_sh(paths: list[str], point: int) -> str:
    words = shlex.join(paths)
    is_usable = words.isprintable() and len(words) <= _LONGEST_UNDO and "\\" not in words
    return f"recover restore --from {point} -- {words if is_usable else 'PATH...'}"


def _skipped_lines(label: str, skipped: dict[str, str]) -> list[str]:
    lines = [f"{label}: {one_line(path)}, which {reason}." for path, reason in skipped.items()]
    more = len(lines) - _MOST_NAMED
    return lines[:_MOST_NAMED] + [f"{label}: {more:,} more."] * (more > 0)
