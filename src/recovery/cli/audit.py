"""`recover audit`."""

import gc
import math
import os
import sys
import time
from contextlib import nullcontext

import click

from recovery.audit.collect import Audit, collect
from recovery.audit.formats import FORMATS, render
from recovery.audit.model import Scope
from recovery.audit.period import Period
from recovery.cli.context import access
from recovery.cli.moments import moment_option
from recovery.cli.output import progress_bar, safe_json, warn
from recovery.cli.output_file import output_option, write_out
from recovery.core.typed_ids import task_id_in
from recovery.workspace.last_words import with_last_words


@click.command(epilog="Example: recover audit --since 7d -o week.html")
@moment_option("--since", "The period's start.")
@moment_option("--until", "Its end; a day counts whole.")
@click.option("--task", metavar="ID", type=task_id_in, help="Only this task and its subtasks.")
@click.option("--session", metavar="ID", help="Only this session; the start of its id will do.")
@click.option("--branch", metavar="NAME", help="Only the work done on this branch.")
@click.option("--summary", is_flag=True, help="One screen, without the detail.")
@click.option(
    "--from",
    "sources",
    metavar="PATH",
    multiple=True,
    help="Verify and merge this JSON report, or a folder of them. Repeatable; needs no repository.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS),
    help="By default FILE's ending (.jsonl is otlp), else md.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--with-prompts", is_flag=True, help="Put prompts and replies into otlp too.")
@output_option
def audit(
    since: float | None,
    until: float | None,
    task: str | None,
    session: str | None,
    branch: str | None,
    summary: bool,
    sources: tuple[str, ...],
    format_name: str | None,
    as_json: bool,
    with_prompts: bool,
    output: str | None,
) -> None:
    """Report what is done, what is unproven and what is stuck. The detail follows."""
    if since is not None and since >= min(math.inf if until is None else until, time.time() + 1):
        raise click.UsageError("--since must be in the past, and before --until.")
    if branch == "":
        raise click.UsageError("--branch needs a name. See the names with: git branch")
    format_name = "json" if as_json else format_name or _format_for(output)
    if summary and format_name == "otlp":
        raise click.UsageError("--summary has no otlp form. Leave out one of the two.")
    if with_prompts and format_name != "otlp":
        raise click.UsageError("--with-prompts is for --format otlp. The others always have them.")
    # A long report is a million objects with no cycles, which each collection would go through.
    gc.set_threshold(10_000_000)
    period = Period(since, until)
    scope = Scope(*period.stamps(), task, session, branch and branch.removeprefix("refs/heads/"))
    result = _merged(sources, period, scope) if sources else _collected(period, scope)
    # A bar would be drawn over a report that goes to the same terminal.
    is_shown = output in (None, "-") and sys.stdout.isatty()
    with nullcontext() if is_shown else progress_bar("Writing the report") as progress:
        pieces = render(result, format_name, summary, with_prompts, progress)
        write_out(map(safe_json, pieces) if format_name in ("json", "otlp") else pieces, output)


def _format_for(output: str | None) -> str:
    ending = os.path.splitext(output or "")[1][1:].lower()
    return ending if ending in FORMATS else "otlp" if ending == "jsonl" else "md"


def _collected(period: Period, scope: Scope) -> Audit:
    view = with_last_words(access.read())
    with progress_bar("Reading the log") as progress:
        result = collect(view, period, scope, time.time(), progress)
    for message in filter(None, [*view.messages, *(log.fault for log in result.reports[0].logs)]):
        warn(message)
    return result


def _merged(sources: tuple[str, ...], period: Period, scope: Scope) -> Audit:
    from recovery.operations.audit import merge_report_files

    if scope.is_filtered:
        raise click.UsageError(
            "--task, --session and --branch do not go with --from. Use them in making a report."
        )
    with progress_bar("Checking and merging the reports") as progress:
        return merge_report_files(sources, period, progress)
