"""The events of many reports, each once and in order, in a database that is gone when closed."""

import sqlite3
from collections.abc import Iterator

from pydantic_core import from_json, to_json

from recovery.core.events import ERASED, Event, event_from
from recovery.core.schema import Erasure

# A chain is one history of a store. A copied project has the same store's id, and forks it.
ChainId = int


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
        """Yield a chain's events, without those that count under another that it forked from."""
        query = (
            "select line from chains cross join counted using (hash, chain) "
            "cross join events on events.rowid = event where chain = ? order by chains.seq"
        )
        erased = self._erased_in(chain)
        for (line,) in self._database.execute(query, (chain,)):
            if event := event_from(from_json(line)):
                digest = erased.get(str(event.seq))
                if digest and digest != event.text_digest() and ERASED not in str(event.data):
                    # This copy is from before the erasure, which does not say what went.
                    event.erase_words()
                yield event

    def _erased_in(self, chain: ChainId) -> dict[str, str]:
        """Return the digest that each erased event was left with, by its `seq`."""
        query = (
            "select line from chains cross join events on events.rowid = event "
            "where chain = ? and is_erasure order by chains.seq"
        )
        events = (
            event_from(from_json(line)) for (line,) in self._database.execute(query, (chain,))
        )
        erasures = (event.payload for event in events if event)
        return {k: v for one in erasures if isinstance(one, Erasure) for k, v in one.erased.items()}
