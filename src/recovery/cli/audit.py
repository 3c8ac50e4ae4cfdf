"""`recover audit`."""

import math
import os
import time

import click

from recovery.audit.collect import collect
from recovery.audit.formats import FORMATS
from recovery.audit.period import Period
from recovery.cli.context import access
from recovery.cli.moments import moment_option
from recovery.cli.output import progress_bar, safe_json, warn
from recovery.cli.output_file import output_option, write_out
from recovery.core.typed_ids import task_id_in


@click.command(epilog="Example: recover audit --since 7d -o week.html")
@moment_option("--since", "The period's start.")
@moment_option("--until", "Its end; a day counts whole.")
@click.option("--task", metavar="ID", type=task_id_in, help="Only this task and its subtasks.")
@click.option("--session", metavar="ID", help="Only this session; the start of its id will do.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    help="By default FILE's ending, else md.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@output_option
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
    if since is not None and since >= min(math.inf if until is None else until, time.time() + 1):
        raise click.UsageError("--since must be in the past, and before --until.")
    ending = os.path.splitext(output or "")[1][1:].lower()
    format_name = "json" if as_json else format_name or (ending if ending in FORMATS else "md")
    view = access.read()
    with progress_bar("Reading the log") as progress:
        result = collect(view, Period(since, until), task, session, time.time(), progress)
    for message in filter(None, [*view.messages, *(log.fault for log in result.report.logs)]):
        warn(message)
    pieces = FORMATS[format_name](result)
    write_out(map(safe_json, pieces) if format_name == "json" else pieces, output)
