"""Who an event is by."""

from recovery.redact import redact


class Actor:
    def __init__(self, host: str | None = None, session: str | None = None) -> None:
        self.host = host
        self.session = session

    @property
    def key(self) -> str:
        return f"{self.host or ''}:{self.session or ''}"


def plain_id(session: str | None) -> str | None:
    """An id is hashed, so it can never be erased, and it ends up in a command to copy."""
    if not session:
        return None
    text = redact(session[:200], [])[:100]
    plain = "".join(c if c.isascii() and (c.isalnum() or c in "-_.") else "_" for c in text)
    return plain.lstrip("-") or "_"


def short_id(session: str | None) -> str:
    """Enough of its start for `recover show`."""
    return (session or "unknown")[: 13 if (session or "").startswith(("sess_", "window-")) else 8]


NOBODY = Actor()
