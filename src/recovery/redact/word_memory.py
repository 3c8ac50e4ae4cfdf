"""Remembering which finders each word can wake, for a process that redacts many short texts."""

from collections.abc import Iterable, Sequence

from recovery.redact.scan import lower_case

_MOST_WORDS = 50_000


class WordMemory:
    """Takes each finder's triggers, and says which finders a text may concern.

    A trigger can occur only where its longest run of non-spaces is inside one word, as written or
    in lower case. So a finder that is left out would have found nothing.
    """

    def __init__(self, triggers: Sequence[Iterable[str]]) -> None:
        # Each run with its finder, by the run's first character.
        self._runs: dict[str, set[tuple[str, int]]] = {}
        for finder, own in enumerate(triggers):
            for run in (max(trigger.split(), key=len) for trigger in own):
                self._runs.setdefault(run[0], set()).add((run, finder))
        self._known: set[str] = set()
        # The known words that wake no finder.
        self._quiet: set[str] = set()
        self._finders_by_word: dict[str, set[int]] = {}

    def finders_for(self, text: str) -> list[int]:
        """Return the places of those finders in the list, in order."""
        every_word = text.split()
        if self._quiet.issuperset(every_word):
            return []
        words = set(every_word)
        if not words <= self._known:
            self._learn(words)
        waking = self._finders_by_word.keys() & words
        return sorted({i for word in waking for i in self._finders_by_word[word]}) if waking else []

    def _learn(self, words: set[str]) -> None:
        if len(self._known) > _MOST_WORDS:
            self._known, self._quiet, self._finders_by_word = set(), set(), {}
        spellings = {word: f"{word} {lower_case(word)}" for word in words - self._known}
        joined = " ".join(spellings.values())
        for run, finder in (pair for first in set(joined) for pair in self._runs.get(first, ())):
            for word, spelled in spellings.items() if run in joined else ():
                if run in spelled:
                    self._finders_by_word.setdefault(word, set()).add(finder)
        self._known.update(spellings)
        self._quiet.update(word for word in spellings if word not in self._finders_by_word)
