"""Picking out the user's rules for the agent's conduct, and telling when one is lifted.

A sentence that is wrongly picked costs more than one that is missed, so only an order counts:
never a question, a description, a feature request, or anything quoted or pasted. The patterns are
compiled on first use, since most prompts need none.
"""

import re
from functools import lru_cache

from recovery.lean_dataclass import lean_dataclass
from recovery.likeness import stems
from recovery.sentences import sentences_of

_LONGEST = 300
_LONGEST_FOR_A_JOB = 160
_LONGEST_TYPED = 3000

_PASTED = r"(?s)```.*?(?:```|\Z)|<pasted_content.*?(?:</pasted_content[^>]{0,200}>|\Z)"
_NOT_TYPED_LINE = (
    r"(?m)^(?: {4}|\t| *(?:>|//|#|/\*|\* @|\$ |\w*(?:Error|Warning|error|warning)\b)"
    r"|.*\w\.\w{1,5}:\d+:).*"
)
_QUOTED = r'"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|`[^`\n]*`'
# In "The tests pass but don't finish", the "don't" belongs to the subject and orders nothing.
_SUBJECT = r"(?:the|these|those|they|i|we|you|my|our|your|some|both|all|most|\w+(?<![su])s)\b"
_CLAUSE_START = (
    r"(?:^[-*\d.)\s]*|[;:,] +| [-–—] | (?:and|but) (?=please |make sure )"
    rf"|^(?!{_SUBJECT}).*? (?:and|but) (?=(?:do not|don't|never|always) ))"
    r"(?:(?:and|also|but|so|or|oh|ok|okay|just|btw|note|important|remember)\b[\s,:!]*)*"
)
# What an agent does. Any other verb may be what the program is to do.
_CONDUCT = (
    r"(?:force[- ]?push|commit|push|merge|rebase|amend|squash|revert|stash|stage|touch|edit|modify"
    r"|change|alter|delete|remove|overwrite|rewrite|refactor|rename|reformat|format|lint|test"
    r"|run|rerun|re-run|execute|start|restart|kill|install|upgrade|bump|deploy|publish|release"
    r"|migrate|use|add|introduce|create|write|implement|code|fix|mock|skip|disable|suppress|break"
    r"|hard-?code|ask|tell|guess|assume|mention|explain|answer|reply|review|check|verify|read"
    r"|follow|work|make|put|leave|open|post|co-?author|over-?engineer|go ahead|proceed"
    r"|log|call|catch|import|keep)\b"
)
_FORBIDDING = r"(?:never|do not|don't|dont|must not|mustn't|should not|shouldn't|not to)"
_MAKE_SURE = r"(?:(?:make sure|be sure)(?: that)?(?: you| to)? |(?:you|we)(?: should| must)? )?"
_ABSOLUTES = ("never", "not ", "n't ", "dont ", "always")
_BEFORE_OR_AFTER, _CEASING = ("before ", "after "), ("avoid ", "stop ")
# Each form of order, with its cues: every text that it matches holds one of them, in lower case.
_ORDERS = {
    rf"{_MAKE_SURE}(?:{_FORBIDDING}|always) (?:ever |directly )?{_CONDUCT}": _ABSOLUTES,
    rf"(?:i don't want you|you(?:'re| are) not allowed) to {_CONDUCT}": ("n't ", "not "),
    r"only (?:edit|touch|change) |use only |only use ": ("only",),
    rf"(?:before|after) (?:each|every) (?:commit|push|change|edit), {_CONDUCT}": _BEFORE_OR_AFTER,
    r"hands off ": ("hands off",),
    r"(?:avoid|stop) (?:us|add|mak|writ|ask|creat|chang|put|touch|commit|push)\w*ing\b": _CEASING,
    r"stick (?:to|with) |prefer .+ (?:over|to) ": ("stick ", "prefer"),
    r"use \S+(?: \S+)?,? (?:not|never) ": (" not", "never"),
    r"no (?:new|more) (?:dep|librar|packag|file|comment|emoji|mock)": ("no new", "no more"),
    r"(?:ask|check with) me (?:before|first|if|when)": ("ask me", "with me"),
    r"(?:whenever|every time|each time|any time) you ": ("whenever", "time you"),
    r"keep .+ (?:unchanged|untouched|as is|compatible)": ("keep",),
    r"leave .+ (?:alone|untouched|as is)": ("leave",),
    r"keep (?:every|each|all|the|your) (?:commit|test|diff|pr|answer|repl)\w* ": ("keep",),
    r"(?:run|commit|test|update|bump|check|lint|ask)\b.* (?:before|after) "
    r"(?:each|every|any|you|pushing|committing|merging)\b": _BEFORE_OR_AFTER,
    r"(?:write|do) (?:a |the )?(?:failing )?tests? first\b": (" first",),
    r"stay on (?:this|the|that) \S* ?branch|use a worktree": ("stay on", "worktree"),
    r"commit\b.{0,40} (?:as you go|on the go|along the way|atomically)": ("commit",),
    r"(?:do|make|use) (?:\w+, )?(?:meaningful|atomic|small|conventional) commits": ("commit",),
    r"(?:никогда не|всегда) \w+(?:й|и|йте|ите)\b|не \w+[аяу]й(?:те)?\b": ("не ", "всегда"),
}
_FROM_NOW = r"(?:from now on|from here on|going forward|in (?:the )?future|as a rule)"
# "From now on the API returns dates" is about the program.
_OPENS_FROM_NOW = rf"{_FROM_NOW},? (?:please |only |always |you |{_FORBIDDING} |{_CONDUCT})|впредь"
# At a sentence's end, it makes a rule only of an order that has no other aim.
_ENDS_FROM_NOW = rf"{_CONDUCT}(?!.*\b(?:so|to catch|to avoid|to prevent)\b).* {_FROM_NOW}\W*$"
_ORDER = (
    rf"(?i){_CLAUSE_START}(?P<rule>(?:please |pls )?"
    rf"(?:{'|'.join(_ORDERS)}|{_OPENS_FROM_NOW}|{_ENDS_FROM_NOW}))"
)
_CUES = {
    *(cue for cues in _ORDERS.values() for cue in cues),
    *("from now on", "from here on", "going forward", "future", "as a rule", "впредь"),
}
_LASTING_WORDS = (
    *("never", "always", "from now on", "from here on", "going forward", "whenever"),
    *("t ever ", "in future", "in the future", "as a rule"),
    *("every time", "each time", "any time", "every commit", "each commit"),
    *("after every", "after each", "before every", "before each", "никогда", "всегда", "впредь"),
)
_PASSING = (
    r"(?i)\b(?:for now|yet|this time|right now|just now|for the moment|this once"
    r"|for this (?:one|change|task))\b"
)
_TAKING_BACK = (
    r"(?i)(?<!n't )(?<!not )(?<!never )\b(?:forget|drop|ignore|lift|scratch) (?:\w+ ){0,2}"
    r"(?:rule|said|instruction)|\b(?:rule|instruction)\b.* no longer (?:applies|holds)"
)
# These lift a prohibition, and those an obligation.
_PERMISSION = (
    r"(?i)\b(?:you (?:can|may)\b(?!'t| not| never| no longer)|feel free to|go ahead and"
    r"|(?:you(?:'re| are)(?: now)? allowed|it(?:'s| is)(?: now)? (?:ok|okay|fine)) to)"
)
_RELEASE = r"(?i)\b(?:no longer|don't|do not|no) (?:need|have) to |^\W*stop \w+ing\b"
_FUNCTION_WORDS = stems(
    "never always don't dont must should need please make sure you your any anything every each "
    "now going forward here ever yet but unless tell until before after"
)


