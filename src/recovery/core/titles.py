"""A one-line title for work, from the plan or the requests that led to it."""

import re
from itertools import pairwise

from recovery.core.prose import clauses_of, own_sentences, plain_text
from recovery.lean_dataclass import lean_dataclass
from recovery.text import one_line

_LONGEST, _COMFORTABLE = 100, 72
# How well a sentence says what the work is.
_CONDUCT, _FRAGMENT, _QUESTION, _STATEMENT, _ASKS_TO_LOOK, _REQUIRES, _ASKS_TO_CHANGE = range(1, 8)

_CHANGING = (
    "add adjust address align allow apply build bump cache change clean code configure "
    "consolidate convert correct create debug define delete deprecate disable document drop edit "
    "enable enforce ensure expose extend extract finish fix format generate get handle harden hide "
    "implement improve include increase inline install integrate introduce limit log lower make "
    "match merge migrate modify move optimise optimize polish port prevent put raise rebase reduce "
    "refactor reject remove rename reorder repair replace resolve restore restructure retry return "
    "revert rework rewrite save set show simplify sort speed split store support swap switch test "
    "tidy translate turn tweak undo unify update upgrade validate wire wrap write"
)
_LOOKING = "analyse analyze check explain find investigate look plan review run stop take try use"
# These name no work by themselves: they approve, point back, or say how to go about it.
_NO_SUBJECT = (
    "a about above accordingly after again agreed ahead all already also amazing an and any "
    "anyway approach appropriate approved are as at awesome b be before both branch branches but "
    "by c can carry change changes commit commits continue cool could d did different do does "
    "done else everything excellent few fine first for from further go going good great has have "
    "hello here hey hi how i if in instead into is it its just keep last lets lgtm like looks "
    "main makes master me meaningful more my necessary need needed new next nice no nope not now "
    "of off ok okay on one ones option or other our ours out over own perfect please pls possible "
    "pr proceed proposed push recommended remaining rest resume review right s same second sense "
    "should similar so some something sorry sounds start still stuff suggested suggestion "
    "suggestions sure t than thank thanks that the them then there these they thing things think "
    "this those to too up us valid was way we well were what when where which will with work "
    "works worktree would y yeah yep yes you your yup"
)
_COURTESY_OR_COMPLAINT = (
    "absolutely afternoon attached bad broken bug didn discuss doesn error errors evening "
    "failing fails fix former getting happening happens helpful hope isn issue issues job latter "
    "lol love m merged morning much problem re really screenshot sec see ship third ultrathink why "
    "working wow wrong "
    "да нет ок давай продолжай делай сделай спасибо пожалуйста это привет отлично хорошо "
    "好 好的 继续 谢谢 你好 可以 はい お願いします ありがとう ありがとうございます "
    "sí si hola gracias hazlo dale vale ja nein hallo danke bitte mach das weiter oui merci"
)
_CHANGE_VERBS, _LOOK_VERBS = set(_CHANGING.split()), set(_LOOKING.split())
_VERBS = _CHANGE_VERBS | _LOOK_VERBS
_EMPTY = {*_NO_SUBJECT.split(), *_COURTESY_OR_COMPLAINT.split()}
_BEFORE_A_VERB = "(?:to|and|then|or|just|please|can|could|should|we|lets)?"
_AFTER_A_NOUN = ("is", "are", "was", "fails", "failed", "has", "does", "doesn")
_AFTER_FAILED = {"", "because", "since", "during", "today", "yesterday", *_NO_SUBJECT.split()}
_POINTERS = ("it", "them", "this", "that", "these", "those", "ones")

