"""The options and the rendering that the memory commands share."""

import click

from recovery.cli.context import access
from recovery.cli.output import Function, show
from recovery.core.events import rewrite_strings
from recovery.memory.records import Entry
from recovery.operations.memory import Memory
from recovery.text import one_line

global_option = click.option(
    "--global", "is_global", is_flag=True, help="Keep it in your own memory, for every project."
)
all_option = click.option("--all", "everything", is_flag=True, help="Add what was superseded.")


def supersedes_option(function: Function) -> Function:
    return click.option(
        "--supersedes", "--corrects", metavar="ID", help="The record that this one replaces."
    )(function)


def heading(entry: Entry) -> str:
    marks = [
        "global" if entry.is_global else "",
        f"superseded by {entry.superseded_by}" if entry.superseded_by else "",
    ]
    return one_line(
        " ".join(
            [entry.ref, entry.record.date or "undated", *(f"[{mark}]" for mark in marks if mark)]
        )
    )


def with_details(entry: Entry) -> str:
    fields = entry.record.model_dump()
    labels = {
        "why": "why",
        "alternatives_considered": "rejected",
        "revisit": "revisit",
        "root_cause": "cause",
        "fix": "fix",
    }
    stated = ((label, fields.get(name)) for name, label in labels.items())
    details = (
        (
            f"\n    {label}: "
            f"{one_line('; '.join(map(str, value)) if isinstance(value, list) else str(value))}"
        )
        for label, value in stated
        if value
    )
    return one_line(entry.record.headline) + "".join(details)


def show_entries(
    memory: Memory, described: list[tuple[Entry, str]], as_json: bool, footer: str = ""
) -> None:
    """Print records, each with its text. Hand-written ones were never redacted, so all are now."""
    lines = [memory.redact(f"{heading(entry)} {text}") for entry, text in described]
    data = [rewrite_strings(e.as_json(), memory.redact) for e, _ in described] if as_json else None
    show(as_json, data, "\n".join([*lines, *filter(None, [footer])]) or "None recorded.")


def show_journal(kind: str, everything: bool, as_json: bool) -> None:
    memory = Memory(access, is_global=True)
    entries = memory.entries(kind, everything)
    show_entries(memory, [(entry, with_details(entry)) for entry in entries], as_json)
