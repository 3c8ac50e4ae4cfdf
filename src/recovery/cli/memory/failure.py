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

_RULE_AFTER = 3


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
    entry = memory.add("failure", {"fail": text, "root_cause": cause, "fix": fix}, supersedes)
    similar = memory.failures_like(entry, text, cause)
    lines = [f"Recorded failure {entry.ref} in {entry.where}."]
    if similar:
        lines.append("Similar earlier failures:")
        lines += [memory.redact(f"{heading(old)} {with_details(old)}") for old in similar[-5:]]
    rule, times = None, len(similar) + 1
    if times >= _RULE_AFTER:
        what = one_line(entry.fields["fix"], 300).lstrip("- ")
        why = f"{one_line(entry.fields['fail'], 200)} ({times} times)"
        rule = shlex.join(["recover", "constraint", "add", what, "--why", why])
        lines += [f"That makes {times} of a kind. Consider a rule:", f"  {rule}"]
    about = {"similar": [old.ref for old in similar], "suggested_rule": rule}
    show(as_json, entry.as_json() | about, "\n".join(lines))


@failure.command("list", epilog="Example: recover failure list --json")
@all_option
@json_option
def list_failures(everything: bool, as_json: bool) -> None:
    """List the recorded failures."""
    show_journal("failure", everything, as_json)