# "No tests run" and "Next button is dead" need their first word.
_SMALL_TALK = (
    r"(?:(?:y|yes|yeah|yep|yup|nope|ok|okay|sure|thanks|thank you|hi|hey|hello|hmm+|sorry|oh|btw"
    r"|actually|finally|привет|hola|hallo|(?:no|nice|good|great|cool|perfect|right|well|first|next)"
    rf"(?=[,.!:;]| [—–-]| (?:i|we|can|let'?s|now|just|{'|'.join(sorted(_VERBS))}) ))[\s,.!:;—–-]+)"
)
# How to go about the work, as opposed to what it is.
_PROCEDURE = (
    r"(?i)(?:(?:ensure|make sure)(?: that)?(?: all)?(?: the)? tests (?:still )?pass"
    r"|run (?:all )?(?:the |a )?(?:tests|review)|let me know|tell me|ask me|no need to"
    r"|you(?: are|'re) an?|think (?:hard|step)|read .* first)\b"
)
_RULE = (
    r"(?i)(?:don'?t|do not|never|avoid|keep|be careful|make sure (?:you|not|to)|не|no toques)\b"
    r"|不要|别"
)
_LINKING = (
    r"(?:(?:so|now|then|and|also|but|or|just|please|pls|instead|maybe|definitely|ok|okay|ahead"
    r"|note that|looks like(?: here)?|it seems(?: that)?|i think|quick one|one more thing)"
    r"\b[\s,:]+)"
)
_ASKING = (
    r"(?:(?:(?:can|could|would|will|shall|should) (?:you|we|u|i)|(?:do you |would you )?"
    r"(?:want|like) me to|i(?:'d| would)? (?:want|need|like|suggest)(?: you| we| us)?(?: to)?"
    r"|(?:we|you) (?:need to|should|have to|must|could)|let'?s(?! say)|help me(?: to)?"
    r"|go ahead and|go on and|feel free to|try to|your (?:task|job) is to)\s+)"
)
_OPENING = f"(?i)(?:{_SMALL_TALK}|{_LINKING}|{_ASKING})*"
_APPROVES = r"(?i)\W*(?:y|yes|yeah|yep|yup|sure|approved|lgtm|\d{1,2}\s?[.:)])(?!\w)"
_ADDS_TO_IT = r"(?i).{0,30}\b(?:and|but|also|then)\b"
_DECLINES = r"(?i)\W*(?:n|no|nope|nah|not|don'?t|skip|нет|nein)\b"
_OFFER = (
    r"(?i)\b(?:shall i|should i|(?:want|like) me to|i can(?=.* if you)) (.+?)(?:,? if you.*|\W*)$"
)
_ASIDE = r"(?i),? (?:please|i think|пожалуйста),"
_SETS_THE_SCENE = r"(?i)(?:when|whenever|if|in|on) (?!you|it)"
_ASKS_ABOUT = r"(?i)(?:wh\w+|how|is|are|do|does|did|have|has|was|were)\b"
_NAMES_A_PLAN = (
    r"(?i)^(?:(?:implementation |refactoring )?plan|design)(?: for | to |\s?[:—–-] )"
    r"|\W+(?:implementation )?plan$"
)
_SECTION = r"(?i)(?:implementation )?plan|context|background|summary|overview|problem|goal|steps"
_ORDINALS = {"first": "1", "second": "2", "third": "3"}
_PICK = (
    r"(?i)(?:(?:go with|go for|do|fix|take|use|pick|option|approach|number|the)\s+)*"
    r"#?(\d{1,2}|[A-D]|first|second|third)(?: one| option)?"
    r"(?=[.!]?$|\s*,|\s+(?:but|and|please|pls|is|sounds|looks)\b)"
)


@lean_dataclass()
class Exchange:
    """A request, and the reply that came before it."""

    seq: int
    at: str
    request: str
    reply: str = ""
    reply_seq: int = 0
    replied_at: str = ""


@lean_dataclass(frozen=True)
class _Candidate:
    rank: int
    text: str


def title_of_requests(exchanges: list[Exchange]) -> tuple[str, Exchange] | None:
    """Return a title and the exchange that gave it. They come newest first.

    A request that only agrees, picks or says to go on stands for what came before it.
    """
    for place, exchange in enumerate(exchanges):
        request = exchange.request
        if title := _pasted_plan(request):
            return title, exchange
        if option := _option_picked(exchange):
            return _with_subject(option, exchanges[place + 1 :]), exchange
        own, offer = _best_in(request), _offer_in(exchange.reply)
        if offer and _agrees(exchange, own):
            return as_title(offer), exchange
        if own is None and request.startswith("/"):
            return None  # A bare slash command is a request of its own, and names nothing.
        if own is None:
            continue
        if exchange is exchanges[-1] or not _follows_on(exchange, own):
            return as_title(own.text), exchange
    return None


def title_of_plan(plan: str) -> str | None:
    """Return a plan's first heading, unless that only names a section."""
    heading = re.search(r"(?m)^#{1,3} +(\S.{0,300})", plan[:2000])
    title = re.sub(_NAMES_A_PLAN, "", plain_text(heading[1]).strip()) if heading else ""
    return as_title(title) if title and not re.fullmatch(_SECTION, title) else None


