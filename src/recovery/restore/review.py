"""Deciding which of the work that the points know has been lost since.

Work is lost if its file is gone, was put back to what git has, or was overwritten by a command,
and the work was neither committed, stashed nor moved.
"""

import os
import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from recovery import clock
from recovery.git import Git, GitUnavailable
from recovery.nested_repositories import is_repository
from recovery.restore import limits, saved_work
from recovery.restore.home import OWNER, id_of
from recovery.restore.known import Known
from recovery.restore.losses import Loss, load_losses
from recovery.restore.points import (
    BEFORE_WRITE,
    Point,
    Series,
    content_of,
    mark_of,
    reason_to_skip,
    status_of,
)
from recovery.restore.saved_work import Saved, repository_of
from recovery.restore.scan import signature_of
from recovery.store import files
from recovery.store.layout import innermost_project, read_line, submodule_paths
from recovery.worktree import LEFT_BY_TOOLS, Entry, WorktreeStatus

Answer = TypeVar("Answer")

_WORD = re.compile(rb"[\w\x80-\xff]+")
_LARGEST_COMPARED = 1_000_000
_MOST_COMPARED = 50
_LONGEST_COMMAND = 600
# Fewer new words than this can all be changed by an ordinary edit.
_FEWEST_TELLING_WORDS = 8


@dataclass
class _Change:
    """A file that no longer holds what `holder` has of it."""

    path: str
    holder: Point
    # What took its place: None if the file is gone, and no content if it has no copy.
    now: bytes | None
    is_by_command: bool
    # git's entry for it; None if it is as committed, or if that is not known.
    entry: Entry | None = None
    is_clean: bool = False
    was_set_aside: bool = False
    # True once it is known that what took its place came from git.
    is_put_back: bool = False

    @property
    def blob(self) -> str:
        copy = self.holder.copies.get(self.path)
        return copy.blob if copy else ""


