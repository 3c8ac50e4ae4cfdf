"""`recover search`."""

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, show, warn
from recovery.core.actor import short_id
from recovery.search.scan import Hit, search
from recovery.text import one_line


@click.command("search", epilog='Example: recover search "webhook retry"')
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="The most hits to show."
)
@json_option
def search_command(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find prompts, replies, tasks and memory that have every word."""
    hits, has_more = search(access.read_for_display(), " ".join(query), limit)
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
