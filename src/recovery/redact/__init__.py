"""Best-effort removal of secrets from text, in time linear in its length.

Each finder looks for a literal trigger first and only then compiles and tries a pattern there:
compiling them all would cost a hook more than the rest of its work.
"""

from __future__ import annotations

from recovery.errors import SlowConfig
from recovery.quick_start import re
from recovery.redact import commands, labels, shapes
from recovery.redact.scan import lower_case, present
from recovery.time_limit import TimeLimit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from recovery.redact.scan import Finder, Span, Spans
    from recovery.redact.word_memory import WordMemory

MARK = "[REDACTED:"
# The kind of a span that no rule has cleared.
UNCHECKED = "unchecked"
_PATTERN_SECONDS, _PATTERN_CHARACTERS_A_SECOND = 1, 1_000_000
# What can stand between a label and its value: colour codes, and a shell's way to quote a quote.
_NOISE = r"""\x1b\[[0-9;]{0,40}[mK]|'"'"(?=')"""


# These load their rules only once a trigger is seen.
def _labelled(text: str, lowered: str) -> Spans:
    if found := list(labels.labels(text, lowered)):
        from recovery.redact.labelled import labelled_secrets

        yield from labelled_secrets(text, found)


def _in_a_call(text: str, _lowered: str) -> Spans:
    if "(" in text and any(quote in text for quote in "\"'`"):
        from recovery.redact.calls import call_arguments

        yield from call_arguments(text)


def _in_a_table(text: str, lowered: str) -> Spans:
    if "\n" in text and present(labels.HEADINGS, lowered):
        from recovery.redact.tables import password_columns

        yield from password_columns(text, lowered)


def _near_a_cue(text: str, lowered: str) -> Spans:
    for kind, words in labels.CUES.items():
        if cues := labels.places(lowered, words):
            from recovery.redact.nearby import secrets_near_a_cue

            yield from secrets_near_a_cue(text, lowered, cues, kind)


def _in_a_document(text: str, lowered: str) -> Spans:
    if present(labels.OF_DOCUMENTS, lowered):
        from recovery.redact.documents import secret_fields

        yield from secret_fields(text, lowered)


def _seed_phrases(text: str, lowered: str) -> Spans:
    if present(labels.OF_SEEDS, lowered):
        from recovery.redact.documents import seed_phrases

        yield from seed_phrases(text, lowered, labels.OF_SEEDS)


# Each finder, with the triggers without one of which it finds nothing.
_FINDERS = (
    (shapes.blocks, shapes.BLOCK_TRIGGERS),
    (shapes.vendor_keys, shapes.KEY_TRIGGERS),
    (commands.placed_secrets, commands.TRIGGERS),
    (_labelled, labels.TRIGGERS),
    (_in_a_call, ("(",)),
    (_in_a_table, labels.HEADINGS),
    (_near_a_cue, (*labels.CUES["password"], *labels.CUES["token"])),
    (_in_a_document, labels.OF_DOCUMENTS),
    (_seed_phrases, labels.OF_SEEDS),
)
# What these find can be any distance from its trigger.
FAR_REACHING = (shapes.blocks, _in_a_document, _in_a_table)
# Remembering words pays only in a process that redacts many short texts, as an audit does.
_TEXTS_BEFORE_REMEMBERING, _LONGEST_REMEMBERED = 200, 5000


class _FinderChoice:
    """Chooses the finders to run on a text: all, until so many texts have come that fewer pay."""

    def __init__(self) -> None:
        self._texts = 0
        self._memory: WordMemory | None = None

    def for_text(self, text: str) -> list[Finder]:
        self._texts += 1
        is_remembered = len(text) <= _LONGEST_REMEMBERED and not _has_noise(text)
        if self._texts <= _TEXTS_BEFORE_REMEMBERING or not is_remembered:
            return [finder for finder, _ in _FINDERS]
        if self._memory is None:
            from recovery.redact.word_memory import WordMemory

            self._memory = WordMemory([triggers for _, triggers in _FINDERS])
        places = self._memory.finders_for(text)
        return [_FINDERS[place][0] for place in places] if places else []


