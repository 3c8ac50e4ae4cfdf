"""A Markdown file as a flat list of headings, bullets and loose text.

markdown-it finds the code fences, comments and headings. Bullets are read by their indentation
alone, because people indent by one, three or eight and use bullets that CommonMark does not know.
"""

import re
from dataclasses import dataclass, field

import frontmatter
import yaml
from markdown_it import MarkdownIt

from recovery.board.render import DETAIL_FIELDS
from recovery.board.statuses import SYMBOLS, status_of
from recovery.errors import Refusal
from recovery.jsonio import Json

_FIELDS = (*DETAIL_FIELDS, "why", "paths", "status")
_BULLET = re.compile(r"(?:[-*+•◦▪‣·●–—]|\d{1,9}[.)])(?:\s+|$|(?=\[))")
_DECORATION = r"[^\w\[\n]{0,12}?_{0,2}"
_BOX = re.compile(rf"({_DECORATION})\[([^\[\]\n]{{0,24}})\](?![(\[])([*_`]{{0,3}}):?\s*")
_BOLD_STATUS = re.compile(r"[^\w*]{0,4}\*\*([^*\n]{2,24}?):?\*\*:?\s+(?:[-–—:]\s+)?")
_BARE_STATUS = re.compile(
    r"[^\w]{0,4}(PLANNING|IN[_ ]PROGRESS|BLOCKED|COMPLETED|DROPPED|TODO|DONE)\b:?\s+"
)
_SYMBOL = re.compile(rf"([{SYMBOLS}])\ufe0f?\s*")
MOST_LINES = 20_000

# What a formatter makes of `__init__.py`, taking it for bold.
_DUNDER = re.compile(r"\*\*([a-z]{2,30})\*\*(?=\.pyi?\b|\(\)|/)")
_CONFLICT = re.compile(r"(?:<{7}|>{7})(?: |$)")
_RULE = re.compile(r"([-*_])(?: *\1){2,}")
_HEADER_KEY = re.compile(r"(?:[\w-]+:(?:\s|$)|\s|#\s|- (?!\[)|$)")
_CODE_INDENT = 4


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


def _is_field(text: str) -> bool:
    return split_field(text)[0] in _FIELDS


def _read_row(line: int, content: str, depth: int) -> Row:
    bullet = _BULLET.match(content)
    row = Row("bullet" if bullet else "text", line, content[bullet.end() if bullet else 0 :], depth)
    if box := _BOX.match(row.text):
        row.status = status_of(box[2])
        # `[?]` is a box with an unknown mark. `[P]` and `**[Story]**` are tags.
        is_box = bullet and not box[1] and len(box[2]) == 1 and not box[2].isalnum()
        if row.status or is_box:
            row.kind, row.mark, row.text = "bullet", box[2], row.text[box.end() :]
            if box[1].endswith("**") and not box[3]:
                row.text = row.text.replace("**", "", 1)
            if box[3] == "*" and "*" not in box[1]:
                row.text += " (optional)"
    elif bullet and not (depth and _is_field(row.text)):
        for spelling in (_BOLD_STATUS, _BARE_STATUS, _SYMBOL):
            found = spelling.match(row.text)
            if found and (status := status_of(found[1])):
                row.mark, row.status, row.text = found[1], status, row.text[found.end() :]
                row.is_bare_symbol = spelling is _SYMBOL
                break
    return row


@dataclass
class Outline:
    header: Json = field(default_factory=dict)
    header_rows: list[Row] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)


def read_outline(text: str) -> Outline:
    """Refuse a file that as a whole cannot be trusted to mean anything."""
    lines = _DUNDER.sub(r"__\1__", _without_paste_residue(text)).split("\n")
    if len(lines) > MOST_LINES:
        raise Refusal(f"it has over {MOST_LINES:,} lines")
    header_rows = _take_front_matter(lines)
    outline = Outline(_parse_header(header_rows), header_rows)
    lines = [_plain_indent(line) for line in lines]
    blocks = _find_blocks(lines, outline.warnings)
    open_bullets: list[Row] = []
    wrapping: Row | None = None
    for index, line in enumerate(lines):
        content, depth = line.strip(), len(line) - len(line.lstrip(" "))
        if index in blocks:
            wrapping = None
            if row := blocks[index]:
                outline.rows.append(row)
                open_bullets = [] if row.kind == "heading" else open_bullets
            continue
        if _CONFLICT.match(line):
            raise Refusal(f"line {index + 1} is a merge conflict marker")
        if not content or _RULE.fullmatch(content):
            wrapping = None
            continue
        row = _read_row(index + 1, content, depth)
        if row.kind == "text" and wrapping and depth > wrapping.depth and not _is_field(content):
            wrapping.text += f" {content}"
            continue
        open_bullets = [bullet for bullet in open_bullets if bullet.depth < depth]
        row.parent = open_bullets[-1] if open_bullets else None
        wrapping = row if row.kind == "bullet" else None
        open_bullets += [row] if wrapping else []
        outline.rows.append(row)
    return outline


def _without_paste_residue(text: str) -> str:
    """Remove colour codes and no-break spaces, which come with pastes and would hide the syntax."""
    return re.sub(r"\x1b\[[0-9;]{0,20}m", "", text).replace("\xa0", " ")


