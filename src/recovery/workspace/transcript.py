"""A session's transcript, lined up with the prompts that were logged."""

from functools import cached_property
from itertools import takewhile

from recovery.activity import stream
from recovery.activity.stream import Row
from recovery.core import observed
from recovery.core.actor import Actor
from recovery.core.observed import AgentReply, Compaction, Failure, Rejection
from recovery.core.prompts import request_in
from recovery.core.sessions import Prompt
from recovery.hosts import HOST_NAMES
from recovery.hosts.transcripts import tail_events
from recovery.store.layout import Store
from recovery.store.long_text import redact_in_time
from recovery.store.session_marks import was_turned_off
from recovery.store.settings import Settings

Words = observed.Prompt | AgentReply | Failure | Rejection | Compaction

_COMPARED = 60


class SessionTranscript:
    """Reads the transcript that the session's rows last named, once, and only if it is asked.

    What it returns is not redacted.
    """

    def __init__(self, store: Store, actor: Actor, rows: list[Row]) -> None:
        self.host, self._actor = actor.host, actor
        if was_turned_off(store, actor):  # Its earlier rows still name the file.
            rows = []
        named = [row for row in rows if row.kind in (stream.PROMPT, stream.END) and row.path]
        self._path = named[-1].path if named else None
        self._sizes = {row.at: row.size for row in named if row.path == self._path}
        self._erasure = next((row for row in reversed(rows) if row.kind == stream.ERASURE), None)

    def taken_back(self, prompts: list[Prompt]) -> list[Prompt]:
        """Return those of the logged prompts that the user took back with the host's rewind."""
        typed = (entry for entry in self.entries if isinstance(entry, observed.Prompt))
        gone = {entry for entry in typed if entry.was_taken_back}
        places = {prompt.seq: self._place_of(prompt) for prompt in prompts} if gone else {}
        rows = {seq: self.entries[place - 1] for seq, place in places.items() if place}
        return [
            prompt
            for prompt in prompts
            if (row := rows.get(prompt.seq)) in gone and _opening(row.text) == _opening(prompt.text)
        ]

    @cached_property
    def entries(self) -> list[Words]:
        """The entries since the last erasure, because `forget` cannot reach the host's file."""
        if self.host is None or self.host not in HOST_NAMES:
            return []
        entries = [seen for seen in tail_events(self.host, self._path) if isinstance(seen, Words)]
        entries = [seen for seen in entries if seen.text]  # A refusal may come with no words.
        erasure = self._erasure
        if erasure is None:
            return entries
        if erasure.id == stream.path_key(self._path or ""):
            return [entry for entry in entries if entry.offset >= erasure.size]
        return [entry for entry in entries if (entry.moment or 0) > erasure.moment]

    def last_reply(self) -> str:
        """Return what the agent said last, unless a prompt or an error came after it."""
        last = next(
            (
                entry
                for entry in reversed(self.entries)
                if not isinstance(entry, Rejection | Compaction)
            ),
            None,
        )
        return last.text if isinstance(last, AgentReply) else ""

    def was_typed_in_mid_turn(self, text: str, before: int) -> bool:
        """Return whether the last message with these words was, and lies before that offset."""
        for entry in reversed(self.entries):
            if isinstance(entry, observed.Prompt) and entry.text.split() == text.split():
                return entry.may_lack_hook and entry.offset < before
        return False

    def split_at(
        self, prompt: Prompt, kinds: tuple[type[Words], ...]
    ) -> tuple[list[Words], list[Words]]:
        """Return the entries of those kinds from before a prompt, and from after it."""
        place = self._place_of(prompt)
        return (
            [entry for entry in self.entries[:place] if isinstance(entry, kinds)],
            [entry for entry in self.entries[place:] if isinstance(entry, kinds)],
        )

    def failure_between(self, prompt: Prompt, following: Prompt) -> str | None:
        """Return the error that ended a prompt's turn before the following prompt was sent."""
        between = self.entries[self._place_of(prompt) : self._place_of(following)]
        last = next(
            (entry for entry in reversed(between) if isinstance(entry, AgentReply | Failure)), None
        )
        return last.text if isinstance(last, Failure) else None

    def last_words_on(self, prompt: Prompt, is_latest: bool) -> str:
        """Return what the agent said last after a prompt: of an earlier one, before the next."""
        after = self.entries[self._place_of(prompt) :]
        own = after if is_latest else list(takewhile(lambda entry: not _is_typed(entry), after))
        return next((one.text for one in reversed(own) if isinstance(one, AgentReply)), "")

    def settings_for_text(self, settings: Settings) -> Settings:
        """Return settings that also hide what was hidden in its prompts that no hook saw."""
        own = settings.of_session(self._actor, learns=True)
        for entry in filter(_is_typed, self.entries):
            redact_in_time(entry.text, own)
        own.learns = False
        return own

    def _place_of(self, prompt: Prompt) -> int:
        """Return the index of the first entry that came after a prompt.

        The file's size when the prompt was sent tells two equal prompts apart, and serves where
        the prompt's own row is missing.
        """
        size, entries = self._sizes.get(prompt.at), self.entries
        later = next(
            (i for i, entry in enumerate(entries) if entry.offset >= (size or 0)), len(entries)
        )
        typed = [i for i, entry in enumerate(entries) if _is_typed(entry)]
        same = [i for i in typed if _opening(entries[i].text) == _opening(prompt.text)]
        if size is None:
            return same[-1] + 1 if same else len(entries) if typed else 0
        if later - 1 in same:  # Its row was written before its hook ran.
            return later
        return next((i + 1 for i in same if i >= later), later)


def _is_typed(entry: Words) -> bool:
    return isinstance(entry, observed.Prompt) and entry.is_users


def _opening(text: str) -> str:
    return " ".join(request_in(text)[: 4 * _COMPARED].split())[:_COMPARED]
