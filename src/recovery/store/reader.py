"""Reading a log, with no lock: a reader stops at a position that a writer finished."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from typing import TypeVar

from recovery import clock
from recovery.core.events import FORMAT, Event, is_linked, parse_event
from recovery.core.schema import EVENT_TYPES, Payload
from recovery.errors import StoreUnusable
from recovery.jsonio import compact, parse_object
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.checkpoint import load_cache, save_cache
from recovery.store.layout import Store, read_line, worktree_roots
from recovery.store.segments import SEGMENT_SIZE, Position, segment_numbers, segment_path

# Nearly all of a log is these, and they are left out of `indexed_offsets`.
EVERY_TURN = ("prompt", "turn.", "session.", "snapshot")

_DATE = rb'"at": ?"(\d{4}-\d\d-\d\d)'
_INDEXED_TYPE = f'"type": ?"(?!{"|".join(map(re.escape, EVERY_TURN))})([\\w.]*)'.encode()
_TASK = rb'"task": ?"([\d.]+)"'
_CLOSES = rb'"status": ?"(?:COMPLETED|DROPPED)"'


@lean_dataclass(frozen=True)
class Summary:
    """A segment's last day and index.

    `indexed_offsets` has an offset inside each line that is not of the every-turn types.
    """

    signature: list[int] | None
    latest_day: str
    indexed_offsets: list[int]
    indexed_types: list[str]
    # The ids of the tasks that it has events about, and of those that it closes.
    tasks: list[str]
    closed: list[str]


_SHAPE = repr((Summary.__annotations__, EVERY_TURN))


def summary_of(path: str, store: Store | None) -> Summary:
    """Return a segment's summary, from the cache if it can. It holds no text for `forget`."""
    signature = files.signature(path)
    folder, segment = os.path.split(path)
    name = f"index.{os.path.basename(folder)}.{segment[:6]}"
    cached = load_cache(store, name, _SHAPE) if store else None
    if cached and cached["signature"] == signature:
        return Summary(**cached)
    content = files.read(path) or b""
    latest_day = max(re.findall(_DATE, content), default=b"").decode()
    indexed = list(re.finditer(_INDEXED_TYPE, content))
    types = sorted({found[1].decode() for found in indexed})
    about = [_line_from(content, one.start()) for one in indexed if one[1].startswith(b"task.")]
    closing = filter(re.compile(_CLOSES).search, about)
    offsets = [found.start() for found in indexed]
    summary = Summary(signature, latest_day, offsets, types, _task_ids(about), _task_ids(closing))
    if store and len(content) >= SEGMENT_SIZE:
        with suppress(OSError):
            save_cache(store, name, _SHAPE, compact(vars(summary)))
    return summary


def _line_from(content: bytes, start: int) -> bytes:
    return content[start : content.find(b"\n", start) + 1 or len(content)]


def _task_ids(lines: Iterable[bytes]) -> list[str]:
    return sorted({found[1].decode() for found in map(re.compile(_TASK).search, lines) if found})


Kind = TypeVar("Kind", bound=Payload)

# Called with how much is done, and how much there is.
Progress = Callable[[int, int], None]
# After this many, `bulk` repays its import.
_MANY_SEGMENTS = 3
_KEPT_SEGMENTS = 2


