"""`recover goal`."""

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, show
from recovery.core import rules
from recovery.text import one_line


@click.command(epilog='Example: recover goal "Ship guest checkout" --out-of-scope "saved cards"')
@click.argument("text", required=False)
@click.option(
    "--out-of-scope", metavar="TEXT", help="What is not part of it. An empty text clears it."
)
@json_option
def goal(text: str | None, out_of_scope: str | None, as_json: bool) -> None:
    """Set the goal and its boundary, or show them."""
    with access.write() as workspace:
        rules.set_goal(workspace, text, out_of_scope)
    state = workspace.state
    lines = [f"Goal: {one_line(state.goal or 'not recorded')}"]
    lines += [f"Out of scope: {one_line(state.out_of_scope)}"] if state.out_of_scope else []
    show(as_json, {"text": state.goal, "out_of_scope": state.out_of_scope}, "\n".join(lines))
