"""Turning a work tree's status into a point, and copying the files that have changed."""

import os
import stat
import time
from collections import Counter
from contextlib import suppress

from recovery.fingerprint import blob_id
from recovery.git import Git, GitUnavailable
from recovery.nested_repositories import submodule_of
from recovery.restore import limits
from recovery.restore.git_objects import blobs_named, ignored_among, just_made, repository_of
from recovery.restore.known import Known
from recovery.restore.points import (
    STAGED,
    Copy,
    Point,
    Series,
    content_of,
    reason_to_skip,
    signature_of,
    status_of,
)
from recovery.store.layout import relative_to
from recovery.worktree import LEFT_BY_TOOLS, Entry, Worktree, WorktreeStatus

# The name under which `restore` writes a file before it puts it in place.
RESTORING = ".recover-restoring.tmp"
# The entry of a file that has left the index and is not listed as untracked.
_IGNORED = Entry(has_staged=True)
_MOST_SKIPPED = 200
_MOST_STAGED = 50


def completed(
    series: Series, known: Known, status: WorktreeStatus, folders: list[str], seconds: float
) -> WorktreeStatus:
    """Return the status with what git's own leaves out.

    That is each ignored repository which holds a known file or one of `folders`; and, where the
    status took too long, the commit and the tracked files that changed.
    """
    status = status.copy()
    deadline = time.monotonic() + seconds
    if series.git_dir is None:
        return status
    if status.problem:
        git = Git(series.root, seconds)
        with suppress(GitUnavailable):
            status.head = git.line("rev-parse", "--quiet", "--verify", "HEAD")
            # Only by the files' times, so it may name too many, and it runs no filter.
            changed = git.require("diff-index", "--name-only", "-z", "HEAD").split("\0")[:-1]
            status.entries = dict.fromkeys(changed, Entry(is_tracked=True))
            own = [path for path in known.holders if not submodule_of(series.root, path)]
            status.entries |= dict.fromkeys(ignored_among(git, own), _IGNORED)
        return status
    unlisted = {os.path.dirname(path) for path in known.holders if path not in status.entries}
    for folder in {submodule_of(series.root, f"{one}/") for one in {*unlisted, *folders} - {"."}}:
        if folder and f"{folder}/" not in status.inner_heads and series.owns(folder):
            worktree = Worktree(os.path.join(series.root, folder), deadline - time.monotonic())
            inner = worktree.without_filters().status()
            if inner.problem is None:
                status.include(folder, inner)
    return status


