"""`recover decision`."""

import click

from recovery.cli.context import access
from recovery.cli.memory.shared import all_option, global_option, show_journal, supersedes_option
from recovery.cli.output import json_option, show
from recovery.jsonio import Json
from recovery.operations.memory import Memory


@click.group(epilog="Example: recover decision list --all")
def decision() -> None:
    """What was settled, and why."""


@decision.command(
    "add",
    epilog='Example: recover decision add "Retry in the worker" --why "webhooks time out" '
    '--rejected "a cron job"',
)
@click.argument("text")
@click.option("--why", required=True, help="The reason.")
@click.option("--topic", help="What it is about.")
@click.option(
    "--rejected", metavar="TEXT", multiple=True, help="An option that lost. May be repeated."
)
@click.option("--revisit", metavar="TEXT", help="When to think again.")
@click.option("--spec", metavar="URI", help="path#anchor, or spec://module/DOC#anchor.")
@supersedes_option
@global_option
@json_option
def add(
    text: str,
    rejected: tuple[str, ...],
    supersedes: str | None,
    is_global: bool,
    as_json: bool,
    **stated: str | None,
) -> None:
    """Record a decision."""
    fields: Json = {
        "topic": stated["topic"],
        "decision": text,
        "why": stated["why"],
        "alternatives_considered": list(rejected),
    }
    entry = Memory(access, is_global).add("decision", fields | stated, supersedes)
    show(as_json, entry.as_json(), f"Recorded decision {entry.ref} in {entry.where}.")


@decision.command("list", epilog="Example: recover decision list --all")
@all_option
@json_option
def list_decisions(everything: bool, as_json: bool) -> None:
    """List the decisions in force."""
    show_journal("decision", everything, as_json)
