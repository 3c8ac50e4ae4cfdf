"""Picking out the user's sentences that read as lasting instructions.

A sentence that is wrongly picked costs more than one that is missed, so only an order counts:
never a question, a description, or anything in code, a quotation or a pasted document.
"""

import re

from recovery.sentences import sentences_of

_LONGEST = 300
_SHORTEST_WORDS = 2
_LONGEST_TYPED = 3000

_PASTED = re.compile(r"(?s)```.*?(?:```|\Z)|<pasted_content.*?(?:</pasted_content[^>]*>|\Z)")
_NOT_TYPED_LINE = re.compile(
    r"(?m)^(?: {4}|\t| *(?:>|//|#|/\*|\* @|\$ |\w*(?:Error|Warning|error|warning)\b)).*"
)
_QUOTED = re.compile(r'"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|`[^`\n]*`')
# In "The tests pass but don't finish", the "don't" belongs to the subject and orders nothing.
_SUBJECT = r"(?:the|these|those|they|i|we|you|my|our|your|some|both|all|most|\w+(?<![su])s)\b"
_CLAUSE_START = (
    r"(?:^[-*\d.)\s]*|[;:] +|, (?=and |but |please )| [-–—] "
    rf"| (?:and|but) (?=please )|^(?!{_SUBJECT}).*? (?:and|but) (?=(?:do not|don't) ))"
    r"(?:(?:and|also|but|so|oh|ok|okay|please|pls|just|btw|note|important|remember)\b[\s,:!]*)*"
)
# After "never" or "don't", these begin a remark about the speaker or a description.
_NO_ORDER = (
    r"(?!(?:mind|worry|know|understand|think|see|get|have|care|remember|really|seem|want|like|"
    r"been|seen|heard|sure|panic|bother|the|a|an|in|on|at|when|if|so|work|need|"
    r"stop|fail|crash|do (?:that|this|it)(?=\W*$)|"
    r"\w+(?<!e)ed|\w+(?<![su])s)\b)"
)
_ORDERS = (
    rf"(?:(?:you|we) (?:should|must) |make sure (?:to|you) )?(?:always|never) {_NO_ORDER}\w",
    rf"(?:do not|don't|dont|(?:you|we) (?:must not|mustn't|should not|shouldn't)) {_NO_ORDER}\w",
    r"avoid \w|stop (?:us|add|mak|writ|ask|creat|chang|put)\w*ing\b|stick (?:to|with) ",
    r"prefer .+ (?:over|to) |use only |only use |use \S+(?: \S+)?,? (?:not|never) ",
    r"no (?:new|more) (?:dep|librar|packag|file|comment|emoji|mock)",
    r"(?:ask|check with) me (?:before|first|if)|(?:whenever|every time|each time|any time) you ",
    r"keep .+ (?:unchanged|untouched|as is|compatible)|leave .+ (?:alone|untouched|as is)",
    r"(?:run|commit|test|update|bump|check|lint|ask)\b.* (?:before|after) "
    r"(?:each|every|any|you|push|commit|merg)",
    r"(?:никогда не|всегда) \w+(?:й|и|йте|ите)\b|не \w+[аяу]й(?:те)?\b",
)
_LASTING = (
    r"from now on|from here on|for the rest of (?:this|the) session|впредь"
    r"|going forward(?! (?:a|an|one|two|in|to|through)\b)"
)
_ORDER = re.compile(rf"(?i){_CLAUSE_START}(?:{'|'.join(_ORDERS)})|\b(?:{_LASTING})\b")
_PASSING = re.compile(
    r"(?i)\b(?:for now|yet|this time|right now|just now|for the moment|forget to)\b"
)


def standing_in(request: str) -> list[str]:
    """Return the sentences of one prompt that are lasting instructions, as typed."""
    typed = _PASTED.sub("", request)
    if len(typed) > _LONGEST_TYPED or len(re.findall(r"(?m)^#{1,4} ", typed)) > 1:
        # What the user typed around a pasted log or plan is its first and last paragraph.
        paragraphs = typed.strip().split("\n\n")
        ends = paragraphs[:1] + paragraphs[1:][-1:]
        typed = "\n".join(end for end in ends if len(end) <= _LONGEST and "\n" not in end)
    return [text for text in sentences_of(_NOT_TYPED_LINE.sub("", typed)) if _is_instruction(text)]


def _is_instruction(sentence: str) -> bool:
    if len(sentence) > _LONGEST or len(sentence.split()) < _SHORTEST_WORDS:
        return False
    bare = _QUOTED.sub("X", sentence.replace("’", "'")).replace("**", "")
    return "?" not in bare and not _PASSING.search(bare) and _ORDER.search(bare) is not None
