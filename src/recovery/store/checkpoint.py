"""The checkpoint: how the last writer left things, and all that the light hook path needs.

Nothing in it grows with history. It is written last, so a log that is ahead of it marks a
transaction that was cut short. Like each file in cache/, it is headed by a line that says who can
use it.
"""

import os

from recovery import __version__
from recovery.jsonio import Json, compact, parse_object
from recovery.store import files
from recovery.store.layout import BOARD, GITIGNORE, UNFINISHED, Store
from recovery.store.segments import Position, is_behind_or_level, segment_path


def save_cache(store: Store, name: str, shape: str, json_text: str) -> None:
    """Replace a cache file. `shape` names its fields, so that other code does not trust it."""
    body = json_text.encode()
    header = f"{_shape_key(shape)} {store.id} {files.checksum(body)}\n"
    files.save(store.path("cache", name), header.encode() + body)


def load_cache(store: Store, name: str, shape: str) -> Json | None:
    """Return a cache file's fields; None if it is missing, corrupt or of another shape."""
    fields, has_shape = load_any_shape(store, name, shape)
    return fields if has_shape else None


def load_any_shape(store: Store, name: str, shape: str) -> tuple[Json | None, bool]:
    """Return the fields of this store's intact cache file, and whether it has that shape."""
    header, _, body = (files.read(store.path("cache", name)) or b"").partition(b"\n")
    key, _, rest = header.partition(b" ")
    if rest != f"{store.id} {files.checksum(body)}".encode():
        return None, False
    return parse_object(body), key == _shape_key(shape).encode()


def _shape_key(shape: str) -> str:
    return f"{__version__}+{files.checksum(shape.encode())}"


LARGEST_BOARD = 2_000_000
# In `changed_externally`, for a change that has been undone already.
MENDED_LOG = "log (mended since)"
# How many sessions, deliveries and notices it remembers.
KEPT = 40
# Keys of `status_lines` that no session id can be.
NO_SESSION, OTHER_SESSION = "", "*"


