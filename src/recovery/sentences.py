"""Shortening prose to one line that is cut between sentences."""

import re

from recovery.text import one_line

_GAP = "…"
# Nothing is quoted at such a length, so the middle of a longer text is never looked at.
_LOOKED_AT = 20_000
# A full stop ends no sentence after a list's number or a common abbreviation.
_SENTENCE_END = (
    r"(?<=[.!?])(?<!\b\d\.)(?<!^\d\d\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)"
    r"(?<!\betc\.)\s+|(?<=[。！？])"
)
_DECORATION = r"[-=*_|:\s─━`~]{3,}|(?:```|~~~)[\w+-]*"
_OPTION = r"[#*_|\s>-]{0,8}(?:(?:Option|Approach) )?(\d{1,2}|[A-Fa-f])\b ?\**[.):|—–-]\**\s"
_SHORTEST_OPTION = 20


def sentences_of(text: str) -> list[str]:
    """Return the sentences and lines of a text, without rules and code fences."""
    return [part for line in _lines(text) for part in re.split(_SENTENCE_END, line) if part]


def start_of(text: str, limit: int) -> str:
    """Return as many sentences from the start as fit."""
    return _fit(sentences_of(text), limit, from_start=limit)


def end_of(text: str, limit: int) -> str:
    """Return as many sentences from the end as fit."""
    return _fit(sentences_of(text), limit, from_start=0)


def both_ends_of(text: str, limit: int) -> str:
    """Return the start and the end, since a request often follows a long paste."""
    return _fit(sentences_of(text), limit, from_start=limit * 3 // 5)


def reply_excerpt(text: str, limit: int, with_options: bool = False) -> str:
    """Return a reply's first words and its end.

    With `with_options`, or if it ends in a question, the options that it numbered are kept too.
    """
    parts = sentences_of(text)
    ends_on_a_question = "?" in "".join(parts[-2:])
    plain = _fit(parts, limit, from_start=limit // 4 if ends_on_a_question else limit // 2)
    lines = _lines(text)
    options = _last_options(lines)
    is_asking = with_options or ends_on_a_question
    if not is_asking or all(option[:20] in plain for option in options):
        return plain
    after = "\n".join(lines[len(lines) - lines[::-1].index(options[-1]) :])
    ending = end_of(after, limit // 3)
    share = (limit - len(ending) - 3) // len(options) - 1
    if share < _SHORTEST_OPTION:
        return plain
    return " ".join([_GAP, *(start_of(option, share) for option in options), ending]).rstrip()


def _lines(text: str) -> list[str]:
    if len(text) > 2 * _LOOKED_AT:
        text = f"{text[:_LOOKED_AT]}\n{text[-_LOOKED_AT:]}"
    lines = map(one_line, text.split("\n"))
    return [line for line in lines if line and not re.fullmatch(_DECORATION, line)]


def _last_options(lines: list[str]) -> list[str]:
    options: list[str] = []
    for line in lines:
        if found := re.match(_OPTION, line):
            options = [line] if found[1] in ("1", "A", "a") else [*options, line]
    return options[:12] if len(options) > 1 else []


def _fit(parts: list[str], limit: int, from_start: int) -> str:
    """Join what fits: up to `from_start` characters from the start, and the rest from the end."""
    if len(whole := " ".join(parts)) <= limit:
        return whole
    room = limit - len(_GAP) - 2
    head = _leading(parts, min(from_start, room))
    if not head and from_start > room // 2:
        head = _leading(parts[0].split(" "), min(from_start, room)) or [
            whole[: min(from_start, room)]
        ]
    start = " ".join(head)
    room -= len(start)
    tail = [] if from_start >= limit else _leading(parts[::-1], room)[::-1]
    if not tail and from_start < limit and room > limit // 3:
        tail = _leading(parts[-1].split(" ")[::-1], room)[::-1] or [whole[-room:]]
    return " ".join(filter(None, (start, _GAP, *tail)))


def _leading(parts: list[str], room: int) -> list[str]:
    for count, part in enumerate(parts):
        room -= len(part) + (count > 0)
        if room < 0:
            return parts[:count]
    return parts
