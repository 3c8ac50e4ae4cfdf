"""What `forget` looks for, and erasing it from a text, an event or a file's bytes."""

import re
from dataclasses import field

from recovery.core import schema
from recovery.core.events import ERASED, Event, new_salt
from recovery.decoding import Undecodable, decode, rewrite_bytes
from recovery.jsonio import Json, compact, first_text, list_at
from recovery.lean_dataclass import lean_dataclass
from recovery.likeness import stems
from recovery.text import escape_markdown

_REPEAT_A_CHECK = ("checks", "command")
_SHORTEST_PART = 8
_CUT = r"(\s?…\s?)"


@lean_dataclass()
class Erased:
    events: int = 0
    files: list[str] = field(default_factory=list)
    # The files that are not Unicode text, and so could not be searched in full.
    unreadable: list[str] = field(default_factory=list)
    # The places that could not be reached, each with the cause.
    missed: list[str] = field(default_factory=list)
    # The followed task files that still have the text.
    followed: list[str] = field(default_factory=list)

    def add(self, other: "Erased") -> None:
        self.events += other.events
        for name in ("files", "unreadable", "missed", "followed"):
            getattr(self, name).extend(getattr(other, name))

    def note_if_unreadable(self, path: str, content: bytes) -> None:
        try:
            decode(content)
        except Undecodable:
            self.unreadable.append(path)


class Eraser:
    """Erases `texts` wherever they occur or, given `seqs`, all the text of just those events.

    `record` is the id of the memory record that such an event stands for.
    """

    def __init__(
        self, texts: list[str], seqs: set[int] | None = None, record: str | None = None
    ) -> None:
        self.texts = texts
        self.seqs = seqs
        self.record = record
        # For a prompt: its session's key with its turn's start and end, and the events that were
        # recorded on purpose in that turn, which stay.
        self.span: tuple[str, float, float] | None = None
        self.recorded: list[int] = []
        # The texts that each erased event had, by `seq`; and the times of the turn ends erased.
        self._erased: dict[int, list[str]] = {}
        # The commands of the erased checks, by the task whose completion names them again.
        self._checks: dict[str, list[str]] = {}
        self.turn_ends: set[str] = set()
        # As typed, as JSON spells it, on one line, with Windows line ends, and in escaped Markdown.
        spellings = {
            spelling
            for text in texts
            for spelling in (
                text,
                compact(text)[1:-1],
                " ".join(text.split()),
                text.replace("\n", "\r\n"),
                escape_markdown(f"<{' '.join(text.split())}")[2:],
            )
        }
        self.spellings = sorted(filter(None, spellings), key=len, reverse=True)

    def as_json(self) -> Json:
        seqs = self.seqs and sorted(self.seqs)
        return {"texts": self.texts, "seqs": seqs, "record": self.record, "span": self.span}

    @staticmethod
    def from_json(fields: Json) -> "Eraser":
        seqs = {seq for seq in list_at(fields, "seqs") if isinstance(seq, int)}
        texts = [text for text in list_at(fields, "texts") if isinstance(text, str)]
        eraser = Eraser(texts, seqs or None, first_text(fields, "record"))
        match fields.get("span"):
            case [str(key), float(began), float(until)]:
                eraser.span = (key, began, until)
        return eraser

    @property
    def is_repeat(self) -> bool:
        """Whether it repeats an erasure after a backup was put back, with no text to go by."""
        return not (self.texts or self.seqs)

    def in_text(self, text: str) -> str:
        pieces = text.split(ERASED)
        for spelling in self.spellings:
            pieces = [part for piece in pieces for part in piece.split(spelling)]
        return ERASED.join(map(self._at_cuts, pieces))

    def _at_cuts(self, text: str) -> str:
        """Erase the part of a text that is left where recover shortened a reply or a command."""
        parts = re.split(_CUT, text)
        for index in range(1, len(parts), 2):
            for spelling in self.spellings:
                if size := _overlap(parts[index - 1], spelling):
                    parts[index - 1] = parts[index - 1][:-size] + ERASED
                if size := _overlap(parts[index + 1][: len(spelling)][::-1], spelling[::-1]):
                    parts[index + 1] = ERASED + parts[index + 1][size:]
        return "".join(parts)

    def in_own_bytes(self, content: bytes) -> bytes:
        """Erase from what recover wrote, which is UTF-8 even where it is torn."""
        return rewrite_bytes(content, self.in_text, "utf-8")

    def in_event(self, event: Event) -> bool:
        before, texts = event.data, event.texts()
        if self.seqs is None:
            event.rewrite_text(self.in_text)
        elif event.seq in self.seqs:
            self._erased[event.seq] = texts
            for task_id in event.tasks if isinstance(event.payload, schema.CheckEvent) else ():
                self._checks.setdefault(task_id, []).append(before["command"])
            event.erase_words()
            self.turn_ends.update([event.at] if isinstance(event.payload, schema.TurnEnd) else [])
        elif isinstance(event.payload, schema.TurnEnd | schema.TaskMoved):
            repeating = (key for key in _REPEAT_A_CHECK if isinstance(before.get(key), str))
            commands = self._checks.get(event.task or "")
            of_task = Eraser([*self.texts, *commands]) if commands else self
            event.data = before | {key: of_task.in_text(before[key]) for key in repeating}
        event.data = event.data | self._erased_quotes(before)
        if event.data == before:
            return False
        self._erased[event.seq] = texts
        # The old salt, and a key made from the text, would let a short secret be guessed.
        # A handoff's `store/id` is not made from it.
        if "/" not in (event.payload.source or ""):
            event.data.pop("source", None)
        event.salt = new_salt()
        return True

    def _erased_quotes(self, data: Json) -> Json:
        """Return the keys of a task that quote an erased prompt or reply, as erased."""
        quotes = {}
        for key in ("request", "closing", "title", "reason"):
            seqs = [int(seq) for seq in str(data.get(f"{key}_from", "")).split() if seq.isdecimal()]
            sources = [text for seq in seqs for text in self._erased.get(seq, ())]
            if sources and not self._is_safe_quote(key, data.get(key), sources):
                quotes[key] = ERASED
        return quotes

    def _is_safe_quote(self, key: str, quote: object, sources: list[str]) -> bool:
        """Return whether a quote can stay. One that was cut or reworded may hide a match."""
        if self.seqs is not None:
            return False
        if key in ("title", "reason"):
            return stems(str(quote)).isdisjoint(stems(" ".join(self.texts)))
        return quote in sources


def _overlap(text: str, wanted: str) -> int:
    """Return the length of the longest start of `wanted` that `text` ends with, if it is long."""
    opening = wanted[:_SHORTEST_PART]
    place = text.find(opening, max(0, len(text) - len(wanted)))
    while place >= 0 and not wanted.startswith(text[place:]):
        place = text.find(opening, place + 1)
    return len(text) - place if place >= 0 else 0