@lean_dataclass()
class Rule:
    """One of the user's rules. `seq` is its prompt's, and `session` its session's key."""

    text: str
    at: str
    seq: int
    session: str

    @property
    def ref(self) -> str:
        return f"e{self.seq}"

    @property
    def is_lasting(self) -> bool:
        """Whether it outlives the job that it came with."""
        return may_last(self.text)


def may_last(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _LASTING_WORDS)


def standing_in(request: str) -> list[str]:
    """Return the rules in one prompt, as typed, each from the start of its clause."""
    if not _has_a_cue(request):
        return []
    return list(filter(None, map(_rule_in, filter(_has_a_cue, _typed_sentences(request)))))


def not_lifted(rules: list[Rule], request: str) -> list[Rule]:
    """Return the rules that still stand once the user has sent that request."""
    sentences = _typed_sentences(request) if rules else []
    return [rule for rule in rules if not any(_lifts(one, rule) for one in sentences)]


def _has_a_cue(text: str) -> bool:
    """Return whether it may hold an order. That is far quicker to tell than whether it does."""
    plain = " ".join(text.replace("’", "'").replace("**", " ").lower().split())
    return any(cue in plain for cue in _CUES)


def _typed_sentences(request: str) -> list[str]:
    typed = re.sub(_PASTED, "", request)
    if len(typed) > _LONGEST_TYPED or len(re.findall(r"(?m)^#{1,4} ", typed)) > 1:
        # What the user typed around a pasted log or plan is its first and last paragraph.
        paragraphs = typed.strip().split("\n\n")
        ends = paragraphs[:1] + paragraphs[1:][-1:]
        typed = "\n".join(end for end in ends if len(end) <= _LONGEST and "\n" not in end)
    sentences = sentences_of(re.sub(_NOT_TYPED_LINE, "", typed))
    return [sentence for sentence in sentences if len(sentence) <= _LONGEST]


