"""Reading one session's file into events: all of it, or only its end."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recovery.core.observed import AgentReply, Failure, Observed, Prompt, Usage
from recovery.hosts import transcripts_of
from recovery.hosts.tail import tail_lines
from recovery.hosts.transcripts import (
    UNKNOWN_FORM,
    Reading,
    SessionFile,
    Transcripts,
    UnreadableSession,
    moment_of,
)
from recovery.jsonio import Json
from recovery.store import files

_TAIL = 1_000_000
_LONGEST_WAIT = 2


def events_in(
    transcripts: Transcripts,
    file: SessionFile,
    reading: Reading,
    start: int = 0,
    end: float = float("inf"),
) -> Iterator[Observed]:
    """Yield the events between two offsets, unredacted, each with its place and its moment."""
    last: Json = {}
    calls: list[Usage] = []

    def noted(rows: Iterable[Json]) -> Iterator[Json]:
        for row in rows:
            last.update({"timestamp": row["timestamp"]} if row.get("timestamp") else {})
            calls.extend(filter(None, [transcripts.usage_in(row)]))
            yield row

    has_prompt = has_reply = False
    for seen in transcripts.events(noted(transcripts.rows(file, reading, start, end))):
        has_prompt = has_prompt or isinstance(seen, Prompt)
        if isinstance(seen, Prompt | AgentReply | Failure) and not seen.text.strip():
            continue
        has_reply = has_reply or isinstance(seen, AgentReply)
        for event in (*calls, seen):
            event.offset = reading.offset
            event.moment = event.moment or moment_of(last.get("timestamp"))
            yield event
        calls.clear()
    yield from calls
    if has_reply and not has_prompt and (start, end) == (0, float("inf")):
        raise UnreadableSession(UNKNOWN_FORM)


def tail_events(host: str, path: str | None, start: int | None = None) -> list[Observed]:
    """Return what the last rows of the file that a hook named tell. A fault ends the list."""
    transcripts, events = transcripts_of(host), []
    if transcripts is None or path is None or not os.path.isabs(path):
        return []
    with suppress(OSError, ValueError, UnreadableSession):
        if start is None:
            start = max(0, files.size_of(path) - _TAIL)
        for seen in events_in(transcripts, SessionFile(Path(path), 0), Reading(""), start):
            events.append(seen)
    return events


def wait_until_written(host: str, path: str | None, size_at_last_stop: int) -> None:
    """At a stop, give a host that writes its transcript late a moment to catch up."""
    # Such a host makes the folder at the start, so without it no file is on its way.
    if not (path and os.path.isabs(path) and os.path.isdir(os.path.dirname(path))):
        return
    transcripts, deadline = transcripts_of(host), time.monotonic() + _LONGEST_WAIT
    while transcripts and time.monotonic() < deadline:
        if not transcripts.lags_behind_stop(tail_lines(path), size_at_last_stop):
            return
        time.sleep(0.03)
