"""`recover idea`."""

from collections import Counter

import click

from recovery.cli.memory.shared import Memory, all_option, chosen, global_option, supersedes_option
from recovery.cli.output import json_option, show
from recovery.memory.records import SCORES, Entry, Idea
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
    memory, total = Memory(is_global), sum(scores.values())
    status = "active" if total >= memory.threshold else "watch"
    entry = memory.add(
        "idea",
        {"title": title, "stream": stream, "scores": scores, "total": total, "status": status},
        supersedes,
    )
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
    memory = Memory(is_global=True)
    entries = chosen(memory.journal("idea"), everything)
    ideas = {id(entry): entry.record for entry in entries if isinstance(entry.record, Idea)}
    for record in ideas.values():
        record.apply_pending(memory.threshold)

    def describe(entry: Entry) -> str:
        record = ideas[id(entry)]
        return one_line(
            f"{record.points} {record.status}: {record.title} ({record.stream or 'no stream'})"
        )

    streams = Counter(record.stream or "no stream" for record in ideas.values()).most_common()
    spread = ", ".join(f"{name} {number} ({number / len(ideas):.0%})" for name, number in streams)
    memory.show(
        sorted(entries, key=lambda entry: -ideas[id(entry)].points),
        as_json,
        describe,
        spread and one_line(f"Streams: {spread}"),
    )
