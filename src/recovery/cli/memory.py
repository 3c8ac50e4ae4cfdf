"""Decisions, failures, ideas and facts."""

import getpass
import os
import shlex
from collections import Counter
from collections.abc import Callable

import click

from recovery.cli.context import current_actor, reading, writing
from recovery.cli.output import Function, json_option, show, warn
from recovery.config import Config
from recovery.core.events import rewrite_strings
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.jsonio import Json
from recovery.memory.facts import add_fact, read_facts, topic_name
from recovery.memory.journal import Entry, Journal, add_record, read_journal
from recovery.memory.likeness import is_alike
from recovery.memory.places import Place, every_memory, global_memory, project_memory
from recovery.memory.records import SCORES, Failure, Idea
from recovery.redact import redact
from recovery.store.layout import find_site
from recovery.text import one_line, storable

_RULE_AFTER = 3

_GLOBAL = click.option(
    "--global", "is_global", is_flag=True, help="Keep it in your own memory, for every project."
)
_ALL = click.option("--all", "everything", is_flag=True, help="Add what was superseded.")


def _supersedes(function: Function) -> Function:
    return click.option(
        "--supersedes", "--corrects", metavar="ID", help="The record that this one replaces."
    )(function)


class _Memory:
    """The global memory can be used outside any project."""

    def __init__(self, is_global: bool = False) -> None:
        has_store = find_site(os.getcwd()).store() is not None
        self.reading = reading() if has_store or not is_global else None
        self.places = every_memory(self.reading.store if self.reading else None)
        self.target: Place = (
            project_memory(self.reading.store)
            if self.reading and not is_global
            else global_memory()
        )
        self.redact: Callable[[str], str] = (
            self.reading.settings.redact if self.reading else lambda text: redact(text, [])
        )
        self.threshold = (
            self.reading.settings.idea_threshold if self.reading else Config().idea_threshold
        )

    def journal(self, kind: str) -> Journal:
        journal = read_journal(kind, self.places)
        for problem in journal.problems:
            warn(problem)
        return journal

    def add(self, kind: str, fields: Json, supersedes: str | None) -> Entry:
        if any(isinstance(value, str) and not value.strip() for value in fields.values()):
            raise Refusal(f"A {kind} cannot have an empty field. Give each some text.")
        if supersedes:
            old = self.journal(kind).find(supersedes)
            if old is None or old.superseded_by:
                cause = (
                    f"{supersedes} was already superseded by {old.superseded_by}"
                    if old
                    else f"There is no {kind} {supersedes}"
                )
                raise Refusal(f"{cause}. See those in force with: recover {kind} list")
            if "topic" in fields:
                fields["topic"] = fields["topic"] or old.fields.get("topic")
        state = self.reading.state if self.reading and not self.target.is_global else None
        task = state.current_task(current_actor(state)) if state else None
        about = {"supersedes": supersedes, "author": self._author(), "task": task and task.id}
        entry = add_record(kind, self.target, fields | about, self.redact)
        if state:
            with writing() as workspace:
                stated = {
                    "why": fields.get("why"),
                    "rejected": fields.get("alternatives_considered") or None,
                }
                workspace.record(
                    "memory.added",
                    id=entry.ref,
                    kind=kind,
                    task=about["task"],
                    text=entry.record.headline,
                    supersedes=supersedes,
                    **stated,
                )
        return entry

    def show(
        self,
        entries: list[Entry],
        as_json: bool,
        describe: Callable[[Entry], str],
        footer: str = "",
    ) -> None:
        """Hand-written lines were never redacted, so that is done here."""
        lines = [self.redact(f"{_heading(entry)} {describe(entry)}") for entry in entries]
        data = (
            [rewrite_strings(entry.as_json(), self.redact) for entry in entries]
            if as_json
            else None
        )
        show(as_json, data, "\n".join([*lines, *filter(None, [footer])]) or "None recorded.")

    def _author(self) -> str:
        try:
            return Git(os.getcwd(), 2).setting("user.name") or getpass.getuser()
        except (GitUnavailable, OSError, KeyError):
            return "unknown"


def _heading(entry: Entry) -> str:
    marks = [
        "global" if entry.is_global else "",
        f"superseded by {entry.superseded_by}" if entry.superseded_by else "",
    ]
    return one_line(
        " ".join(
            [entry.ref, entry.record.date or "undated", *(f"[{mark}]" for mark in marks if mark)]
        )
    )


def _chosen(journal: Journal, everything: bool) -> list[Entry]:
    return journal.entries if everything else journal.in_force()


def _with_details(entry: Entry) -> str:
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
@_supersedes
@_GLOBAL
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
    entry = _Memory(is_global).add("decision", fields | stated, supersedes)
    show(as_json, entry.as_json(), f"Recorded decision {entry.ref} in {entry.where}.")


@decision.command("list", epilog="Example: recover decision list --all")
@_ALL
@json_option
def list_decisions(everything: bool, as_json: bool) -> None:
    """List the decisions in force."""
    memory = _Memory(is_global=True)
    memory.show(_chosen(memory.journal("decision"), everything), as_json, _with_details)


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
@_supersedes
@_GLOBAL
@json_option
def add_failure(
    text: str, cause: str, fix: str, supersedes: str | None, is_global: bool, as_json: bool
) -> None:
    """Record a failure, and show earlier ones like it."""
    memory = _Memory(is_global)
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
    lines += [memory.redact(f"{_heading(old)} {_with_details(old)}") for old in similar[-5:]]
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
@_ALL
@json_option
def list_failures(everything: bool, as_json: bool) -> None:
    """List the recorded failures."""
    memory = _Memory(is_global=True)
    memory.show(_chosen(memory.journal("failure"), everything), as_json, _with_details)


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
@_supersedes
@_GLOBAL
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
    memory, total = _Memory(is_global), sum(scores.values())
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
@_ALL
@json_option
def list_ideas(everything: bool, as_json: bool) -> None:
    """Rank the ideas, and show their spread over streams."""
    memory = _Memory(is_global=True)
    entries = _chosen(memory.journal("idea"), everything)
    ideas = {id(entry): entry.record for entry in entries if isinstance(entry.record, Idea)}
    for record in ideas.values():
        record.settle(memory.threshold)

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


@click.group(epilog="Example: recover fact list --topic payments")
def fact() -> None:
    """What stays true, by topic."""


@fact.command(
    "add", epilog='Example: recover fact add "The gateway times out after 30 s" --topic payments'
)
@click.argument("text")
@click.option("--topic", required=True, help="A name, never a path.")
@_GLOBAL
@json_option
def add_a_fact(text: str, topic: str, is_global: bool, as_json: bool) -> None:
    """Record a fact."""
    memory = _Memory(is_global)
    added = add_fact(memory.target, memory.redact(storable(topic)), memory.redact(storable(text)))
    show(as_json, added, f"Recorded in {memory.target.label(f'facts/{added.topic}.md')}.")


@fact.command("list", epilog="Example: recover fact list --topic payments")
@click.option("--topic", help="Only this topic.")
@json_option
def list_facts(topic: str | None, as_json: bool) -> None:
    """List the facts."""
    memory = _Memory(is_global=True)
    facts, problems = read_facts(memory.places, memory.redact)
    for problem in problems:
        warn(problem)
    facts = [
        found for found in facts if topic is None or found.topic.casefold() == topic_name(topic)
    ]
    lines = (
        f"{found.topic}{' [global]' * (found.scope == 'global')}: {found.text}" for found in facts
    )
    show(as_json, facts, "\n".join(lines) or "None recorded.")
