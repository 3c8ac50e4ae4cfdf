"""`recover resume`, `status` and `dismiss`."""

import sys
import time
from dataclasses import replace

import click

from recovery.brief.build import build_brief
from recovery.brief.status import status_of, status_text
from recovery.brief.text import FOR_A_TERMINAL, Budget, brief_text
from recovery.cli.context import access
from recovery.cli.output import json_option, show, show_page
from recovery.core import dismissal
from recovery.hosts import DEFAULT_HOSTS, HOST_NAMES, host_named
from recovery.operations.acting import current_actor
from recovery.status_line import current_line
from recovery.text import counted

_OFFER = "This is from the agents' own files. To keep a board, an archive and more: recover init"


@click.command(epilog=f"Example: recover resume --host {DEFAULT_HOSTS[-1]}")
@click.option(
    "--host",
    type=click.Choice(list(HOST_NAMES)),
    help="Print it as that host's hook would inject it.",
)
@json_option
def resume(host: str | None, as_json: bool) -> None:
    """Print the brief: where the work stands, and what comes next.

    It needs no init: it then reads the agents' own session files, and writes nothing.
    """
    view = access.read_for_brief()
    brief = build_brief(view, current_actor(view.state), time.time())
    budget = Budget.for_host(host_named(host), view.settings) if host else FOR_A_TERMINAL
    if not access.project().is_set_up():
        budget = replace(budget, protocol=_OFFER)
    show_page(as_json, brief, "" if as_json else brief_text(brief, budget))


@click.command(epilog="Example: recover status --watch")
@click.option("--watch", is_flag=True, help="Keep a live dashboard open. Ctrl-C leaves it.")
@click.option("--line", is_flag=True, help="Print one line, or nothing outside a project.")
@json_option
def status(watch: bool, line: bool, as_json: bool) -> None:
    """Print the phase, what needs attention, and the next step."""
    given = [name for name, on in (("--watch", watch), ("--line", line), ("--json", as_json)) if on]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} cannot be used together.")
    if line:
        sys.stdout.write(current_line())
        return
    store = access.store()
    view = access.read_for_brief()
    if watch:
        from recovery.cli.dashboard import watch_store

        watch_store(store)
        return
    brief = build_brief(view, current_actor(view.state), time.time())
    show_page(as_json, status_of(brief), status_text(brief), wrap=False)


@click.command(epilog="Example: recover dismiss c52e9b07")
@click.argument("session", required=False)
@json_option
def dismiss(session: str | None, as_json: bool) -> None:
    """Take a session, or all, out of later briefs. The record stays.

    Its automatic task is dropped. The start of the session's id will do. Its next prompt, if it has
    one, is shown again. A rule's reference, such as e12, takes out only that standing rule.
    """
    store = access.store()
    unhooked = [one for one in access.read_for_brief().state.sessions.values() if one.is_past]
    with access.write(store) as workspace:
        is_a_rule = any(rule.ref == session for rule in workspace.state.rules)
        tasks, rules = len(workspace.state.tasks), len(workspace.state.rules)
        dismissed = dismissal.dismiss(workspace, session, unhooked)
        tasks, rules = tasks - len(workspace.state.tasks), rules - len(workspace.state.rules)
    if session is None:
        from recovery.operations.restore import dismiss_losses

        dismiss_losses(workspace.store)
    what = "that rule" if is_a_rule else counted(len(dismissed), "session")
    ended = [counted(n, noun) for n, noun in ((tasks, "open task"), (rules, "standing rule")) if n]
    if ended and not is_a_rule:
        what += f", with {' and '.join(ended)}"
    show(
        as_json,
        {"dismissed": [{"host": one.host, "session": one.id} for one in dismissed]},
        f"Dismissed {what}. The record stays: recover log",
    )
