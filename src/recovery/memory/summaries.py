"""The decisions and failures in force, in the short form that the brief needs.

They are cached by the journals' sizes and times, so a session start seldom pays for pydantic.
"""

import os
from contextlib import suppress

from recovery.errors import Refusal
from recovery.jsonio import Json, compact
from recovery.lean_dataclass import lean_dataclass
from recovery.likeness import stems
from recovery.memory.folders import MemoryFolder, every_memory, project_memory
from recovery.store import files
from recovery.store.checkpoint import load_cache, save_cache
from recovery.store.layout import Store
from recovery.store.settings import Settings
from recovery.text import one_line

_CACHE = "memory"
_KINDS = ("decision", "failure")


@lean_dataclass(frozen=True)
class RecordSummary:
    id: str
    date: str | None
    text: str
    detail: str
    scope: str
    spec: str | None


_SHAPE = f"kind task stems summary {RecordSummary.__annotations__}"


class RecordSummaries:
    def __init__(self, store: Store, settings: Settings) -> None:
        try:
            places = every_memory(store)
        except Refusal:
            places = [project_memory(store)]  # The memory commands report a broken user config.
        journals = [
            place.file(name)
            for place in places
            for kind in _KINDS
            for name in place.journal_files(kind)
        ]
        signatures = [[ascii(path), files.signature(path)] for path in journals]
        key = [*signatures, settings.redact_patterns]
        empty: Json = {"key": key, "rows": []}
        cached = load_cache(store, _CACHE, _SHAPE) if journals else empty
        if cached is None or cached["key"] != key:
            cached = {"key": key, "rows": _read(places, settings)}
            with suppress(OSError):  # A read-only store still gets its brief.
                if os.path.isdir(store.log):
                    save_cache(store, _CACHE, _SHAPE, compact(cached))
        self._rows: list[Json] = cached["rows"]

    def latest(
        self, kind: str, task_id: str | None, about: str, limit: int, project_only: bool = False
    ) -> list[RecordSummary]:
        """Return up to `limit` records: those that touch the task first, then the newest."""
        wanted = stems(about)

        def closeness(row: Json) -> int:
            is_same_task = task_id is not None and row["task"] == task_id
            return min(3, len(wanted.intersection(row["stems"].split()))) + is_same_task

        rows = [
            r
            for r in reversed(self._rows)
            if r["kind"] == kind and not (project_only and r["summary"]["scope"] == "global")
        ]
        return [
            RecordSummary(**row["summary"])
            for row in sorted(rows, key=closeness, reverse=True)[:limit]
        ]

    def citing_specs(self) -> list[RecordSummary]:
        summaries = (RecordSummary(**r["summary"]) for r in self._rows if r["summary"]["spec"])
        return [summary for summary in summaries if summary.scope == "project"]


def _read(places: list[MemoryFolder], settings: Settings) -> list[Json]:
    from recovery.memory.journal import read_journal

    def short(text: str | None, limit: int = 200) -> str | None:
        return one_line(settings.redact(text), limit) if text else None

    rows = []
    for kind in _KINDS:
        for entry in read_journal(kind, places).in_force():
            record = entry.record
            text, detail = short(record.headline) or "", short(record.detail) or ""
            summary = RecordSummary(
                short(entry.ref, 40) or "",
                short(record.date, 10),
                text,
                detail,
                entry.scope,
                short(getattr(record, "spec", None) if kind == "decision" else None, 500),
            )
            words = " ".join(stems(f"{text} {detail[5:]}"))
            row = {"kind": kind, "task": record.task, "stems": words, "summary": vars(summary)}
            rows.append(row)
    return rows
