"""Shortening an agent's reply so that what it says is not done survives the cut."""

import re
from dataclasses import dataclass
from itertools import takewhile

from recovery.core.prose import plain_text
from recovery.sentences import sentences_of, start_of
from recovery.text import clip, one_line

_GAP = "…"
# The middle of a longer reply is never looked at.
_LOOKED_AT = 20_000
_LONGEST_LINE = 240
_FENCE = r"\s*(?:```|~~~)"
_ITEM = r"\s*(?:[-*+•]|\d{1,2}[.)]) +"
_NOT_DONE = (
    r"(?i)\bnot yet\b|\byet to\b|\bleft (?:to do|undone|out|for later)\b|\bun(?:tested|finished)\b"
    r"|(?:\bnot|n['’]t) (?:\w+ )?(?:implemented|done|finished|tested|verified|run|fixed|covered"
    r"|addressed|wired|committed|pushed|deployed)\b"
    r"|\bstill (?:\w+ )?(?:need|remain|fail|open|missing|pending|broken|to do|to be|outstanding)"
    r"|\bI (?:did|could|have|was|can) ?(?:not|n['’]t)\b|\bI (?:can['’]t|skipped|was unable)\b"
    r"|^\W*(?:remaining|to ?dos?|known (?:issue|limitation|gap)s?|what['’]s left|caveats?)\b"
    r"|^\W*\[ \]|\b(?:an?|as|only|still) (?:\w+ )?(?:placeholder|stub|workaround)\b|\bfor now\b"
)
_INTRODUCES = r"(?i)here(?:['’]s| is| are)\b.*:$|(?:summary|changes|results?)\b.{0,25}:$"
_PLEASANTRY = r"(?i)(?:perfect|excellent|(?:that['’]s a )?(?:good|great)(?: \w+)?)[.!]"


@dataclass
class _Block:
    """A line of prose, or a whole block of code."""

    text: str
    is_code: bool = False
    is_after_a_blank: bool = False
    is_undone: bool = False

    @property
    def is_heading(self) -> bool:
        line = self.text.strip()
        return line.startswith("#") or line.rstrip("*_").endswith(":") or _is_all_bold(line)


