"""An event, and the bytes that its hash covers. docs/format.md is the specification."""

from __future__ import annotations

import os

from recovery import clock
from recovery.core.schema import EVENT_TYPES, Payload, keys_holding, read_payload
from recovery.jsonio import Json, canonical, compact, parse_object
from recovery.quick_start import sha256_hex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FORMAT = 1
GENESIS = "0" * 64
ERASED = "[ERASED]"

# The keys of `data` that are hashed directly, with their types. This set is part of format 1.
# Every other key is free text: redacted, erasable, and hashed only through a salted digest.
STRUCTURAL: dict[str, type] = {
    **dict.fromkeys(("task", "parent", "continues", "interrupts", "status", "evidence"), str),
    **dict.fromkeys(("id", "kind", "outcome", "origin", "via", "by", "spool", "store"), str),
    **dict.fromkeys(("check", "head", "tree", "imported"), str),
    **dict.fromkeys(("exit_code", "millis", "line"), int),
    **dict.fromkeys(("gap", "malformed", "clipped", "asked", "mid_turn", "partial"), bool),
    "order": list,
    "erased": dict,
    "redacted": dict,
}
# Hashed as free text like the words, but kept apart: these name things, or are matched on.
_TOKENS = keys_holding("Token")
NOT_WORDS = (_TOKENS | keys_holding("Path")) - STRUCTURAL.keys()
_NOT_REWRITTEN = _TOKENS | STRUCTURAL.keys()


class Event:
    """One record of the log. Made as a draft; `seal` gives it its place in the chain."""

    def __init__(
        self, type: str, at: str, host: str | None, session: str | None, data: Json
    ) -> None:
        self.v = FORMAT
        self.seq = 0
        self.at = at
        self.type = type
        self.host = host
        self.session = session
        self.data = {key: value for key, value in data.items() if value is not None}
        self.more = False
        self.salt = self.digest = self.prev = self.hash = ""

    @staticmethod
    def of(payload: Payload, at: str, host: str | None = None, session: str | None = None) -> Event:
        return Event(payload.event_type, at, host, session, vars(payload))

    @property
    def payload(self) -> Payload:
        """A typed view of `data`, which is what the hashes cover."""
        return read_payload(self.type, self.data)

    @property
    def task(self) -> str | None:
        """The id of the task that it is about, or of the first of several, whatever its type."""
        return self.tasks[0] if self.data.get("tasks") and self.tasks else self.data.get("task")

    @property
    def tasks(self) -> list[str]:
        """The ids of all the tasks that it counts for, whatever its type."""
        several = self.data.get("tasks")
        named = [self.data["task"]] if self.data.get("task") else []
        return list(dict.fromkeys([*named, *map(str, several if type(several) is list else ())]))

    @property
    def head(self) -> str | None:
        """The commit that it noted as HEAD, whatever its type."""
        return self.data.get("head")

    @property
    def made_at(self) -> str:
        """When what it records took place, where that differs from when it is filed."""
        updated = self.payload.updated
        try:
            return updated if updated and clock.epoch(updated) else self.at
        except (ValueError, OverflowError):
            return self.at

    def seal(self, seq: int, prev: str, more: bool) -> None:
        """Set the event's place and hashes. With `more`, it counts only together with the next."""
        self.seq, self.prev, self.more = seq, prev, more
        self.salt = new_salt()
        self.digest = self.text_digest()
        self.hash = link(prev, self.body())

    def text_digest(self) -> str:
        text = {key: value for key, value in self.data.items() if key not in STRUCTURAL}
        return _sha256(self.salt + canonical(text))

    def body(self) -> str:
        """Return the event's hash without `prev`. A filtered report holds this in its place."""
        data = {key: value for key, value in self.data.items() if key in STRUCTURAL}
        fields = [self.v, self.seq, self.at, self.type, self.host, self.session, self.more]
        return _sha256(canonical([*fields, data, self.digest]))

    def texts(self) -> list[str]:
        """Return the values that are words, leaving out paths and keys."""
        fields = self.data.items()
        return [
            v
            for k, v in fields
            if k not in STRUCTURAL and k not in NOT_WORDS and isinstance(v, str)
        ]

    def rewrite_text(self, rewrite: Callable[[str], str]) -> bool:
        """Apply `rewrite` to all free text, and return whether any changed."""
        before = self.data
        self.data = after = before.copy()
        for key, value in before.items():
            if key not in _NOT_REWRITTEN:
                after[key] = (
                    rewrite(value) if type(value) is str else rewrite_strings(value, rewrite)
                )
        return after != before

    def erase_words(self) -> None:
        """Replace all its words, and keep its paths and keys."""
        names = {key: value for key, value in self.data.items() if key in NOT_WORDS}
        self.rewrite_text(lambda _: ERASED)
        self.data |= names

    def as_json(self) -> Json:
        return {name: getattr(self, name) for name in _FIELDS}

    def line(self) -> bytes:
        return (compact(self.as_json()) + "\n").encode()


