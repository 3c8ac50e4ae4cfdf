"""`recover log`."""

import sys

import click

from recovery.audit.period import Period
from recovery.cli.context import access
from recovery.cli.moments import moment_option
from recovery.cli.output import safe_json, say, warn
from recovery.jsonio import compact
from recovery.search.summary import event_line


@click.command(epilog="Example: recover log --since today --json")
@moment_option("--since", "Only events from then on.")
@click.option("--json", "as_json", is_flag=True, help="Print each event as a line of JSON.")
def log(since: float | None, as_json: bool) -> None:
    """List the events, oldest first."""
    view, period = access.read_for_display(), Period(since)
    for segment, line, event in view.log.since(since).rows():
        if event is None:
            warn(
                f"Line {line} of {segment:06}.jsonl is damaged and was skipped. Run: recover verify"
            )
        elif period.includes(event.at) and as_json:
            sys.stdout.write(safe_json(compact(event.as_json())) + "\n")
        elif period.includes(event.at):
            say(event_line(event))
