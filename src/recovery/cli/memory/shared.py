"""What the memory commands share: where to write, adding a record, and listing records."""

import getpass
import os
from collections.abc import Callable

import click

from recovery.cli.context import current_actor, read_store, writing
from recovery.cli.output import Function, show, warn
from recovery.config import Config
from recovery.core import schema
from recovery.core.events import rewrite_strings
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.jsonio import Json
from recovery.memory.journal import Journal, add_record, read_journal
from recovery.memory.places import Place, every_memory, global_memory, project_memory
from recovery.memory.records import Entry
from recovery.redact import redact
from recovery.store.layout import find_project
from recovery.text import one_line

global_option = click.option(
    "--global", "is_global", is_flag=True, help="Keep it in your own memory, for every project."
)
all_option = click.option("--all", "everything", is_flag=True, help="Add what was superseded.")


def supersedes_option(function: Function) -> Function:
    return click.option(
        "--supersedes", "--corrects", metavar="ID", help="The record that this one replaces."
    )(function)


class Memory:
    """The global memory can be used outside any project."""

    def __init__(self, is_global: bool = False) -> None:
        has_store = find_project(os.getcwd()).store() is not None
        self.view = read_store() if has_store or not is_global else None
        self.places = every_memory(self.view.store if self.view else None)
        self.target: Place = (
            project_memory(self.view.store) if self.view and not is_global else global_memory()
        )
        self.redact: Callable[[str], str] = (
            self.view.settings.redact if self.view else lambda text: redact(text, [])
        )
        self.threshold = self.view.settings.idea_threshold if self.view else Config().idea_threshold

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
            if old.is_global != self.target.is_global:
                scope, advice = ("global", "Add") if old.is_global else ("project", "Leave out")
                raise Refusal(f"{supersedes} is in the {scope} memory. {advice} --global.")
            if "topic" in fields:
                fields["topic"] = fields["topic"] or old.fields.get("topic")
        state = self.view.state if self.view and not self.target.is_global else None
        task = state.current_task(current_actor(state)) if state else None
        about = {"supersedes": supersedes, "author": _author(), "task": task and task.id}
        entry = add_record(kind, self.target, fields | about, self.redact)
        if state:
            _note_in_log(kind, entry, task.id if task else None)
        return entry

    def show(
        self,
        entries: list[Entry],
        as_json: bool,
        describe: Callable[[Entry], str],
        footer: str = "",
    ) -> None:
        """Hand-written lines were never redacted, so that is done here."""
        lines = [self.redact(f"{heading(entry)} {describe(entry)}") for entry in entries]
        data = (
            [rewrite_strings(entry.as_json(), self.redact) for entry in entries]
            if as_json
            else None
        )
        show(as_json, data, "\n".join([*lines, *filter(None, [footer])]) or "None recorded.")


def _note_in_log(kind: str, entry: Entry, task_id: str | None) -> None:
    """The commit is noted so that the record falls on the right side of one in the same second."""
    head, fields = _ask_git("rev-parse", "--verify", "--quiet", "HEAD"), entry.fields
    with writing() as workspace:
        workspace.record(
            schema.MemoryAdded(
                id=entry.ref,
                kind=kind,
                text=entry.record.headline,
                rejected=fields.get("alternatives_considered") or None,
                head=head,
                task=task_id,
                why=fields.get("why"),
                supersedes=fields.get("supersedes"),
            )
        )


def _author() -> str:
    try:
        return _ask_git("config", "--get", "user.name") or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def _ask_git(*question: str) -> str | None:
    try:
        return Git(os.getcwd(), 2).line(*question)
    except GitUnavailable:
        return None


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


def chosen(journal: Journal, everything: bool) -> list[Entry]:
    return journal.entries if everything else journal.in_force()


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