_FIELDS = (
    "v",
    "seq",
    "at",
    "type",
    "host",
    "session",
    "data",
    "more",
    "salt",
    "digest",
    "prev",
    "hash",
)
_FIELD_TYPES = {
    (int, int, str, str, host, session, dict, bool, str, str, str, str)
    for host in (str, type(None))
    for session in (str, type(None))
}
_CONTAINERS = {"list": list, "dict": dict, "bool": bool, "int": int}
_data_types: dict[str, dict[str, type]] = {}


def _types_of(event_type: str) -> dict[str, type]:
    """Return the type that each key of such an event's data must have."""
    name = event_type if event_type in EVENT_TYPES else ""
    kinds = EVENT_TYPES.get(name, Payload).key_types
    own = {key: _CONTAINERS.get(kind.partition("[")[0], str) for key, kind in kinds.items()}
    return _data_types.setdefault(name, STRUCTURAL | own)


def parse_event(line: bytes) -> Event | None:
    """Return the event in a line; None if it is damaged. `store.chain` checks the hashes."""
    try:
        fields = parse_object(line.decode())
    except UnicodeDecodeError:
        return None
    # Our writer never escapes a surrogate, and a lone one could not be written out again.
    if fields is None or (b"\\u" in line and not _is_encodable(fields)):
        return None
    return event_from(fields)


def event_from(fields: Json) -> Event | None:
    """Return the event that has these fields, and now owns them; None if they make none."""
    if tuple(fields) != _FIELDS:
        if fields.keys() != set(_FIELDS):
            return None
        fields = {name: fields[name] for name in _FIELDS}
    if tuple(map(type, fields.values())) not in _FIELD_TYPES:
        return None
    event = Event.__new__(Event)
    event.__dict__ = fields
    types = _data_types.get(event.type) or _types_of(event.type)
    for key, value in event.data.items():
        if key in types and type(value) is not types[key]:
            return None
    if event.type == "snapshot":
        pairs = [*event.data.get("files", ()), *event.data.get("breached", ())]
        if not all(map(_is_pair, pairs)):
            return None
    try:
        clock.epoch(event.at)
    except (ValueError, OverflowError):
        return None
    return event


def rewrite_strings(value: object, rewrite: Callable[[str], str]) -> object:
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list):
        return [rewrite_strings(item, rewrite) for item in value]
    if isinstance(value, dict):
        return {key: rewrite_strings(item, rewrite) for key, item in value.items()}
    return value


def link(prev: str, body: str) -> str:
    return _sha256(prev + body)


def is_linked(event: Event) -> bool:
    """Return whether the event matches its own hash. Its text is checked apart from that."""
    return event.hash == link(event.prev, event.body())


def new_salt() -> str:
    return os.urandom(16).hex()


def source_key(*parts: object) -> str:
    """Return a short hash of where something came from, so that a second import adds nothing."""
    return _sha256(canonical(parts))[:16]


def _sha256(text: str) -> str:
    return sha256_hex(text.encode("utf-8", "surrogatepass"))


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, str]


def _is_encodable(fields: Json) -> bool:
    try:
        compact(fields).encode()
    except UnicodeEncodeError:
        return False
    return True
