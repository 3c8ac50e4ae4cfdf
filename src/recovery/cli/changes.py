"""`recover commit-msg` and `specs`."""

import click

from recovery.changes.commit_message import draft_message
from recovery.changes.specs import outdated_specs, request_for
from recovery.cli.context import access
from recovery.cli.output import json_option, show


@click.command("commit-msg", epilog="Example: recover commit-msg | git commit -e -F -")
@json_option
def commit_msg(as_json: bool) -> None:
    """Draft a message from what was recorded since the last commit."""
    message = draft_message(access.read_for_display())
    show(as_json, {"message": message}, message)


@click.command(epilog="Example: recover specs")
@json_option
def specs(as_json: bool) -> None:
    """List specs whose task's code changed while they did not."""
    outdated = outdated_specs(access.read_for_display())
    show(as_json, outdated, request_for(outdated))
