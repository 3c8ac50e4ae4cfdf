"""What a report file states, with its long sections kept as digests only."""

import hashlib
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from recovery.audit.model import REPORT_FORMAT, Entry, Report, TaskReport, Turn
from recovery.audit.report_file import ReportReader, Unreadable
from recovery.memory.journal import first_complaint

_LONG_SECTIONS: dict[str, type] = {
    "tasks": TaskReport,
    "turns": Turn,
    **dict.fromkeys(("unassigned", "host_prompts", "refused_edits", "gaps"), Entry),
}
_KEYS = {key.name for key in fields(Report)}


class NotOneStores(Unreadable):
    """The file is a summary or a team's page, which `audit` writes with no events."""


class Stated:
    """Takes a report's keys in any order. It keeps only the entries from outside the log."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.digests: dict[str, bytes] = {}
        # The `seq` of each task's first entry, by its worktree and id.
        self.first_entries: dict[tuple[str | None, str], int] = {}

    def read(self, key: str, reader: ReportReader) -> None:
        if key in _LONG_SECTIONS:
            self.values[key] = []
            items = enumerate(reader.items(key))
            self.digests[key] = digest_of(self._taken(key, *item) for item in items)
        elif key in ("sections", "team"):
            raise NotOneStores("is a summary or a merged page, and has no events to check")
        elif key in _KEYS:
            self.values[key] = reader.value()
        else:
            reader.skip()
        if key == "format" and type(found := self.values[key]) is int and found > REPORT_FORMAT:
            raise Unreadable(
                f"has report format {found}, and this recover reads up to {REPORT_FORMAT}. "
                "Upgrade recover"
            )

    def can_compile(self) -> bool:
        """Return whether all is read that compiling the events again starts from."""
        later = {"overview"} if self.values.get("format") != 1 else set()
        return self.values.keys() >= {"format", "generated", "scope", "logs", "tasks", *later}

    def report(self, is_whole: bool = True) -> Report:
        """Return the report without the log's entries. Unless `is_whole`, keys may be to come."""
        to_come: dict[str, Any] = {"project": "", "head": "", "summary": {}} | {
            key: [] for key in _LONG_SECTIONS
        }
        report: Report = _validated(Report, self.values if is_whole else to_come | self.values, "")
        return report

    def _taken(self, key: str, index: int, item: object) -> object:
        whole = _validated(_LONG_SECTIONS[key], item, f"{key}.{index}: ")
        if isinstance(whole, TaskReport):
            seqs = (entry.seq for entry in whole.entries if entry.seq is not None)
            self.first_entries[whole.worktree, whole.id] = min(seqs, default=0)
            self.values[key].append(
                replace(whole, entries=list(filter(_is_outside, whole.entries)))
            )
        elif (key == "unassigned" and _is_outside(whole)) or (
            key == "turns" and whole.from_activity
        ):
            self.values[key].append(whole)
        return whole


def digest_of(items: Iterable[object]) -> bytes:
    digest = hashlib.sha256()
    for item in items:
        # One task may hold most of a report, so its entries are taken one by one.
        parts = (
            [replace(item, entries=[]), *item.entries] if isinstance(item, TaskReport) else [item]
        )
        for part in parts:
            digest.update(to_json(part))
    return digest.digest()


def _is_outside(entry: Entry) -> bool:
    return entry.seq is None and entry.kind in ("commit", "decision")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _validated(kind: type, value: object, place: str) -> Any:
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        raise Unreadable(
            f"is not a report that this recover can check ({place}{first_complaint(error)})"
        ) from error
