"""The three journals' records. People keep such files by hand, so reading is lenient."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from recovery.jsonio import Json

SCORES = ("alignment", "market", "feasibility", "capability", "momentum")


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [] if value in (None, "", False) else [value]


def _as_prose(value: object) -> object:
    if isinstance(value, dict):
        value = [f"{name}: {_as_prose(part)}" for name, part in value.items()]
    return "; ".join(str(_as_prose(part)) for part in value) if isinstance(value, list) else value


def _without_blanks(value: object) -> object:
    return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value


Text = Annotated[str, Field(min_length=1), BeforeValidator(_as_prose)]
Prose = Annotated[str | None, BeforeValidator(_as_prose)]
Scores = Annotated[dict[str, Annotated[int, Field(ge=1, le=5)]], BeforeValidator(_without_blanks)]


class Record(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)

    id: str | None = None
    date: str | None = None
    author: Prose = None
    task: str | None = None
    supersedes: Annotated[list[str], BeforeValidator(_as_list)] = []
    corrects: Annotated[list[str], BeforeValidator(_as_list)] = []

    @property
    def headline(self) -> str:
        raise NotImplementedError

    @property
    def detail(self) -> str:
        raise NotImplementedError


class Decision(Record):
    topic: Prose = None
    decision: Text
    why: Text
    alternatives_considered: Annotated[list[object], BeforeValidator(_as_list)] = []
    revisit: Prose | bool = None
    spec: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _hand_written_correction(cls, fields: Json) -> Json:
        stated = {"decision": fields.get("new_decision"), "why": fields.get("why_changed")}
        return fields | {name: value for name, value in stated.items() if value}

    @property
    def headline(self) -> str:
        return f"{self.topic}: {self.decision}" if self.topic else self.decision

    @property
    def detail(self) -> str:
        return f"why: {self.why}"


class Failure(Record):
    fail: Text
    root_cause: Prose = None
    fix: Prose = None

    @property
    def headline(self) -> str:
        return self.fail

    @property
    def detail(self) -> str:
        return f"fix: {self.fix or 'not recorded'}"


class Idea(Record):
    title: Text
    stream: Prose = None
    scores: Scores = {}
    total: int | None = None
    status: str | None = None

    @property
    def points(self) -> int:
        return sum(self.scores.values()) if self.total is None else self.total

    def apply_threshold(self, threshold: int) -> None:
        """Fill in the total, and let today's threshold set the status unless a person chose one."""
        self.total = self.points
        is_ours = "check" in (self.model_extra or {})
        if self.status in (None, "active") or (self.status == "watch" and is_ours):
            self.status = "active" if self.total >= threshold else "watch"

    @property
    def headline(self) -> str:
        return self.title

    @property
    def detail(self) -> str:
        return f"stream: {self.stream or 'none'}, total: {self.points}"


@dataclass
class Entry:
    """A record, with where it was read from.

    `ref` is the record's id or, for one with none, a name made from its content.
    """

    kind: str
    ref: str
    record: Record
    fields: Json
    where: str
    scope: str
    superseded_by: str | None = None

    def as_json(self) -> Json:
        known = self.record.model_dump(mode="json", exclude_unset=True)
        return known | {"id": self.ref, "scope": self.scope, "superseded_by": self.superseded_by}


KINDS: dict[str, type[Record]] = {"decision": Decision, "failure": Failure, "idea": Idea}

SCHEMAS = {
    "decision": "date, topic, decision, why (required), alternatives_considered, revisit",
    "failure": "date, fail (required), root_cause, fix",
    "idea": (
        f"id, title (required), stream, scores ({', '.join(SCORES)}: each 1 to 5), total, status"
    ),
}
