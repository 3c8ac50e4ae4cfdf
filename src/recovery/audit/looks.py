"""What a log's looks at the work tree say of changed files: left uncommitted, or put back."""

from collections import defaultdict
from typing import NamedTuple

from recovery.core import schema
from recovery.core.changes import Change, paths_of


class _PutBack(NamedTuple):
    """The `seq` of three looks at a file that was changed, and became clean with no commit."""

    clean: int
    changed: int
    clean_again: int


class Looks:
    """Takes the whole snapshots of one work tree in order."""

    def __init__(self) -> None:
        self._seq, self._head = 0, ""
        # For each uncommitted file, the `seq` of the last look that had it clean or another HEAD.
        self._uncommitted: dict[str, int] = {}
        self._put_back: dict[str, list[_PutBack]] = defaultdict(list)

    def add(self, seq: int, taken: schema.SnapshotTaken) -> None:
        is_same_commit = taken.head == self._head
        known = self._uncommitted if is_same_commit else {}
        self._uncommitted = {path: known.get(path, self._seq) for path, _ in taken.files or ()}
        for path in known.keys() - self._uncommitted.keys():
            self._put_back[path].append(_PutBack(known[path], self._seq, seq))
        self._seq, self._head = seq, taken.head or ""

    def may_be_uncommitted(self, changes: list[Change]) -> bool:
        is_newer = changes[-1].seq > self._seq
        return is_newer or not self._uncommitted.keys().isdisjoint(paths_of(changes))

    def undone(self, changes: list[Change]) -> dict[str, list[str]]:
        """Return, by task, the files whose changes another task's work took back."""
        by_path: dict[str, list[Change]] = defaultdict(list)
        for change in changes:
            if change.path in self._put_back:
                by_path[change.path].append(change)
        found: dict[str, list[str]] = defaultdict(list)
        for path, own in by_path.items():
            for looks in self._put_back[path]:
                for task_id in _taken_back(own, looks):
                    found[task_id].append(path)
        return found


def _taken_back(changes: list[Change], looks: _PutBack) -> set[str]:
    makers = {one.task for one in changes if looks.clean < one.seq < looks.changed}
    undoers = {one.task for one in changes if looks.changed < one.seq < looks.clean_again}
    if not undoers:  # It may only have come to be ignored.
        return set()
    return {task_id for task_id in makers - undoers if task_id}
