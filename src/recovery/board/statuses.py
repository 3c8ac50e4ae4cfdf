"""The ways in which people and other tools spell a task's state."""

import re

from recovery.core.tasks import BLOCKED, COMPLETED, DROPPED, IN_PROGRESS, PLANNING

_SPELLINGS = {
    PLANNING: "planning, planned, todo, to do, open, pending, new, not started, queued, backlog, "
    "план, запланировано, 待办, 未开始, ~, ⬜, ☐, 🔲, 📋",
    IN_PROGRESS: "in progress, inprogress, wip, doing, started, active, ongoing, "
    "в работе, в процессе, 进行中, -, /, >, 🔄, 🚧, ⏳, ▶",
    BLOCKED: "blocked, waiting, on hold, заблокировано, 阻塞, ⛔, 🚫, 🛑",
    COMPLETED: "completed, complete, done, finished, готово, сделано, выполнено, 完成, 已完成, "
    "x, х, ✓, ✔, ✅, ☑",
    DROPPED: "dropped, cancelled, canceled, wontfix, abandoned, отменено, 已取消",
}
_STATUS_OF = {word: status for status, words in _SPELLINGS.items() for word in words.split(", ")}
_WORDS = "|".join(sorted((w for w in _STATUS_OF if len(w) > 1), key=len, reverse=True))
_LEADING_WORD = re.compile(rf"(?:{_WORDS})(?![\w?])")
SYMBOLS = "".join(word for word in _STATUS_OF if len(word) == 1 and ord(word) > 0x2000)


def status_of(mark: str) -> str | None:
    """Return the state that a box's content names; None if it names none."""
    bare = mark.replace("\ufe0f", "").strip().casefold()
    if not bare:
        return PLANNING
    return _STATUS_OF.get(bare) or _STATUS_OF.get(_words_only(bare))


def status_in_phrase(phrase: str) -> str | None:
    """Return the state that opens a phrase such as `complete (adapters only)`."""
    found = _LEADING_WORD.match(_words_only(phrase.casefold()))
    return _STATUS_OF[found[0]] if found else status_of(phrase.strip("*_` ") or "?")


def _words_only(text: str) -> str:
    return " ".join(re.sub(r"[^\w?]|_", " ", text).split())
