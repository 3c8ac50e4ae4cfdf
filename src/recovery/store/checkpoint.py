"""The checkpoint: how the last writer left things, and all that the light hook path needs.

Nothing in it grows with history. It is written last, so a log that is ahead of it marks a
transaction that was cut short.
"""

import os

from recovery import __version__
from recovery.jsonio import Json, compact, parse_object
from recovery.store import files
from recovery.store.layout import BOARD, GITIGNORE, Store
from recovery.store.segments import Position, segment_path

LARGEST_BOARD = 2_000_000
_DUPLICATE_WITHIN = 30
_KEPT = 40


class Checkpoint:
    def __init__(self) -> None:
        self.end = Position()
        self.log_signature: list[int] | None = None
        self.board: str | None = None
        self.backlog: str | None = None
        self.settings: Json = {}
        # [task id, reminder] by session key; "" is for any other session.
        self.reminders: dict[str, list[str]] = {}
        # [patterns, reason] for each constraint that names paths.
        self.guards: list[tuple[list[str], str]] = []
        # By session key: when it was last briefed or prompted, and whether its turn used a tool.
        self.briefed: dict[str, float] = {}
        self.acted: list[str] = []
        self.recent_deliveries: list[Json] = []
        self.notices: list[str] = []
        # Signatures of the views last appended to, and the files found changed by someone else.
        self.written: dict[str, list[int] | None] = {}
        self.changed_externally: list[str] = []

    def move_to(self, store: Store, end: Position) -> None:
        self.end, self.log_signature = end, files.signature(segment_path(store.log, end.segment))

    def matches_log(self, store: Store) -> bool:
        return (
            self.log_signature is not None
            and files.signature(segment_path(store.log, self.end.segment)) == self.log_signature
            and not os.path.lexists(segment_path(store.log, self.end.segment + 1))
        )

    def matches_board(self, store: Store) -> bool:
        return files.checksum(files.read(store.path(BOARD), size=LARGEST_BOARD + 1)) == self.board

    def is_current(self, store: Store) -> bool:
        return (
            self.matches_log(store)
            and self.matches_board(store)
            and not files.names_in(store.path("spool"))
            and files.read(store.path(".gitignore"), size=1000) == GITIGNORE
        )

    def reminder_for(self, session_key: str) -> tuple[str | None, str]:
        task, line = self.reminders.get(session_key) or self.reminders[""]
        return task or None, line

    def is_duplicate_delivery(self, what: str, entry: str, moment: float) -> bool:
        """Whether this event already came through another config entry. Notes its arrival."""
        key = files.checksum(what.encode())
        self.recent_deliveries = [
            a for a in self.recent_deliveries if abs(moment - a["at"]) < _DUPLICATE_WITHIN
        ][-_KEPT:]
        for delivery in self.recent_deliveries:
            if delivery["key"] == key and entry not in delivery["entries"]:
                delivery["entries"].append(entry)
                return True
        self.recent_deliveries.append({"key": key, "at": moment, "entries": [entry]})
        return False

    def note_briefed(self, session_key: str, moment: float) -> None:
        self.briefed.pop(session_key, None)
        self.briefed = dict([*self.briefed.items(), (session_key, moment)][-_KEPT:])

    def note_acted(self, session_key: str, acted: bool) -> None:
        others = [key for key in self.acted if key != session_key]
        self.acted = [*others, session_key][-_KEPT:] if acted else others

    def note_written(self, store: Store, name: str) -> None:
        self.written.pop(name, None)
        self.written = dict([*self.written.items(), (name, files.signature(store.path(name)))][-8:])

    def note_changed_externally(self, name: str) -> None:
        self.changed_externally = sorted({*self.changed_externally, name})

    def notify(self, notice: str) -> None:
        """Keeps a message for the agent until an event can carry it."""
        if notice not in self.notices:
            self.notices = [*self.notices, notice][-_KEPT:]

    def save(self, store: Store) -> None:
        save_cache(store, "checkpoint", compact(vars(self) | {"end": vars(self.end)}))


def load_checkpoint(store: Store) -> Checkpoint | None:
    fields = load_cache(store, "checkpoint")
    if fields is None:
        return None
    checkpoint = Checkpoint()
    vars(checkpoint).update(fields, end=Position(**fields["end"]))
    return checkpoint


def save_cache(store: Store, name: str, json_text: str) -> None:
    body = json_text.encode()
    files.save(store.path("cache", name), _seal(store, body) + b"\n" + body)


def load_cache(store: Store, name: str) -> Json | None:
    """None if it is missing, corrupt, or made by another store or version."""
    seal, _, body = (files.read(store.path("cache", name)) or b"").partition(b"\n")
    return parse_object(body) if seal == _seal(store, body) else None


def _seal(store: Store, body: bytes) -> bytes:
    return f"{__version__} {store.id} {files.checksum(body)}".encode()
