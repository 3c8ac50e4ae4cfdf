"""The host and session that an event is put down to."""

# Opens the id that stands for an editor's window, where the host names no session.
WINDOW = "window-"
_UUID_LENGTH = 36


class Actor:
    """A host and one of its sessions; neither, for a person at a terminal."""

    def __init__(self, host: str | None = None, session: str | None = None) -> None:
        self.host = host
        self.session = session

    @property
    def key(self) -> str:
        return f"{self.host or ''}:{self.session or ''}"


def plain_id(session: str | None) -> str | None:
    """Return a session id that is redacted and has only plain characters.

    An id is hashed, so it can never be erased, and it ends up in a command to copy.
    """
    if not session:
        return None
    if (
        len(session) == _UUID_LENGTH
        and session[0] != "-"
        and not session.strip("0123456789abcdef-")
    ):
        return session
    from recovery.redact import redact

    text = redact(session[:200], [])[:100]
    plain = "".join(c if c.isascii() and (c.isalnum() or c in "-_.") else "_" for c in text)
    return plain.lstrip("-") or "_"


def is_window(session: str | None) -> bool:
    return session is not None and session.startswith(WINDOW)


def short_id(session: str | None) -> str:
    """Return as much of the id's start as `recover show` needs."""
    return (session or "unknown")[: 13 if (session or "").startswith(("sess_", WINDOW)) else 8]


NOBODY = Actor()