@lean_dataclass(frozen=True)
class Log:
    """A log, read up to `end`.

    `store` is whose cache may be used. `segments` narrows it to some of them.
    """

    folder: str
    end: Position
    store: Store | None = None
    worktree: str | None = None
    segments: list[int] | None = None
    # Applied to the text of each event that is read, for display.
    rewrite: Callable[[str], str] | None = None
    # Events after `end` that are in memory only. `event` and `of_session` find them too.
    unwritten: Sequence[Event] = ()
    # The segments' summaries, by path and signature. A narrowed copy shares them.
    summaries: dict[tuple[str, str], Summary] = field(default_factory=dict, compare=False)
    # The last segments' bytes, by number, the log's end and signature.
    contents: dict[tuple[int, int, str], bytes] = field(default_factory=dict, compare=False)

    @property
    def store_id(self) -> str:
        return os.path.basename(self.folder)

    @property
    def numbers(self) -> list[int]:
        numbers = segment_numbers(self.folder) if self.segments is None else self.segments
        return [number for number in numbers if number <= self.end.segment]

    def since(self, moment: float | None) -> "Log":
        """Return the log narrowed to the segments that can hold an event from then on."""
        if moment is None:
            return self
        day = clock.stamp(max(0, moment - 2 * clock.DAY))[:10]
        return replace(
            self, segments=[n for n in self.numbers if self._summary(n).latest_day >= day]
        )

    def chunks(
        self,
        start: Position | None = None,
        progress: Progress | None = None,
        backwards: bool = False,
    ) -> Iterator[tuple[int, bytes]]:
        """Yield each segment's number and bytes."""
        start = start or Position()
        numbers = [number for number in self.numbers if number >= start.segment]
        for done, number in enumerate(reversed(numbers) if backwards else numbers, 1):
            yield number, self._content(number, start.offset if number == start.segment else 0)
            if progress:
                progress(done, len(numbers))

    def rows(
        self, start: Position | None = None, progress: Progress | None = None
    ) -> Iterator[tuple[int, int, Event | None]]:
        """Yield the segment, the line number and the event, which is None for a damaged line."""
        parse: Callable[[bytes], Event | None] = self.parse if self.rewrite else parse_event
        for count, (number, content) in enumerate(self.chunks(start, progress)):
            if count == _MANY_SEGMENTS and not self.rewrite:
                from recovery.store.bulk import parse_quickly

                parse = parse_quickly
            for line_number, line in enumerate(lines_of(content), 1):
                yield number, line_number, parse(line)

    def events(self, start: Position | None = None) -> Iterator[Event]:
        return (event for _, _, event in self.rows(start) if event)

    def matching(self, pattern: bytes) -> Iterator[Event]:
        """Yield the events whose line has the pattern. Only those lines are parsed, for speed."""
        for _, content in self.chunks():
            yield from self._events_at(
                content, (found.start() for found in re.finditer(pattern, content))
            )

    def of_types(self, prefixes: tuple[str, ...]) -> Iterator[Event]:
        is_indexed = self.store and not any(prefix.startswith(EVERY_TURN) for prefix in prefixes)
        events = (
            self._indexed_events(prefixes) if is_indexed else self.matching(type_pattern(prefixes))
        )
        return (event for event in events if event.type.startswith(prefixes))

    def task_events(self, since: float | None) -> Iterator[Event]:
        """Yield the tasks' events, but for those of tasks that older segments have closed."""
        older = set(self.numbers) - set(self.since(since).numbers)
        closed = {task_id for number in older for task_id in self._summary(number).closed}
        spent = {number for number in older if closed.issuperset(self._summary(number).tasks)}
        rest = replace(self, segments=[number for number in self.numbers if number not in spent])
        return (event for event in rest.of_types(("task.",)) if event.task not in closed)

    def of_kind(self, kind: type[Kind]) -> Iterator[tuple[Event, Kind]]:
        """Yield each event whose payload is of that class, with the payload."""
        names = tuple(name for name, known in EVENT_TYPES.items() if issubclass(known, kind))
        for event in self.of_types(names):
            if isinstance(payload := event.payload, kind):
                yield event, payload

    def event(self, seq: int) -> Event | None:
        """Return one event, looking from the end, where most that are asked for are."""
        if 0 <= (place := seq - self.end.seq - 1) < len(self.unwritten):
            return self.unwritten[place]
        for _, content in self.chunks(backwards=True):
            places = (found.start() for found in re.finditer(rb'"seq": ?%d,' % seq, content))
            if event := next((e for e in self._events_at(content, places) if e.seq == seq), None):
                return event
        return None

    def of_session(self, host: str | None, session: str | None, first_seq: int) -> Iterator[Event]:
        """Yield one session's events, newest first, back to the segment that has `first_seq`."""
        yield from (e for e in reversed(self.unwritten) if (e.host, e.session) == (host, session))
        if first_seq > self.end.seq:
            return
        wanted = compact({"host": host, "session": session})[1:-1].encode()
        for content in map(self._recent_content, reversed(self.numbers)):
            start = len(content)
            while (place := content.rfind(wanted, 0, start)) >= 0:
                end = content.find(b"\n", place) + 1 or len(content)
                start = content.rfind(b"\n", 0, place) + 1
                if event := self.parse(content[start:end]):
                    yield event
            if any(event.seq <= first_seq for event in self._events_at(content, [0])):
                return

    def parse(self, line: bytes) -> Event | None:
        event = parse_event(line)
        if event and self.rewrite:
            event.rewrite_text(self.rewrite)
        return event

    def _indexed_events(self, prefixes: tuple[str, ...]) -> Iterator[Event]:
        pattern = re.compile(type_pattern(prefixes))
        for number in self.numbers:
            summary = self._summary(number)
            if any(name.startswith(prefixes) for name in summary.indexed_types):
                content, offsets = self._content(number), summary.indexed_offsets
                yield from self._events_at(
                    content, (at for at in offsets if pattern.match(content, at))
                )

    def _events_at(self, content: bytes, offsets: Iterable[int]) -> Iterator[Event]:
        end = 0
        for offset in offsets:
            if offset >= end:
                start, end = (
                    content.rfind(b"\n", 0, offset) + 1,
                    content.find(b"\n", offset) + 1 or len(content),
                )
                if event := self.parse(content[start:end]):
                    yield event

    def _summary(self, number: int) -> Summary:
        path = segment_path(self.folder, number)
        key = (path, str(files.signature(path)))
        if key not in self.summaries:
            self.summaries[key] = summary_of(path, self.store)
        return self.summaries[key]

    def _recent_content(self, number: int) -> bytes:
        """A brief reads several sessions, which mostly lie in the same last segments."""
        if number <= self.end.segment - _KEPT_SEGMENTS:
            return self._content(number)
        key = (number, self.end.offset, str(files.signature(segment_path(self.folder, number))))
        if key not in self.contents:
            self.contents[key] = self._content(number)
        return self.contents[key]

    def _content(self, number: int, offset: int = 0) -> bytes:
        size = max(0, self.end.offset - offset) if number == self.end.segment else -1
        return files.read(segment_path(self.folder, number), offset, size) or b""


