"""A plain scan, newest first, in any script and letter case."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from recovery import clock
from recovery.activity import stream
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.state import State
from recovery.errors import Refusal
from recovery.jsonio import compact
from recovery.memory.facts import read_facts
from recovery.memory.folders import JOURNALS, every_memory
from recovery.store import files
from recovery.store.reader import Log, every_log, lines_of, type_pattern
from recovery.text import one_line
from recovery.workspace.view import StoreView

_SEARCHED = ("prompt", "task.", "item.", "goal.", "turn.ended", "plan.")
_IS_SEARCHED = re.compile(type_pattern(_SEARCHED)).search
_NOT_SEARCHED = ("check", "date", "task")
_TYPE_WITHIN = 100
_BEFORE, _AFTER = 40, 120


@dataclass(frozen=True)
class Hit:
    ref: str
    kind: str
    at: str | None
    text: str
    host: str | None = None
    session: str | None = None
    scope: str = "project"
    worktree: str | None = None
    superseded: bool = False


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).replace("İ", "i").casefold().replace("ё", "е")


def search(view: StoreView, query: str, limit: int) -> tuple[list[Hit], bool]:
    """Return the hits that have every word, memory's first; and whether there are more."""
    words = folded(query).split()
    if not words:
        raise Refusal('Give something to look for: recover search "webhook retry"')
    logged = [
        hit
        for log in every_log(view.store, view.log)
        for hit in islice(_in_log(log, words, view.state), limit + 1)
    ]
    found = {hit.ref for hit in logged}
    logged += [hit for hit in _in_replies(view, words) if hit.ref not in found]
    hits = [
        *_in_memory(view, words),
        *sorted(logged, key=lambda hit: clock.epoch_or_zero(hit.at or ""), reverse=True),
    ]
    return hits[:limit], len(hits) > limit


def _in_log(log: Log, words: list[str], state: State) -> Iterator[Hit]:
    needles = sorted((compact(word)[1:-1] for word in words), key=len, reverse=True)
    seen = set()
    for _, content in log.chunks(backwards=True):
        if not _may_hold(content, needles):
            continue
        # Folding is the slow part, so it gets no hashes and no other events, and all lines at once.
        lines = [line for line in lines_of(content) if _IS_SEARCHED(line, 0, _TYPE_WITHIN)]
        text = folded(
            b"\n".join(line.rpartition(b'"salt"')[0] for line in lines).decode(errors="replace")
        )
        if not lines or not all(needle in text for needle in needles):
            continue
        for line, raw in zip(reversed(text.split("\n")), reversed(lines), strict=True):
            event = log.parse(raw) if needles[0] in line else None
            if event is None or not event.type.startswith(_SEARCHED):
                continue
            if snippet := _snippet(_searched_texts(event), words):
                hit = _event_hit(log, event, snippet, state)
                if hit.ref not in seen:
                    seen.add(hit.ref)
                    yield hit


def _may_hold(content: bytes, needles: list[str]) -> bool:
    """Return False only where an ASCII word is surely absent, which bytes alone can show."""
    plain = [needle.encode() for needle in needles if needle.isascii()]
    lowered = content.lower() if plain else b""
    if all(needle in lowered for needle in plain):
        return True
    # Some other characters fold to ASCII, as ß and ﬁ do.
    others = content.translate(None, bytes(range(128))).decode(errors="replace")
    if not unicodedata.is_normalized("NFKC", others):
        others = "\0".join(set(others))  # Side by side, two could fold to one.
    return any(map(folded(others).__contains__, b"".join(plain).decode()))


def _searched_texts(event: Event) -> list[str]:
    if isinstance(ended := event.payload, schema.TurnEnded):
        return [ended.reply or "", ended.closing or "", ended.checks or ""]
    return event.texts()


def _in_replies(view: StoreView, words: list[str]) -> Iterator[Hit]:
    """Yield hits in whole replies, which only the activity streams have."""
    for path in stream.all_stream_files(view.store) if view.settings.activity_days else ():
        actor = stream.actor_of(path)
        for row in stream.rows_in(path, compact({"kind": stream.END})[1:-1].encode()):
            if row.seq and (snippet := _snippet([view.shown(row.text)], words)):
                yield Hit(f"e{row.seq}", "reply", row.at, snippet, actor.host, actor.session)


def _event_hit(log: Log, event: Event, snippet: str, state: State) -> Hit:
    about, kind = event.payload, event.type.partition(".")[0]
    if isinstance(about, schema.ItemAdded | schema.ItemClosed):
        kind = about.kind
    elif isinstance(about, schema.TurnEnded):
        kind = "reply"
    ref = f"e{event.seq}@{log.store_id}" if log.worktree else f"e{event.seq}"
    if kind == "task" and not log.worktree:
        ref = event.task or ref
    return Hit(
        ref,
        kind,
        event.at,
        snippet,
        event.host,
        event.session,
        worktree=log.worktree and os.path.basename(log.worktree),
        superseded=not log.worktree and _is_superseded(event, state),
    )


def _is_superseded(event: Event, state: State) -> bool:
    """Return whether it is about a closed item, or an earlier title or goal."""
    about = event.payload
    if isinstance(about, schema.GoalSet):
        return about.text not in (None, state.goal)
    if isinstance(about, schema.TaskEvent) and about.task in state.tasks:
        return about.title not in (None, state.tasks[about.task].title)
    return isinstance(about, schema.ItemEvent) and about.id in state.closed


def _in_memory(view: StoreView, words: list[str]) -> Iterator[Hit]:
    places, redact = every_memory(view.store), view.settings.redact
    for kind in JOURNALS:
        # Reading a journal loads pydantic, so its bytes are looked at first.
        paths = (place.file(name) for place in places for name in place.journal_files(kind))
        contents = (files.read(path) or b"" for path in paths)
        if not any(b"\\" in raw or b"\0" in raw or _may_hold(raw, words) for raw in contents):
            continue
        from recovery.memory.journal import read_journal

        for entry in reversed(read_journal(kind, places).entries):
            record, is_old = entry.record, entry.superseded_by is not None
            rest = (_words_in(v) for k, v in entry.fields.items() if k not in _NOT_SEARCHED)
            texts = [record.headline, record.detail]
            texts += [text for text in rest if text not in record.headline + record.detail]
            # Redacting is slow, so only a record that has the words is redacted.
            if _snippet(texts, words) and (hit := _snippet(list(map(redact, texts)), words)):
                yield Hit(entry.ref, kind, record.date, hit, scope=entry.scope, superseded=is_old)
    for fact in read_facts(places, redact)[0]:
        if snippet := _snippet([fact.topic, fact.text], words):
            yield Hit(f"fact:{fact.topic}", "fact", None, snippet, scope=fact.scope)


def _words_in(value: object) -> str:
    if isinstance(value, dict | list):
        return ", ".join(map(_words_in, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


def _snippet(texts: list[str], words: list[str]) -> str | None:
    text = " · ".join(filter(None, texts))
    haystack = folded(text)
    if not all(word in haystack for word in words):
        return None
    # Folding can change the length, so the place is scaled back.
    place = haystack.find(words[0]) * len(text) // len(haystack)
    start, end = max(0, place - _BEFORE) if len(text) > _BEFORE + _AFTER else 0, place + _AFTER
    return ("…" if start else "") + one_line(text[start:end]) + ("…" if end < len(text) else "")
