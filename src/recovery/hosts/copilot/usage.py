"""Reading the model calls in Copilot CLI's session files."""

from collections.abc import Iterator

from recovery.hosts.usage import Usage, count_at
from recovery.jsonio import Json, dig, first_text

# Only lines that hold this are parsed.
MARK = b'"session.usage_record"'


def calls_in(row: Json) -> Iterator[tuple[str | None, Usage]]:
    """Yield the record's id and its tokens."""
    if row.get("type") == "session.usage_record" and (usage := dig(row, "data", "usage")):
        counts = (count_at(usage, f"{kind}Tokens") for kind in ("input", "output", "cacheRead"))
        yield first_text(row, "id"), Usage(first_text(usage, "model"), *counts)
