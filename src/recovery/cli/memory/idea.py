"""`recover idea`."""

from collections import Counter

import click

from recovery.cli.context import access
from recovery.cli.memory.shared import all_option, global_option, show_entries, supersedes_option
from recovery.cli.output import json_option, show
from recovery.memory.records import SCORES, Idea
from recovery.operations.memory import Memory
from recovery.text import one_line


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
@supersedes_option
@global_option
@json_option
def add(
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
@all_option
@json_option
def list_ideas(everything: bool, as_json: bool) -> None:
    """Rank the ideas, and show their spread over streams."""
    memory = Memory(access, is_global=True)
    ideas = memory.ideas(everything)
    ranked = sorted(ideas, key=lambda pair: -pair[1].points)
    streams = Counter(found.stream or "no stream" for _, found in ideas).most_common()
    spread = ", ".join(f"{name} {number} ({number / len(ranked):.0%})" for name, number in streams)
    described = [(entry, _idea_line(found)) for entry, found in ranked]
    show_entries(memory, described, as_json, spread and one_line(f"Streams: {spread}"))


def _idea_line(found: Idea) -> str:
    return one_line(f"{found.points} {found.status}: {found.title} ({found.stream or 'no stream'})")
