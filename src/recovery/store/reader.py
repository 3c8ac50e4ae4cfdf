"""Reading a log, with no lock: a reader stops at a position that a writer finished."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from recovery import clock
from recovery.core.events import FORMAT, Event, parse_event
from recovery.errors import Untouchable
from recovery.jsonio import parse_object
from recovery.store import files
from recovery.store.layout import Store
from recovery.store.segments import Position, segment_numbers, segment_path

# Called with the bytes done and the bytes in all.
Progress = Callable[[int, int], None]

_DATE = re.compile(rb'"at": ?"(\d{4}-\d\d-\d\d)')


@dataclass(frozen=True)
class Log:
    folder: str
    end: Position
    worktree: str | None = None

    @property
    def store_id(self) -> str:
        return os.path.basename(self.folder)

    def chunks(
        self,
        start: Position | None = None,
        progress: Progress | None = None,
        backwards: bool = False,
    ) -> Iterator[tuple[int, bytes]]:
        """Each segment's number and bytes."""
        start = start or Position()
        numbers = [
            n for n in segment_numbers(self.folder) if start.segment <= n <= self.end.segment
        ]
        total = sum(files.size_of(segment_path(self.folder, n)) for n in numbers) if progress else 0
        done = 0
        for number in reversed(numbers) if backwards else numbers:
            offset = start.offset if number == start.segment else 0
            size = max(0, self.end.offset - offset) if number == self.end.segment else -1
            content = files.read(segment_path(self.folder, number), offset, size) or b""
            yield number, content
            done += len(content)
            if progress:
                progress(done, total)

    def rows(
        self, start: Position | None = None, progress: Progress | None = None
    ) -> Iterator[tuple[int, int, Event | None]]:
        """Segment, line number and event; None for a damaged line."""
        for number, content in self.chunks(start, progress):
            for line_number, line in enumerate(lines_of(content), 1):
                yield number, line_number, parse_event(line)

    def events(
        self, start: Position | None = None, progress: Progress | None = None
    ) -> Iterator[Event]:
        return (event for _, _, event in self.rows(start, progress) if event)

    def matching(self, pattern: bytes) -> Iterator[Event]:
        """Parses only the lines in which the pattern occurs, which is far quicker."""
        compiled = re.compile(pattern)
        for _, content in self.chunks():
            position = 0
            while found := compiled.search(content, position):
                start = content.rfind(b"\n", 0, found.start()) + 1
                position = content.find(b"\n", found.start()) + 1 or len(content)
                if event := parse_event(content[start:position]):
                    yield event

    def of_types(self, prefixes: tuple[str, ...]) -> Iterator[Event]:
        return (e for e in self.matching(type_pattern(prefixes)) if e.type.startswith(prefixes))

    def event(self, seq: int) -> Event | None:
        return next((e for e in self.matching(rb'"seq": ?%d,' % seq) if e.seq == seq), None)

    def start_of(self, moment: float | None) -> Position:
        """The first segment that can hold an event from that time on, whatever the clock did."""
        if moment is not None:
            day = clock.stamp(max(0, moment - 2 * clock.DAY))[:10].encode()
            for number, content in self.chunks():
                if max(_DATE.findall(content), default=b"") >= day:
                    return Position(number)
            return Position(self.end.segment)
        return Position()


def type_pattern(prefixes: tuple[str, ...]) -> bytes:
    return f'"type": ?"(?:{"|".join(map(re.escape, prefixes))})'.encode()


def lines_of(content: bytes) -> list[bytes]:
    return content.removesuffix(b"\n").split(b"\n") if content else []


def find_end(folder: str) -> Position:
    """The end of the last whole transaction. What follows it in the file is a torn tail."""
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
    """This store's log, then those of the repository's other worktrees, removed ones too."""
    logs = [own]
    copies = os.path.dirname(store.mirror) if store.mirror else None
    for store_id in files.names_in(copies) if copies else ():
        if copies and store_id != store.id and store_id.isalnum():
            folder = os.path.join(copies, store_id)
            root = os.fsdecode(files.read(os.path.join(folder, "worktree")) or b"")
            logs.append(Log(folder, find_end(folder), root or store_id))
    return logs


def _refuse_newer_format(line: bytes, folder: str) -> None:
    version = (parse_object(line) or {}).get("v")
    if isinstance(version, int) and version > FORMAT:
        raise Untouchable(
            f"The log in {folder} has format {version}, and this recover reads format {FORMAT}. "
            "It was left untouched. Upgrade recover."
        )