def shortened(reply: str, limit: int) -> str:
    """Return the reply within the limit, as Markdown with whole lines and a mark for each cut.

    Room goes to its first and last lines, then to what is not done, then to the start.
    """
    if len(reply) <= limit:
        return reply
    blocks = _blocks_of(reply)
    places = list(range(len(blocks)))
    undone = [place for place in places if blocks[place].is_undone]
    kept: dict[int, str] = {}
    room = limit
    for place in dict.fromkeys([*places[:1], *places[-1:], *undone]):
        text = _cut_down(blocks[place], _LONGEST_LINE if len(blocks) > 2 else limit // 2 - 5)
        if _cost(text) <= room:
            kept[place], room = text, room - _cost(text)
    for place in places:
        more = _cost(blocks[place].text) - (_cost(kept[place]) if place in kept else 0)
        if more <= room:
            kept[place], room = blocks[place].text, room - more
        elif not blocks[place].is_code:
            break
    return _joined(blocks, kept)


def gist(reply: str, limit: int) -> str:
    """Return one line: its first sentences, and those that say what is not done."""
    blocks = _prose_in(_blocks_of(reply))
    undone = _as_line([part for block in blocks for part in _undone_in(block)], limit)
    told = [
        sentence
        for block in blocks
        if not block.text.lstrip().startswith("#")
        for sentence in _plain_sentences(block)
        if not re.match(_INTRODUCES, sentence) and not re.fullmatch(_PLEASANTRY, sentence)
    ]
    whole = _as_line(told, limit)
    if undone.removesuffix(_GAP) in whole:
        return whole or one_line(reply, limit)
    opening = takewhile(lambda sentence: sentence not in undone, told)
    start = _as_line(list(opening), max(limit // 2, limit - len(undone)))
    return f"{start.rstrip(f' {_GAP}')} {_GAP} {undone.lstrip(f' {_GAP}')}".lstrip()


def _blocks_of(reply: str) -> list[_Block]:
    if len(reply) > 2 * _LOOKED_AT:
        reply = f"{reply[:_LOOKED_AT]}\n{reply[-_LOOKED_AT:]}"
    blocks: list[_Block] = []
    is_in_code = is_after_a_blank = False
    for line in reply.splitlines():
        is_fence = re.match(_FENCE, line) is not None
        if is_in_code:
            blocks[-1].text += f"\n{line}"
        elif line.strip():
            blocks.append(_Block(line.rstrip(), is_fence, is_after_a_blank))
        is_in_code, is_after_a_blank = is_in_code != is_fence, not line.strip()
    _mark_undone(blocks)
    return blocks


def _mark_undone(blocks: list[_Block]) -> None:
    """Mark each line that says something is not done, and the list that such a line opens."""
    is_in_their_list = False
    for block in blocks:
        if block.is_code:
            continue
        says_so = re.search(_NOT_DONE, block.text.replace("**", "")) is not None
        is_item = re.match(_ITEM, block.text) is not None
        block.is_undone = says_so or (is_item and is_in_their_list)
        if not is_item:
            is_in_their_list = says_so and block.is_heading


def _undone_in(block: _Block) -> list[str]:
    if not block.is_undone:
        return []
    sentences = _plain_sentences(block)
    return [sentence for sentence in sentences if re.search(_NOT_DONE, sentence)] or sentences[:1]


def _cut_down(block: _Block, limit: int) -> str:
    """Return a block within the limit. Of a long line, its start, its end and what is not done."""
    if len(block.text) <= limit:
        return block.text
    if block.is_code:
        return _GAP
    rest = sentences_of(block.text)[1:]
    undone = " ".join(sentence for sentence in rest if re.search(_NOT_DONE, sentence))
    ending = clip(undone or "".join(rest[-1:]), limit // 2)
    start = start_of(block.text, limit - len(ending) - 1)
    return start if ending in start else f"{start} {ending}"


def _cost(text: str) -> int:
    """Return the room that a block takes, with the line ends and the mark that may follow it."""
    return len(text) + len(f"\n\n{_GAP}\n\n")


def _joined(blocks: list[_Block], kept: dict[int, str]) -> str:
    pieces, last = [], -1
    for place, text in sorted(kept.items()):
        if place > last + 1:
            pieces.append(f"\n\n{_GAP}\n\n")
        else:
            pieces.append("\n\n" if blocks[place].is_after_a_blank else "\n")
        pieces.append(text)
        last = place
    return "".join(pieces).strip()


def _is_all_bold(line: str) -> bool:
    return line.startswith("**") and line.endswith("**")


def _prose_in(blocks: list[_Block]) -> list[_Block]:
    """Return the lines of prose, without those that only lead up to code or a table."""
    prose = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        leads_nowhere = block.text.endswith(":") and not (following and _is_prose(following))
        if leads_nowhere and not block.is_undone:
            block.text = " ".join(sentences_of(block.text)[:-1])
        if _is_prose(block):
            prose.append(block)
    return prose


def _is_prose(block: _Block) -> bool:
    """Return False for code, a table's row, a drawn rule and the mark of a cut."""
    return not (block.is_code or re.search(rf"^\s*\||[─━═]{{5}}|^{_GAP}$", block.text))


def _plain_sentences(block: _Block) -> list[str]:
    return sentences_of(plain_text(re.sub(rf"^(?:{_ITEM}|\s*#+ |> )", "", block.text)))


def _as_line(sentences: list[str], limit: int) -> str:
    """Join the sentences that fit. A list's items have no full stop, so a semicolon parts them."""
    line = ""
    for sentence in sentences:
        joint = " " if line.endswith((".", ":", "!", "?", _GAP)) else "; "
        longer = f"{line}{joint}{sentence}" if line else sentence
        if len(longer) > limit:
            is_enough = len(line) > limit // 2 and not line.endswith(":")
            fitting = line if is_enough else longer[:limit].rsplit(" ", 1)[0]
            return f"{fitting.rstrip(f' {_GAP}')} {_GAP}"
        line = longer
    return line