def as_title(text: str) -> str:
    """Return the text as one line, cut at a clause or a word where it is long."""
    line = one_line(
        re.sub(r"(?i),? (?:please|pls|for me|thanks|too|as well)\W*$", "", text)
    ).rstrip(" .,:;!")
    clauses = clauses_of(line)
    while len(clauses) > 1 and len("".join(clauses)) > _COMFORTABLE:
        if len("".join(clauses[:-1])) < _COMFORTABLE // 3:
            break
        if clauses[-1].lstrip(", ").startswith("but ") and len("".join(clauses)) <= _LONGEST:
            break
        clauses.pop()
    while len(clauses) > 1 and not _has_subject(clauses[-1]):
        clauses.pop()
    line = "".join(clauses).rstrip(" .,:;!—–-")
    joints = [found.start() for found in re.finditer(r" (?:and|if|when|that|which|or) ", line)]
    fitting = [place for place in joints if _COMFORTABLE // 2 < place <= _COMFORTABLE]
    if len(line) > (_COMFORTABLE + _LONGEST) // 2 and fitting:
        line = line[: fitting[-1]].rstrip(",")
    if len(line) > _LONGEST:
        cut = line[: _LONGEST - 1]
        line = f"{cut.rpartition(' ')[0].rstrip(',;:') or cut}…"
    is_plain_word = re.match(r"[^\W\d_]+(?:'\w+)?,? ", line) and line.split()[0].islower()
    return line[0].upper() + line[1:] if is_plain_word else line


def _pasted_plan(request: str) -> str | None:
    """Return the title of a document that is the whole request, but for a line that hands it in."""
    opening, has_heading, _ = f"\n{request[:2000]}".partition("\n# ")
    is_handed_in = not opening.strip() or bool(re.search(r"(?i)\bplan\b", opening))
    is_document = has_heading and len(opening) < 200 and "```" not in opening
    return title_of_plan(request) if is_document and is_handed_in else None


def _option_picked(exchange: Exchange) -> str | None:
    """Return the option of the reply before it that a request such as "2" or "yes, B" picks."""
    picked = re.match(_PICK, _without_opening(exchange.request[:200].strip()))
    if picked is None:
        return None
    mark = _ORDINALS.get(picked[1].lower(), picked[1])
    option = rf"(?im)^[#*_|\s>(-]{{0,8}}(?:(?:Option|Approach) )?{mark}\b\**\s?[.):|—–-]+(.+)"
    for line in re.findall(option, exchange.reply[-20_000:])[-1:]:
        bold = re.match(r"\s*\*\*(.+?)\*\*", line)
        text = bold[1] if bold and " " in bold[1] else line.strip(" |*").partition("|")[0]
        sentences = own_sentences(re.sub(r"(?i)\s*(?:\(recommended\)|[—–-] recommended)", "", text))
        return as_title(sentences[0]) if sentences else None
    return None


def _with_subject(option: str, earlier: list[Exchange]) -> str:
    """Return an option such as "Redis" after the request that it is a way to meet."""
    asked = None if _asks_for(option) == _ASKS_TO_CHANGE else title_of_requests(earlier)
    whole = f"{asked[0].rstrip('?')}: {option}" if asked else option
    return whole if len(whole) <= _LONGEST else option


def _agrees(exchange: Exchange, own: _Candidate | None) -> bool:
    """Return whether it takes up an offer. "Yes, and…" does, and "yes, but in red" too."""
    if re.match(_DECLINES, exchange.request):
        return False
    if own is None or own.rank == _FRAGMENT:
        return True
    if not re.match(_APPROVES, exchange.request):
        return False
    return own.rank < _ASKS_TO_CHANGE or bool(re.match(_ADDS_TO_IT, exchange.request))


def _follows_on(exchange: Exchange, own: _Candidate) -> bool:
    """Return whether it answers the agent, or only remarks on the request before it."""
    request, reply = exchange.request, exchange.reply
    if reply and re.match(r"\s*1\s?[.:)]", request):
        return True
    if own.rank == _ASKS_TO_CHANGE:
        return False
    if re.match(_APPROVES, request) or re.match(r"(?i)\s*(?:but|or|though)\b", request):
        return True
    if reply:
        return own.rank <= _FRAGMENT and reply.rstrip().endswith(("?", "？"))
    if own.rank <= _QUESTION or own.rank == _REQUIRES:  # It was typed in mid-turn.
        return True
    return bool(re.match(r"(?i)\s*(?:and|also|btw)\b", request))


def _offer_in(reply: str) -> str | None:
    """Return the work that a reply ends by offering, as "Shall I add a test?" does."""
    for sentence in reversed(own_sentences(reply[-1500:])[-2:]):
        offer = None if re.search(r", or\b", sentence) else re.search(_OFFER, sentence)
        found = _candidate(offer[1]) if offer else None
        if found and found.rank == _ASKS_TO_CHANGE:
            return found.text
    return None


def _best_in(request: str) -> _Candidate | None:
    command = re.match(r"/(?:[\w.-]{1,50}:)?([\w.-]{1,50})\s+", request)
    if command is None:
        return _best_sentence(request)
    arguments = request[command.end() :]
    best = _best_sentence(arguments)
    if best and best.rank >= _ASKS_TO_LOOK:
        return best
    return _best_sentence(f"{re.sub(r'[-_.]', ' ', command[1])} {arguments}") if arguments else None


def _best_sentence(text: str) -> _Candidate | None:
    found = filter(None, map(_candidate, own_sentences(text)))
    return max(found, key=lambda candidate: candidate.rank, default=None)


def _candidate(sentence: str) -> _Candidate | None:
    """Return the part of a sentence that names work, if any does."""
    clauses = clauses_of(re.sub(_ASIDE, "", sentence))
    named = [place for place, clause in enumerate(clauses) if _has_subject(clause)]
    if not named:
        return None
    ranks = {place: _asks_for(clauses[place]) for place in named}
    main = max(named, key=lambda place: ranks[place])
    lead = next((place for place in named if not _is_a_rule(clauses[place])), main)
    stands_alone = ranks[main] and not _leans_on(clauses[lead], clauses[main])
    end = max(lead, main) + 1
    while end in named and not _is_a_rule(clauses[end]):
        end += 1
    text = _without_opening("".join(clauses[main if stands_alone else lead : end]))
    if ranks[main]:
        return _Candidate(ranks[main], text.rstrip("?"))
    if " " not in text and text.isascii():
        return None
    return _Candidate(_rank_of_remark(text, sentence), text)


def _rank_of_remark(text: str, sentence: str) -> int:
    if _is_a_rule(text):
        return _CONDUCT
    if len(text.encode()) < 25 and text.count(" ") < 2:
        return _FRAGMENT
    # One that ends in a colon only leads up to what was pasted.
    is_question = sentence.endswith(("?", "？", ":")) or re.match(_ASKS_ABOUT, text)
    return _QUESTION if is_question else _STATEMENT


def _asks_for(clause: str) -> int:
    """Return the rank of a clause that asks for something, and 0 for any other."""
    rest = _without_opening(clause)
    verb, *after = _words_of(rest)[:4] or [""]
    if rest.startswith("(") or _is_a_rule(rest):
        return 0
    if verb in _VERBS and _tells_of_a_noun(after):
        return 0  # "Build is failing"
    if verb in _LOOK_VERBS:
        return _ASKS_TO_LOOK
    if verb in _CHANGE_VERBS:
        return _ASKS_TO_CHANGE
    if not re.match(_ASKS_ABOUT, rest) and re.search(r"\w (?:should|must|needs? to|has to) ", rest):
        return 0 if verb in _POINTERS else _REQUIRES
    was_asked = re.search(f"(?i){_ASKING}", clause[: len(clause) - len(rest)])
    return _ASKS_TO_LOOK if was_asked else 0


def _tells_of_a_noun(after: list[str]) -> bool:
    """Return whether the words after a sentence's first make that a noun, as in "Build failed".

    In "Retry failed payments" and "Fix the failed test", "failed" only describes a thing.
    """
    for word, following in pairwise([*after, ""][:3]):
        describes = word == "failed" and following not in _AFTER_FAILED
        if word in _AFTER_A_NOUN and not describes:
            return True
    return False


def _has_subject(clause: str) -> bool:
    """Return whether it names a thing, beyond its verb."""
    rest = _without_opening(clause)
    words = _words_of(rest)
    if re.match(_PROCEDURE, rest):
        return False
    for before, word in pairwise(["", *words]):
        is_verb = word in _VERBS and re.fullmatch(_BEFORE_A_VERB, before)
        if not (is_verb or word in _EMPTY or word.isdecimal()):
            return True
    return False


def _is_a_rule(clause: str) -> bool:
    return bool(re.match(_RULE, _without_opening(clause)))


def _leans_on(lead: str, clause: str) -> bool:
    """Return whether a clause that asks says too little without the one that leads up to it."""
    words = _words_of(_without_opening(clause))
    if re.match(_SETS_THE_SCENE, _without_opening(lead)):
        return len(lead + clause) <= _COMFORTABLE
    return any(word in _POINTERS for word in words[1:3])


def _without_opening(text: str) -> str:
    text = text.lstrip(" ,;:—–-")
    opening = re.match(_OPENING, text)
    return text[opening.end() if opening else 0 :]


def _words_of(text: str) -> list[str]:
    return re.findall(r"(?:#|issue (?=\d))?\w+(?:[-./]\w+)*", text.casefold())
