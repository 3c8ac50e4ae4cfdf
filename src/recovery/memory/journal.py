"""Reading, correcting, checking and appending to a journal. A bad line costs only itself."""

import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pydantic import ValidationError

from recovery.core import schema
from recovery.core.events import rewrite_strings, source_key
from recovery.decoding import NOT_UNICODE, Undecodable, decode
from recovery.errors import Refusal
from recovery.jsonio import Json, compact, parse_object
from recovery.memory.folders import JOURNALS, MemoryFolder
from recovery.memory.records import KINDS, SCHEMAS, Entry
from recovery.store import files
from recovery.store.reader import Log
from recovery.text import storable

SPLIT_AT = 100_000
_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_DESCRIBING = ("topic", "date", "decision", "new_decision", "fail", "title")


@dataclass
class Journal:
    """One kind's records, and what could not be read. Oldest first."""

    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def in_force(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.superseded_by is None]

    def find(self, ref: str) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.ref == ref), None)


def read_journal(kind: str, places: list[MemoryFolder]) -> Journal:
    journal, seen = Journal(), set()
    for place in places:
        for where, fields in _objects_in(kind, place, journal.problems):
            identity = (place.is_global, source_key(fields))
            if identity in seen:
                continue
            seen.add(identity)
            try:
                record = KINDS[kind].model_validate(fields)
            except ValidationError as error:
                journal.problems.append(f"{where} was skipped: {first_complaint(error)}.")
                continue
            ref = record.id or implied_id(kind, fields)
            journal.entries.append(Entry(kind, ref, record, fields, where, place.scope))
    journal.entries = _by_date(journal.entries)
    journal.problems += _apply_corrections(journal.entries)
    return journal


def add_record(kind: str, place: MemoryFolder, fields: Json, redact: Callable[[str], str]) -> Entry:
    stated = {name: value for name, value in fields.items() if value not in (None, [], {})}
    safe = {
        name: rewrite_strings(value, lambda text: redact(storable(text)))
        for name, value in stated.items()
    }
    whole: Json = {
        "id": f"{kind[0]}-{os.urandom(4).hex()}",
        "date": time.strftime("%Y-%m-%d"),
        **safe,
    }
    try:
        record = KINDS[kind].model_validate(whole)
    except ValidationError as error:
        raise Refusal(f"That {kind} cannot be recorded: {first_complaint(error)}.") from error
    whole["check"] = check_of(whole)
    header = (
        f"# {JOURNALS[kind]}: one JSON object a line. Append only: "
        "a correction is a new line with `supersedes`.\n"
        f"# Fields: {SCHEMAS[kind]}\n"
    )
    with place.writing():
        name = _file_to_add_to(kind, place)
        place.append_line(name, compact(whole), header)
    return Entry(kind, whole["id"], record, whole, place.label(name), place.scope)


def _file_to_add_to(kind: str, place: MemoryFolder) -> str:
    name = f"{JOURNALS[kind]}.jsonl"
    if files.size_of(place.file(name)) > SPLIT_AT or place.is_stashed(name):
        name = f"{JOURNALS[kind]}-{time.strftime('%Y-%m')}.jsonl"
    while place.is_stashed(name):
        name = name.replace(".jsonl", "-1.jsonl")
    return name


def implied_id(kind: str, fields: Json) -> str:
    return f"{kind[0]}-{source_key(fields)[:8]}"


def check_of(fields: Json) -> str:
    """Return the checksum that shows an edit in place. With no key, it stops no deliberate one."""
    return source_key({name: value for name, value in fields.items() if name != "check"})


