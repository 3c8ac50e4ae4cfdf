"""One line of a Markdown file: its bullet, its box and its label."""

import re
from dataclasses import dataclass

from recovery.board.statuses import SYMBOLS, status_of

_FIELDS = (
    "at",
    "next",
    "blocked",
    "decides",
    "done when",
    "spec",
    "note",
    "why",
    "paths",
    "status",
)
BULLET = re.compile(r"(?:[-*+•◦▪‣·●–—]|\d{1,9}[.)])(?:\s+|$|(?=\[))")
_DECORATION = r"[^\w\[\n]{0,12}?_{0,2}"
BOX = re.compile(rf"({_DECORATION})\[([^\[\]\n]{{0,24}})\](?![(\[])([*_`]{{0,3}}):?\s*")
_BOLD_STATUS = re.compile(r"[^\w*]{0,4}\*\*([^*\n]{2,24}?):?\*\*:?\s+(?:[-–—:]\s+)?")
_BARE_STATUS = re.compile(
    r"[^\w]{0,4}(PLANNING|IN[_ ]PROGRESS|BLOCKED|COMPLETED|DROPPED|TODO|DONE)\b:?\s+"
)
_SYMBOL = re.compile(rf"([{SYMBOLS}])\ufe0f?\s*")


@dataclass
class Row:
    """One line or block of a Markdown file.

    `kind` is heading, bullet, text or code. `mark` is what stood in a bullet's box.
    """

    kind: str
    line: int
    text: str
    depth: int = 0
    parent: "Row | None" = None
    mark: str | None = None
    status: str | None = None
    is_bare_symbol: bool = False

    @property
    def may_be_a_task(self) -> bool:
        """False for a bullet that holds only a link, which is a reference."""
        return self.kind == "bullet" and not re.fullmatch(r"\[[^\]]*\]\(\S*\)", self.text)


def split_field(text: str) -> tuple[str, str]:
    """Return `("next", "run it")` for `**Next:** run it`. With no label, the name is empty."""
    found = re.match(
        r"[^\w]{0,6}?[*_]{0,2}([^\W\d_][\w -]{0,14}?)[*_]{0,2} ?[:：](?!//)(?:[*_]{1,2}(?=\s|$))?",
        text,
    )
    if not found:
        return "", text
    return re.sub(r"[-_]", " ", found[1].casefold()), text[found.end() :].strip()


def is_field(text: str) -> bool:
    return split_field(text)[0] in _FIELDS


def read_row(line: int, content: str, depth: int) -> Row:
    bullet = BULLET.match(content)
    row = Row("bullet" if bullet else "text", line, content[bullet.end() if bullet else 0 :], depth)
    if box := BOX.match(row.text):
        row.status = status_of(box[2])
        # `[?]` is a box with an unknown mark. `[P]` and `**[Story]**` are tags.
        is_box = bullet and not box[1] and len(box[2]) == 1 and not box[2].isalnum()
        if row.status or is_box:
            row.kind, row.mark, row.text = "bullet", box[2], row.text[box.end() :]
            if box[1].endswith("**") and not box[3]:
                row.text = row.text.replace("**", "", 1)
            if box[3] == "*" and "*" not in box[1]:
                row.text += " (optional)"
    elif bullet and not (depth and is_field(row.text)):
        for spelling in (_BOLD_STATUS, _BARE_STATUS, _SYMBOL):
            found = spelling.match(row.text)
            if found and (status := status_of(found[1])):
                row.mark, row.status, row.text = found[1], status, row.text[found.end() :]
                row.is_bare_symbol = spelling is _SYMBOL
                break
    return row
