"""The three journals' records. People keep such files by hand, so reading is lenient."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from recovery.jsonio import Json

SCORES = ("alignment", "market", "feasibility", "capability", "momentum")


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


Text = Annotated[str, Field(min_length=1)]
Score = Annotated[int, Field(ge=1, le=5)]


class Record(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)

    id: str | None = None
    date: str | None = None
    author: str | None = None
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
    topic: str | None = None
    decision: Text
    why: Text
    alternatives_considered: Annotated[list[object], BeforeValidator(_as_list)] = []
    revisit: str | bool | None = None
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
    root_cause: str | None = None
    fix: str | None = None

    @property
    def headline(self) -> str:
        return self.fail

    @property
    def detail(self) -> str:
        return f"fix: {self.fix or 'not recorded'}"


class Idea(Record):
    title: Text
    stream: str | None = None
    scores: dict[str, Score] = {}
    total: int | None = None
    status: str | None = None

    @property
    def points(self) -> int:
        return sum(self.scores.values()) if self.total is None else self.total

    def settle(self, threshold: int) -> None:
        """Fills in the total, and lets today's threshold decide unless a person chose a status."""
        self.total = self.points
        if self.status in (None, "active", "watch"):
            self.status = "active" if self.total >= threshold else "watch"

    @property
    def headline(self) -> str:
        return self.title

    @property
    def detail(self) -> str:
        return f"stream: {self.stream or 'none'}, total: {self.points}"


KINDS: dict[str, type[Record]] = {"decision": Decision, "failure": Failure, "idea": Idea}

SCHEMAS = {
    "decision": "date, topic, decision, why (required), alternatives_considered, revisit",
    "failure": "date, fail (required), root_cause, fix",
    "idea": (
        f"id, title (required), stream, scores ({', '.join(SCORES)}: each 1 to 5), total, status"
    ),
}