_choice = _FinderChoice()


def redact(
    text: str,
    patterns: list[str],
    tally: dict[str, int] | None = None,
    hidden: list[str] | None = None,
) -> str:
    """Replace each secret with `[REDACTED:kind]`, count it in `tally` and add its text to `hidden`.

    Every finder sees the original text, so a configured pattern cannot hide a secret from them.
    """
    finders = _choice.for_text(text)
    spans = find(text, finders, patterns) if finders or patterns else None
    return with_marks(text, spans, tally, hidden) if spans else text


def redact_configured(text: str, patterns: list[str]) -> str:
    """Apply only the patterns, to text that the built-in rules have been through."""
    return with_marks(text, _configured(text, patterns), None, None)


def find(text: str, finders: Sequence[Finder], patterns: list[str]) -> list[Span]:
    spans = _find(text, finders, patterns)
    if _has_noise(text):
        spans += _find_through_noise(text, finders, patterns)
    return spans


def with_marks(
    text: str, spans: list[Span], tally: dict[str, int] | None, hidden: list[str] | None
) -> str:
    pieces, position = [], 0
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if start >= position:
            mark = _withheld(text, start, end) if kind == UNCHECKED else f"{MARK}{kind}]"
            pieces += [text[position:start], mark]
            if tally is not None:
                tally[kind] = tally.get(kind, 0) + 1
        position = max(position, end)
    if hidden is not None:
        hidden += _texts_of(text, spans)
    return "".join([*pieces, text[position:]])


def _withheld(text: str, start: int, end: int) -> str:
    lines = text.count("\n", start, end - 1) + 1
    amount = "1 line" if lines == 1 else f"{lines:,} lines"
    ending = "\n" if text[end - 1] == "\n" else ""
    return f"[WITHHELD: {amount} could not be checked for secrets]{ending}"


def _texts_of(text: str, spans: list[Span]) -> list[str]:
    """Return each secret once, in order. One that lies inside another counts too."""
    texts = []
    for start, end, kind in sorted(spans):
        secret = text[start:end]
        if kind == "private":
            secret = re.sub(r"(?i)</?private>", "", secret)
        if secret and kind != UNCHECKED:
            texts.append(secret)
    return list(dict.fromkeys(texts))


def _find(text: str, finders: Sequence[Finder], patterns: list[str]) -> list[Span]:
    spans: list[Span] = []
    lowered = lower_case(text) if finders else ""
    for finder in finders:
        spans += finder(text, lowered)
    return spans + _configured(text, patterns) if patterns else spans


def _has_noise(text: str) -> bool:
    return "\x1b[" in text or "'\"'\"'" in text


def _find_through_noise(text: str, finders: Sequence[Finder], patterns: list[str]) -> list[Span]:
    """Find secrets in the text without its noise, and return their places in the text as it is."""
    from bisect import bisect_right

    places, removed = [], [0]
    for noise in re.finditer(_NOISE, text):
        places.append(noise.start() - removed[-1])
        removed.append(removed[-1] + len(noise[0]))
    return [
        (
            start + removed[bisect_right(places, start)],
            end + removed[bisect_right(places, end - 1)],
            kind,
        )
        for start, end, kind in _find(re.sub(_NOISE, "", text), finders, patterns)
    ]


def _configured(text: str, patterns: list[str]) -> list[Span]:
    if not patterns:
        return []
    # A pattern such as [A-Z]{8} must not match the marks of an earlier pass.
    in_marks = {
        i for mark in re.finditer(r"\[REDACTED:[a-z-]+\]", text) for i in range(*mark.span())
    }
    spans = []
    for number, pattern in enumerate(patterns, 1):
        too_slow = SlowConfig(
            f"Pattern {number} of redact_patterns in .recovery/config.toml takes too long. "
            "Correct or remove it."
        )
        with TimeLimit(_PATTERN_SECONDS + len(text) / _PATTERN_CHARACTERS_A_SECOND, too_slow):
            spans += [found.span() for found in re.finditer(pattern, text) if found[0]]
    return [(a, b, "custom") for a, b in spans if not (a in in_marks and b - 1 in in_marks)]
