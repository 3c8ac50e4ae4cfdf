"""Reading the model calls in Gemini CLI's session files."""

from collections.abc import Iterator

from recovery.hosts.usage import Usage, count_at
from recovery.jsonio import Json, dig, first_text

# Only lines that hold this are parsed.
MARK = b'"tokens"'


def calls_in(row: Json) -> Iterator[tuple[str | None, Usage]]:
    """Yield the reply's id and its tokens. Its row is written again when it changes."""
    if row.get("type") == "gemini" and (tokens := dig(row, "tokens")):
        read, written = count_at(tokens, "input", "tool"), count_at(tokens, "output", "thoughts")
        usage = Usage(first_text(row, "model"), read, written, count_at(tokens, "cached"))
        yield first_text(row, "id"), usage
