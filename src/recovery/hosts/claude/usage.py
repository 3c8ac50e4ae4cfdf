"""Reading the model calls in Claude Code's session files."""

from collections.abc import Iterator

from recovery.hosts.usage import Usage, count_at
from recovery.jsonio import Json, dig, first_text

# Only lines that hold this are parsed.
MARK = b'"usage"'
# An interrupt fires no hook, and only leaves a row with one of these.
INTERRUPT_MARKS = (
    b'"text":"[Request interrupted by user',
    b'"text": "[Request interrupted by user',
)


def calls_in(row: Json) -> Iterator[tuple[str | None, Usage]]:
    """Yield the call's id and its tokens. Each block of a reply has a row, which repeats them."""
    message, usage = row.get("message"), dig(row, "message", "usage")
    if row.get("type") == "assistant" and usage:
        cached = count_at(usage, "cache_read_input_tokens")
        read = cached + count_at(usage, "input_tokens", "cache_creation_input_tokens")
        model = first_text(message, "model")
        yield (
            first_text(message, "id"),
            Usage(model, read, count_at(usage, "output_tokens"), cached),
        )
