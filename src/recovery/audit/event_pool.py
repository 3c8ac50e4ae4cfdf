"""The events of many reports, each once and in order, in a database that is gone when closed."""

import re
import sqlite3
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from pydantic_core import from_json, to_json

from recovery.core.events import ERASED, Event, event_from
from recovery.core.schema import Erasure, ItemEvent, SnapshotTaken, TaskEvent

# A chain is one history of a store. A copied project has the same store's id, and forks it.
ChainId = int
# Stands for a task's or a constraint's id, where no report holds the erased event.
ANY_SUBJECT = "*"
# Stands for the words that no event holds: those of the activity stream and the journal.
UNLOGGED = ""


class _Erased(NamedTuple):
    """The digest that an erasure left an event with, and the reports that hold the erasure."""

    digest: str
    sources: set[int]


class EventPool:
    def __init__(self) -> None:
        # With no name, SQLite keeps it in a private file that it deletes.
        self._database = sqlite3.connect("")
        self._database.executescript(
            "create table events (source, log, seq, hash, is_erasure, line);"
            "create index by_source on events (source, log, seq);"
            "create table chains (chain, seq, hash, event, primary key (chain, seq));"
            "create table counted (hash primary key, chain);"
        )

    def close(self) -> None:
        self._database.close()

    def add(self, source: int, log: int, event: Event) -> None:
        is_erasure = event.type == Erasure.event_type
        row = (source, log, event.seq, event.hash, is_erasure, to_json(event.as_json()))
        self._database.execute("insert into events values (?, ?, ?, ?, ?, ?)", row)

    def discard(self, source: int) -> None:
        self._database.execute("delete from events where source = ?", (source,))

    def forks_from(self, chain: ChainId, source: int, log: int) -> bool:
        """Return whether a report's log has another event in a place that the chain has filled."""
        query = (
            "select 1 from events join chains using (seq) "
            "where source = ? and log = ? and chain = ? and events.hash != chains.hash limit 1"
        )
        return self._database.execute(query, (source, log, chain)).fetchone() is not None

    def join(self, chain: ChainId, source: int, log: int) -> None:
        """Add a report's log to a chain. Of two copies of an event, the first joined stays."""
        for statement in (
            "insert or ignore into chains select ?, seq, hash, rowid from events",
            "insert or ignore into counted select hash, ? from events",
        ):
            self._database.execute(
                f"{statement} where source = ? and log = ?", (chain, source, log)
            )

    def count(self) -> int:
        return int(self._database.execute("select count(*) from counted").fetchone()[0])

    def events(self, chain: ChainId) -> Iterator[Event]:
        """Yield a chain's events, without those that count under another that it forked from.

        Call it after the last `join`.
        """
        query = (
            "select line, source from chains cross join counted using (hash, chain) "
            "cross join events on events.rowid = event where chain = ? order by chains.seq"
        )
        erased = self._erased_events
        for line, source in self._database.execute(query, (chain,)):
            if event := event_from(from_json(line)):
                if event.hash in erased and not _is_as_erased(event, source, erased[event.hash]):
                    _erase_text(event)
                yield event

    def last_erasures(self, chain: ChainId) -> dict[str, int]:
        """Return the `seq` of the last erasure, by the id of each task or item that it touched.

        The last one of all is under `UNLOGGED`.
        """
        last = {UNLOGGED: max((event.seq for event, _ in self._erasures_in(chain)), default=0)}
        for erasure, seq, _ in self._erased_in(chain):
            event = self._event_at(chain, seq)
            about = event and event.payload
            if about is None:
                last[ANY_SUBJECT] = erasure.seq
            elif isinstance(about, TaskEvent | ItemEvent):
                last[about.task if isinstance(about, TaskEvent) else about.id] = erasure.seq
        return last

    @cached_property
    def _erased_events(self) -> dict[str, dict[ChainId, _Erased]]:
        """Each chain's last erasure of an event, by the event's hash, which forks share."""
        found: dict[str, dict[ChainId, _Erased]] = {}
        holders: dict[str, set[int]] = {}
        query = "select hash, source from events where is_erasure"
        for erasure_hash, source in self._database.execute(query):
            holders.setdefault(erasure_hash, set()).add(source)
        for (chain,) in self._database.execute("select distinct chain from chains").fetchall():
            for erasure, seq, digest in self._erased_in(chain):
                if event := self._event_at(chain, seq):
                    found.setdefault(event.hash, {})[chain] = _Erased(digest, holders[erasure.hash])
        return found

    def _erased_in(self, chain: ChainId) -> Iterator[tuple[Event, int, str]]:
        """Yield each erasure in order, with the `seq` and new digest of each event it names."""
        for event, erasure in self._erasures_in(chain):
            for seq, digest in erasure.erased.items():
                if seq.isdecimal() and len(seq) < 16:
                    yield event, int(seq), digest

    def _erasures_in(self, chain: ChainId) -> Iterator[tuple[Event, Erasure]]:
        query = (
            "select line from chains cross join events on events.rowid = event "
            "where chain = ? and is_erasure order by chains.seq"
        )
        for (line,) in self._database.execute(query, (chain,)):
            if (event := event_from(from_json(line))) and isinstance(one := event.payload, Erasure):
                yield event, one

    def _event_at(self, chain: ChainId, seq: int) -> Event | None:
        query = (
            "select line from chains cross join events on events.rowid = event "
            "where chain = ? and chains.seq = ?"
        )
        row = self._database.execute(query, (chain, seq)).fetchone()
        return event_from(from_json(row[0])) if row else None


def _is_as_erased(event: Event, source: int, erasures: dict[ChainId, _Erased]) -> bool:
    """Return whether this copy of an event is from after its erasures.

    One that was redacted on export has no salt and matches no digest, so its report's age decides.
    """
    if event.salt:
        return all(erased.digest == event.text_digest() for erased in erasures.values())
    return ERASED in str(event.data) and all(source in e.sources for e in erasures.values())


def _erase_text(event: Event) -> None:
    """Replace all its words and names, since an erasure does not say which of them went."""
    about = event.payload
    breached = about.breached if isinstance(about, SnapshotTaken) else None
    event.rewrite_text(lambda _: ERASED)
    if breached:  # A constraint's number is recover's own, and keeps the breach in view.
        event.data["breached"] = [
            [re.sub("(?s)@.*", f"@{ERASED}", item_id), ERASED] for item_id, _ in breached
        ]
