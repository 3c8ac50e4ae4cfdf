"""What one log says about files and branches, for telling whose work a commit holds."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from recovery import clock
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.tasks import COMPLETED

_NOTING_A_BRANCH = ("prompt", "snapshot", "task.")


@dataclass(slots=True)
class _Change:
    """A file changed for a task between two moments.

    `settled` is when the file was first seen with nothing to commit.
    """

    task: str
    after: float
    seen: float
    is_uncommitted: bool
    settled: float = float("inf")


class FileTrail:
    """Takes every event of a log, also those that the report leaves out."""

    def __init__(self) -> None:
        # When each commit was first noted as HEAD.
        self.first_seen: dict[str, str] = {}
        self._branches: list[tuple[float, str]] = []
        self._changes: dict[str, list[_Change]] = defaultdict(list)
        self._unsettled: dict[str, list[_Change]] = defaultdict(list)
        self._last_snapshot = 0.0
        self._changed_for: set[tuple[str, str]] = set()

    def add(self, event: Event) -> None:
        if event.head:
            self.first_seen.setdefault(event.head, event.at)
        branch = event.data.get("branch")
        is_new = branch and (not self._branches or self._branches[-1][1] != branch)
        if is_new and event.type.startswith(_NOTING_A_BRANCH) and not event.payload.imported:
            self._branches.append((clock.epoch(event.at), str(branch)))
        if event.type.startswith(("snapshot", "task.")):
            self._add_files(clock.epoch(event.at), event.payload)

    def branch_at(self, moment: float) -> str | None:
        """Return the branch that was last noted before the moment."""
        place = bisect_right(self._branches, moment, key=lambda noted: noted[0])
        return self._branches[place - 1][1] if place else None

    def has_been_on(self, branch: str | None) -> bool:
        return any(branch == name for _, name in self._branches)

    def tasks_in(self, path: str, moment: float, previous: float) -> list[str]:
        """Return the tasks whose work on a file is in a commit. `previous` is its commit before."""
        return [
            change.task
            for change in self._changes.get(path, ())
            if change.after <= moment <= change.seen
            or (change.is_uncommitted and previous < change.seen <= moment <= change.settled)
        ]

    def _add_files(self, moment: float, about: schema.Payload) -> None:
        if isinstance(about, schema.SnapshotTaken):
            self._add_snapshot(moment, about)
        elif isinstance(about, schema.TaskMoved) and about.status == COMPLETED:
            # These were edited for the task's request before it was started.
            for path in (about.edited or "").split("\n"):
                if (about.task, path) not in self._changed_for and path in self._unsettled:
                    self._note(path, _Change(about.task, moment, moment, True))

    def _add_snapshot(self, moment: float, taken: schema.SnapshotTaken) -> None:
        uncommitted = {path for path, _ in taken.files or ()}
        for path in [] if taken.partial else self._unsettled.keys() - uncommitted:
            for change in self._unsettled.pop(path):
                change.settled = moment
        for path in map(str, taken.changed or ()):
            is_uncommitted = path in uncommitted or bool(taken.partial)
            if taken.task:
                self._note(path, _Change(taken.task, self._last_snapshot, moment, is_uncommitted))
            elif is_uncommitted:
                self._unsettled.setdefault(path, [])
        self._last_snapshot = moment

    def _note(self, path: str, change: _Change) -> None:
        self._changes[path].append(change)
        self._changed_for.add((change.task, path))
        if change.is_uncommitted:
            self._unsettled[path].append(change)
