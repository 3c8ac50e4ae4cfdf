"""Who an event is by."""

from recovery.redact import redact

# Opens the id that stands for an editor's window, where the host names no session.
WINDOW = "window-"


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


def is_window(session: str | None) -> bool:
    return session is not None and session.startswith(WINDOW)


def short_id(session: str | None) -> str:
    """Enough of its start for `recover show`."""
    return (session or "unknown")[: 13 if (session or "").startswith(("sess_", WINDOW)) else 8]


NOBODY = Actor()
