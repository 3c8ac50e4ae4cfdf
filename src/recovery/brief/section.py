"""The parts of a brief's text: sections, and entries that can be worded at any length."""

from collections.abc import Callable
from functools import cached_property

from recovery.lean_dataclass import lean_dataclass

# A width at which nothing is cut.
WHOLE = 100_000


@lean_dataclass(eq=False)
class Entry:
    """A line. `word` quotes about that many characters: from `least`, and usually up to `most`."""

    word: Callable[[int], str]
    least: int = 60
    most: int = 400
    # A vital entry is given its place before any other.
    is_vital: bool = False
    # Where among the others it is given its place: the lower, the sooner.
    rank: int = 0
    # It is only for a person at a terminal.
    is_extra: bool = False
    # It is quoted whole if the budget allows that, however long it is.
    prefers_whole: bool = False
    width: int = 0
    text: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.text == self._whole

    @cached_property
    def _whole(self) -> str:
        return self.word(WHOLE)


def fixed(text: str, is_vital: bool = False, rank: int = 0) -> Entry:
    return Entry(lambda _: text, 0, 0, is_vital, rank)


@lean_dataclass(eq=False)
class Section:
    """A titled group of entries.

    `more` is the command that gives what is cut, and `total` counts entries never worded too.
    """

    title: str
    entries: list[Entry]
    more: str
    total: int = 0
    # The title to use when an entry is shortened.
    title_if_cut: str | None = None
    # A story is always a list, and its quotations grow only while the brief stays short.
    is_story: bool = False
