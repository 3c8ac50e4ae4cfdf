"""Reading one session's file into events and token counts, and the classes that a host fills in.

Session files are internal to each host, and are only ever read. A row of an unexpected shape is
passed over.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recovery import clock
from recovery.core.observed import (
    REMOVED,
    AgentReply,
    Command,
    Failure,
    Observed,
    Prompt,
    Todo,
    Todos,
    Usage,
)
from recovery.core.prompts import is_from_host
from recovery.hosts import transcripts_of
from recovery.hosts.base import HookInput
from recovery.hosts.tail import tail_lines
from recovery.jsonio import Json, dig, first_text, parse_object
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.layout import find_project
from recovery.windows_paths import is_same_path, native_path

NO_FOLDER = "it does not say which folder it belongs to"
UNKNOWN_FORM = "it holds no prompt in a form that this version knows"

_Observe = Callable[[Json, HookInput, Callable[[], list[Todo]]], Iterator[Observed]]
_TAIL = 1_000_000
_LONGEST_WAIT = 2
_LONGEST_STRETCH = 16_000_000
# A host may write a call's row again, and that must not count in the next turn too.
_LOOK_BACK = 100_000


class UnreadableSession(Exception):
    """A session file may be this project's, and cannot be read. The message says why."""


@lean_dataclass(frozen=True)
class SessionFile:
    """Where a host keeps one session. `key` picks it out of a file that holds many."""

    path: Path
    modified: float
    key: str | None = None


class Reading:
    """Reads session files on behalf of one project, and counts the lines that it cannot."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.unreadable_lines = self.unreadable_files = 0
        # Where the row that was last read begins.
        self.offset = 0
        self._is_ours: dict[str, bool] = {}

    def rows(self, path: Path, start: int = 0, end: float = float("inf")) -> Iterator[Json]:
        """Yield the rows of a file of JSON lines that begin between two offsets."""
        has_rows, before = False, self.unreadable_lines
        if not path.is_file():  # A pipe would never end.
            raise UnreadableSession("it is no regular file")
        with path.open("rb") as file:
            if start:
                file.seek(start - 1)
                file.readline()
            while (offset := file.tell()) < end and (line := file.readline()):
                if (row := parse_object(line)) is not None:
                    has_rows, self.offset = True, offset
                    yield row
                elif line.strip():
                    self.unreadable_lines += 1
        if not (has_rows or start) and self.unreadable_lines > before:
            raise UnreadableSession("none of its lines is a JSON object")

    def first_row(self, path: Path) -> Json | None:
        """Return a file's header. What cannot be read on the way is counted when the rest is."""
        return next(Reading(self.root).rows(path), None)

    def belongs_here(self, *folders: object) -> bool:
        """Return whether a session that names these folders is this project's."""
        if not any(isinstance(folder, str) and folder for folder in folders):
            raise UnreadableSession(NO_FOLDER)
        return any(map(self.is_this_project, folders))

    def is_here(self, seen: Observed) -> bool:
        """Return whether it happened in this project, given that its session is this project's."""
        return seen.cwd is None or self.is_this_project(seen.cwd)

    def is_this_project(self, folder: object) -> bool:
        """Return whether the folder is in this project, and in no nested repository."""
        if not isinstance(folder, str) or "\0" in folder or not os.path.isabs(folder):
            return False
        if folder not in self._is_ours:
            self._is_ours[folder] = is_same_path(find_project(native_path(folder)).root, self.root)
        return self._is_ours[folder]


class Session:
    """Takes one session's rows in order, and yields what they tell. They may begin anywhere in it.

    A tool call is put as a hook would get it, and goes through the host's `tools.observe`.
    """

    def __init__(self, observe: _Observe) -> None:
        self.folder: str | None = None
        # The calls that have no result yet, by their ids.
        self.calls: dict[str | None, Json] = {}
        self._observe = observe
        self._todos: dict[str, Todo] = {}

    def read(self, row: Json) -> Iterator[Observed]:
        """What has no `moment` gets the `timestamp` of the row that was read last."""
        raise NotImplementedError

    def finish(self) -> Iterator[Observed]:
        """Yield what is known only once the rows have ended."""
        return self.unfinished()

    def placed(self, seen: Observed) -> Observed:
        """Give an event what it takes from the rows before it."""
        seen.cwd = seen.cwd or self.folder
        return seen

    def observe(self, call: Json, is_subagents: bool = False) -> Iterator[Observed]:
        """Yield what a call did, given with its result."""
        hook_input = HookInput({})
        hook_input.is_subagent = is_subagents
        for seen in self._observe(call, hook_input, lambda: list(self._todos.values())):
            if isinstance(seen, Todos):
                self._keep(seen)
            yield seen

    def unfinished(self) -> Iterator[Observed]:
        """Yield the commands that got no result, and forget every open call."""
        calls, self.calls = self.calls, {}
        for call in calls.values():
            for seen in self._observe(call, HookInput({}), list):
                if isinstance(seen, Command):
                    yield seen.unfinished_if(True)

    def _keep(self, todos: Todos) -> None:
        if todos.is_whole:
            self._todos = {}
        for todo in todos.items:
            if todo.status == REMOVED:
                self._todos.pop(todo.id, None)
            elif todo.text:
                self._todos[todo.id] = todo