def type_pattern(prefixes: tuple[str, ...]) -> bytes:
    return f'"type": ?"(?:{"|".join(map(re.escape, prefixes))})'.encode()


def lines_of(content: bytes) -> list[bytes]:
    lines = content.split(b"\n")
    return lines if lines[-1] else lines[:-1]


def find_end(folder: str) -> Position:
    """Return the end of the last whole transaction. What follows it in the file is a torn tail."""
    numbers = segment_numbers(folder)
    end = Position(numbers[-1] if numbers else 1)
    is_cutting = True
    for number in reversed(numbers):
        content = files.read(segment_path(folder, number)) or b""
        stop = len(content)
        while stop:
            start = content.rfind(b"\n", 0, stop - 1) + 1
            line = content[start:stop]
            _refuse_newer_format(line, folder)
            event = parse_event(line)
            is_torn = event.more if event else not line.endswith(b"\n")
            if is_cutting and not is_torn:
                is_cutting, end.offset = False, stop
            if event and not is_cutting:
                end.seq, end.hash = event.seq, event.hash
                return end
            stop = start
        is_cutting = False
    return end


def every_log(store: Store, own: Log) -> list[Log]:
    """Return this store's log, then those of the repository's other worktrees, removed ones too."""
    logs, roots = [own], worktree_roots(store)
    copies = os.path.dirname(store.mirror) if store.mirror else None
    for store_id in files.names_in(copies) if copies else ():
        if copies and store_id != store.id and store_id.isalnum():
            folder = os.path.join(copies, store_id)
            root = roots.get(store_id) or read_line(os.path.join(folder, "worktree"))
            logs.append(Log(folder, find_end(folder), store, root or store_id, rewrite=own.rewrite))
    return logs


def _refuse_newer_format(line: bytes, folder: str) -> None:
    version = (parse_object(line) or {}).get("v")
    if isinstance(version, int) and version > FORMAT:
        if event := parse_event(line):
            event.v = FORMAT
            if is_linked(event):  # Only the digit is damaged.
                return
        raise StoreUnusable(
            f"The log in {folder} has format {version}, and this recover reads format {FORMAT}. "
            "It was left untouched. Upgrade recover."
        )
