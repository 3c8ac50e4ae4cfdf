"""Adding up the model calls in a stretch of a transcript. A host's `usage.py` reads its rows."""

from __future__ import annotations

import os

from recovery.hosts import host_module
from recovery.hosts.transcript import moment_of
from recovery.jsonio import dig, parse_object
from recovery.store import files

_LONGEST_STRETCH = 16_000_000
# A host may write a call's row again, and that must not count in the next turn too.
_LOOK_BACK = 100_000


class Usage:
    """Tokens of one call or of several. `cached` is the part of `input` read from a cache."""

    def __init__(self, model: str | None, input: int, output: int, cached: int) -> None:
        self.model = model
        self.input = input
        self.output = output
        self.cached = cached


def count_at(value: object, *keys: str) -> int:
    """Return the sum of the counts under these keys. Anything that is no count adds nothing."""
    found = (dig(value, key) for key in keys)
    return sum(count for count in found if type(count) is int and 0 <= count < 2**40)


def usage_between(host: str, path: str, start: int, end: int, since: float = 0) -> Usage | None:
    """Return the total of the calls between two offsets, with the model that wrote the most.

    Calls before an interrupt are another turn's, and so are rows dated before `since`. Return None
    if there is no call, or if the stretch is too long to read in a hook: a part would pass for the
    whole.
    """
    reader = host_module(host, "usage")
    if reader is None or not os.path.isabs(path) or not 0 < end - start <= _LONGEST_STRETCH:
        return None
    offset = max(0, start - _LOOK_BACK)
    try:
        content = files.read(path, offset, end - offset) or b""
    except (OSError, ValueError):
        return None
    interrupts = getattr(reader, "INTERRUPT_MARKS", ())
    earlier: set[str | int | None] = set()
    calls: dict[str | int, Usage] = {}
    for line in content.split(b"\n"):
        if any(mark in line for mark in interrupts):
            earlier.update(calls)
        row = parse_object(line) if reader.MARK in line else None
        for call_id, usage in reader.calls_in(row) if row else ():
            if offset < start or (since and (moment_of(dig(row, "timestamp")) or 0) < since):
                earlier.add(call_id)
            elif usage.input or usage.output:
                calls[call_id or offset] = usage
        offset += len(line) + 1
    return _total([usage for call_id, usage in calls.items() if call_id not in earlier])


def _total(calls: list[Usage]) -> Usage | None:
    if not calls:
        return None
    written: dict[str | None, int] = {}
    for call in calls:
        written[call.model] = written.get(call.model, 0) + call.output
    return Usage(
        max(written, key=written.__getitem__),
        sum(call.input for call in calls),
        sum(call.output for call in calls),
        sum(call.cached for call in calls),
    )
