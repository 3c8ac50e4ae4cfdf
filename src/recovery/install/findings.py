"""What `doctor` says."""

from dataclasses import dataclass

OK, NOTE, PROBLEM = "ok", "note", "problem"


@dataclass(frozen=True)
class Finding:
    level: str
    subject: str
    text: str
    fix: str | None = None
