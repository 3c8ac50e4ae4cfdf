"""Every event type, with the keys of its `data`. docs/format.md says what each key means.

To add one, declare its class here; if it changes the state, add its handler in `fold.py`.
Annotations stay strings and are read as the table, since `typing` is too slow for a hook.

"""

from __future__ import annotations

from recovery.fields import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

Text = str  # Words: redacted, searched and erasable.
Path = str  # A name in the work tree: redacted, and erased only by its text.
Token = str  # Made by recover: never redacted, so its characters are checked.

EVENT_TYPES: dict[str, type[Payload]] = {}

# Each key of any event type, with its annotation.
_ALL_KEYS: set[tuple[str, str]] = set()
_TOKEN_PUNCTUATION = str.maketrans("", "", " +-./:_")


class _Record(Fields):
    event_type: ClassVar[str] = ""
    # Each key's annotation, and the keys that have no default.
    key_types: ClassVar[dict[str, str]] = {}
    required: ClassVar[set[str]] = set()

    def __init_subclass__(cls, name: str = "") -> None:
        own = cls.__annotations__
        types = {key: kind.removesuffix(" | None") for key, kind in own.items()}
        cls.key_types = cls.key_types | types
        cls.required = cls.required | (own.keys() - vars(cls).keys())
        _ALL_KEYS.update(types.items())
        if name and issubclass(cls, Payload):
            cls.event_type, EVENT_TYPES[name] = name, cls

    def __init__(self, **data: object) -> None:
        stated = {key: value for key, value in data.items() if value is not None}
        if wrong := (data.keys() - self.key_types.keys()) | (self.required - stated.keys()):
            raise TypeError(f"{self.event_type} got unknown keys or lacks some: {sorted(wrong)}")
        for key, value in stated.items():
            if self.key_types[key] == "Token" and not is_token(value):
                raise ValueError(f"{self.event_type} got a `{key}` that is not a token")
        vars(self).update(stated)


class Payload(_Record):
    """The keys that any event may have. An event of an unknown type is read as this."""

    via: Token | None = None
    spool: Token | None = None
    by: Token | None = None
    imported: Token | None = None
    source: Token | None = None
    updated: Token | None = None
    merged: Token | None = None
    # True for what was read from a host's session file, and not from its hooks.
    replayed: bool | None = None
    clipped: bool | None = None
    redacted: dict[str, int] | None = None


class StoreCreated(Payload, name="store.created"):
    store: Token


class PromptSent(Payload, name="prompt"):
    text: Text
    origin: Token
    task: Token | None = None
    gap: bool | None = None
    malformed: bool | None = None
    branch: Path | None = None
    layout: Token | None = None

    @property
    def lacks_its_turn(self) -> bool:
        """Whether it was imported with nothing of what came of it."""
        return bool(self.imported) and not self.replayed


class SessionStarted(Payload, name="session.started"):
    mid_turn: bool | None = None
    head: Token | None = None


class SessionEnded(Payload, name="session.ended"):
    reason: Text | None = None


class ObservedWork(Payload):
    """What a session's activity showed. `until` marks the last row that is now in the log."""

    tasks: list[Token] | None = None
    until: Token | None = None


class TurnWorked(ObservedWork, name="turn.worked"):
    """The files that a turn changed, each with its line or 0, and the commits that it then made."""

    changed: list[Path] | None = None
    lines: list[int] | None = None
    began: Token | None = None
    commits: list[Token] | None = None
    # The address of each pull request that it opened.
    pull_requests: list[Text] | None = None
    # True if a call that may have changed files could not be seen into.
    partial: bool | None = None


class DeliveryObserved(ObservedWork, name="delivery.observed"):
    """A push, a look at CI, or a commit that failed. `kind` is the step."""

    kind: Token
    outcome: Token
    # The branch that was pushed or else checked out, and the pull request that was named.
    ref: Path | None = None
    number: Token | None = None
    failure: Text | None = None


class TurnSaid(ObservedWork, name="turn.said"):
    """What the agent last said in a turn that had no reply."""

    text: Text


class PlanApproved(ObservedWork, name="plan.approved"):
    text: Text


class TurnEnd(Payload):
    # True where the summary only repeats work that has events of its own.
    logged: bool | None = None
    edited: Path | None = None
    checks: Text | None = None
    # A name like a path's, so that a search for it does not find every turn.
    model: Path | None = None
    tokens_in: Token | None = None
    tokens_out: Token | None = None
    tokens_cached: Token | None = None


class TurnEnded(TurnEnd, name="turn.ended"):
    reply: Text | None = None
    closing: Text | None = None
    question: Text | None = None
    changed: list[Path] | None = None
    asked: bool | None = None
    miss: Token | None = None
    missing: Token | None = None


class TurnInterrupted(TurnEnd, name="turn.interrupted"):
    reason: Text | None = None


class TurnFailed(TurnEnd, name="turn.failed"):
    reason: Text
    prompt_seq: Token | None = None


