"""Checking the hash chain, of a log or of a report."""

from collections.abc import Callable, Iterable, Iterator

from recovery.core.events import GENESIS, Event, is_linked, link
from recovery.core.schema import Erasure
from recovery.store.reader import Log

# From this many events on, `bulk` repays its import.
_LONG = 10_000


class Chain:
    """Takes events in order and remembers what is wrong, by `seq`."""

    def __init__(self, seq: int = 0, head: str = GENESIS, wanted_head: str | None = None) -> None:
        self.seq = seq
        self.head = head
        self.wanted_head = wanted_head
        self.found_head_at = seq if head == wanted_head else None
        self._faults: dict[int, str] = {}
        # Text that differs from its digest is sound only if a later erasure vouches for it.
        self._altered: dict[int, str] = {}
        self._is_surely_intact: Callable[[Event], bool] | None = None
        self._checked = 0

    def add(
        self, event: Event, place: tuple[int, int] | None = None, has_text: bool = True
    ) -> None:
        """Check the next event. `place` is its segment and line, if it is in a log."""
        self._checked += 1
        if self._checked == _LONG:
            from recovery.store.bulk import is_surely_intact

            self._is_surely_intact = is_surely_intact
        if event.seq != self.seq + 1:
            self.fault(f"is missing or out of order: event {event.seq} stands in its place", place)
        elif event.prev != self.head:
            self.fault("does not follow from the event before it", place)
        elif self._is_surely_intact and self._is_surely_intact(event):
            pass
        elif not is_linked(event):
            self.fault("was changed: it does not match its hash", place)
        elif has_text and (digest := event.text_digest()) != event.digest:
            self._altered[event.seq] = digest
        if event.type == Erasure.event_type and isinstance(erasure := event.payload, Erasure):
            for seq, digest in erasure.erased.items():
                if seq.isdecimal() and self._altered.get(int(seq)) == digest:
                    del self._altered[int(seq)]
        self._advance(event.seq, event.hash)

    def skip_to(self, event: Event) -> None:
        """Continue from this event, taking what came before it on trust."""
        self.seq, self.head = event.seq - 1, event.prev

    def add_digest(self, body: str) -> None:
        self._advance(self.seq + 1, link(self.head, body))

    def fault(self, what: str, place: tuple[int, int] | None = None) -> None:
        where = f" ({place[0]:06}.jsonl, line {place[1]})" if place else ""
        self._faults.setdefault(self.seq + 1, what + where)

    def first_fault(self) -> str | None:
        faults = dict.fromkeys(self._altered, "was changed: its text does not match its digest")
        faults |= self._faults
        return f"Event {min(faults)} {faults[min(faults)]}." if faults else None

    def _advance(self, seq: int, head: str) -> None:
        self.seq, self.head = seq, head
        if head == self.wanted_head:
            self.found_head_at = seq

    def checking(self, rows: Iterable[tuple[int, int, Event | None]]) -> Iterator[Event]:
        """Yield a log's readable events, checking each."""
        for segment, line, event in rows:
            self.add_row(segment, line, event)
            if event:
                yield event

    def add_row(self, segment: int, line: int, event: Event | None) -> None:
        if event:
            self.add(event, (segment, line))
        else:
            self.fault("is damaged and cannot be read", (segment, line))


def check_log(log: Log) -> str | None:
    chain = Chain()
    for row in log.rows():
        chain.add_row(*row)
    return chain.first_fault()
