"""What is made for other people: `audit`, `handoff`, `commit-msg` and `specs`."""

import math
import os
import time

import click

from recovery.audit.period import Period
from recovery.cli.context import current_actor, read_store
from recovery.cli.moments import moment_option
from recovery.cli.output import json_option, progress_bar, safe_json, show, warn, write_out

_FORMATS = ("md", "html", "json", "csv")
_OUTPUT = click.option(
    "-o", "--output", metavar="FILE", type=click.Path(dir_okay=False), help="Write to this file."
)


@click.command(epilog="Example: recover audit --since 7d -o week.html")
@moment_option("--since", "The period's start.")
@moment_option("--until", "Its end; a day counts whole.")
@click.option("--task", metavar="ID", help="Only this task and its subtasks.")
@click.option("--session", metavar="ID", help="Only this session; the start of its id will do.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(_FORMATS),
    help="By default FILE's ending, else md.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@_OUTPUT
def audit(
    since: float | None,
    until: float | None,
    task: str | None,
    session: str | None,
    format_name: str | None,
    as_json: bool,
    output: str | None,
) -> None:
    """Report a period's tasks, prompts, checks, decisions and commits."""
    from recovery.audit.collect import collect
    from recovery.audit.formats import FORMATS

    if since is not None and since >= min(math.inf if until is None else until, time.time() + 1):
        raise click.UsageError("--since must be in the past, and before --until.")
    ending = os.path.splitext(output or "")[1][1:].lower()
    format_name = "json" if as_json else format_name or (ending if ending in _FORMATS else "md")
    found = read_store()
    with progress_bar("Reading the log") as progress:
        result = collect(found, Period(since, until), task, session, time.time(), progress)
    for message in filter(None, [*found.messages, *(log.fault for log in result.report.logs)]):
        warn(message)
    pieces = FORMATS[format_name](result)
    write_out(map(safe_json, pieces) if format_name == "json" else pieces, output)


@click.command(epilog="Example: recover handoff -o handoff.md")
@_OUTPUT
def handoff(output: str | None) -> None:
    """Write one redacted file from which another clone carries on."""
    from recovery.brief.build import build_brief
    from recovery.handoff.write import handoff_text

    found = read_store()
    brief = build_brief(found, current_actor(found.state), time.time(), shareable=True)
    write_out([handoff_text(found, brief)], output)


@click.command("commit-msg", epilog="Example: recover commit-msg | git commit -e -F -")
@json_option
def commit_msg(as_json: bool) -> None:
    """Draft a message from what was recorded since the last commit."""
    from recovery.changes.commit_message import draft_message

    message = draft_message(read_store())
    show(as_json, {"message": message}, message)


@click.command(epilog="Example: recover specs")
@json_option
def specs(as_json: bool) -> None:
    """List specs whose task's code changed while they did not."""
    from recovery.changes.specs import outdated_specs, request_for

    outdated = outdated_specs(read_store())
    show(as_json, outdated, request_for(outdated))