class SnapshotTaken(Payload, name="snapshot"):
    """The work tree. `changed` is the work of `task`; `tasks` were only under way."""

    task: Token | None = None
    tasks: list[Token] | None = None
    head: Token | None = None
    branch: Path | None = None
    files: list[list[Path]] | None = None
    partial: bool | None = None
    changed: list[Path] | None = None
    breached: list[list[Path]] | None = None


class BoardChange(Payload):
    """An event after which the board is rendered again. Its name starts with one of BOARD_TYPES."""


class GoalSet(BoardChange, name="goal.set"):
    text: Text | None = None
    out_of_scope: Text | None = None


class TaskEvent(BoardChange):
    task: Token
    status: Token | None = None
    title: Text | None = None
    note: Text | None = None
    at: Text | None = None
    next: Text | None = None
    spec: Text | None = None
    done_when: Text | None = None
    reason: Text | None = None
    branch: Path | None = None
    decides: Text | None = None
    anchor: Token | None = None
    uid: Token | None = None
    file: Path | None = None
    # Set where a task becomes automatic, or stops being so.
    automatic: bool | None = None
    # The `seq` of each prompt that it answers, and of the events that its title or reason quotes.
    requests: Token | None = None
    title_from: Token | None = None
    reason_from: Token | None = None


class TaskEnteredState(TaskEvent):
    evidence: Token | None = None
    interrupts: Token | None = None
    command: Text | None = None


class TaskAdded(TaskEnteredState, name="task.added"):
    parent: Token | None = None
    continues: Token | None = None


class TaskMoved(TaskEnteredState, name="task.moved"):
    result: Text | None = None
    request: Text | None = None
    request_from: Token | None = None
    closing: Text | None = None
    closing_from: Token | None = None
    edited: Path | None = None
    checks: Text | None = None
    # The task that has taken an automatic one's place.
    replaced_by: Token | None = None
    # The run that a completion's label rests on. Its text is in `command`.
    outcome: Token | None = None
    remark: Token | None = None
    passed: int | None = None
    failed: int | None = None
    ran_at: Token | None = None
    # These three are given only for `recover run`.
    check: Token | None = None
    ran_on: Token | None = None
    exit_code: int | None = None


class TaskConcluded(Payload, name="task.concluded"):
    """The agent's closing words, for a task that was completed earlier in the turn."""

    task: Token
    closing: Text
    closing_from: Token


class TaskNoted(TaskEvent, name="task.noted"):
    pass


class TaskEdited(TaskEvent, name="task.edited"):
    pass


class TasksOrdered(BoardChange, name="task.ordered"):
    order: list[Token]


class ItemEvent(BoardChange):
    id: Token


class ItemAdded(ItemEvent, name="item.added"):
    kind: Token
    text: Text
    why: Text | None = None
    spec: Text | None = None
    paths: list[Path] | None = None


class ItemEdited(ItemEvent, name="item.edited"):
    text: Text


class ItemClosed(ItemEvent, name="item.closed"):
    kind: Token
    outcome: Token


class CheckEvent(ObservedWork):
    check: Token
    command: Text
    task: Token | None = None
    kind: Token | None = None
    folder: Path | None = None


class CheckStarted(CheckEvent, name="check.started"):
    head: Token | None = None


class CheckResult(CheckEvent):
    outcome: Token | None = None
    remark: Token | None = None
    runner: Token | None = None
    passed: int | None = None
    failed: int | None = None
    failure: Text | None = None
    tree: Token | None = None


class CheckFinished(CheckResult, name="check.finished"):
    exit_code: int
    millis: int
    output: Text | None = None


class CheckObserved(CheckResult, name="check.observed"):
    # Where the outcome is unknown, the last line of its output that counts passes or failures.
    output: Text | None = None


class FileFollowed(Payload, name="file.followed"):
    file: Path


class FileUnfollowed(Payload, name="file.unfollowed"):
    file: Path


class BriefDismissed(Payload, name="brief.dismissed"):
    target: Token | None = None


class MemoryAdded(Payload, name="memory.added"):
    id: Token
    kind: Token
    text: Text
    task: Token | None = None
    why: Text | None = None
    rejected: list[Text] | None = None
    supersedes: Text | None = None
    head: Token | None = None


class EditRefused(Payload, name="edit.refused"):
    reason: Text
    line: int | None = None


class Erasure(Payload, name="erasure"):
    erased: dict[Token, Token]


def keys_holding(kind: str) -> set[str]:
    """Return the keys whose annotation names `Text`, `Path` or `Token`, in any event type."""
    return {key for key, annotation in _ALL_KEYS if kind in annotation}


def read_payload(event_type: str, data: dict[str, Any]) -> Payload:
    """Return a typed view of `data` itself. Unknown keys are passed over, and nothing raises."""
    kind = EVENT_TYPES.get(event_type, Payload)
    payload = object.__new__(kind if data.keys() >= kind.required else Payload)
    payload.__dict__ = data
    return payload


def is_token(value: object) -> bool:
    return isinstance(value, str) and f"0{value.translate(_TOKEN_PUNCTUATION)}".isalnum()
