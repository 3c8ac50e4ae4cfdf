"""Erasing text from a store and from every copy that recover made of it."""

import os
import shutil
from dataclasses import dataclass, field

from recovery import clock
from recovery.activity.erase import erase_activity
from recovery.core import schema
from recovery.core.events import ERASED, NOT_WORDS, Event, new_salt, parse_event
from recovery.errors import Refusal
from recovery.jsonio import Json, compact
from recovery.store import files
from recovery.store.edits import rewrite_bytes
from recovery.store.faults import FAULTS
from recovery.store.layout import Store, find_project
from recovery.store.lock import Lock
from recovery.store.reader import Log, every_log, find_end, lines_of
from recovery.store.repair import cut_torn_tail
from recovery.store.state_cache import LoadedState, drop_state
from recovery.store.views import Staging, Views, views_on_disk
from recovery.store.writer import append_events
from recovery.text import inert
from recovery.workspace.transaction import read, transaction

_SHORTEST_TEXT = 4


@dataclass
class Erased:
    events: int = 0
    files: list[str] = field(default_factory=list)


class Eraser:
    """Erases `texts` wherever they occur or, given `seqs`, all the text of just those events.

    `record` is the id of the memory record that such an event stands for.
    """

    def __init__(
        self, texts: list[str], seqs: set[int] | None = None, record: str | None = None
    ) -> None:
        self.seqs = seqs
        self.record = record
        # The texts that each erased event had, by `seq`; and the times of the turn ends erased.
        self._erased: dict[int, list[str]] = {}
        self.turn_ends: set[str] = set()
        # As typed, as JSON spells it, on one line, with Windows line ends, and in escaped Markdown.
        spellings = {
            spelling
            for text in texts
            for spelling in (
                text,
                compact(text)[1:-1],
                " ".join(text.split()),
                text.replace("\n", "\r\n"),
                inert(f"<{' '.join(text.split())}")[2:],
            )
        }
        self.spellings = sorted(filter(None, spellings), key=len, reverse=True)

    def in_text(self, text: str) -> str:
        pieces = text.split(ERASED)
        for spelling in self.spellings:
            pieces = [part for piece in pieces for part in piece.split(spelling)]
        return ERASED.join(pieces)

    def in_event(self, event: Event) -> bool:
        before, texts = event.data, event.texts()
        if self.seqs is None:
            event.rewrite_text(self.in_text)
        elif event.seq in self.seqs:
            event.rewrite_text(lambda _: ERASED)
            event.data |= {key: before[key] for key in NOT_WORDS if key in before}
            self.turn_ends.update([event.at] if isinstance(event.payload, schema.TurnEnd) else [])
        event.data = event.data | self._erased_quotes(before)
        if event.data == before:
            return False
        self._erased[event.seq] = texts
        # The old salt, and a key made from the text, would let a short secret be guessed.
        # A handoff's `store/id` is not made from it.
        if "/" not in (event.payload.source or ""):
            event.data.pop("source", None)
        event.salt = new_salt()
        return True

    def _erased_quotes(self, data: Json) -> Json:
        """A task's proof quotes a prompt and a reply, and may hold a part of what is erased."""
        quotes = {}
        for key in ("request", "closing"):
            seqs = [int(seq) for seq in str(data.get(f"{key}_from", "")).split() if seq.isdecimal()]
            sources = [text for seq in seqs for text in self._erased.get(seq, ())]
            if sources and not (self.seqs is None and data.get(key) in sources):
                quotes[key] = ERASED
        return quotes


def eraser_for_text(text: str) -> Eraser:
    if len(text.strip()) < _SHORTEST_TEXT:
        raise Refusal(
            f"Give at least {_SHORTEST_TEXT} characters on standard input; "
            "less would erase ordinary words."
        )
    return Eraser([text])


def eraser_for_event(store: Store, seq: int) -> Eraser:
    log = read(store).log
    event = log.event(seq)
    if event is None or not event.texts():
        cause = f"Event {seq} ({event.type}) has no text" if event else f"There is no event {seq}"
        raise Refusal(f"{cause}, so nothing was erased. Find the number with: recover log")
    seqs, payload = {seq}, event.payload
    if isinstance(payload, schema.CheckEvent):  # Its start and its end both hold the command.
        seqs |= {
            e.seq for e, other in log.of_kind(schema.CheckEvent) if other.check == payload.check
        }
    # These are also erased from copies of edits, where a short one would take ordinary words along.
    texts = [text for text in event.texts() if len(text) >= 2 * _SHORTEST_TEXT]
    return Eraser(texts, seqs, payload.id if isinstance(payload, schema.MemoryAdded) else None)


