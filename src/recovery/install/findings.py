"""One line of `doctor`: its level, subject, text and fix."""

from recovery.lean_dataclass import lean_dataclass

OK, NOTE, PROBLEM = "ok", "note", "problem"


@lean_dataclass(frozen=True)
class Finding:
    level: str
    subject: str
    text: str
    fix: str | None = None