def first_complaint(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc'])) or 'the top level'}: {fault['msg'].lower()}"


def _by_date(entries: list[Entry]) -> list[Entry]:
    """Sort records by date, as a merge interleaves them. An undated one follows the line above."""
    day, days = "", {}
    for entry in entries:
        stated = entry.record.date or ""
        day = days[id(entry)] = stated[:10] if stated[4:5] == "-" else day
    return sorted(entries, key=lambda entry: days[id(entry)])


def _objects_in(kind: str, place: MemoryFolder, problems: list[str]) -> Iterator[tuple[str, Json]]:
    for name in place.journal_files(kind):
        try:
            text = decode(files.read(place.file(name)) or b"", errors="surrogateescape")
        except Undecodable as error:
            problems.append(f"{place.label(name)} was skipped: {error}.")
            continue
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            where = f"{place.label(name)} line {number}"
            if not line or line.startswith(("#", "//")):
                continue
            if storable(line) != line:
                problems.append(f"{where} was skipped: it {NOT_UNICODE}.")
            elif (fields := parse_object(line.removesuffix(","))) is not None:
                yield where, _without_surrogates(fields) if "\\ud" in line.lower() else fields
            elif line.startswith(_CONFLICT_MARKERS):
                problems.append(f"{where} was skipped: it is a merge conflict marker.")
            else:
                problems.append(f"{where} was skipped: it is not a JSON object.")


def _without_surrogates(fields: Json) -> Json:
    return {storable(key): rewrite_strings(value, storable) for key, value in fields.items()}


def _apply_corrections(entries: list[Entry]) -> list[str]:
    """Set `superseded_by` on each replaced record, and return what is unclear."""
    problems = []
    by_ref = {entry.ref: entry for entry in entries}
    restated: dict[tuple[str, str], Entry] = {}
    for index, entry in enumerate(entries):
        # By hand, a record is often updated by writing it again under the same id.
        if older := restated.get(key := (entry.ref, entry.record.headline)):
            older.superseded_by = entry.ref
        restated[key] = entry
        is_bare_revision = "new_decision" in entry.fields and not _named_targets(entry)
        if is_bare_revision and (older := _same_topic(entry, entries[:index])):
            older.superseded_by = entry.ref
        for name in _named_targets(entry):
            target = by_ref.get(name) or _described_by(name, entry, entries[:index])
            if target is None:
                problems.append(f"{entry.where} corrects {name!r}, which names no one record.")
            elif target is not entry:
                if target.superseded_by not in (None, entry.ref):
                    problems += _conflict_message(target, entry, by_ref)
                target.superseded_by = entry.ref
    return problems


def _named_targets(entry: Entry) -> list[str]:
    return [*entry.record.supersedes, *entry.record.corrects]


def _same_topic(entry: Entry, earlier: list[Entry]) -> Entry | None:
    topic = entry.fields.get("topic")
    standing = (old for old in reversed(earlier) if old.superseded_by is None)
    return next((old for old in standing if topic and old.fields.get("topic") == topic), None)


def _conflict_message(target: Entry, entry: Entry, by_ref: dict[str, Entry]) -> list[str]:
    """Return a message if two records replace one, until either is replaced in turn."""
    rivals = {entry.ref, str(target.superseded_by)}
    if any(rivals & set(_named_targets(other)) for other in by_ref.values()):
        return []
    return [f"{' and '.join(sorted(rivals))} both replace {target.ref}, and both are in force."]


def _described_by(name: str, correction: Entry, earlier: list[Entry]) -> Entry | None:
    """Return the one earlier record whose topic, date or text a hand-written correction names."""
    named = _words(name)

    def score(entry: Entry) -> tuple[int, bool]:
        said = (entry.fields.get(key) for key in _DESCRIBING)
        hits = sum(isinstance(text, str) and bool(text) and _words(text) in named for text in said)
        return hits, bool(hits) and entry.fields.get("topic") == correction.fields.get("topic")

    standing = [entry for entry in earlier if entry.superseded_by is None]
    best = max(map(score, standing), default=(0, False))
    matches = [entry for entry in standing if score(entry) == best]
    return matches[0] if best[0] and len(matches) == 1 else None


def _words(text: str) -> str:
    """Return the words in lower case with a space at each end, so that only whole ones match."""
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "


def check_memory(place: MemoryFolder, log: Log) -> tuple[list[str], list[str]]:
    """Return the records that were edited in place, and the lines that cannot be read.

    A missing record is no fault, since it may be on another branch.
    """
    logged = {added.id for _, added in log.of_kind(schema.MemoryAdded)}
    edited = [
        f"{where}: record {fields['id']} was edited after recover wrote it. Undo that, "
        "and add a correction instead."
        for kind in JOURNALS
        for where, fields in _objects_in(kind, place, [])
        if isinstance(fields.get("id"), str)
        and (fields["id"] in logged or re.fullmatch("[0-9a-f]{16}", str(fields.get("check"))))
        and fields.get("check") != check_of(fields)
    ]
    return edited, [text for kind in JOURNALS for text in read_journal(kind, [place]).problems]
