"""What the finders share: walking over triggers, and telling a value from a placeholder."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    Span = tuple[int, int, str]
    Spans = Iterator[Span]
    # Takes a text, and the same in lower case.
    Finder = Callable[[str, str], Spans]

_PLACEHOLDER_STARTS = (
    *("[redacted:", "[erased]", "${", "$(", "{{", "%(", "<", "...", "…", "***", "xxxx"),
    *("your_", "your-", "process.env", "os.environ", "#{", "env(", "env:", "secretref:"),
    *("changeme", "change_me", "op://", "vault:", "[parameters(", "[variables(", "@microsoft."),
)
# A value that has one of these among its words asks to be filled in.
_PLACEHOLDER_WORDS = frozenset(
    {"your", "here", "example", "placeholder", "replace", "replaceme", "insert", "paste", "todo"}
    | {"tbd", "fixme", "dummy", "fake", "sample", "redacted", "changeme", "goes", "xxx", "xxxx"}
    | {"enter", "put", "fill", "generate", "random"}
)
_LONG_TEXT = 2000
_MASKS = ("xxxxxx", "*****", "•••", "...", "…", "00000000000000")


def lower_case(text: str) -> str:
    """Return the text in lower case, with every character at the same position."""
    # U+0130 is the only character whose lower case is longer.
    return text.replace("İ", "i").lower()


def present(triggers: Sequence[str], text: str) -> list[str]:
    """Return those of the triggers that occur in the text."""
    if len(text) < _LONG_TEXT:
        return [trigger for trigger in triggers if trigger in text]
    # One emoji makes every character of a text take four bytes, and UTF-8 is quicker to search.
    # Looking for one byte is quicker again, and rules out most triggers.
    encoded = text.encode(errors="surrogatepass")
    spelled = ((trigger, trigger.encode()) for trigger in triggers)
    return [
        one for one, raw in spelled if raw[0] in encoded and raw[-1] in encoded and raw in encoded
    ]


def positions(text: str, trigger: str) -> Iterator[int]:
    position = text.find(trigger)
    while position >= 0:
        yield position
        position = text.find(trigger, position + len(trigger))


def starts_word(text: str, position: int) -> bool:
    """Return whether a word starts there, which it also does after `\\n` or `%20` spelled out."""
    before = text[max(0, position - 3) : position]
    if not before or not (before[-1].isascii() and before[-1].isalnum()):
        return True
    return before[-2:] in ("\\n", "\\t", "\\r") or before in ("%20", "%3D", "%22")


def is_placeholder(value: str) -> bool:
    """Return whether it only names a secret, as `$DB_PASSWORD`, `<token>` and `{password}` do."""
    if value.lower().startswith(_PLACEHOLDER_STARTS) or value.lower() in ("xxx", "%s"):
        return True
    if is_stand_in(value):
        return True
    if value.lower().startswith(("my_", "my-")) and not looks_random(value):
        return True
    if value[:1] in "{%" and value[-1:] in "}%":
        return True
    if value[:1] in "{[" and value[1:].rstrip("]").replace("_", "").replace("-", "").isalpha():
        return True
    if value.isupper() and value.replace("_", "").isalpha() and ("_" in value or "PASS" in value):
        return True
    name = value[1:].removeprefix("env:")
    is_variable = name.isupper() or name.replace("_", "").isalpha()
    return value[:1] == "$" and name.isidentifier() and is_variable


def is_stand_in(value: str) -> bool:
    """Return whether it is masked, or has words such as "your" in place of anything random."""
    lowered = value.lower()
    if len(value) > 120:
        return "x" * 20 in lowered
    if value.endswith(("EXAMPLE", "EXAMPLEKEY", "-000000000000")):
        return True
    for mask in _MASKS:
        if mask in lowered and max(map(len, lowered.split(mask))) < 18:
            return True
    spaced = lowered.replace("_", " ").replace("-", " ").replace("change this", "changeme")
    words = spaced.replace("change me", "changeme").split()
    is_instruction = spaced.startswith(("ask ", "see ", "set ", "get ", "must ", "not "))
    if _PLACEHOLDER_WORDS.isdisjoint(words) and not is_instruction:
        return False
    return all(len(word) < 6 or (word.isalpha() and len(word) < 14) for word in words)


def looks_random(value: str) -> bool:
    """Return whether it has letters with digits, or a case that flips too often for a name."""
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    flips = sum(value[i].islower() and value[i + 1].isupper() for i in range(len(value) - 1))
    return flips >= 3 and flips * 6 > len(value)
