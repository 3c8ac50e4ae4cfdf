"""`recover decision`, `failure`, `idea` and `fact`."""

import shlex
from collections import Counter

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, show
from recovery.core.events import rewrite_strings
from recovery.jsonio import Json
from recovery.memory.records import SCORES, Entry, Idea
from recovery.operations.memory import Memory
from recovery.text import one_line

_global_option = click.option(
    "--global", "is_global", is_flag=True, help="Keep it in your own memory, for every project."
)
_all_option = click.option("--all", "everything", is_flag=True, help="Add what was superseded.")
_supersedes_option = click.option(
    "--supersedes", "--corrects", metavar="ID", help="The record that this one replaces."
)

_DETAIL_LABELS = {
    "why": "why",
    "alternatives_considered": "rejected",
    "revisit": "revisit",
    "root_cause": "cause",
    "fix": "fix",
}
_RULE_AFTER = 3


def _heading(entry: Entry) -> str:
    words = [entry.ref, entry.record.date or "undated"]
    if entry.scope == "global":
        words.append("[global]")
    if entry.superseded_by:
        words.append(f"[superseded by {entry.superseded_by}]")
    return one_line(" ".join(words))


def _with_details(entry: Entry) -> str:
    fields, lines = entry.record.model_dump(), [one_line(entry.record.headline)]
    for name, label in _DETAIL_LABELS.items():
        if value := fields.get(name):
            text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
            lines.append(f"    {label}: {one_line(text)}")
    return "\n".join(lines)


def _show_entries(
    memory: Memory, described: list[tuple[Entry, str]], as_json: bool, footer: str = ""
) -> None:
    """Print records, each with its text. Hand-written ones were never redacted, so all are now."""
    lines = [memory.redact(f"{_heading(entry)} {text}") for entry, text in described]
    data = [rewrite_strings(e.as_json(), memory.redact) for e, _ in described] if as_json else None
    show(as_json, data, "\n".join([*lines, *filter(None, [footer])]) or "None recorded.")


def _show_journal(kind: str, everything: bool, as_json: bool) -> None:
    memory = Memory(access, is_global=True)
    entries = memory.entries(kind, everything)
    _show_entries(memory, [(entry, _with_details(entry)) for entry in entries], as_json)


@click.group(epilog="Example: recover decision list --all")
def decision() -> None:
    """What was settled, and why."""


@decision.command(
    "add",
    epilog='Example: recover decision add "Retry in the worker" --why "webhooks time out" '
    '--rejected "a cron job"',
)
@click.argument("text")
@click.option("--why", required=True, help="The reason.")
@click.option("--topic", help="What it is about.")
@click.option(
    "--rejected", metavar="TEXT", multiple=True, help="An option that lost. May be repeated."
)
@click.option("--revisit", metavar="TEXT", help="When to think again.")
@click.option("--spec", metavar="URI", help="path#anchor, or spec://module/DOC#anchor.")
@_supersedes_option
@_global_option
@json_option
def add_decision(
    text: str,
    rejected: tuple[str, ...],
    supersedes: str | None,
    is_global: bool,
    as_json: bool,
    **stated: str | None,
) -> None:
    """Record a decision."""
    fields: Json = {
        "topic": stated["topic"],
        "decision": text,
        "why": stated["why"],
        "alternatives_considered": list(rejected),
    }
    entry = Memory(access, is_global).add("decision", fields | stated, supersedes)
    show(as_json, entry.as_json(), f"Recorded decision {entry.ref} in {entry.where}.")


