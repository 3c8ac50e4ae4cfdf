"""`recover verify`."""

import re

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, progress_bar, show
from recovery.operations.integrity import verify_project, verify_report_file
from recovery.text import counted


def _whole_hash(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> str | None:
    if text is not None and not re.fullmatch(r"[0-9a-f]{64}", text.strip().lower()):
        raise click.BadParameter("give all 64 hex digits of a report's head hash.")
    return text and text.strip().lower()


@click.command(epilog="Example: recover verify week.json")
@click.argument("report", required=False, metavar="[REPORT.json]")
@click.option(
    "--head",
    metavar="HASH",
    callback=_whole_hash,
    help="Also check that this earlier head is in the chain.",
)
@json_option
def verify(report: str | None, head: str | None, as_json: bool) -> int:
    """Check the log's chain and its views, or a JSON report."""
    if report:
        with progress_bar("Checking the report") as progress:
            verdict = verify_report_file(report, head, progress)
    else:
        with progress_bar("Checking the log") as progress:
            verdict = verify_project(access, head, progress)
    outcome = (
        f"OK: {counted(verdict.events, 'event')}, head {verdict.head}" if verdict.ok else "FAILED"
    )
    if verdict.ok and not verdict.wording_checked:
        outcome += " (events only: the report's own wording was not re-derived)"
    lines = [outcome, *verdict.problems[:20], *verdict.second_copy, *verdict.notes]
    show(as_json, verdict, "\n".join(lines))
    return 0 if verdict.ok else 1