class Transcripts:
    """One host's session files. A host's `transcripts.py` has a subclass, as `TRANSCRIPTS`.

    The defaults are for a host that gives each session one file of JSON lines.
    """

    # Only a line that holds this can count tokens, and only one with one of those is an interrupt.
    usage_mark: bytes | None = None
    interrupt_marks: tuple[bytes, ...] = ()

    def __init__(self, new_session: Callable[[], Session]) -> None:
        self._new_session = new_session

    def patterns(self, root: str) -> list[str]:
        """Return the globs, under the host's folder, of the files that may be this project's."""
        return []

    def files(self, home: Path, root: str) -> Iterator[SessionFile]:
        """Yield the sessions that may be this project's. There can be thousands: open none."""
        for path in (path for pattern in self.patterns(root) for path in home.glob(pattern)):
            with suppress(OSError):
                yield SessionFile(path, path.lstat().st_mtime)

    def session_in(self, file: SessionFile, reading: Reading) -> str | None:
        """Return the id that the session's hooks would give, reading as little as can be.

        Return None if it is another project's, a subagent's or one that the host began itself.
        """
        return file.path.stem

    def rows(self, file: SessionFile, reading: Reading, start: int, end: float) -> Iterator[Json]:
        """Yield the rows between two offsets. A file with no offsets gives all, if `start` is 0."""
        return reading.rows(file.path, start, end)

    def events(self, rows: Iterable[Json]) -> Iterator[Observed]:
        session = self._new_session()
        for row in rows:
            yield from map(session.placed, session.read(row))
        yield from map(session.placed, session.finish())

    def outliving_prompts(self, home: Path, reading: Reading) -> Iterator[Prompt]:
        """Yield this project's prompts from a list that the host keeps for longer than sessions."""
        return iter(())

    def usage_in(self, row: Json) -> Usage | None:
        """Return the tokens of the model call that the row records."""
        return None

    def subagent_files(self, path: Path) -> list[Path]:
        """Return the files in which a session's subagents have their rows."""
        return []

    def lags_behind_stop(self, lines: list[tuple[int, bytes]], size_at_last_stop: int) -> bool:
        """Return whether, by a file's last lines, the rows of a turn that ended are yet to come."""
        return False


def joined_text(content: object) -> str:
    """Return a message's text, whether it is a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, (first_text(part, "text") for part in content)))
    return content if isinstance(content, str) else ""


def prompt_of(text: str, row_id: str | None = None, is_typed: bool = True) -> Prompt:
    """Return a prompt, which is the host's if its row or its text shows that."""
    return Prompt(text, is_typed and not is_from_host(text), row_id)


def count_at(value: object, *keys: str) -> int:
    """Return the sum of the counts under these keys. Anything that is no count adds nothing."""
    found = (dig(value, key) for key in keys)
    return sum(count for count in found if type(count) is int and 0 <= count < 2**40)


def moment_of(when: object) -> float | None:
    """Return seconds since 1970, from ISO text, seconds or milliseconds."""
    try:
        moment = when if isinstance(when, int | float) else clock.epoch(str(when))
    except (ValueError, OverflowError):
        return None
    moment = moment / 1000 if 1e11 < moment < 1e14 else moment
    return moment if 0 < moment < 2**33 else None


