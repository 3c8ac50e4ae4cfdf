"""Undoing what a Markdown formatter such as Prettier does to the text of a board's lines."""

import re

_LINE = re.compile(r"(\s*(?:[-*+] +)?(?:\[[^\[\]]{0,24}\] +)?)(.*)")


def without_formatting(edited: str, rendered: str) -> str:
    """Return `edited`, with each line that a formatter merely respelled as it was rendered."""
    originals = {_spelling_free(text): text for _, text in map(_split, rendered.split("\n"))}
    lines = map(_split, edited.split("\n"))
    return "\n".join(start + originals.get(_spelling_free(text), text) for start, text in lines)


def _split(line: str) -> tuple[str, str]:
    """Return the indentation, bullet and box, then the text."""
    found = _LINE.match(line)
    return (found[1], line[found.end(1) :]) if found else ("", line)


def _spelling_free(text: str) -> str:
    """Formatters swap `*` and `_`, and add or drop the backslashes before punctuation."""
    return " ".join(re.sub(r"\\+(?=[^\w\s]|_)", "", text).replace("*", "_").split())