@decision.command("list", epilog="Example: recover decision list --all")
@_all_option
@json_option
def list_decisions(everything: bool, as_json: bool) -> None:
    """List the decisions in force."""
    _show_journal("decision", everything, as_json)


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
@_supersedes_option
@_global_option
@json_option
def add_failure(
    text: str, cause: str, fix: str, supersedes: str | None, is_global: bool, as_json: bool
) -> None:
    """Record a failure, and show earlier ones like it."""
    memory = Memory(access, is_global)
    entry = memory.add("failure", {"fail": text, "root_cause": cause, "fix": fix}, supersedes)
    similar = memory.failures_like(entry, text, cause)
    lines = [f"Recorded failure {entry.ref} in {entry.where}."]
    if similar:
        lines.append("Similar earlier failures:")
        lines += [memory.redact(f"{_heading(old)} {_with_details(old)}") for old in similar[-5:]]
    rule, times = None, len(similar) + 1
    if times >= _RULE_AFTER:
        what = one_line(entry.fields["fix"], 300).lstrip("- ")
        why = f"{one_line(entry.fields['fail'], 200)} ({times} times)"
        rule = shlex.join(["recover", "constraint", "add", what, "--why", why])
        lines += [f"That makes {times} of a kind. Consider a rule:", f"  {rule}"]
    about = {"similar": [old.ref for old in similar], "suggested_rule": rule}
    show(as_json, entry.as_json() | about, "\n".join(lines))


@failure.command("list", epilog="Example: recover failure list --json")
@_all_option
@json_option
def list_failures(everything: bool, as_json: bool) -> None:
    """List the recorded failures."""
    _show_journal("failure", everything, as_json)


@click.group(epilog="Example: recover idea list")
def idea() -> None:
    """What might be worth doing, scored."""


def _scores(
    _context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, int]:
    pairs = [text.lower().replace(" ", "").partition("=") for text in given]
    for name, _, number in pairs:
        if name not in SCORES or number not in tuple("12345"):
            raise click.BadParameter(
                f"use NAME=N, with N from 1 to 5 and NAME one of {', '.join(SCORES)}."
            )
    return {name: int(number) for name, _, number in pairs}


@idea.command(
    "add",
    epilog='Example: recover idea add "One-tap reorder" --stream growth --score market=4 --score '
    "feasibility=5",
)
@click.argument("title")
@click.option("--stream", help="The line of work that it belongs to.")
@click.option(
    "--score",
    "scores",
    metavar="NAME=N",
    multiple=True,
    callback=_scores,
    help=f"1 to 5, for any of: {', '.join(SCORES)}.",
)
@_supersedes_option
@_global_option
@json_option
def add_idea(
    title: str,
    stream: str | None,
    scores: dict[str, int],
    supersedes: str | None,
    is_global: bool,
    as_json: bool,
) -> None:
    """Record an idea. Under the threshold it is only watched."""
    memory = Memory(access, is_global)
    entry = memory.add_idea(title, stream, scores, supersedes)
    total, status = entry.fields["total"], entry.fields["status"]
    show(
        as_json,
        entry.as_json(),
        f"Recorded idea {entry.ref}: total {total} against a threshold of {memory.threshold}, "
        f"so its status is {status}.",
    )


@idea.command("list", epilog="Example: recover idea list")
@_all_option
@json_option
def list_ideas(everything: bool, as_json: bool) -> None:
    """Rank the ideas, and show their spread over streams."""
    memory = Memory(access, is_global=True)
    ideas = memory.ideas(everything)
    ranked = sorted(ideas, key=lambda pair: -pair[1].points)
    streams = Counter(found.stream or "no stream" for _, found in ideas).most_common()
    spread = ", ".join(f"{name} {number} ({number / len(ranked):.0%})" for name, number in streams)
    described = [(entry, _idea_line(found)) for entry, found in ranked]
    _show_entries(memory, described, as_json, spread and one_line(f"Streams: {spread}"))


def _idea_line(found: Idea) -> str:
    return one_line(f"{found.points} {found.status}: {found.title} ({found.stream or 'no stream'})")


@click.group(epilog="Example: recover fact list --topic payments")
def fact() -> None:
    """What stays true, by topic."""


@fact.command(
    "add", epilog='Example: recover fact add "The gateway times out after 30 s" --topic payments'
)
@click.argument("text")
@click.option("--topic", required=True, help="A name, never a path.")
@_global_option
@json_option
def add_fact(text: str, topic: str, is_global: bool, as_json: bool) -> None:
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