def events_in(
    transcripts: Transcripts,
    file: SessionFile,
    reading: Reading,
    start: int = 0,
    end: float = float("inf"),
) -> Iterator[Observed]:
    """Yield the events between two offsets, unredacted, each with its place and its moment."""
    last: Json = {}
    calls: list[Usage] = []

    def noted(rows: Iterable[Json]) -> Iterator[Json]:
        for row in rows:
            last.update({"timestamp": row["timestamp"]} if row.get("timestamp") else {})
            calls.extend(filter(None, [transcripts.usage_in(row)]))
            yield row

    has_prompt = has_reply = False
    for seen in transcripts.events(noted(transcripts.rows(file, reading, start, end))):
        has_prompt = has_prompt or isinstance(seen, Prompt)
        if isinstance(seen, Prompt | AgentReply | Failure) and not seen.text.strip():
            continue
        has_reply = has_reply or isinstance(seen, AgentReply)
        for event in (*calls, seen):
            event.offset = reading.offset
            event.moment = event.moment or moment_of(last.get("timestamp"))
            yield event
        calls.clear()
    yield from calls
    if has_reply and not has_prompt and (start, end) == (0, float("inf")):
        raise UnreadableSession(UNKNOWN_FORM)


def tail_events(host: str, path: str | None, start: int | None = None) -> list[Observed]:
    """Return what the last rows of the file that a hook named tell. A fault ends the list."""
    transcripts, events = transcripts_of(host), []
    if transcripts is None or path is None or not os.path.isabs(path):
        return []
    with suppress(OSError, ValueError, UnreadableSession):
        if start is None:
            start = max(0, files.size_of(path) - _TAIL)
        for seen in events_in(transcripts, SessionFile(Path(path), 0), Reading(""), start):
            events.append(seen)
    return events


def wait_until_written(host: str, path: str | None, size_at_last_stop: int) -> None:
    """At a stop, give a host that writes its transcript late a moment to catch up."""
    # Such a host makes the folder at the start, so without it no file is on its way.
    if not (path and os.path.isabs(path) and os.path.isdir(os.path.dirname(path))):
        return
    transcripts, deadline = transcripts_of(host), time.monotonic() + _LONGEST_WAIT
    while transcripts and time.monotonic() < deadline:
        if not transcripts.lags_behind_stop(tail_lines(path), size_at_last_stop):
            return
        time.sleep(0.03)


def usage_between(
    host: str, path: str, start: int, end: int, since: float = 0, subagents_since: float = 0
) -> Usage | None:
    """Return the total of the calls between two offsets, with the model that wrote the most.

    Calls before an interrupt are another turn's, and so are rows dated before `since`. Return None
    if there is no call, or if the stretch is too long to read in a hook: a part would pass for the
    whole.
    """
    transcripts = transcripts_of(host)
    if transcripts is None or not os.path.isabs(path) or not 0 < end - start <= _LONGEST_STRETCH:
        return None
    try:
        calls = _calls_between(transcripts, path, start, end, since)
    except (OSError, ValueError):
        return None
    for other in transcripts.subagent_files(Path(path)) if subagents_since else ():
        with suppress(OSError):
            size, changed_ns = files.signature(str(other)) or (0, 0)
            if changed_ns / 1e9 >= subagents_since:
                first = max(0, size - _LONGEST_STRETCH)
                calls += _calls_between(transcripts, str(other), first, size, subagents_since)
    return total_of(calls)


def _calls_between(
    transcripts: Transcripts, path: str, start: int, end: int, since: float
) -> list[Usage]:
    mark, offset = transcripts.usage_mark, max(0, start - _LOOK_BACK)
    content = files.read(path, offset, end - offset) if mark else None
    earlier: set[str | int | None] = set()
    calls: dict[str | int, Usage] = {}
    for line in (content or b"").split(b"\n"):
        if any(interrupt in line for interrupt in transcripts.interrupt_marks):
            earlier.update(calls)
        row = parse_object(line) if mark and mark in line else None
        if usage := row and transcripts.usage_in(row):
            if offset < start or (since and (moment_of(dig(row, "timestamp")) or 0) < since):
                earlier.add(usage.call_id)
            elif usage.input or usage.output:
                calls[usage.call_id or offset] = usage
        offset += len(line) + 1
    return [usage for call_id, usage in calls.items() if call_id not in earlier]


def total_of(calls: list[Usage]) -> Usage | None:
    """Return their sum, with the model that wrote the most."""
    if not calls:
        return None
    written: dict[str | None, int] = {}
    for call in calls:
        written[call.model] = written.get(call.model, 0) + call.output
    return Usage(
        max(written, key=written.__getitem__),
        sum(call.input for call in calls),
        sum(call.output for call in calls),
        sum(call.cached for call in calls),
    )
