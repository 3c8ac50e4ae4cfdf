"""Fitting the brief into a host's limit. What is cut is counted, with the way to get it."""

from dataclasses import dataclass, replace

from recovery.brief.model import Brief
from recovery.brief.wording import Section, opening, sections
from recovery.hosts.base import Host
from recovery.hosts.protocol import PROTOCOL, SHORT_PROTOCOL
from recovery.store.settings import Settings

# How much of a vital text is quoted, and how much of a constraint's reason: a rule outlasts it.
_WIDTHS = ((400, 400), (200, 120), (200, 40), (200, 0), (150, 0), (120, 0), (90, 0), (60, 0))
_SHORTEST = 60
_SMALLEST = 1400


@dataclass(frozen=True)
class Budget:
    characters: int
    bytes: int = 9000
    protocol: str = ""

    @classmethod
    def for_host(cls, host: Host, settings: Settings) -> "Budget":
        characters = min(host.brief_chars or settings.brief_chars, settings.brief_chars)
        return cls(characters - 2, 8998, SHORT_PROTOCOL if host.has_rule_file else PROTOCOL)

    def after(self, other_output: str) -> "Budget":
        characters = max(_SMALLEST, self.characters - len(other_output))
        return replace(self, characters=characters, bytes=self.bytes - len(other_output.encode()))

    def admits(self, text: str) -> bool:
        return len(text) <= self.characters and len(text.encode()) <= self.bytes


FOR_A_TERMINAL = Budget(30_000, 120_000)


def brief_text(brief: Brief, budget: Budget = FOR_A_TERMINAL) -> str:
    """Vital lines are shortened only for each other's sake, and the rest to give each a place."""
    for width, reasons in _WIDTHS:
        page = _Page(brief, budget, sections(brief, width, min(width, 120), reasons))
        if page.fill():
            break
    if any(part.entries and not part.shown for part in page.parts):
        page = _Page(brief, budget, sections(brief, width, _SHORTEST, reasons))
        page.fill()
    return page.text()


class _Page:
    def __init__(self, brief: Brief, budget: Budget, parts: list[Section]) -> None:
        self.opening = opening(brief)
        self.is_idle = brief.is_idle
        self.budget = budget
        self.parts = parts
        # The sections with no room even for their count; one last line stands for them all.
        self.dropped: list[Section] = []

    def fill(self) -> bool:
        """Says whether every vital entry fits."""
        self.dropped = [part for part in self.parts if not part.vital]
        is_whole = True
        for part in self.parts:
            while part.shown < min(part.vital, len(part.entries)):
                if not self._add_one(part):
                    is_whole = False
                    break
        for part in list(self.dropped):
            self.dropped.remove(part)
            if not self.budget.admits(self.text()):
                self.dropped.append(part)
        growing = [part for part in self.parts if part not in self.dropped]
        while growing:
            growing = [
                part for part in growing if part.shown < len(part.entries) and self._add_one(part)
            ]
        return is_whole

    def _add_one(self, part: Section) -> bool:
        part.shown += 1
        if self.budget.admits(self.text()):
            return True
        part.shown -= 1
        return False

    def text(self) -> str:
        lines = list(self.opening)
        for part in self.parts:
            if part not in self.dropped:
                lines += self._lines_of(part)
        if cut := sum(max(part.total, len(part.entries)) for part in self.dropped):
            lines.append(f"{cut:,} more entries did not fit: recover resume")
        return "\n".join([*lines, *filter(None, [self.budget.protocol])])

    def _lines_of(self, part: Section) -> list[str]:
        left = max(part.total, len(part.entries)) - part.shown
        entries = part.entries[: part.shown] + ([f"({left:,} more: {part.more})"] if left else [])
        if not entries:
            return [f"{part.title}: {part.if_empty}"] if part.if_empty and not self.is_idle else []
        if len(entries) == 1:
            return [f"{part.title}: {entries[0]}"]
        return [f"{part.title}:", *(f"- {entry}" for entry in entries)]