class Scanner:
    """Makes the point for one status. With `is_kept`, the copies are stored too."""

    def __init__(
        self, series: Series, known: Known, status: WorktreeStatus, seconds: float, is_kept: bool
    ) -> None:
        self.series = series
        self.known = known
        self.status = status
        self.is_kept = is_kept
        self.deadline = time.monotonic() + seconds
        self.point = Point()

    def scan(self, reason: str, first: tuple[str, ...] = ()) -> Point:
        """Return a point with no number. The files in `first` are copied, whatever they are."""
        point, status = self.point, self.status
        point.reason, point.is_whole = reason, status.problem is None
        if self.series.git_dir:
            point.heads = {"": status.head, **status.inner_heads}
            point.just_made = just_made(self.series.root, list(point.heads), point.moment)
        work, others = self._sorted_out(first)
        sizes = self._look_at(work)
        for count, path in enumerate(
            sorted(sizes, key=lambda p: (p not in first, sizes[p].st_size))
        ):
            room = float("inf") if path in first else limits.ROOM_FOR_WORK
            self._copy(path, sizes[path], room if count < 5 * limits.MOST_FILES else 0)
        sizes = self._look_at(others[: limits.MOST_FILES])
        for path in sorted(sizes, key=lambda path: sizes[path].st_size):
            is_data = sizes[path].st_size >= limits.SMALLEST_DATA
            room = limits.ROOM_FOR_DATA if is_data else limits.ROOM_FOR_OTHER_SOURCE
            self._copy(path, sizes[path], room)
        point.skipped |= dict.fromkeys(_folders_of(others[limits.MOST_FILES :]), limits.IS_SURPLUS)
        point.deleted = sorted(path for path in point.deleted if self._is_worth_naming(path, first))
        return point

    def staged(self) -> Point:
        """Return a point with the content that only git's index has, and that has no copy yet."""
        point, held = Point(STAGED), {(path, key) for path, key, _ in self.known.set_aside}
        wanted = [
            (path, entry)
            for path, entry in self.status.entries.items()
            if is_only_staged(entry)
            and (path, entry.indexed) not in held
            and entry.indexed not in self.series.home.ledger.erased
        ]
        for path, entry in wanted[:_MOST_STAGED]:
            is_a_file = stat.S_ISREG(entry.mode) or stat.S_ISLNK(entry.mode)
            if limits.has_secret_name(path) or not is_a_file or time.monotonic() > self.deadline:
                continue
            top = os.path.join(self.series.root, repository_of(self.point.heads, path))
            content = blobs_named(Git(top, 2), [entry.indexed])[0]
            if content is not None and self._has_room(len(content), limits.ROOM_FOR_WORK):
                blob = self.series.home.add(content)
                point.copies[path] = Copy(blob, entry.mode, len(content), "", entry.indexed, True)
        return point

    def _sorted_out(self, first: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """Return the tracked files with the agent's own; and the others, likely work first."""
        entries, own = self.status.entries, self.series.note.written
        work = dict.fromkeys((*first, *self._unlisted_work()))
        others = []
        # The data folder can lie in the project, as in a repository of dotfiles.
        copies = f"{relative_to(self.series.root, os.path.dirname(self.series.home.folder))}/"
        for path, entry in entries.items():
            if entry.is_tracked or path in own or path in work:
                work[path] = None
            elif found := LEFT_BY_TOOLS.search(path):
                self.point.skipped[path[: found.end()]] = limits.IS_MADE_BY_A_TOOL
            elif not (path.startswith(copies) or path.endswith(RESTORING)):
                others.append(path)
        return list(work), _uncrowded_first(others)

    def _unlisted_work(self) -> list[str]:
        """Return the known files that the status cannot speak for."""
        return [
            path
            for path, holder in self.known.holders.items()
            if self.status.problem
            or holder.moment > self.status.moment
            or (holder.skipped.get(path) == limits.IS_IGNORED and path in self.series.note.written)
        ]

    def _look_at(self, paths: list[str]) -> dict[str, os.stat_result]:
        """Return the status of each file that may be copied, and note the others."""
        found = {}
        for path in paths:
            status = status_of(self.series.root, path)
            if status is None:
                self.point.deleted.append(path)
            elif self._is_ignored(path):
                self.point.skip(path, limits.IS_IGNORED, status)
            elif reason := reason_to_skip(self.series.root, path, status):
                self.point.skip(path, reason, status)
            else:
                found[path] = status
        return found

    def _is_ignored(self, path: str) -> bool:
        entry, holder = self.status.entries.get(path), self.known.holders.get(path)
        if entry is None:
            return holder is not None and holder.skipped.get(path) == limits.IS_IGNORED
        # After `git rm --cached`, a file that is not ignored is listed again as untracked.
        return entry.has_staged and not entry.indexed

    def _is_worth_naming(self, deleted: str, first: tuple[str, ...]) -> bool:
        return deleted in first or self.status.entries.get(deleted, Entry()).is_tracked

    def _copy(self, path: str, status: os.stat_result, room: float) -> None:
        entry, known = self.status.entries.get(path, Entry()), self.known.copy(path)
        signature = signature_of(status)
        if known and signature and known.signature == signature:
            blob = known.blob
        elif not self._has_room(status.st_size, room):
            self.point.skip(path, limits.IS_SURPLUS, status)
            return
        elif time.monotonic() > self.deadline:
            self.point.skip(path, limits.IS_LATE, status)
            return
        else:
            content = content_of(self.series.root, path, status)
            blob = self.series.home.add(content) if self.is_kept else blob_id(content)
        self.point.copies[path] = Copy(
            blob, status.st_mode, status.st_size, signature, entry.indexed, entry.is_as_indexed
        )

    def _has_room(self, size: int, share: float) -> bool:
        return self.series.home.ledger.bytes + size <= limits.LARGEST_STORE * share


def is_only_staged(entry: Entry) -> bool:
    return bool(entry.indexed) and entry.has_staged and not entry.is_as_indexed


def _uncrowded_first(paths: list[str]) -> list[str]:
    """Sort the files so that one which lies apart comes before those of a heap.

    A file's weight is the product of the number of names in each folder on the way to it.
    """
    if len(paths) <= limits.MOST_FILES:
        return paths
    names_in = Counter(map(_parent, paths))
    uncounted = list(filter(None, names_in))
    for folder in uncounted:
        parent = _parent(folder)
        if parent and parent not in names_in:
            uncounted.append(parent)
        names_in[parent] += 1
    weights: dict[str, int] = {}
    for folder in sorted(names_in, key=len):
        weights[folder] = names_in[folder] * weights.get(_parent(folder), 1)
    return sorted(paths, key=lambda path: (weights[_parent(path)], path))


def _folders_of(paths: list[str]) -> set[str]:
    """Return the paths themselves if they are few, or else folders that hold them."""
    names = set(paths)
    while len(names) > _MOST_SKIPPED:
        deepest = max(name.rstrip("/").count("/") for name in names)
        if not deepest:
            return {*(name for name in names if name.endswith("/")), *sorted(names)[:_MOST_SKIPPED]}
        names = {
            f"{_parent(name.rstrip('/'))}/" if name.rstrip("/").count("/") == deepest else name
            for name in names
        }
    return names


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
