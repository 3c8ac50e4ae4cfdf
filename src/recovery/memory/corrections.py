"""Which records a later one has replaced."""

import re

from recovery.memory.records import Entry

_DESCRIBING = ("topic", "date", "decision", "new_decision", "fail", "title")


def apply_corrections(entries: list[Entry]) -> list[str]:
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
