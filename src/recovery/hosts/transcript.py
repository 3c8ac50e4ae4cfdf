"""Reading the end of a transcript, at the path that its host gave."""

from __future__ import annotations

import os
import time

from recovery import clock
from recovery.hosts import host_module
from recovery.jsonio import parse_object
from recovery.store import files

# The kinds of entry.
USER, AGENT, FAILURE, REJECTION = "user", "agent", "failure", "rejection"

_TAIL = 1_000_000
_LONGEST_WAIT = 2


class TranscriptEntry:
    """A message or an error. `offset` is its place in the file, and `when` as the host wrote it."""

    def __init__(self, kind: str, text: str) -> None:
        self.kind = kind
        self.text = text
        self.offset = 0
        self.when: object = None


def tail_entries(host: str, path: str | None) -> list[TranscriptEntry]:
    """Return what the last rows say, unredacted. A row of an unknown shape says nothing."""
    reader = host_module(host, "transcripts")
    if reader is None or not hasattr(reader, "entries_in"):
        return []
    entries = []
    for offset, line in tail_lines(path):
        row = parse_object(line) or {}
        for entry in reader.entries_in(row):
            entry.offset, entry.when = offset, row.get("timestamp")
            entries += [entry] if entry.text.strip() else []
    return entries


def wait_until_written(host: str, path: str | None, size_at_last_stop: int) -> None:
    """At a stop, give a host that writes its transcript late a moment to catch up."""
    # Such a host makes the folder at the start, so without it no file is on its way.
    if not (path and os.path.isabs(path) and os.path.isdir(os.path.dirname(path))):
        return
    reader, deadline = host_module(host, "transcripts"), time.monotonic() + _LONGEST_WAIT
    while reader and time.monotonic() < deadline:
        if not reader.lags_behind_stop(tail_lines(path), size_at_last_stop):
            return
        time.sleep(0.03)


def tail_lines(path: str | None) -> list[tuple[int, bytes]]:
    """Return the last lines of a regular file, each with its offset."""
    if path is None or not os.path.isabs(path):
        return []
    try:
        offset = max(0, files.size_of(path) - _TAIL)
        content = files.read(path, offset, _TAIL) or b""
    except (OSError, ValueError):
        return []
    lines = []
    for line in content.split(b"\n"):
        lines.append((offset, line))
        offset += len(line) + 1
    return lines


def moment_of(when: object) -> float | None:
    """Return seconds since 1970, from ISO text, seconds or milliseconds."""
    try:
        moment = when if isinstance(when, int | float) else clock.epoch(str(when))
    except (ValueError, OverflowError):
        return None
    moment = moment / 1000 if 1e11 < moment < 1e14 else moment
    return moment if 0 < moment < 2**33 else None
