"""One edit of the board: what it started from, and which of its lines are refused."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from recovery.board.parse import Board
from recovery.board.render import item_texts
from recovery.core.events import source_key
from recovery.core.recorder import Recorder
from recovery.core.state import State
from recovery.errors import Refusal

_NO_BASE = "the board's `rev` names no known rendering, so only additions and legal moves count"


@dataclass(frozen=True)
class Base:
    """The rendering that the editor started from, and the state behind it."""

    board: Board
    state: State
    text: str = ""


@dataclass(frozen=True, order=True)
class RefusedLine:
    line: int
    reason: str


class Proposal:
    """A hand edit of the board, its base, and the changes in it that were refused."""

    def __init__(self, recorder: Recorder, edited: Board, base: Base | None) -> None:
        self.recorder = recorder
        self.state = recorder.state
        self.edited = edited
        self.base = base
        self.refused_lines = [RefusedLine(*warning) for warning in edited.warnings]
        self.item_texts = item_texts(self.state)
        self._seen: Counter[tuple[str | None, ...]] = Counter()

    def refuse(self, line: int, reason: str) -> None:
        self.refused_lines.append(RefusedLine(line, reason))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Catch a refusal, and note it against this line."""
        try:
            yield
        except Refusal as refusal:
            self.refuse(line, str(refusal))

    def source(self, *what: str | None) -> str:
        """Return a key for a new line that is the same at each save, so that it is added once."""
        self._seen[what] += 1
        return source_key("edit", self.edited.rev, what, self._seen[what])

    def check_unchanged(self, what: str, then: str | None, now: str | None, command: str) -> None:
        if self.base is None and now:
            raise Refusal(f"{what} was not changed: {_NO_BASE}. Use: {command}")
        if self.base is not None and then != now:
            raise Refusal(
                f"{what} was changed by someone else since this copy was read. Use: {command}"
            )
