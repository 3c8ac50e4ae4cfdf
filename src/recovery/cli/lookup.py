"""`recover log`, `search` and `show`."""

import sys

import click

from recovery.audit.period import Period
from recovery.cli.context import read_store
from recovery.cli.moments import moment_option
from recovery.cli.output import json_option, safe_json, say, show, warn
from recovery.cli.references import look_up
from recovery.core.actor import short_id
from recovery.jsonio import compact
from recovery.search.scan import Hit, search
from recovery.search.summary import event_line
from recovery.text import one_line


@click.command(epilog="Example: recover log --since today --json")
@moment_option("--since", "Only events from then on.")
@click.option("--json", "as_json", is_flag=True, help="Print each event as a line of JSON.")
def log(since: float | None, as_json: bool) -> None:
    """List the events, oldest first."""
    found, period = read_store(), Period(since)
    for segment, line, event in found.log.since(since).rows():
        if event is None:
            warn(
                f"Line {line} of {segment:06}.jsonl is damaged and was skipped. Run: recover verify"
            )
        elif period.includes(event.at) and as_json:
            sys.stdout.write(safe_json(compact(event.as_json())) + "\n")
        elif period.includes(event.at):
            say(event_line(event))


@click.command("search", epilog='Example: recover search "webhook retry"')
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="The most hits to show."
)
@json_option
def search_command(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find prompts, replies, tasks and memory that have every word."""
    hits, has_more = search(read_store(), " ".join(query), limit)
    show(as_json, hits, "\n".join(map(_hit_line, hits)) or "Nothing found.")
    if has_more:
        warn("There are more hits. Add a word, or raise --limit.")


def _hit_line(hit: Hit) -> str:
    facts = [
        (hit.at or "")[:10],
        hit.kind,
        hit.session and f"{hit.host} {short_id(hit.session)}",
        hit.worktree and f"worktree {hit.worktree}",
        hit.scope == "global" and "global",
        hit.superseded and "superseded",
    ]
    return one_line(f"{hit.ref} ({', '.join(str(fact) for fact in facts if fact)}) {hit.text}")


@click.command("show", epilog="Example: recover show e412")
@click.argument("ref")
@json_option
def show_command(ref: str, as_json: bool) -> None:
    """Show a task, event, session, record or commit.

    REF is a task's id (3), an event (e412), a board item (C1), a record's id, fact:TOPIC, the start
    of a session's id, or anything that git takes for a commit.
    """
    show(as_json, *look_up(read_store(), ref))
