"""Fitting the brief into a host's limit. What is cut is counted, with the way to get it."""

from collections.abc import Callable
from dataclasses import replace

from recovery.brief.contents import closing, opening, sections
from recovery.brief.model import Brief
from recovery.brief.section import WHOLE, Entry, Section
from recovery.hosts.base import Host
from recovery.hosts.protocol import protocol_for
from recovery.lean_dataclass import lean_dataclass
from recovery.store.settings import Settings

# How far the vital entries shrink, step by step, when they do not all fit.
_SHARES = (1, 0.75, 0.6, 0.45, 0.3)
_SMALLEST = 1400
_SMALLEST_STEP = 20
_USUAL, _USUAL_SHARE = 2000, 0.5
_MOST_STRETCH = 3


@lean_dataclass(frozen=True)
class Budget:
    characters: int
    bytes: int = 9000
    protocol: str = ""
    is_for_a_person: bool = False

    @classmethod
    def for_host(cls, host: Host, settings: Settings) -> "Budget":
        characters = min(host.agent.brief_chars or settings.brief_chars, settings.brief_chars)
        protocol = protocol_for(settings.has_auto_tasks, host.agent.has_rule_file)
        return cls(characters - 2, 8998, protocol)

    def after(self, other_output: str) -> "Budget":
        characters = max(_SMALLEST, self.characters - len(other_output))
        return replace(self, characters=characters, bytes=self.bytes - len(other_output.encode()))

    def admits(self, text: str) -> bool:
        return len(text) <= self.characters and len(text.encode()) <= self.bytes


FOR_A_TERMINAL = Budget(30_000, 120_000, is_for_a_person=True)


def brief_text(brief: Brief, budget: Budget = FOR_A_TERMINAL) -> str:
    """Return the brief within the budget.

    The vital entries get their place first, then the others at their shortest, and then each grows
    to its usual length. A brief is read at every start, so a story grows only within about half of
    the budget. Only the last request may take it to the very limit.
    """
    for share in _SHARES:
        page = _Page(brief, budget)
        if page.place_vital(share):
            break
    entries = [*page.vital, *page.others]
    quoted = {entry for part in page.parts if part.is_story for entry in part.entries}
    recorded = [entry for entry in entries if entry not in quoted]
    grown = [entry for entry in page.vital if entry.prefers_whole or entry not in quoted]
    page.widen(grown, lambda entry: min(entry.most, 2 * entry.least))
    page.place_titles()
    page.place(page.others)
    page.widen(recorded, lambda entry: entry.most)
    page.widen([entry for entry in entries if entry.prefers_whole], lambda entry: entry.most)
    page.make_whole([entry for entry in entries if entry.prefers_whole])

    usual = max(_USUAL, int(budget.characters * _USUAL_SHARE))
    page.budget = replace(budget, characters=min(budget.characters, usual))
    page.widen(entries, lambda entry: entry.most)
    if budget.is_for_a_person:
        page.widen(entries, lambda entry: entry.most * _MOST_STRETCH)
    return page.text()


class _Page:
    def __init__(self, brief: Brief, budget: Budget) -> None:
        self.budget = budget
        self.parts = sections(brief)
        for part in [] if budget.is_for_a_person else self.parts:
            part.entries = [entry for entry in part.entries if not entry.is_extra]
        self.opening, self.closing = opening(brief), closing(brief)
        entries = [entry for part in self.parts for entry in part.entries]
        self.vital = [entry for entry in entries if entry.is_vital]
        self.others = sorted((e for e in entries if not e.is_vital), key=lambda entry: entry.rank)
        # The sections with no room even for their count; one last line stands for them all.
        self.dropped = [p for p in self.parts if not any(entry.is_vital for entry in p.entries)]

    def place_vital(self, share: float) -> bool:
        """Return whether every vital entry fits at that share of its least width."""
        placed = [self._set(entry, int(entry.least * share)) for entry in self.vital]
        return all(placed)

    def place_titles(self) -> None:
        for part in list(self.dropped):
            self.dropped.remove(part)
            if not self.budget.admits(self.text()):
                self.dropped.append(part)

    def place(self, entries: list[Entry]) -> None:
        hidden = {entry for part in self.dropped for entry in part.entries}
        for entry in entries:
            if entry not in hidden:
                self._set(entry, entry.least)

    def widen(self, entries: list[Entry], most: Callable[[Entry], int]) -> None:
        """Let the entries grow in turn, by steps that halve when one does not fit."""
        steps = {entry: entry.least for entry in entries if entry.text is not None}
        while steps:
            for entry, step in list(steps.items()):
                if entry.width >= most(entry) or step < _SMALLEST_STEP or entry.is_whole:
                    del steps[entry]
                elif not self._set(entry, min(most(entry), entry.width + step)):
                    steps[entry] = step // 2

    def make_whole(self, entries: list[Entry]) -> None:
        for entry in entries:
            self._set(entry, WHOLE)

    def _set(self, entry: Entry, width: int) -> bool:
        before = entry.width, entry.text
        entry.width, entry.text = width, entry.word(width)
        if entry.text == before[1] or self.budget.admits(self.text()):
            return True
        entry.width, entry.text = before
        return False

    def text(self) -> str:
        lines = list(self.opening)
        for part in self.parts:
            if part not in self.dropped:
                lines += _lines_of(part)
        if cut := sum(max(part.total, len(part.entries)) for part in self.dropped):
            lines.append(f"{cut:,} more entries did not fit: recover resume")
        return "\n".join([*lines, *self.closing, *filter(None, [self.budget.protocol])])


def _lines_of(part: Section) -> list[str]:
    shown = [entry.text for entry in part.entries if entry.text is not None]
    left = max(part.total, len(part.entries)) - len(shown)
    title = part.title
    if part.title_if_cut and any(e.text and not e.is_whole for e in part.entries):
        title = part.title_if_cut
    shown += [f"({left:,} more: {part.more})"] if left else []
    if len(shown) == 1 and not part.is_story:
        return [f"{title}: {shown[0]}"]
    return [f"{title}:", *(f"- {text}" for text in shown)] if shown else []
