"""`recover failure`."""

import shlex

import click

from recovery.cli.context import access
from recovery.cli.memory.shared import (
    all_option,
    global_option,
    heading,
    show_journal,
    supersedes_option,
    with_details,
)
from recovery.cli.output import json_option, show
from recovery.operations.memory import Memory
from recovery.text import one_line


@click.group(epilog="Example: recover failure list")
def failure() -> None:
    """What went wrong, and what fixed it."""


@failure.command(
    "add",
    epilog='Example: recover failure add "Charged twice" --cause "webhook retried" --fix '
    '"idempotency key"',
)
@click.argument("text")
@click.option("--cause", required=True, help="The root cause.")
@click.option("--fix", required=True, help="What fixed it.")
@supersedes_option
@global_option
@json_option
def add(
    text: str, cause: str, fix: str, supersedes: str | None, is_global: bool, as_json: bool
) -> None:
    """Record a failure, and show earlier ones like it."""
    memory = Memory(access, is_global)
    added = memory.add_failure(text, cause, fix, supersedes)
    entry, similar = added.entry, added.similar
    lines = [
        f"Recorded failure {entry.ref} in {entry.where}.",
        *(["Similar earlier failures:"] if similar else []),
    ]
    lines += [memory.redact(f"{heading(old)} {with_details(old)}") for old in similar[-5:]]
    rule = None
    if added.deserves_a_rule:
        why = f"{one_line(entry.fields['fail'], 200)} ({added.times} times)"
        rule = (
            "recover constraint add "
            f"{shlex.quote(one_line(entry.fields['fix'], 300).lstrip('- '))} --why "
            f"{shlex.quote(why)}"
        )
        lines += [f"That makes {added.times} of a kind. Consider a rule:", f"  {rule}"]
    show(
        as_json,
        entry.as_json() | {"similar": [old.ref for old in similar], "suggested_rule": rule},
        "\n".join(lines),
    )


@failure.command("list", epilog="Example: recover failure list --json")
@all_option
@json_option
def list_failures(everything: bool, as_json: bool) -> None:
    """List the recorded failures."""
    show_journal("failure", everything, as_json)
