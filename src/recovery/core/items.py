"""The board's other lines: constraints, hypotheses, known issues, hacks and notes."""

from dataclasses import field

from recovery.lean_dataclass import lean_dataclass


@lean_dataclass(frozen=True)
class Kind:
    letter: str
    heading: str
    outcomes: tuple[str, ...]


KINDS = {
    "constraint": Kind("C", "Constraints", ("lifted",)),
    "hack": Kind("K", "Temporary hacks", ("cleared",)),
    "hypothesis": Kind("H", "Hypotheses", ("confirmed", "refuted", "dropped")),
    "issue": Kind("I", "Known issues", ("closed",)),
    "note": Kind("N", "Notes", ("cleared",)),
}


@lean_dataclass()
class Breach:
    """A change to a constrained path: when it was last recorded, and the commit before it."""

    at: str
    base: str | None


@lean_dataclass()
class Item:
    id: str
    kind: str
    text: str
    seq: int
    at: str
    why: str | None = None
    spec: str | None = None
    source: str | None = None
    paths: list[str] = field(default_factory=list)
    breached: dict[str, Breach] = field(default_factory=dict)

    @property
    def statement(self) -> str:
        return f"{self.text}: {self.why}" if self.why else self.text


def split_statement(kind: str, statement: str) -> tuple[str, str | None]:
    """Return the text and the reason. Only a constraint's line has a reason."""
    if kind != "constraint" or ": " not in statement.strip(": "):
        return statement, None
    text, _, why = statement.partition(": ")
    return text, why
