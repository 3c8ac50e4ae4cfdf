"""Reading a JSON report piece by piece, with its long sections kept as digests only."""

import codecs
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cache
from json import detect_encoding
from sys import intern
from typing import Any, BinaryIO

import ijson
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from recovery.audit.model import REPORT_FORMAT, Entry, Report, TaskReport, Turn
from recovery.decoding import NOT_UNICODE
from recovery.memory.journal import first_complaint
from recovery.store.reader import Progress

_PIECE = 65_536
_DEEPEST = 100
_LONG_SECTIONS: dict[str, type] = {
    "tasks": TaskReport,
    "turns": Turn,
    **dict.fromkeys(("unassigned", "host_prompts", "refused_edits", "gaps"), Entry),
}
_KEYS = {key.name for key in fields(Report)}


class Unreadable(Exception):
    """The file is not one JSON object. The message says so as the rest of a sentence."""


class ReportReader:
    """Walks the top-level object. The caller takes each key's value before the next key."""

    def __init__(self, file: BinaryIO, progress: Progress | None = None) -> None:
        self._tokens: Iterator[tuple[str, Any]] = _tokens(file, progress)

    def top_keys(self) -> Iterator[str]:
        if next(self._tokens, ("", None))[0] != "start_map":
            raise Unreadable("is not a JSON report")
        seen = set()
        for kind, key in self._tokens:
            if kind == "map_key":
                # Which of two a reader takes is its own choice, and only one would be checked.
                if key in seen:
                    raise Unreadable(f"has the key `{key}` twice")
                seen.add(key)
                yield key

    def value(self) -> Any:
        return self._built(*next(self._tokens), 0)

    def items(self, key: str) -> Iterator[Any]:
        """Yield the items of the list that comes next."""
        self._expect_list(next(self._tokens)[0], key)
        return self._rest_of_list()

    def lists(self, key: str) -> Iterator[Iterator[Any]]:
        """Yield the items of each list in the list that comes next."""
        self._expect_list(next(self._tokens)[0], key)
        for kind, _ in self._tokens:
            if kind == "end_array":
                return
            self._expect_list(kind, key)
            yield self._rest_of_list()

    def skip(self) -> None:
        depth = 0
        for kind, _ in self._tokens:
            depth += kind.startswith("start_") - kind.startswith("end_")
            if not depth:
                return

    def _rest_of_list(self, depth: int = 0) -> Iterator[Any]:
        for kind, value in self._tokens:
            if kind == "end_array":
                return
            yield self._built(kind, value, depth)

    def _built(self, kind: str, value: Any, depth: int) -> Any:
        if depth > _DEEPEST:
            raise Unreadable("is nested too deeply to be a report")
        if kind == "start_array":
            return list(self._rest_of_list(depth + 1))
        if kind != "start_map":
            return value
        built, tokens = {}, self._tokens
        for kind, key in tokens:
            if kind == "end_map":
                break
            inner, value = next(tokens)
            built[intern(key)] = self._built(inner, value, depth + 1) if value is None else value
        return built

    @staticmethod
    def _expect_list(kind: str, key: str) -> None:
        if kind != "start_array":
            raise Unreadable(f"is not a report that this recover can check ({key}: not a list)")


def _tokens(file: BinaryIO, progress: Progress | None) -> Iterator[tuple[str, Any]]:
    """Yield the JSON tokens of a file in UTF-8, UTF-16 or UTF-32, from its start."""
    size = file.seek(0, 2)
    file.seek(0)
    piece = file.read(_PIECE)
    decoder = codecs.getincrementaldecoder(detect_encoding(piece))()
    found = ijson.sendable_list()
    parser = ijson.basic_parse_coro(found, use_float=True)
    try:
        while piece:
            if text := decoder.decode(piece):
                parser.send(text.encode())
            yield from found
            found.clear()
            if progress:
                progress(file.tell(), size)
            piece = file.read(_PIECE)
        decoder.decode(b"", final=True)
        parser.close()
    except ijson.JSONError as error:
        cause = str(error).removeprefix("b'").replace("\\n", "\n").partition("\n")[0].strip(" .")
        raise Unreadable(f"is not a JSON report, or is cut short ({cause})") from error
    except UnicodeError as error:
        raise Unreadable(NOT_UNICODE) from error
    yield from found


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
