"""`recover failure`."""

import shlex

import click

from recovery.cli.memory.shared import (
    Memory,
    all_option,
    chosen,
    global_option,
    heading,
    supersedes_option,
    with_details,
)
from recovery.cli.output import json_option, show
from recovery.memory.likeness import is_alike
from recovery.memory.records import Failure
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
    memory = Memory(is_global)
    entry = memory.add("failure", {"fail": text, "root_cause": cause, "fix": fix}, supersedes)
    similar = [
        old
        for old in memory.journal("failure").in_force()
        if isinstance(old.record, Failure)
        and old.ref != entry.ref
        and (is_alike(text, old.record.fail) or is_alike(cause, old.record.root_cause or ""))
    ]
    lines = [
        f"Recorded failure {entry.ref} in {entry.where}.",
        *(["Similar earlier failures:"] if similar else []),
    ]
    lines += [memory.redact(f"{heading(old)} {with_details(old)}") for old in similar[-5:]]
    rule = None
    if len(similar) + 1 >= _RULE_AFTER:
        why = f"{one_line(entry.fields['fail'], 200)} ({len(similar) + 1} times)"
        rule = (
            "recover constraint add "
            f"{shlex.quote(one_line(entry.fields['fix'], 300).lstrip('- '))} --why "
            f"{shlex.quote(why)}"
        )
        lines += [f"That makes {len(similar) + 1} of a kind. Consider a rule:", f"  {rule}"]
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
    memory = Memory(is_global=True)
    memory.show(chosen(memory.journal("failure"), everything), as_json, with_details)
