"""What a log's looks at the work tree say of changed files: left uncommitted, or put back."""

from collections import defaultdict

from recovery.core import schema
from recovery.core.changes import Change, paths_of


class Looks:
    """Takes the whole snapshots of one work tree in order."""

    def __init__(self) -> None:
        self._seq, self._head, self._uncommitted = 0, "", set[str]()
        # For each uncommitted file, the `seq` of the last look that had it clean or another HEAD.
        self._clean_at: dict[str, int] = {}
        # For each file that became clean with no commit: that `seq`, the look before, and this one.
        self._put_back: dict[str, list[tuple[int, int, int]]] = defaultdict(list)

    def add(self, seq: int, taken: schema.SnapshotTaken) -> None:
        uncommitted, head = {path for path, _ in taken.files or ()}, taken.head or ""
        for path in self._uncommitted - uncommitted if head and head == self._head else ():
            self._put_back[path].append((self._clean_at[path], self._seq, seq))
        known = self._clean_at if head == self._head else {}
        self._clean_at = {path: known.get(path, self._seq) for path in uncommitted}
        self._seq, self._head, self._uncommitted = seq, head, uncommitted

    def may_be_uncommitted(self, changes: list[Change]) -> bool:
        is_newer = changes[-1].seq > self._seq
        return is_newer or not self._uncommitted.isdisjoint(paths_of(changes))

    def undone(self, changes: list[Change]) -> dict[str, list[str]]:
        """Return, by task, the files whose changes another task's work took back."""
        by_path: dict[str, list[Change]] = defaultdict(list)
        for change in (change for change in changes if change.path in self._put_back):
            by_path[change.path].append(change)
        found: dict[str, list[str]] = defaultdict(list)
        for path, own in by_path.items():
            for clean, dirty, put_back in self._put_back[path]:
                makers = {change.task for change in own if clean < change.seq < dirty}
                undoers = {change.task for change in own if dirty < change.seq < put_back}
                for task_id in filter(None, makers - undoers if undoers else ()):
                    found[task_id].append(path)
        return found
