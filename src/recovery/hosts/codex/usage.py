"""Reading the model calls in Codex's session files."""

from collections.abc import Iterator

from recovery.hosts.usage import Usage, count_at
from recovery.jsonio import Json, dig, first_text

# Only lines that hold this are parsed.
MARK = b'"token_count"'


def calls_in(row: Json) -> Iterator[tuple[str | None, Usage]]:
    """Yield the call's tokens. The running total stands for its id, since a row can be repeated."""
    info = dig(row, "payload", "info")
    if first_text(row.get("payload"), "type") == "token_count":
        last, total = dig(info, "last_token_usage"), dig(info, "total_token_usage")
        counts = (count_at(last, f"{kind}_tokens") for kind in ("input", "output", "cached_input"))
        yield str(count_at(total, "total_tokens")), Usage(None, *counts)