class Review:
    """Compares what is known with the work tree. `losses` and `set_aside` are the results.

    `is_after_command` says that a command has just ended, so that all the changes are its own.
    """

    def __init__(
        self,
        series: Series,
        known: Known,
        status: WorktreeStatus,
        seconds: float,
        is_after_command: bool = False,
    ) -> None:
        self.series = series
        self.known = known
        self.status = status
        self.is_after_command = is_after_command
        self.now = time.time()
        self.deadline = time.monotonic() + seconds
        self.heads = {"": status.head, **status.inner_heads}
        self.losses = load_losses(series, self.now)
        self.set_aside: list[tuple[str, str, int]] = []
        self._saved_by_prefix: dict[str, Saved] = {}
        changes = [*self._found_by_tools(), *self._no_longer_set_aside(), *self._changed_files()]
        self._settle_earlier_losses(has_changes=bool(changes) or known.has_writes)
        self._add_losses(changes)
        self._add_lost_folders()

    @property
    def open_losses(self) -> list[Loss]:
        return [loss for loss in self.losses if loss.is_open]

    # What has changed

    def _changed_files(self) -> list[_Change]:
        changes = []
        for path, holder in self.known.holders.items():
            # Where a host reports no write's end, the change that follows is still the tool's.
            is_being_written = holder.reason == BEFORE_WRITE and not self.is_after_command
            if not (is_being_written or _is_no_work(path, holder) or self._holds(path, holder)):
                changes.append(self._change(path, holder, self._is_by_command(path)))
        return changes

    def _is_by_command(self, path: str) -> bool:
        """A command whose end no hook reported may have made any change that came soon after."""
        note, status = self.series.note, status_of(self.series.root, path)
        is_soon_after = status is None or status.st_ctime - note.scanned_at < _LONGEST_COMMAND
        return self.is_after_command or (note.has_open_command and is_soon_after)

    def _found_by_tools(self) -> list[_Change]:
        changes = []
        for path, holder, found in self.known.found_changed:
            if (
                holder.reason != BEFORE_WRITE
                and path in holder.copies
                and path not in found.skipped
            ):
                copy = found.copies.get(path)
                now = self.series.home.content(copy.blob) or b"" if copy else None
                changes.append(_Change(path, holder, now, is_by_command=False))
        return changes

    def _no_longer_set_aside(self) -> list[_Change]:
        """Return the work whose stash is dropped or that has left the index, and keep the rest."""
        changes, stashes = [], {}
        for path, key, number in self.known.set_aside:
            holder = self.series.point(number)
            if holder is None or path not in holder.copies:
                continue
            entry, prefix = self.status.entries.get(path, Entry()), self._prefix(path)
            was_in_index = key == holder.copies[path].indexed
            if not (was_in_index or prefix in stashes):
                stashes[prefix] = self._ask(prefix, saved_work.stashes, {key})
            is_there = entry.indexed == key if was_in_index else key in stashes[prefix]
            is_untouched = path in self.known.holders and self._holds(
                path, self.known.holders[path]
            )
            is_staged_anew = was_in_index and entry.has_staged and is_untouched
            if is_there or self.status.problem:
                self.set_aside.append((path, key, number))
            elif not (is_staged_anew or self._holds(path, holder)):
                changes.append(self._change(path, holder, self._is_by_command(path)))
                changes[-1].was_set_aside = True
        return changes

    def _holds(self, path: str, holder: Point) -> bool:
        status, copy = status_of(self.series.root, path), holder.copies.get(path)
        if status is None:
            return False
        if copy is None:
            return holder.marks.get(path, mark_of(status)) == mark_of(status)
        if copy.signature and copy.signature == signature_of(status):
            return True
        return copy.size == status.st_size and id_of(self._content(path) or b"") == copy.blob

    def _change(self, path: str, holder: Point, is_by_command: bool) -> _Change:
        entry = self.status.entries.get(path)
        is_listed = self.status.problem is None and self._prefix(path) in self.heads
        is_clean = is_listed and entry is None and holder.skipped.get(path) != limits.IS_IGNORED
        return _Change(path, holder, self._content(path), is_by_command, entry, is_clean)

    def _content(self, path: str) -> bytes | None:
        status = status_of(self.series.root, path)
        if status is None:
            return None
        if reason_to_skip(self.series.root, path, status):
            return b"\0"  # Like any content that is no text, it is not compared.
        return content_of(self.series.root, path, status)

    # Which changes are losses

    def _add_losses(self, changes: list[_Change]) -> None:
        suspects = [change for change in changes if self._may_be_lost(change)]
        lost: list[tuple[_Change, bool]] = []
        for prefix in {self._prefix(change.path) for change in suspects}:
            own = [change for change in suspects if self._prefix(change.path) == prefix]
            lost += self._lost_among(prefix, own)
        # The host's rewind writes old content back with no help from git, and removes new files.
        is_a_rewind = any(is_undone for _, is_undone in lost)
        for change, is_undone in lost:
            is_the_agents = change.path in self.series.note.written and not change.is_by_command
            if not (is_undone or (is_a_rewind and is_the_agents)):
                self._add(change)

    def _may_be_lost(self, change: _Change) -> bool:
        """Return False for an edit that needs no question to git."""
        is_as_indexed = change.entry is not None and change.entry.is_as_indexed
        if change.now is None or change.is_clean or is_as_indexed:
            return True
        if change.is_by_command:
            return bool(change.blob)
        return change.entry is None or self.status.problem is not None

    def _lost_among(self, prefix: str, changes: list[_Change]) -> list[tuple[_Change, bool]]:
        """Return one repository's lost files, each with whether it was undone by hand."""
        names = [change.path.removeprefix(prefix) for change in changes]
        head = self.known.scan.heads.get(prefix) or "HEAD"
        nothing: list[bytes | None] = [None] * len(names)
        wanted = [f"{head}:{name}" for name in names]
        bases = self._ask(prefix, lambda git: saved_work.blobs_named(git, wanted), nothing)
        gone = [
            (change, name, base)
            for change, name, base in zip(changes, names, bases, strict=True)
            if self._is_gone_from_file(change, base) and not self._is_saved(change)
        ]
        names = [name for _, name, _ in gone]
        history = self._ask(
            prefix, lambda git: saved_work.versions_in_history(git, names), set[tuple[str, str]]()
        )
        there = [name for change, name, _ in gone if change.is_clean and change.now is not None]
        ignored = self._ask(prefix, lambda git: saved_work.ignored_among(git, there), set[str]())
        lost = []
        for change, name, base in gone:
            if (name, change.blob) in history or name in ignored:
                continue
            is_from_history = (name, id_of(change.now or b"")) in history
            is_put_back = change.now is not None and (is_from_history or _is_put_back(change, base))
            if not (change.now is None or is_put_back or self._is_overwritten(change, base)):
                continue
            change.is_put_back = is_put_back
            if not self._is_moved(change):
                is_by_hand = not (change.is_by_command or change.was_set_aside or self._has_git_run)
                lost.append((change, is_put_back and is_by_hand))
        return lost

    def _is_gone_from_file(self, change: _Change, base: bytes | None) -> bool:
        was = self._was(change)
        if was is not None and was == base:
            return False  # That was no work.
        if change.was_set_aside:
            edited = self.known.copy(change.path)
            keepers = (change.now, edited and self.series.home.content(edited.blob))
            if any(one != base and _keeps(one or b"", was or b"", base) for one in keepers):
                return False
        is_as_indexed = change.entry is not None and change.entry.is_as_indexed
        if change.now is None or is_as_indexed or _is_put_back(change, base):
            return True
        return self._is_overwritten(change, base)

    def _is_overwritten(self, change: _Change, base: bytes | None) -> bool:
        was, now = self._was(change), change.now
        if was is None or now is None or not change.is_by_command:
            return False
        if change.was_set_aside or not now.strip():
            return True
        if not (_is_comparable(was) and _is_comparable(now)):
            return False
        return not (_is_alike(now, was) and _keeps(now, was, base, _FEWEST_TELLING_WORDS))

    def _is_saved(self, change: _Change) -> bool:
        """Return whether a new commit or stash has the work. A stash is watched from then on."""
        prefix, copy = self._prefix(change.path), change.holder.copies.get(change.path)
        name, saved = change.path.removeprefix(prefix), self._saved(prefix)
        if name in saved.stashed:
            self.set_aside.append((change.path, saved.stashed[name], change.holder.number))
            return True
        if name not in saved.committed:
            return False
        if change.was_set_aside:
            return True
        if copy and not copy.is_staged and copy.indexed == saved.committed[name]:
            return False  # Only the part that was staged earlier went in.
        # The file may have been edited again before its commit, so only the plainest case is read.
        is_as_committed = change.is_clean and self.heads.get(prefix) in saved.commits
        if is_as_committed and change.now is not None and change.is_by_command:
            was = self._was(change) or b""
            return not _is_comparable(was) or _is_alike(change.now, was) or was in change.now
        return True

    def _is_moved(self, change: _Change) -> bool:
        mark, was = change.holder.marks.get(change.path), self._was(change)
        arrivals = {path: one for path, one in self._arrivals.items() if path != change.path}
        if was is None:
            return any(mark_of(one) == mark for one in arrivals.values())
        same_size = (path for path, one in arrivals.items() if one.st_size == len(was))
        if any(self._content(path) == was for path in same_size):
            return True
        if change.now is not None or not _is_comparable(was) or time.monotonic() > self.deadline:
            return False
        return any(was in text or _is_alike(text, was, 0.8) for text in self._new_texts)

    def _add(self, change: _Change) -> None:
        is_damage = change.is_put_back or (self.is_after_command and not change.was_set_aside)
        left = id_of(change.now) if change.now is not None and is_damage else ""
        reason = change.holder.skipped.get(change.path, "")
        loss = Loss(change.path, change.holder.number, change.blob, reason, self.now, left)
        loss.is_by_command = change.is_by_command
        prefix = self._prefix(change.path)
        is_committed = change.path.removeprefix(prefix) in self._saved(prefix).committed
        loss.is_superseded = is_committed
        self.losses = [one for one in self.losses if (one.path, one.blob) != (loss.path, loss.blob)]
        self.losses.append(loss)

    def _add_lost_folders(self) -> None:
        """Add each heap of uncopied files, and each repository, whose folder is gone."""
        scan, root = self.known.scan, self.series.root
        heaps = (path for path, why in scan.skipped.items() if why == limits.IS_SURPLUS)
        reasons = {path: limits.IS_SURPLUS for path in heaps if path.endswith("/")}
        if self.series.git_dir:
            # A submodule's commits are in the outer repository's folder.
            listed = submodule_paths(root)
            inner = (prefix for prefix in scan.heads if prefix and prefix[:-1] not in listed)
            reasons |= {
                p: limits.IS_A_REPOSITORY for p in inner if scan.heads[p] not in self.heads.values()
            }
        for path, reason in reasons.items():
            if not os.path.lexists(os.path.join(root, path)):
                self.losses.append(Loss(path, scan.number, "", reason, self.now))

    def _settle_earlier_losses(self, has_changes: bool) -> None:
        for loss in self.open_losses:
            prefix = self._prefix(loss.path)
            has_new_head = self.known.scan.heads.get(prefix) != self.heads.get(prefix)
            name = loss.path.removeprefix(prefix)
            is_committed = has_new_head and name in self._saved(prefix).committed
            loss.is_superseded |= is_committed
            has_work_gone_on = has_changes and self.now - loss.found_at > clock.DAY
            is_back = id_of(self._content(loss.path) or b"") == loss.blob
            if is_back or (loss.is_told and (is_committed or has_work_gone_on)):
                loss.is_open = False

    # What git and the disk say

    def _was(self, change: _Change) -> bytes | None:
        return self.series.home.content(change.blob) if change.blob else None

    def _prefix(self, path: str) -> str:
        return repository_of({*self.heads, *self.known.scan.heads}, path)

    def _ask(self, prefix: str, question: Callable[[Git], Answer], otherwise: Answer) -> Answer:
        """Return git's answer. With none, the work is taken for lost, since that is the safer."""
        top = os.path.join(self.series.root, prefix)
        if not is_repository(top, ""):
            if prefix or self.series.git_dir:
                return otherwise
            top = read_line(self.series.home.path(OWNER)) or top  # The work tree was removed.
        try:
            return question(Git(top, self.deadline - time.monotonic()))
        except GitUnavailable:
            return otherwise

    def _saved(self, prefix: str) -> Saved:
        if prefix not in self._saved_by_prefix:
            self._saved_by_prefix[prefix] = self._ask(
                prefix, lambda git: saved_work.saved_since(git, self._since, prefix), Saved()
            )
        return self._saved_by_prefix[prefix]

    @cached_property
    def _since(self) -> Point:
        """The point after which a commit is new: the latest scan, or else the first write."""
        holders = self.known.holders.values()
        if self.known.scan.number or not holders:
            return self.known.scan
        return min(holders, key=lambda point: point.number)

    @cached_property
    def _has_git_run(self) -> bool:
        return index_state(self.series, list(self.known.scan.heads)) != self.series.note.index

    @cached_property
    def _arrivals(self) -> dict[str, os.stat_result]:
        """The files that are new or changed since the latest scan, committed or not."""
        saved = self._saved_by_prefix.items()
        committed = (prefix + name for prefix, one in saved for name in one.committed)
        paths = [p for p in (*committed, *self.status.entries) if not LEFT_BY_TOOLS.search(p)]
        holders = self.known.holders
        fresh = (p for p in paths if p not in holders or not self._holds(p, holders[p]))
        found = ((p, status_of(self.series.root, p)) for p in islice(fresh, 5 * limits.MOST_FILES))
        return {path: status for path, status in found if status}

    @cached_property
    def _new_texts(self) -> list[bytes]:
        new = [path for path in self._arrivals if path not in self.known.holders]
        small = [path for path in new if self._arrivals[path].st_size < _LARGEST_COMPARED]
        return [self._content(path) or b"" for path in small[:_MOST_COMPARED]]


