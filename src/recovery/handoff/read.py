"""Parsing a handoff file."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from recovery import clock
from recovery.board.outline import Outline, Row, read_outline
from recovery.board.parse import Board, board_from
from recovery.core.actor import plain_id
from recovery.core.events import FORMAT
from recovery.errors import Refusal
from recovery.text import unescape_markdown

# Opens the note that carries one of the user's standing instructions to another clone.
STANDING_NOTE = "The sender told their agent: "


@dataclass(frozen=True)
class PendingPrompt:
    at: str
    host: str
    store: str
    text: str


@dataclass(frozen=True)
class Handoff:
    store: str
    commit: str | None
    next: str
    board: Board
    closed_earlier: Board
    prompts: list[PendingPrompt]
    uncommitted: list[str]


def read_handoff(text: str) -> Handoff:
    outline = read_outline(text)
    header = outline.header
    if header.get("kind") != "recover-handoff":
        raise Refusal(
            "its front matter lacks `kind: recover-handoff`. For a task list, use: "
            "recover import tasks FILE"
        )
    if header.get("format") != FORMAT:
        raise Refusal(
            f"it has format {header.get('format')}, and this recover reads format {FORMAT}. "
            "Upgrade recover"
        )
    parts: dict[str, list[Row]] = {}
    rows: list[Row] = []
    for row in outline.rows:
        if row.kind == "heading" and row.depth == 1:
            rows = parts.setdefault(row.text, [])
        else:
            rows.append(
                row if row.kind == "code" else replace(row, text=unescape_markdown(row.text))
            )
    if "Board" not in parts or "Context" not in parts:
        raise Refusal(
            "it is cut short or rearranged: the `# Board` or `# Context` heading is missing"
        )
    board = board_from(Outline(rows=parts["Board"], warnings=outline.warnings))
    commit = header.get("commit")
    return Handoff(
        plain_id(str(header.get("store"))) or "",
        str(commit) if commit else None,
        str(header.get("next")),
        board,
        board_from(Outline(rows=parts.get("Closed earlier", []))),
        _prompts_in(parts["Context"]),
        [
            row.text
            for row in parts["Context"]
            if row.kind == "bullet" and re.match(r"[\d,]+ uncommitted ", row.text)
        ],
    )


def _prompts_in(rows: list[Row]) -> list[PendingPrompt]:
    prompts = []
    for heading, block in pairwise(rows):
        found = re.fullmatch(
            r"Prompt at (\S+) in ([a-z]{1,20}), store ([0-9a-z]{1,40})", heading.text
        )
        if found and block.kind == "code" and (moment := clock.epoch_or_zero(found[1])):
            prompts.append(PendingPrompt(clock.stamp(moment), found[2], found[3], block.text))
    return prompts
