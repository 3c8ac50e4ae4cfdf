"""Finding a project's sessions among the hosts' own files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recovery.core.actor import Actor, plain_id
from recovery.core.observed import Observed, Prompt
from recovery.hosts import HOST_NAMES, host_named, transcripts_of
from recovery.hosts.transcripts import (
    Reading,
    SessionFile,
    Transcripts,
    UnreadableSession,
    events_in,
)
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files

# Before a file's tail, prompts are looked for in at most this many times its size.
_FURTHER = 3
_ENOUGH_PROMPTS = 2
_LONG_WAY, _LONGEST_LINE, _MOST_LOOKED_INTO = 100_000, 20_000, 500


@lean_dataclass(frozen=True)
class Candidate:
    """A session of a host's that may be this project's."""

    host: str
    transcripts: Transcripts
    file: SessionFile

    def actor(self, reading: Reading) -> Actor | None:
        """Return who it is; None if it is not this project's. It can raise UnreadableSession."""
        session = self.transcripts.session_in(self.file, reading)
        return None if session is None else Actor(self.host, plain_id(session))

    def events(self, reading: Reading) -> Iterator[Observed]:
        """Yield all its events, one at a time."""
        return events_in(self.transcripts, self.file, reading)

    def last_events(self, reading: Reading, tail: int) -> list[Observed]:
        """Return the events in a file's last `tail` bytes, after some earlier prompts."""
        size = 0 if self.file.key else files.size_of(str(self.file.path))
        end = size - tail
        events = self._between(reading, end, size) if end > 0 else []
        if not events and end < _FURTHER * tail:  # It is short, or its format has no offsets.
            return list(self.events(reading))
        for _ in range(_FURTHER):
            if end > 0 and len(_prompts(events)) < _ENOUGH_PROMPTS:
                events[:0] = _prompts(self._between(reading, max(0, end - tail), end))
                end -= tail
        if end > 0 and not _prompts(events):
            events[:0] = _prompts(self._between(reading, 0, min(end, tail)))
        return events

    def prompts_that_may_hide(self, reading: Reading, end: int) -> Iterator[Observed]:
        """Yield the prompts before an offset that have a private tag or speak of a password.

        To parse all of a long file would take too long, so its bytes are searched.
        """
        if self.file.key or end < _LONG_WAY:
            return
        starts: list[int] = []
        with self.file.path.open("rb") as file:
            while (start := file.tell()) < end and (line := file.readline()):
                if b"private>" in line or (b"assword" in line and len(line) < _LONGEST_LINE):
                    starts.append(start)
        for start in starts[:_MOST_LOOKED_INTO] + starts[_MOST_LOOKED_INTO:][-_MOST_LOOKED_INTO:]:
            with suppress(UnreadableSession):
                yield from _prompts(self._between(Reading(reading.root), start, start + 1))

    def _between(self, reading: Reading, start: int, end: int) -> list[Observed]:
        return list(events_in(self.transcripts, self.file, reading, start, end))


def readable_hosts() -> list[str]:
    return sorted(name for name in HOST_NAMES if transcripts_of(name))


def candidates(root: str, hosts: Iterable[str] = HOST_NAMES) -> list[Candidate]:
    """Return the hosts' sessions that may be this project's, the newest first."""
    found = [
        Candidate(name, transcripts, file)
        for name, transcripts, home in _homes(hosts)
        for file in transcripts.files(home, root)
    ]
    return sorted(found, key=lambda one: (-one.file.modified, str(one.file.path)))


def outliving_prompts(hosts: list[str], reading: Reading) -> Iterator[tuple[str, Prompt]]:
    """Yield this project's prompts in the hosts' own lists of them, each with its host."""
    for name, transcripts, home in _homes(hosts):
        with suppress(OSError, UnreadableSession):
            yield from ((name, prompt) for prompt in transcripts.outliving_prompts(home, reading))


def _homes(hosts: Iterable[str]) -> Iterator[tuple[str, Transcripts, Path]]:
    """Yield each folder that may hold session files, with its host and their reader."""
    for name in hosts:
        for home in host_named(name).session_folders(os.environ):
            # A reader is slow to load, and most people use one or two hosts.
            if os.path.isdir(home) and (transcripts := transcripts_of(name)):
                yield name, transcripts, Path(home)


def _prompts(events: list[Observed]) -> list[Observed]:
    return [seen for seen in events if isinstance(seen, Prompt) and seen.is_users]