def index_state(series: Series, prefixes: list[str]) -> str:
    """Return a text that changes whenever git writes the index of one of those repositories."""
    tops = (os.path.join(series.root, prefix) for prefix in sorted({"", *prefixes}))
    folders = (innermost_project(top).git_dir or top for top in tops)
    return str([files.signature(os.path.join(folder, "index")) for folder in folders])


def _is_no_work(path: str, holder: Point) -> bool:
    """Return whether it is an empty file, a whole folder, a tool's cache or erased text."""
    if copy := holder.copies.get(path):
        return not copy.size
    return path.endswith("/") or holder.skipped[path] in (
        limits.IS_MADE_BY_A_TOOL,
        limits.IS_ERASED,
    )


def _is_put_back(change: _Change, base: bytes | None) -> bool:
    """Return whether the file is as committed, or as it was staged before the work."""
    copy, entry = change.holder.copies.get(change.path), change.entry
    if change.is_clean or change.now == base:
        return True
    return bool(copy and entry and entry.is_as_indexed and entry.indexed == copy.indexed)


def _is_comparable(content: bytes) -> bool:
    return len(content) < _LARGEST_COMPARED and b"\0" not in content


def _is_alike(now: bytes, was: bytes, share: float = 0.5) -> bool:
    """Return whether that share of the old text's words is in the new one."""
    words = _words(was)
    return (words & _words(now)).total() >= share * words.total()


def _keeps(now: bytes, was: bytes, base: bytes | None, fewest: int = 1) -> bool:
    """Return whether a third of the words that `was` adds to the committed text are still there."""
    committed = _words(base or b"")
    added = _words(was) - committed
    return (
        added.total() < fewest or 3 * (added & (_words(now) - committed)).total() >= added.total()
    )


@lru_cache(maxsize=2 * _MOST_COMPARED)
def _words(content: bytes) -> Counter[bytes]:
    return Counter(_WORD.findall(content))
