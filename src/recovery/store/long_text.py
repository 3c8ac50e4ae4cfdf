"""Redacting a text of which only the ends need be kept. Tool hooks use it, and load no event."""

from recovery.store.settings import Settings
from recovery.text import storable

_AT_A_CUT = 1000


def redact_both_ends(
    text: str, settings: Settings, tally: dict[str, int] | None = None, size: int = 50_000
) -> str:
    """Return the text redacted. Of a very long one, only `size` at each end is kept."""
    if len(text) <= 2 * size:
        return settings.redact(storable(text), tally)
    head, tail = text[:size], text[-size:]
    # A block that opens before the cut is secret after it too.
    for opener, closer in (("<private>", "</private>"), ("-----BEGIN ", "-----END ")):
        if text.rfind(opener, 0, -size) > text.rfind(closer, 0, -size):
            tail = tail.partition(closer)[2]
    # The words at the cut, and the value of a label just before it, could be halves of secrets.
    ends = (settings.redact(storable(end), tally) for end in (head, tail))
    return f"{next(ends)[:-_AT_A_CUT]}\n…\n{next(ends)[_AT_A_CUT:]}"