class Checkpoint:
    """What the last writer left for the next, and for hooks that load no state."""

    def __init__(self) -> None:
        self.end = Position()
        self.log_signature: list[int] | None = None
        # Why a hook could not write the second copy, until it can again.
        self.mirror_fault: str | None = None
        self.board: str | None = None
        self.backlog: str | None = None
        self.settings: Json = {}
        # [task id, reminder] by session key; "" is for any other session.
        self.reminders: dict[str, list[str]] = {}
        # What `pre-tool` denies: [patterns, reason] for each constraint that names paths.
        self.guards: list[tuple[list[str], str]] = []
        # Whether a recorded task is in progress, and the sessions with any task in progress.
        self.has_recorded_task = False
        self.at_work: list[str] = []
        # The signature of HEAD's reflog, at the last look for tasks that were committed.
        self.reflog: list[int] | None = None
        # By session id.
        self.status_lines: dict[str, str] = {}
        # The signature of each task file when it was last looked at, and those that are followed.
        self.task_files: dict[str, list[int] | None] = {}
        self.followed: list[str] = []
        # The followed files with a tick that a rule refused, which each turn's end tries again.
        self.refused_ticks: list[str] = []
        # When each session, by its key, was last briefed or prompted.
        self.briefed: dict[str, float] = {}
        # By session, what its host's process is known by. See `workspace/liveness.py`.
        self.processes: dict[str, str] = {}
        # The sessions that another session started, and by session the checksums of the prompts
        # that its schedules will send. Nobody types either kind.
        self.helpers: list[str] = []
        self.scheduled: dict[str, list[str | None]] = {}
        # By the checksum of a path, the one running session that has changed that file.
        self.sole_editors: dict[str, str] = {}
        # The checksums of the files about which two sessions have been told, with their keys.
        self.told_of_sharing: list[str] = []
        # When the newest activity file had changed, at the last look for work to log.
        self.activity_seen = 0
        # When each session last started or was prompted here, and whether that turn is running.
        self.turns: dict[str, tuple[float, bool]] = {}
        self.recent_deliveries: list[Json] = []
        self.notices: list[str] = []
        # A session's key and a message, where that is for one session only.
        self.own_notices: list[list[str]] = []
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

    def matches_both_copies(self, store: Store) -> bool:
        """Return whether the log is as it was left, and its second copy has nothing more.

        A backup that was put back brings its own checkpoint, so only the second copy shows it.
        """
        return (
            self.matches_log(store)
            and is_behind_or_level(store, self.end)
            and not os.path.lexists(store.path(UNFINISHED))
        )

    def matches_board(self, store: Store) -> bool:
        return files.checksum(files.read(store.path(BOARD), size=LARGEST_BOARD + 1)) == self.board

    def matches_files(self, store: Store) -> bool:
        """Return whether the board and the followed task files are as they were left."""
        return self.matches_board(store) and all(
            files.signature(os.path.join(store.root, name)) == self.task_files.get(name)
            for name in self.followed
        )

    def is_current(self, store: Store) -> bool:
        return (
            self.matches_both_copies(store)
            and self.matches_files(store)
            and not files.names_in(store.path("spool"))
            and files.read(store.path(".gitignore"), size=1000) == GITIGNORE
        )

    def reminder_for(self, session_key: str) -> tuple[str | None, str]:
        task, line = self.reminders.get(session_key) or self.reminders[""]
        return task or None, line

    def note_briefed(self, session_key: str, moment: float) -> None:
        self.briefed.pop(session_key, None)
        self.briefed = dict([*self.briefed.items(), (session_key, moment)][-KEPT:])

    def note_scheduled(self, session_key: str, prompts: list[str]) -> None:
        others = [pair for pair in self.scheduled.items() if pair[0] != session_key]
        own = [(session_key, list(map(_checksum_of, prompts[:KEPT])))] if prompts else []
        self.scheduled = dict((others + own)[-KEPT:])

    def is_sent_by_host(self, session_key: str, prompt: str) -> bool:
        scheduled = self.scheduled.get(session_key)
        return session_key in self.helpers or bool(scheduled and _checksum_of(prompt) in scheduled)

    def note_written(self, store: Store, name: str) -> None:
        self.written.pop(name, None)
        self.written = dict([*self.written.items(), (name, files.signature(store.path(name)))][-8:])

    def note_changed_externally(self, name: str) -> None:
        self.changed_externally = sorted({*self.changed_externally, name})

    def notify(self, notice: str) -> None:
        """Keep a message for the agent until an event can carry it."""
        if notice not in self.notices:
            self.notices = [*self.notices, notice][-KEPT:]

    def notify_session(self, session_key: str, notice: str) -> None:
        self.own_notices = [*self.own_notices, [session_key, notice]][-KEPT:]

    def notices_for(self, session_key: str) -> list[str]:
        return self.notices + [text for key, text in self.own_notices if key == session_key]

    def note_delivered(self, session_key: str, notice: str) -> None:
        self.notices = [text for text in self.notices if text != notice]
        self.own_notices = [pair for pair in self.own_notices if pair != [session_key, notice]]

    def save(self, store: Store) -> None:
        save_cache(store, "checkpoint", _SHAPE, compact(vars(self) | {"end": vars(self.end)}))


def _checksum_of(prompt: str) -> str | None:
    return files.checksum(prompt.strip().encode(errors="replace"))


_SHAPE = " ".join(vars(Checkpoint()))


def load_checkpoint(store: Store) -> Checkpoint | None:
    """Return the saved checkpoint.

    From another release's, only what the log cannot give back is taken: the waiting messages and
    the last good config. It then matches no log, so the next writer works out the rest.
    """
    fields, has_shape = load_any_shape(store, "checkpoint", _SHAPE)
    if fields is None:
        return None
    checkpoint = Checkpoint()
    if has_shape:
        vars(checkpoint).update(fields, end=Position(**fields["end"]))
    else:
        checkpoint.notices = fields.get("notices", [])
        checkpoint.settings = fields.get("settings", {})
    return checkpoint
