"""`recover fact`."""

import click

from recovery.cli.context import access
from recovery.cli.memory.shared import global_option
from recovery.cli.output import json_option, show
from recovery.operations.memory import Memory


@click.group(epilog="Example: recover fact list --topic payments")
def fact() -> None:
    """What stays true, by topic."""


@fact.command(
    "add", epilog='Example: recover fact add "The gateway times out after 30 s" --topic payments'
)
@click.argument("text")
@click.option("--topic", required=True, help="A name, never a path.")
@global_option
@json_option
def add(text: str, topic: str, is_global: bool, as_json: bool) -> None:
    """Record a fact."""
    memory = Memory(access, is_global)
    added = memory.add_fact(topic, text)
    show(as_json, added, f"Recorded in {memory.target.label(f'facts/{added.topic}.md')}.")


@fact.command("list", epilog="Example: recover fact list --topic payments")
@click.option("--topic", help="Only this topic.")
@json_option
def list_facts(topic: str | None, as_json: bool) -> None:
    """List the facts."""
    facts = Memory(access, is_global=True).facts(topic)
    lines = (
        f"{found.topic}{' [global]' * (found.scope == 'global')}: {found.text}" for found in facts
    )
    show(as_json, facts, "\n".join(lines) or "None recorded.")