def _plain_indent(line: str) -> str:
    content = line.lstrip()
    return " " * len(line[: len(line) - len(content)].expandtabs(4)) + content


def _take_front_matter(lines: list[str]) -> list[Row]:
    """Return the front matter's rows, and blank them in `lines`. A title may stand above it."""
    fences = [index for index, line in enumerate(lines[:60]) if line.strip() == "---"]
    if len(fences) < 2 or sum(bool(line.strip()) for line in lines[: fences[0]]) > 3:
        return []
    first, last = fences[:2]
    block = lines[first + 1 : last]
    is_header = all(map(_HEADER_KEY.match, block)) and not any(
        _BOX.search(line) and _BULLET.match(line.strip()) for line in block
    )
    if not is_header or not any(
        re.match(r"[a-z][\w-]*:", line.strip(), re.I) for line in block[:2]
    ):
        return []
    lines[first : last + 1] = [""] * (last - first + 1)
    return [Row("text", number, line.strip()) for number, line in enumerate(block, first + 2)]


def _parse_header(rows: list[Row]) -> Json:
    # Aliases can make a few lines of YAML take gigabytes, and no header of ours has any.
    # Nor has any a tag, whose constructor may raise anything.
    plain = (row.text for row in rows if not re.search(r"\*|(?:^|[\s\[{,])!", row.text))
    source = "\n".join(text for text in plain if len(text) < 500)
    try:
        return {
            str(key).lower(): value
            for key, value in frontmatter.parse(f"---\n{source}\n---\n")[0].items()
        }
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}


def _find_blocks(lines: list[str], warnings: list[tuple[int, str]]) -> dict[int, Row | None]:
    """Return the lines of headings, fences and comments, each block's row at its first line."""
    parser = MarkdownIt("commonmark").disable(
        ["inline", "code", "reference", "list", "blockquote", "html_block"]
    )
    # An underline makes a heading of plain text only: `---` below a bullet is a rule.
    indents = [len(line) - len(line.lstrip(" ")) for line in lines]
    margin = min((indent for indent, line in zip(indents, lines, strict=True) if line), default=0)
    source = [
        ""
        if (line.lstrip().startswith("#") and indents[index] >= margin + _CODE_INDENT)
        or (line.strip() and not line.strip(" -=") and _is_not_a_title(lines, index))
        else line.strip()
        for index, line in enumerate(lines)
    ]
    tokens = parser.parse("\n".join(source) + "\n")
    blocks: dict[int, Row | None] = {}
    for index, token in enumerate(tokens):
        if token.map is None or token.type not in ("fence", "heading_open"):
            continue
        first, end = token.map
        blocks.update(dict.fromkeys(range(first, end)))
        if token.type == "heading_open":
            blocks[first] = Row("heading", first + 1, tokens[index + 1].content, int(token.tag[1]))
            continue
        is_closed = (
            end - first > 1
            and source[end - 1].startswith(token.markup)
            and not source[end - 1].strip(token.markup[0])
        )
        blocks[first] = Row("code", first + 1, "\n".join(lines[first + 1 : end - is_closed]))
        if not is_closed:
            text = "this code fence is never closed, so nothing below it was read as a task"
            warnings.append((first + 1, text))
    _add_comments(lines, blocks)
    _add_indented_code(lines, blocks, margin + _CODE_INDENT)
    return blocks


def _add_indented_code(lines: list[str], blocks: dict[int, Row | None], indent: int) -> None:
    """Add each indented block that follows a blank line outside a list, as Markdown reads it.

    One that opens with a bullet or a box is a list that someone indented.
    """
    first, is_in_list = None, False
    for index, line in enumerate([*lines, "the end"]):
        content, is_deep = line.strip(), line.startswith(" " * indent)
        if not content or (first is not None and is_deep):
            continue
        if first is not None:
            blocks.update(dict.fromkeys(range(first, index)))
            blocks[first] = Row("code", first + 1, "\n".join(lines[first:index]).rstrip())
            first = None
        is_listed = bool(_BULLET.match(content) or _BOX.match(content))
        if is_deep and not (is_listed or is_in_list or index in blocks or lines[index - 1].strip()):
            first = index
        else:
            is_in_list = is_listed or (is_in_list and line[0] == " ")


def _is_not_a_title(lines: list[str], underline: int) -> bool:
    above = lines[underline - 1].strip() if underline else ""
    is_lone_line = underline < 2 or not lines[underline - 2].strip()
    return (
        not is_lone_line
        or len(lines[underline].strip()) < 3
        or bool(_BULLET.match(above) or _BOX.match(above) or split_field(above)[0])
    )


def _add_comments(lines: list[str], blocks: dict[int, Row | None]) -> None:
    first = None
    for index, line in enumerate(lines):
        if first is None and index not in blocks and line.lstrip().startswith("<!--"):
            first = index
        if first is not None and "-->" in line:
            blocks.update(dict.fromkeys(range(first, index + 1)))
            blocks[first] = Row("code", first + 1, "\n".join(lines[first : index + 1]))
            first = None
