"""Finding the headings, code blocks and comments of a Markdown file."""

from markdown_it import MarkdownIt

from recovery.board.rows import BOX, BULLET, Row, split_field

_CODE_INDENT = 4


def find_blocks(lines: list[str], warnings: list[tuple[int, str]]) -> dict[int, Row | None]:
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
            warnings.append(
                (
                    first + 1,
                    "this code fence is never closed, so nothing below it was read as a task",
                )
            )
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
        is_listed = bool(BULLET.match(content) or BOX.match(content))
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
        or bool(BULLET.match(above) or BOX.match(above) or split_field(above)[0])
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
