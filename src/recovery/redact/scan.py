"""What the finders share: walking over triggers, and telling a value from a placeholder."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Spans = Iterator[tuple[int, int, str]]

_PLACEHOLDER_STARTS = (
    *("[redacted:", "[erased]", "${", "$(", "{{", "%(", "<", "...", "…", "***", "xxxx"),
    *("your_", "your-", "process.env", "os.environ", "#{", "env(", "env:", "my_", "my-"),
    *("changeme", "change_me", "op://", "vault:", "[parameters(", "[variables(", "@microsoft."),
)

# Remembering words pays only in a process that redacts many short texts, as an audit does.
_TEXTS_BEFORE_REMEMBERING = 200
_LONGEST_TEXT, _MOST_WORDS = 5000, 50_000


class Triggers:
    """Says which of a table's triggers occur in a text, with less work as its words recur.

    A trigger can occur only where its longest run of non-spaces is inside one word. So the answer
    is the same as that of looking for each.
    """

    def __init__(self, triggers: list[str]) -> None:
        self._triggers = triggers
        self._texts = 0
        self._runs: list[str] = []
        self._known: set[str] = set()
        self._rows_by_word: dict[str, list[int]] = {}

    def rows_in(self, text: str) -> list[int]:
        """Return the places in the table of those that occur, in order."""
        self._texts += 1
        if self._texts <= _TEXTS_BEFORE_REMEMBERING or len(text) > _LONGEST_TEXT:
            return [row for row, trigger in enumerate(self._triggers) if occurs(trigger, text)]
        words = set(text.split())
        if not words <= self._known:
            self._learn(words)
        rows = {
            row for word in self._rows_by_word.keys() & words for row in self._rows_by_word[word]
        }
        return [row for row in sorted(rows) if self._triggers[row] in text] if rows else []

    def _learn(self, words: set[str]) -> None:
        if len(self._known) > _MOST_WORDS:
            self._known, self._rows_by_word = set(), {}
        self._runs = self._runs or [max(trigger.split(), key=len) for trigger in self._triggers]
        new = words - self._known
        joined = " ".join(new)
        for row in [row for row, run in enumerate(self._runs) if run in joined]:
            for word in new:
                if self._runs[row] in word:
                    self._rows_by_word.setdefault(word, []).append(row)
        self._known |= new


def occurs(trigger: str, text: str) -> bool:
    # Looking for one character is many times quicker, which counts in megabytes of text.
    return trigger[0] in text and trigger[-1] in text and trigger in text


def positions(text: str, trigger: str) -> Iterator[int]:
    position = text.find(trigger)
    while position >= 0:
        yield position
        position = text.find(trigger, position + len(trigger))


def starts_word(text: str, position: int) -> bool:
    """Return whether a word starts there, which it also does after `\\n` or `%20` spelled out."""
    before = text[max(0, position - 3) : position]
    if not before or not (before[-1].isascii() and before[-1].isalnum()):
        return True
    return before[-2:] in ("\\n", "\\t", "\\r") or before in ("%20", "%3D", "%22")


def is_placeholder(value: str) -> bool:
    """Return whether it only names a secret, as `$DB_PASSWORD`, `<token>` and `{password}` do."""
    if value.lower().startswith(_PLACEHOLDER_STARTS) or value.lower() in ("xxx", "%s"):
        return True
    if value[:1] in "{%" and value[-1:] in "}%":
        return True
    if value.isupper() and value.replace("_", "").isalpha() and ("_" in value or "PASS" in value):
        return True
    name = value[1:].removeprefix("env:")
    is_variable = name.isupper() or name.replace("_", "").isalpha()
    return value[:1] == "$" and name.isidentifier() and is_variable


def looks_random(value: str) -> bool:
    """Return whether it has letters with digits, or a case that flips too often for a name."""
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    flips = sum(value[i].islower() and value[i + 1].isupper() for i in range(len(value) - 1))
    return flips >= 3 and flips * 6 > len(value)
