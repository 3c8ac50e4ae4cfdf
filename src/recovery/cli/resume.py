"""`recover resume` and `recover status`."""

import time

import click

from recovery.brief.build import build_brief
from recovery.brief.status import status_of, status_text
from recovery.brief.text import FOR_A_TERMINAL, Budget, brief_text
from recovery.cli.context import current_actor, read_store
from recovery.cli.output import json_option, show_page
from recovery.hosts import HOST_NAMES, host_named


@click.command(epilog="Example: recover resume --host kiro")
@click.option(
    "--host",
    type=click.Choice(list(HOST_NAMES)),
    help="Print it as that host's hook would inject it.",
)
@json_option
def resume(host: str | None, as_json: bool) -> None:
    """Print the brief: where the work stands, and what comes next."""
    found = read_store()
    brief = build_brief(found, current_actor(found.state), time.time())
    budget = Budget.for_host(host_named(host), found.settings) if host else FOR_A_TERMINAL
    show_page(as_json, brief, "" if as_json else brief_text(brief, budget))


@click.command(epilog="Example: recover status --watch")
@click.option("--watch", is_flag=True, help="Keep a live dashboard open. Ctrl-C leaves it.")
@json_option
def status(watch: bool, as_json: bool) -> None:
    """Print the phase, what needs attention, and the next step."""
    if watch and as_json:
        raise click.UsageError("--watch and --json cannot be used together.")
    found = read_store()
    if watch:
        from recovery.cli.dashboard import watch_store

        watch_store(found.store)
        return
    brief = build_brief(found, current_actor(found.state), time.time())
    show_page(as_json, status_of(brief), status_text(brief), wrap=False)
