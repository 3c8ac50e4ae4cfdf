"""The options and the rendering that the memory commands share."""

import click

from recovery.cli.context import access
from recovery.cli.output import show
from recovery.core.events import rewrite_strings
from recovery.memory.records import Entry
from recovery.operations.memory import Memory
from recovery.text import one_line

global_option = click.option(
    "--global", "is_global", is_flag=True, help="Keep it in your own memory, for every project."
)
all_option = click.option("--all", "everything", is_flag=True, help="Add what was superseded.")
supersedes_option = click.option(
    "--supersedes", "--corrects", metavar="ID", help="The record that this one replaces."
)

_DETAIL_LABELS = {
    "why": "why",
    "alternatives_considered": "rejected",
    "revisit": "revisit",
    "root_cause": "cause",
    "fix": "fix",
}


def heading(entry: Entry) -> str:
    words = [entry.ref, entry.record.date or "undated"]
    if entry.scope == "global":
        words.append("[global]")
    if entry.superseded_by:
        words.append(f"[superseded by {entry.superseded_by}]")
    return one_line(" ".join(words))


def with_details(entry: Entry) -> str:
    fields, lines = entry.record.model_dump(), [one_line(entry.record.headline)]
    for name, label in _DETAIL_LABELS.items():
        if value := fields.get(name):
            text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
            lines.append(f"    {label}: {one_line(text)}")
    return "\n".join(lines)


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
