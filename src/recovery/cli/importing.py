"""`recover import`."""

import codecs

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, progress_bar, show
from recovery.hosts.past_sessions import readable_hosts
from recovery.importers.history import import_history
from recovery.importers.tasks import ImportedTasks
from recovery.operations.imports import (
    import_handoff,
    import_task_file,
    task_file_name,
)
from recovery.text import counted, one_line
from recovery.workspace.task_files import stop_following

_LISTED = 15
READABLE_HOSTS = readable_hosts()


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


def imported_tasks_text(result: ImportedTasks, followed: str | None = None) -> str:
    states = ", ".join(f"{number} {status}" for status, number in result.by_status.items())
    lines = [
        f"Found {counted(result.found, 'task')} ({states}): {result.added} added, "
        f"{result.already_there} already imported."
    ]
    lines += [f"Added {result.items} constraints, hypotheses or issues."] if result.items else []
    lines += [f"The board now follows {followed}."] if followed else []
    remarks = {"Take note": result.warnings, "Not understood as tasks": result.not_understood}
    for title, rows in remarks.items():
        lines += _listing(title, [f"line {r['line']}: {one_line(r['text'], 110)}" for r in rows])
    return "\n".join(lines)


def _listing(title: str, entries: list[str]) -> list[str]:
    lines = [f"  {entry}" for entry in entries[:_LISTED]]
    if len(entries) > _LISTED:
        lines.append(f"  and {len(entries) - _LISTED} more; --json lists them all")
    return [f"{title}:", *lines] if entries else []


@click.group("import", epilog="Example: recover import tasks TODO.md")
def import_group() -> None:
    """Adopt a task file, past prompts, or a handoff."""


@import_group.command(epilog="Example: recover import tasks specs/checkout/tasks.md")
@click.argument("file")
@_ENCODING
@click.option("--follow", is_flag=True, help="Keep the board in step with the file from now on.")
@click.option("--unfollow", is_flag=True, help="Stop that. Its tasks stay on the board.")
@json_option
def tasks(file: str, encoding: str | None, follow: bool, unfollow: bool, as_json: bool) -> None:
    """Adopt a Markdown task list or plan. The file is left as it is."""
    if follow and (unfollow or encoding):
        raise click.UsageError("--follow cannot be used with --unfollow or --encoding.")
    name = task_file_name(access, file)
    if unfollow:
        with access.write() as workspace:
            stop_following(workspace, name)
        text = f"The board does not follow {name} any more."
        show(as_json, {"file": name, "followed": False}, text)
    else:
        result = import_task_file(access, file, encoding, follow)
        show(as_json, result, imported_tasks_text(result, name if follow else None))


@import_group.command(epilog=f"Example: recover import history --host {READABLE_HOSTS[0]}")
@click.option(
    "--host",
    "hosts",
    type=click.Choice(READABLE_HOSTS),
    multiple=True,
    help="Only this host. May be repeated.",
)
@json_option
def history(hosts: tuple[str, ...], as_json: bool) -> None:
    """Read this project's past prompts, and the work that came of them, from the hosts' files."""
    view = access.read()
    with progress_bar("Reading sessions") as progress:
        result = import_history(view, list(dict.fromkeys(hosts or READABLE_HOSTS)), progress)
    by_host = "".join(f", {number:,} from {host}" for host, number in result.by_host.items())
    lines = [
        f"Imported {counted(result.added, 'prompt')}{by_host}; "
        f"{result.already_there:,} already logged."
    ]
    if not result.files:
        readable = " that could be read" if result.unreadable_files else ""
        lines = [
            f"No session file of {', '.join(hosts or READABLE_HOSTS)}{readable} has a prompt "
            f"typed in {view.store.root}."
        ]
    if result.unreadable_lines:
        lines.append(f"Skipped {counted(result.unreadable_lines, 'unreadable line')}.")
    unread = [f"{file.path}: {file.reason}" for file in result.unreadable_files]
    lines += _listing(f"Could not read {counted(len(unread), 'session file')}", unread)
    show(as_json, result, "\n".join([*lines, *result.warnings]))


@import_group.command("handoff", epilog="Example: recover import handoff handoff.md")
@click.argument("file")
@_ENCODING
@json_option
def from_handoff(file: str, encoding: str | None, as_json: bool) -> None:
    """Merge a handoff into this clone's board."""
    result = import_handoff(access, file, encoding)
    lines = [
        f"{result.added} added, {result.updated} updated, {result.already_there} already here; "
        f"{counted(result.prompts, 'pending prompt')}."
    ]
    if result.changed_ids:
        changes = (f"{old} is now {new}" for old, new in result.changed_ids.items())
        lines.append(f"Ids that changed: {', '.join(changes)}")
    show(as_json, result, "\n".join([*lines, *result.warnings, "Next: recover resume"]))
