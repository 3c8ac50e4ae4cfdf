"""Choosing, from several copies of a segment, the lines that make one chain."""

import re
from collections.abc import Iterable, Iterator

from recovery.core.events import Event, is_linked, parse_event
from recovery.store.reader import lines_of

# The text digests that erasures left, each with a number that is higher for a later erasure.
Ranks = dict[str, int]

_EVENT_START = re.compile(rb'(?<=[^\n])(?=\{"v":\d+,"seq":)')


def best_lines(copies: list[bytes], erasures: Ranks, head: str | None) -> dict[str, bytes]:
    """Return the lines in order, by hash. `copies[0]` is the log's own, and wins at a fork.

    Of one event's versions, the most recently erased wins. An event that is damaged in every copy
    stays as the log has it, if it can still be read.
    """
    following: dict[str, Event] = {}
    for event in sound_events(dict.fromkeys(x for c in copies for x in event_lines(c)), erasures):
        known = following.setdefault(event.prev, event)
        if known.hash == event.hash and _rank(event, erasures) > _rank(known, erasures):
            following[event.prev] = event
    own = {e.seq: e for e in map(parse_event, event_lines(copies[0])[::-1]) if e}
    linked = sorted((e for e in own.values() if is_linked(e)), key=lambda event: event.seq)
    if head is None:
        head = min(following.values(), key=lambda event: event.seq).prev if following else ""
    best: dict[str, bytes] = {}
    seq, later = 0, iter(linked)
    while (
        chosen := following.get(head)
        or own.get(seq + 1)
        or next((event for event in later if event.seq > seq), None)
    ) and chosen.hash not in best:
        best[chosen.hash], seq, head = chosen.line()[:-1], chosen.seq, chosen.hash
    return best


def event_lines(content: bytes) -> list[bytes]:
    """Return the lines, and split two events that a damaged line end has joined."""
    return lines_of(_EVENT_START.sub(b"\n", content))


def sound_events(lines: Iterable[bytes], erasures: Ranks) -> Iterator[Event]:
    """Yield the events that match their hash, and whose text is the first or an erasure's."""
    for event in filter(None, map(parse_event, lines)):
        if is_linked(event) and (
            (digest := event.text_digest()) == event.digest or digest in erasures
        ):
            yield event


def _rank(event: Event, erasures: Ranks) -> int:
    return erasures.get(event.text_digest(), 0)
