"""One line of `doctor`: its level, subject, text and fix."""

from dataclasses import dataclass

OK, NOTE, PROBLEM = "ok", "note", "problem"


@dataclass(frozen=True)
class Finding:
    level: str
    subject: str
    text: str
    fix: str | None = None
