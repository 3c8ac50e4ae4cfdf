"""A session's transcript, lined up with the prompts that were logged."""

from functools import cached_property

from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core.prompts import request_in
from recovery.core.sessions import Prompt
from recovery.hosts import HOST_NAMES
from recovery.hosts.transcript import (
    AGENT,
    FAILURE,
    REJECTION,
    USER,
    TranscriptEntry,
    moment_of,
    tail_entries,
)

_COMPARED = 60


class SessionTranscript:
    """Reads the transcript that the session's rows last named, once, and only if it is asked.

    What it returns is not redacted.
    """

    def __init__(self, host: str | None, rows: list[Row]) -> None:
        self.host = host
        named = [row for row in rows if row.kind in (stream.PROMPT, stream.END) and row.path]
        self._path = named[-1].path if named else None
        self._sizes = {row.at: row.size for row in named if row.path == self._path}
        self._erasure = next((row for row in reversed(rows) if row.kind == stream.ERASURE), None)

    @cached_property
    def entries(self) -> list[TranscriptEntry]:
        """The entries since the last erasure, because `forget` cannot reach the host's file."""
        if self.host is None or self.host not in HOST_NAMES:
            return []
        entries, erasure = tail_entries(self.host, self._path), self._erasure
        if erasure is None:
            return entries
        if erasure.id == stream.path_key(self._path or ""):
            return [entry for entry in entries if entry.offset >= erasure.size]
        return [entry for entry in entries if (moment_of(entry.when) or 0) > erasure.moment]

    def last_reply(self) -> str:
        """Return what the agent said last, unless a prompt or an error came after it."""
        last = next((entry for entry in reversed(self.entries) if entry.kind != REJECTION), None)
        return last.text if last and last.kind == AGENT else ""

    def split_at(
        self, prompt: Prompt, kinds: tuple[str, ...]
    ) -> tuple[list[TranscriptEntry], list[TranscriptEntry]]:
        """Return the entries of those kinds from before a prompt, and from after it."""
        place = self._place_of(prompt)
        return (
            [entry for entry in self.entries[:place] if entry.kind in kinds],
            [entry for entry in self.entries[place:] if entry.kind in kinds],
        )

    def failure_between(self, prompt: Prompt, following: Prompt) -> str | None:
        """Return the error that ended a prompt's turn before the following prompt was sent."""
        between = self.entries[self._place_of(prompt) : self._place_of(following)]
        last = next((entry for entry in reversed(between) if entry.kind in (AGENT, FAILURE)), None)
        return last.text if last and last.kind == FAILURE else None

    def _place_of(self, prompt: Prompt) -> int:
        """Return the index of the first entry that came after a prompt.

        The file's size when the prompt was sent tells two equal prompts apart, and serves where
        the prompt's own row is missing.
        """
        size, entries = self._sizes.get(prompt.at), self.entries
        later = next(
            (i for i, entry in enumerate(entries) if entry.offset >= (size or 0)), len(entries)
        )
        typed = [
            i for i, entry in enumerate(entries) if entry.kind == USER and request_in(entry.text)
        ]
        same = [i for i in typed if _opening(entries[i].text) == _opening(prompt.text)]
        if size is None:
            return same[-1] + 1 if same else len(entries) if typed else 0
        return next((i + 1 for i in same if i >= later), later)


def _opening(text: str) -> str:
    return " ".join(request_in(text)[: 4 * _COMPARED].split())[:_COMPARED]
