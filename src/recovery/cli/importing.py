"""`recover import`."""

import codecs
import os
from collections.abc import Callable
from typing import TypeVar

import click

from recovery.board.task_file import read_task_file
from recovery.cli.context import find_store, from_the_top, read_file, read_store, writing
from recovery.cli.output import json_option, progress_bar, show
from recovery.decoding import Undecodable, decode
from recovery.errors import Refusal
from recovery.git import Git
from recovery.handoff.merge import merge_handoff
from recovery.handoff.read import read_handoff
from recovery.importers.history import HOSTS, import_history
from recovery.importers.tasks import ImportedTasks, adopt_task_file
from recovery.store.layout import BACKLOG, BOARD
from recovery.text import counted, one_line, storable
from recovery.workspace.task_files import stop_following

Parsed = TypeVar("Parsed")

_LARGEST = 8_000_000
_LISTED = 15


def _known_encoding(
    _context: click.Context, _parameter: click.Parameter, name: str | None
) -> str | None:
    try:
        b"a".decode(name or "utf-8", "ignore")
    except LookupError as error:
        raise click.BadParameter(
            f"{name!r} is not a text encoding. Try cp1251 or cp1252."
        ) from error
    return name and codecs.lookup(name).name


_ENCODING = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="For a file that is not Unicode, such as cp1251.",
)


def _parsed(path: str, encoding: str | None, parse: Callable[[str], Parsed]) -> Parsed:
    content, redact = read_file(path, _LARGEST), read_store().settings.redact
    try:
        return parse(redact(decode(content, encoding)))
    except Refusal as cause:
        advice = (
            " Name it with --encoding, or save the file as UTF-8."
            if isinstance(cause, Undecodable)
            else ""
        )
        raise Refusal(f"{path} was not imported: {cause}.{advice}") from cause


def import_task_file(
    path: str, encoding: str | None = None, follow: bool = False
) -> tuple[ImportedTasks, str]:
    if os.path.realpath(path) in map(find_store().path, (BOARD, BACKLOG)):
        raise Refusal(f"{path} is recover's own view of its tasks, so there is nothing to adopt.")
    file = _parsed(path, encoding, read_task_file)
    with writing() as workspace:
        name = storable(from_the_top(workspace.store, os.path.abspath(path)))
        result = adopt_task_file(workspace, name, file, follow)
    states = ", ".join(f"{number} {status}" for status, number in result.by_status.items())
    lines = [
        f"Found {counted(result.found, 'task')} ({states}): {result.added} added, "
        f"{result.already_there} already imported."
    ]
    lines += [f"Added {result.items} constraints, hypotheses or issues."] if result.items else []
    lines += [f"The board now follows {name}."] if follow else []
    for title, rows in (
        ("Take note", result.warnings),
        ("Not understood as tasks", result.not_understood),
    ):
        lines += (
            [
                f"{title}:",
                *(f"  line {row['line']}: {one_line(row['text'], 110)}" for row in rows[:_LISTED]),
            ]
            if rows
            else []
        )
        lines += (
            [f"  and {len(rows) - _LISTED} more; --json lists them all"]
            if len(rows) > _LISTED
            else []
        )
    return result, "\n".join(lines)


@click.group("import", epilog="Example: recover import tasks TODO.md")
def import_group() -> None:
    """Adopt a task file, past prompts, or a handoff."""


@import_group.command(epilog="Example: recover import tasks .kiro/specs/checkout/tasks.md")
@click.argument("file")
@_ENCODING
@click.option("--follow", is_flag=True, help="Keep the board in step with the file from now on.")
@click.option("--unfollow", is_flag=True, help="Stop that. Its tasks stay on the board.")
@json_option
def tasks(file: str, encoding: str | None, follow: bool, unfollow: bool, as_json: bool) -> None:
    """Adopt a Markdown task list or plan. The file is left as it is."""
    if follow and (unfollow or encoding):
        raise click.UsageError("--follow cannot be used with --unfollow or --encoding.")
    if unfollow:
        with writing() as workspace:
            name = storable(from_the_top(workspace.store, os.path.abspath(file)))
            stop_following(workspace, name)
        show(
            as_json,
            {"file": name, "followed": False},
            f"The board does not follow {name} any more.",
        )
    else:
        show(as_json, *import_task_file(file, encoding, follow))


@import_group.command(epilog="Example: recover import history --host claude")
@click.option(
    "--host",
    "hosts",
    type=click.Choice(HOSTS),
    multiple=True,
    help="Only this host. May be repeated.",
)
@json_option
def history(hosts: tuple[str, ...], as_json: bool) -> None:
    """Read this project's past prompts from the hosts' session files."""
    found = read_store()
    with progress_bar("Reading sessions") as progress:
        result = import_history(found, list(dict.fromkeys(hosts or HOSTS)), progress)
    by_host = "".join(f", {number:,} from {host}" for host, number in result.by_host.items())
    lines = [
        f"Imported {counted(result.added, 'prompt')}{by_host}; "
        f"{result.already_there:,} already logged."
    ]
    if not result.files:
        lines = [
            f"No session file of {', '.join(hosts or HOSTS)} has a prompt typed in "
            f"{found.store.root}."
        ]
    lines += (
        [f"Skipped {counted(result.unreadable_lines, 'unreadable line')}."]
        if result.unreadable_lines
        else []
    )
    show(as_json, result, "\n".join([*lines, *result.warnings]))


@import_group.command("handoff", epilog="Example: recover import handoff handoff.md")
@click.argument("file")
@_ENCODING
@json_option
def from_handoff(file: str, encoding: str | None, as_json: bool) -> None:
    """Merge a handoff into this clone's board."""
    handoff = _parsed(file, encoding, read_handoff)
    with writing() as workspace:
        result = merge_handoff(workspace, handoff)
    commit, store = handoff.commit, workspace.store
    if (
        commit
        and commit.isalnum()
        and store.git_dir
        and Git(store.root).ask("merge-base", "--is-ancestor", commit, "HEAD") is None
    ):
        result.warnings.append(
            f"The handoff was made at commit {commit[:12]}, which is not in this branch. "
            "Fetch it first."
        )
    lines = [
        f"{result.added} added, {result.updated} updated, {result.already_there} already here; "
        f"{counted(result.prompts, 'pending prompt')}."
    ]
    if result.changed_ids:
        lines.append(
            "Ids that changed: "
            + ", ".join(f"{old} is now {new}" for old, new in result.changed_ids.items())
        )
    show(as_json, result, "\n".join([*lines, *result.warnings, "Next: recover resume"]))