def _bare(sentence: str) -> str:
    """Return it at the same length, with nothing in quotation marks or code."""
    plain = sentence.replace("’", "'").replace("**", "  ")
    return re.sub(_QUOTED, lambda quoted: "X" * len(quoted[0]), plain)


def _rule_in(sentence: str) -> str | None:
    bare = _bare(sentence)
    found = None if "?" in bare else re.search(_ORDER, bare)
    if found is None or any(re.search(one, bare) for one in (_PASSING, _TAKING_BACK, _PERMISSION)):
        return None
    # "When the schema changes, never edit old migrations" says little without its condition.
    has_condition = re.match(r"(?i)\W*(?:if|when|while|unless|in|for|on|before|after)\b", bare)
    rule = sentence if has_condition else sentence[found.start("rule") :]
    return rule if may_last(rule) or len(rule) <= _LONGEST_FOR_A_JOB else None


def _lifts(sentence: str, rule: Rule) -> bool:
    """Return whether the sentence allows what the rule forbids, or takes the rule back.

    A plain order lifts a job's rule. To a lasting rule it is only an exception.
    """
    subject = _subject_of(rule.text)
    shared = len(subject & _subject_of(sentence))
    if not shared:
        return False
    bare = _bare(sentence)
    if "?" in bare or re.search(_PASSING, bare):
        return False
    if re.search(_TAKING_BACK, bare):
        return True
    if 2 * shared <= len(subject):
        return False
    forbidden = re.search(rf"(?i){_FORBIDDING} (\w+)", _bare(rule.text))
    forbids = re.search(rf"(?i)\b{_FORBIDDING} ", bare) is not None
    if bool(forbidden) != forbids and _rule_in(sentence) and may_last(bare):
        return True
    if forbidden is None:
        return re.search(_RELEASE, bare) is not None
    # "Go ahead" is an order for this time, and the rest are for good.
    is_permitted = re.search(_PERMISSION, bare) and not (
        rule.is_lasting and "go ahead" in bare.lower()
    )
    opening = r"(?:^\W*|[,;:] |\b(?:and|then|now|please|ok|yes) )"
    is_ordered = re.search(rf"(?i){opening}{forbidden[1]}\b", bare) and not rule.is_lasting
    return bool(is_permitted or is_ordered) and not forbids


@lru_cache(maxsize=256)
def _subject_of(text: str) -> set[str]:
    return stems(re.sub(r"(?i)\b(?:edit|modify|change)\b", "touch", text)) - _FUNCTION_WORDS
