"""Adding to the project's or the user's memory, and listing it."""

import getpass
import os
from collections.abc import Callable

from recovery.config import Config
from recovery.core import schema
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.jsonio import Json
from recovery.likeness import is_alike
from recovery.memory.facts import Fact, add_fact, read_facts, topic_name
from recovery.memory.folders import every_memory, global_memory, project_memory
from recovery.memory.journal import Journal, add_record, read_journal
from recovery.memory.records import Entry, Failure, Idea
from recovery.operations.access import StoreAccess
from recovery.operations.acting import current_actor
from recovery.redact import redact
from recovery.text import storable


class Memory:
    """Reads both memories, and writes to `target`. With `is_global`, it needs no project."""

    def __init__(self, access: StoreAccess, is_global: bool) -> None:
        self._access = access
        view = access.read() if not is_global or access.project().store() else None
        self._state = view.state if view and not is_global else None
        self._places = every_memory(view.store if view else None)
        self.target = project_memory(view.store) if view and not is_global else global_memory()
        self.redact: Callable[[str], str] = (
            view.settings.redact if view else lambda text: redact(text, [])
        )
        self.threshold = view.settings.idea_threshold if view else Config().idea_threshold

    def entries(self, kind: str, with_superseded: bool = False) -> list[Entry]:
        journal = self._journal(kind)
        return journal.entries if with_superseded else journal.in_force()

    def ideas(self, with_superseded: bool) -> list[tuple[Entry, Idea]]:
        """Return the ideas, oldest first, each with its status under today's threshold."""
        entries = self.entries("idea", with_superseded)
        ideas = [(entry, entry.record) for entry in entries if isinstance(entry.record, Idea)]
        for _, idea in ideas:
            idea.apply_threshold(self.threshold)
        return ideas

    def facts(self, topic: str | None) -> list[Fact]:
        facts, problems = read_facts(self._places, self.redact)
        for problem in problems:
            self._access.warn(problem)
        return [f for f in facts if topic is None or f.topic.casefold() == topic_name(topic)]

    def add(self, kind: str, fields: Json, supersedes: str | None) -> Entry:
        """Append a record to its journal and, if it is the project's, note it in the log."""
        if any(isinstance(value, str) and not value.strip() for value in fields.values()):
            raise Refusal(f"A {kind} cannot have an empty field. Give each some text.")
        if supersedes:
            old = self._replaceable(kind, supersedes)
            if "topic" in fields:
                fields["topic"] = fields["topic"] or old.fields.get("topic")
        task = self._state.current_task(current_actor(self._state)) if self._state else None
        task_id = task.id if task else None
        about = {"supersedes": supersedes, "author": _author(), "task": task_id}
        entry = add_record(kind, self.target, fields | about, self.redact)
        self._access.has_changed = True
        if self._state:
            self._note_in_log(entry, task_id)
        return entry

    def failures_like(self, entry: Entry, text: str, cause: str) -> list[Entry]:
        """Return the other failures that share that one's words or its cause's."""
        return [
            old
            for old in self.entries("failure")
            if isinstance(old.record, Failure)
            and old.ref != entry.ref
            and (is_alike(text, old.record.fail) or is_alike(cause, old.record.root_cause or ""))
        ]

    def add_idea(
        self, title: str, stream: str | None, scores: dict[str, int], supersedes: str | None
    ) -> Entry:
        total = sum(scores.values())
        fields = {"title": title, "stream": stream, "scores": scores, "total": total}
        status = "active" if total >= self.threshold else "watch"
        return self.add("idea", fields | {"status": status}, supersedes)

    def add_fact(self, topic: str, text: str) -> Fact:
        fact = add_fact(self.target, self.redact(storable(topic)), self.redact(storable(text)))
        self._access.has_changed = True
        if self._state:
            self._access.read()  # This keeps a copy of the file.
        return fact

    def _journal(self, kind: str) -> Journal:
        journal = read_journal(kind, self._places)
        for problem in journal.problems:
            self._access.warn(problem)
        return journal

    def _replaceable(self, kind: str, ref: str) -> Entry:
        """Return that record, if it is in force and in the memory that is written to."""
        old = self._journal(kind).find(ref)
        advice = f"See those in force with: recover {kind} list"
        if old is None:
            raise Refusal(f"There is no {kind} {ref}. {advice}")
        if old.superseded_by:
            raise Refusal(f"{ref} was already superseded by {old.superseded_by}. {advice}")
        if old.scope != self.target.scope:
            verb = "Leave out" if self.target.is_global else "Add"
            raise Refusal(f"{ref} is in the {old.scope} memory. {verb} --global.")
        return old

    def _note_in_log(self, entry: Entry, task_id: str | None) -> None:
        # With HEAD noted, the record falls on the right side of a commit in the same second.
        head, fields = _ask_git("rev-parse", "--verify", "--quiet", "HEAD"), entry.fields
        with self._access.write() as workspace:
            workspace.record(
                schema.MemoryAdded(
                    id=entry.ref,
                    kind=entry.kind,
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
    except (OSError, KeyError, ImportError):  # The last is on Windows, with no USERNAME.
        return "unknown"


def _ask_git(*question: str) -> str | None:
    try:
        return Git(os.getcwd(), 2).line(*question)
    except GitUnavailable:
        return None