def stores_reached(store: Store, eraser: Eraser) -> tuple[list[Store], list[str]]:
    """The live stores, and the second copies of removed worktrees."""
    live, removed = [store], []
    for log in every_log(store, read(store).log)[1:] if eraser.seqs is None else ():
        other = (
            find_project(log.worktree).store()
            if log.worktree and os.path.isdir(log.worktree)
            else None
        )
        if other and other.id == log.store_id:
            live.append(other)
        else:
            removed.append(log.folder)
    return live, removed


def erase_from_removed(folder: str, eraser: Eraser, result: Erased) -> None:
    with Lock(os.path.join(folder, "lock")):
        end = find_end(folder)
        cut_torn_tail(folder, end)
        lines, digests = _erased_lines(Log(folder, end), eraser)
        if digests:
            append_events(folder, end, [Event.of(schema.Erasure(erased=digests), clock.stamp())])
        result.events += len(digests)
        _rewrite_log_files(folder, lines, eraser, result)


def erase_from_store(store: Store, eraser: Eraser, result: Erased) -> None:
    with transaction(store) as workspace:
        workspace.apply_late_saves(discard=True)
        lines, digests = _erased_lines(workspace.log, eraser)
        if digests:
            # First, so that after a crash each event still matches an old or a new digest.
            workspace.record(schema.Erasure(erased=digests))
            workspace.commit()
        result.events += len(digests)
        drop_state(store)
        for folder in filter(None, (store.mirror, store.log)):
            _rewrite_log_files(folder, lines, eraser, result)
        workspace.log_was_rewritten()

        files.remove(store.path("cache", "memory"))
        for name in files.names_in(store.path("cache")):
            if name.startswith("staging-"):
                shutil.rmtree(store.path("cache", name), ignore_errors=True)
        with Staging(store) as staging:
            staging.add(Views().entries(workspace.log.events()))
            for name in sorted(staging.names | views_on_disk(store).keys()):
                if not staging.is_in_place(name):
                    staging.publish(name, settings=None)
                    workspace.checkpoint.note_written(store, name)
                    result.files.append(store.path(name))
        result.files += erase_activity(store, eraser.in_text, eraser.turn_ends)
        for path in _loose_files(store):
            _scrub_file(path, eraser, result)
        workspace.checkpoint.notices = [
            eraser.in_text(text) for text in workspace.checkpoint.notices
        ]
        workspace.checkpoint.recent_deliveries = []
        workspace.replace_state(LoadedState(store, workspace.checkpoint.end).state)
        workspace.commit()
        workspace.apply_late_saves(discard=True)  # The board just replaced still has the text.


def _scrub_file(path: str, eraser: Eraser, result: Erased) -> None:
    content = files.read(path) or b""
    if (scrubbed := scrub(content, eraser)) != content:
        files.save(path, scrubbed, sync=True)
        result.files.append(path)


def scrub(content: bytes, eraser: Eraser) -> bytes:
    # A torn line can end inside a character, so UTF-8 is tried on the bytes as well.
    text = eraser.in_text(content.decode("utf-8", "surrogateescape"))
    return rewrite_bytes(text.encode("utf-8", "surrogateescape"), eraser.in_text)


def _erased_lines(log: Log, eraser: Eraser) -> tuple[dict[str, bytes], dict[str, str]]:
    """The new line by event hash, and the new text digest by `seq`."""
    erased = [event for event in log.events() if eraser.in_event(event)]
    lines = {event.hash: event.line().rstrip(b"\n") for event in erased}
    return lines, {str(event.seq): event.text_digest() for event in erased}


def _rewrite_log_files(
    folder: str, lines: dict[str, bytes], eraser: Eraser, result: Erased
) -> None:
    """The segments, and the torn, damaged and diverged copies beside them."""

    def rewritten(line: bytes) -> bytes:
        event = parse_event(line)
        if event is None:
            return scrub(line, eraser)
        return lines.get(event.hash) or (
            event.line().rstrip(b"\n") if eraser.in_event(event) else line
        )

    for name in files.names_in(folder):
        path = os.path.join(folder, name)
        old = lines_of(files.read(path) or b"") if ".jsonl" in name else []
        if (new := [rewritten(line) for line in old]) != old:
            files.save(path, b"".join(line + b"\n" for line in new), sync=True)
            result.files.append(path)


def _loose_files(store: Store) -> list[str]:
    """Copies of edits, the fault log, and temporary files that a killed writer left."""
    paths = [store.path(FAULTS)]
    for folder in ("", "edits", "spool", "cache"):
        names = files.names_in(store.path(folder))
        paths += [store.path(folder, n) for n in names if folder == "edits" or n.endswith(".tmp")]
    return paths
