"""Telling by its text whether uncommitted work is still there."""

import re
from collections import Counter

_WORD = re.compile(rb"[\w\x80-\xff]+")
_CONFLICT = re.compile(rb"(?ms)^<{7} .*?^={7}\r?$.*?^>{7} ")
_LARGEST_COMPARED = 1_000_000
_LONGEST_ALIGNED = 20_000
# The share of its words, or of its letters in order, that an edit or a renaming leaves.
_WORDS_LEFT, _LETTERS_LEFT = 0.6, 0.65
# What cannot be compared counts as overwritten once it has shrunk to this share.
_SHRUNK = 0.75
# The share of a removed file's words that a new file must have to count as that one, moved.
_WORDS_MOVED = 0.75


def is_work(content: bytes, committed: bytes | None) -> bool:
    """Return False for the committed text with other spacing, and for a conflict that git wrote."""
    if committed is not None and content.split() == committed.split():
        return False
    return not (b"\n>>>>>>> " in content and _CONFLICT.search(content[:_LARGEST_COMPARED]))


def keeps_work(now: bytes, was: bytes, committed: bytes | None) -> bool:
    """Return whether `now` has the lines that `was` adds to the committed text, edited or not."""
    if not now.strip():
        return False
    if not (_is_text(now) and _is_text(was)):
        return not has_shrunk(len(now), len(was))
    old, new = _added(was, committed), _added(now, committed)
    words = Counter(_WORD.findall(old))
    if (words & Counter(_WORD.findall(new))).total() >= _WORDS_LEFT * words.total():
        return True
    from rapidfuzz.distance import Indel

    likeness = Indel.normalized_similarity(old[:_LONGEST_ALIGNED], new[:_LONGEST_ALIGNED])
    return likeness >= _LETTERS_LEFT


def is_same_file(now: bytes, was: bytes) -> bool:
    """Return whether a new file is the old one, moved and perhaps edited."""
    if was in now:
        return True
    if not (_is_text(now) and _is_text(was)) or not len(was) / 2 < len(now) < len(was) * 2:
        return False
    words = Counter(_WORD.findall(was))
    return (words & Counter(_WORD.findall(now))).total() >= _WORDS_MOVED * words.total()


def has_shrunk(size: int, earlier_size: int) -> bool:
    return size < _SHRUNK * earlier_size


def is_stub(now: bytes, was: bytes) -> bool:
    """Return whether it is one short line in the place of much more, as a stray `>` leaves."""
    return b"\n" not in now.strip() and len(now) < min(len(was) / 2, 200)


def _added(content: bytes, committed: bytes | None) -> bytes:
    known = Counter(line.strip() for line in (committed or b"").splitlines())
    lines = []
    for line in map(bytes.strip, content.splitlines()):
        if known[line]:
            known[line] -= 1
        else:
            lines.append(line)
    return b"\n".join(lines)


def _is_text(content: bytes) -> bool:
    return len(content) < _LARGEST_COMPARED and b"\0" not in content
