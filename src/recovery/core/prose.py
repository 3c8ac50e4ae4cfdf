"""Telling a person's own sentences from what they pasted, and cutting those into clauses."""

import re

from recovery.sentences import sentences_of
from recovery.text import excerpt

_LOOKED_AT = 6000
_LONGEST_SENTENCE = 600
_SHELL_PROMPT = (
    r"(?:\(\S+\) )?(?:[$%❯➜λ›] |>>> |PS \S+> |[A-Z]:\\\S*>|\S+\$ |[\w.-]+@\S+(?: \S+)? ?[$#%] )"
)
_CODE = (
    r"(?:from \S+ )?import \S+$|(?:const|let|var) \S+ =|(?:def|func|fn) \w+\(|diff --git|@@ "
    r"|(?:SELECT|INSERT INTO|(?:CREATE|ALTER) TABLE) |.*(?:\{|\w\(|[\d)];)$|!\w"
)
_LOG = (
    r"\s|[>|<{}\[\]✓✔✗✘✖×⚠●│┌└├─=+#]|at \S+ ?\(|File \"|Traceback |Exception in |\d{4}-\d\d-\d\d"
    r"|(?:\S+ ){0,2}\d\d:\d\d:|(?:Uncaught )?\S*(?:Error|Exception|Warning)\b ?[:(\[]|thread '"
    r"|(?:error|warning|fatal|panic|zsh|bash)\S*:|\S+\.\w+[:(]\d+(?::|,\d)"
    r"|(?:E|ERROR|WARN\w*|INFO|DEBUG|FAIL\w*|PASS\w*|CONFLICT|npm (?:ERR!|error))[ :]"
    r"|Found \d+ error|(?:GET|POST|PUT|DELETE) \S+ \d{3}"
    r"|(?:Tests: +)?\d+ (?:failed|passed)(?:,| in)"
)
_PASTED = "|".join((_SHELL_PROMPT, _CODE, _LOG))
# Programs print sentences too, but seldom with these words, or with no punctuation.
_SPOKEN = r"(?i)\b(?:i|we|my|it|this|these|the|please|pls|why)\b|^fix |^[a-z ,]+$"
_LIST_MARK = r"^(?: *(?:[-*•]|\d{1,2}[.)]) )? ?(?:\[(?:[ x]|bug|feature)\] )?"
_ATTACHMENT = r"\[(?:Image|Pasted text|Request interrupted)[^\]\n]{0,200}\]"
_CLAUSE = r"(?=[,;] | [-–—] |\.\.+ | \()|(?<=: )|(?<!,)(?= (?:and then|and also|but|because) )"


def own_sentences(text: str) -> list[str]:
    """Return the sentences that a person wrote, without code, logs and terminal output."""
    text = re.sub(r"(?s)```.*?(?:```|\Z)", "\n", excerpt(text, _LOOKED_AT))
    paragraphs = re.split(r"(?m)\n\s*\n|^#{1,4} .*", re.sub(_ATTACHMENT, "", text).strip())
    lines = [plain_text(line) for paragraph in paragraphs for line in _own_lines(paragraph)]
    # An ellipsis is a pause, so it ends no sentence.
    joined = re.sub(r"\.{2,} ", ", ", "\n".join(lines))
    return [sentence[:_LONGEST_SENTENCE] for sentence in sentences_of(joined)]


def clauses_of(sentence: str) -> list[str]:
    """Return its clauses, which join to the sentence again. Brackets and quotations stay whole."""
    clauses: list[str] = []
    for part in filter(None, re.split(_CLAUSE, sentence)):
        if clauses and _is_left_open(clauses[-1]):
            clauses[-1] += part
        else:
            clauses.append(part)
    return clauses


def plain_text(line: str) -> str:
    """Return a line without Markdown's marks, and with links and paths cut to what tells."""
    line = re.sub(r"\[([^\]\n]{1,100})\]\(\S{1,500}\)", r"\1", line)
    line = re.sub(r"https?://\S{1,200}/(issue|pull)s?/([A-Z]*-?\d+)\S*", _as_reference, line)
    line = re.sub(
        r"(?<!\S)@?(?:~|[A-Z]:)?(?:[/\\][^\s/\\]+){2,}[/\\]([^\s/\\]+[/\\]\S+)", r"\1", line
    )
    line = re.sub(r"(?<!\S)(?=\S{45})\S{1,500}/(?=[\w.-]{8})", "", line)
    line = re.sub(r"(?<!\S)@(?=[\w./-]+\.\w)|https?://", "", line)
    return re.sub(r"\*\*|`", "", line)


def _as_reference(link: re.Match[str]) -> str:
    return f"{'issue' if link[1] == 'issue' else 'pull request'} {link[2]}"


def _own_lines(paragraph: str) -> list[str]:
    """Return a paragraph's prose. A paste has the lines around it too, unless they sound typed."""
    lines = [re.sub(_LIST_MARK, "", line.rstrip()) for line in paragraph.split("\n") if line]
    pasted = [place for place, line in enumerate(lines) if not _is_prose(line)]
    if not pasted:
        return lines
    after = [
        line for line in lines[pasted[-1] + 1 :] if re.search(_SPOKEN, line) or not line.isascii()
    ]
    return lines[: pasted[0]] + after


def _is_prose(line: str) -> bool:
    if re.match(_PASTED, line[:_LONGEST_SENTENCE]):
        return False
    signs = sum(character in "{}[]<>=;|\\$" for character in line)
    return signs * 12 < len(line) and any(character.isalpha() for character in line)


def _is_left_open(text: str) -> bool:
    return text.count("(") > text.count(")") or text.count('"') % 2 == 1
