"""Deciding which changes are losses.

Work is lost if its file is gone, was put back to what git has, or was overwritten by a command,
and the work was neither committed, stashed nor moved.
"""

import os
import re
import time
from functools import cached_property, lru_cache, partial
from itertools import islice

from recovery import clock
from recovery.fingerprint import blob_id
from recovery.nested_repositories import is_repository
from recovery.restore import limits, work
from recovery.restore.changes import (
    Change,
    change_of,
    content_now,
    gone_folders,
    holds,
    index_state,
)
from recovery.restore.git_objects import repository_of
from recovery.restore.home import OWNER
from recovery.restore.known import Known
from recovery.restore.losses import Loss
from recovery.restore.points import BEFORE_A_TOOL, Copy, Point, Series, mark_of, status_of
from recovery.restore.saved_work import Repository
from recovery.store.layout import read_line, submodule_paths
from recovery.worktree import LEFT_BY_TOOLS, Entry, WorktreeStatus

# What became of a file's work. UNDONE is put back with no command and no help from git, as the
# host's rewind and an editor's undo do it.
KEPT, GONE, PUT_BACK, OVERWRITTEN, UNDONE = "kept", "gone", "put back", "overwritten", "undone"

# These are copied like any file, but are missed only if an agent's tool wrote them.
_SCRATCH = re.compile(
    r"(?:\.(?:log|tmp|bak|orig|rej|sw[a-p]|pyc|lock|recovered-\d+_*)|-lock\.(?:json|yaml)|~)$"
)
_MOST_COMPARED, _MOST_ARRIVALS = 50, 10_000
# Shorter contents are equal by chance, and not because one is a copy.
_SHORTEST_COPIED = 64


class Review:
    """Judges the changes of one scan. `set_aside` collects the work that git still keeps apart."""

    def __init__(
        self, series: Series, known: Known, status: WorktreeStatus, seconds: float
    ) -> None:
        self.series = series
        self.known = known
        self.status = status
        self.set_aside: list[tuple[str, str, int]] = []
        self._now = time.time()
        self._deadline = time.monotonic() + seconds
        self._heads = {"": status.head, **status.inner_heads}
        self._content = lru_cache(4 * _MOST_COMPARED)(partial(content_now, series))
        self._repositories: dict[str, Repository] = {}

    def losses(
        self, earlier: list[Loss], changes: list[Change], is_after_command: bool
    ) -> list[Loss]:
        """Return the earlier losses, closed where they are settled, and then the new ones."""
        changes = [*self._no_longer_set_aside(is_after_command), *changes]
        for loss in earlier:
            loss.is_open = loss.is_open and not self._is_settled(loss, bool(changes))
        found = [*self._lost_files(changes), *self._lost_folders()]
        again = {(loss.path, loss.blob) for loss in found}
        return [loss for loss in earlier if (loss.path, loss.blob) not in again] + found

    def _is_settled(self, loss: Loss, has_changes: bool) -> bool:
        if loss.blob and blob_id(content_now(self.series, loss.path) or b"") == loss.blob:
            return True
        if not loss.is_told:
            return False
        if (has_changes or self.known.has_writes) and self._now - loss.found_at > clock.DAY:
            return True
        repository = self._repository(loss.path)
        has_new_head = self.known.scan.heads.get(repository.prefix) != self._heads.get(
            repository.prefix
        )
        return has_new_head and loss.path in repository.saved.committed

    def _no_longer_set_aside(self, is_after_command: bool) -> list[Change]:
        """Return the work whose stash is dropped or that has left the index, and keep the rest."""
        changes = []
        for path, key, number in self.known.set_aside:
            holder = self.series.point(number)
            if holder is None or path not in holder.copies:
                continue
            entry = self.status.entries.get(path, Entry())
            was_in_index = key == holder.copies[path].indexed
            is_there = (
                entry.indexed == key if was_in_index else self._repository(path).has_stash(key)
            )
            is_staged_anew = was_in_index and entry.has_staged and self._is_untouched(path)
            if is_there or self.status.problem:
                self.set_aside.append((path, key, number))
            elif not (is_staged_anew or holds(self.series, path, holder)):
                changes.append(change_of(self.series, path, holder, is_after_command))
                changes[-1].was_set_aside = True
        return changes

    def _lost_files(self, changes: list[Change]) -> list[Loss]:
        suspects = list(filter(self._may_be_lost, changes))
        for change in suspects:
            self._repository(change.path).paths.append(change.path)
        verdicts = [(change, self._verdict(change)) for change in suspects]
        # A rewind also removes the files that the agent made.
        is_a_rewind = any(verdict == UNDONE for _, verdict in verdicts)
        losses = []
        for change, verdict in verdicts:
            is_the_agents = change.path in self.series.note.written and not change.is_by_command
            if verdict not in (KEPT, UNDONE) and not (is_a_rewind and is_the_agents):
                losses.append(self._loss(change, verdict))
        return losses

    def _may_be_lost(self, change: Change) -> bool:
        """Return False for a scratch file, and for an edit that needs no question to git."""
        if _SCRATCH.search(change.path) and change.path not in self.series.note.written:
            return False
        if change.is_by_command or not (change.now or b"").strip():
            return True
        entry = self._entry(change)
        return entry is None or entry.is_as_indexed or self.status.problem is not None

    def _verdict(self, change: Change) -> str:
        repository = self._repository(change.path)
        was, committed = self._was(change), repository.committed(change.path)
        if was is not None and not work.is_work(was, committed):
            return KEPT
        if change.was_set_aside and self._is_in_the_file(change, was or b"", committed):
            return KEPT
        verdict = self._what_happened(change, was, committed)
        if verdict == KEPT or self._is_saved(change, was, committed):
            return KEPT
        if repository.has_had(change.path, change.copy.blob if change.copy else ""):
            return KEPT
        if verdict == PUT_BACK and repository.ignores(change.path) and change.copy:
            return KEPT  # It only left the status.
        if self._is_elsewhere(change, was):
            return KEPT
        is_by_hand = not (change.is_by_command or change.was_set_aside or self._has_git_run)
        return UNDONE if verdict == PUT_BACK and is_by_hand else verdict

    def _what_happened(self, change: Change, was: bytes | None, committed: bytes | None) -> str:
        now, entry, repository = change.now, self._entry(change), self._repository(change.path)
        if now is None:
            return GONE
        if now == committed or self._is_clean(change):
            return PUT_BACK
        if entry and entry.is_as_indexed:
            is_as_staged_before = change.copy is not None and entry.indexed == change.copy.indexed
            if is_as_staged_before or repository.has_had(change.path, entry.indexed):
                return PUT_BACK
        is_emptied = not now.strip() and change.holder.reason not in BEFORE_A_TOOL
        if not (change.is_by_command or is_emptied) or self._survives(change, was, committed):
            return KEPT
        if entry and entry.is_tracked and not entry.has_staged and repository.wrote(change.path):
            return PUT_BACK
        return PUT_BACK if repository.has_had(change.path, blob_id(now)) else OVERWRITTEN

    def _survives(self, change: Change, was: bytes | None, committed: bytes | None) -> bool:
        if was is not None:
            return work.keeps_work(change.now or b"", was, committed)
        status = status_of(self.series.root, change.path)
        size = int(change.holder.marks.get(change.path, "0").split()[0])
        return status is not None and not work.has_shrunk(status.st_size, size)

    def _is_in_the_file(self, change: Change, was: bytes, committed: bytes | None) -> bool:
        """Return whether the file has the work that was set aside, or had it until this change."""
        edited = self.known.copy(change.path)
        versions = (change.now, self.series.home.content(edited.blob) if edited else None)
        return any(
            one is not None and one != committed and work.keeps_work(one, was, committed)
            for one in versions
        )

    def _is_saved(self, change: Change, was: bytes | None, committed: bytes | None) -> bool:
        """Return whether a new commit or stash has the work. A stash is watched from then on."""
        path, copy, repository = change.path, change.copy, self._repository(change.path)
        saved = repository.saved
        if stash := self._stash_with(change, was, committed):
            self.set_aside.append((path, stash, change.holder.number))
            return True
        if path not in saved.committed:
            return False
        if change.was_set_aside or copy is None:
            return True
        if _is_only_the_staged_part(saved.committed[path], copy):
            return False
        # A commit's content may have been through a filter, so it is read only from the file.
        is_in_the_file = (
            self._is_clean(change) and self._heads.get(repository.prefix) in saved.commits
        )
        if is_in_the_file and change.now is not None and change.is_by_command:
            return self._survives(change, was, committed)
        return True

    def _stash_with(self, change: Change, was: bytes | None, committed: bytes | None) -> str | None:
        """Return the new stash that has the work, and not just some version of its file."""
        copy, repository = change.copy, self._repository(change.path)
        stashes = repository.saved.stashed.get(change.path, {})
        if copy and copy.blob in stashes:
            return stashes[copy.blob]
        for blob, stash in stashes.items():
            if copy and _is_only_the_staged_part(blob, copy):
                continue
            if was is None or not change.is_by_command:
                return stash
            content = repository.stashed_content(blob)
            if content is None or work.keeps_work(content, was, committed):
                return stash
        return None

    def _is_elsewhere(self, change: Change, was: bytes | None) -> bool:
        """Return whether the file was moved, or another one is a copy of it."""
        arrivals = {path: one for path, one in self._arrivals.items() if path != change.path}
        if was is None:
            mark = change.holder.marks.get(change.path)
            return any(mark_of(one) == mark for one in arrivals.values())
        twins = [path for path, one in arrivals.items() if one.st_size == len(was)]
        if change.now is None and len(was) >= _SHORTEST_COPIED:
            twins += self._paths_by_blob.get(blob_id(was), [])
        if any(self._content(path) == was for path in twins):
            return True
        if change.now is not None or time.monotonic() > self._deadline:
            return False
        new = [path for path in arrivals if path not in self.known.holders]
        new.sort(key=lambda path: os.path.basename(path) != os.path.basename(change.path))
        texts = (self._content(path) or b"" for path in new[:_MOST_COMPARED])
        return any(work.is_same_file(text, was) for text in texts)

    def _loss(self, change: Change, verdict: str) -> Loss:
        repository = self._repository(change.path)
        committed = repository.committed(change.path)
        staged_before = change.copy.indexed if change.copy else ""
        is_written_anew = (
            repository.saved.committed.get(change.path, staged_before) != staged_before
        )
        is_from_git = verdict == PUT_BACK and not is_written_anew
        now, blob = change.now or b"", change.copy.blob if change.copy else ""
        is_stub = not change.was_set_aside and work.is_stub(now, self._was(change) or b"")
        no_work = [now] if is_from_git or is_stub else []
        return Loss(
            path=change.path,
            point=change.holder.number,
            blob=blob,
            reason=change.holder.skipped.get(change.path, ""),
            found_at=self._now,
            replaceable=[blob_id(content) for content in (*no_work, committed) if content],
            is_by_command=change.is_by_command,
        )

    def _lost_folders(self) -> list[Loss]:
        scan, losses = self.known.scan, []
        for path in gone_folders(self.series, scan):
            # A submodule's commits are in the outer repository's folder.
            is_kept = path[:-1] in submodule_paths(self.series.root)
            is_moved = scan.heads.get(path, "") in self._heads.values()
            reason = limits.IS_A_REPOSITORY if path in scan.heads else limits.IS_SURPLUS
            if not (is_kept or is_moved):
                losses.append(Loss(path=path, point=scan.number, reason=reason, found_at=self._now))
        return losses

    def _was(self, change: Change) -> bytes | None:
        return self.series.home.content(change.copy.blob) if change.copy else None

    def _entry(self, change: Change) -> Entry | None:
        return self.status.entries.get(change.path) if change.is_current else None

    def _is_clean(self, change: Change) -> bool:
        """Return whether the status shows that the file is as committed."""
        if self.status.problem or not change.is_current or change.path in self.status.entries:
            return False
        was_ignored = change.holder.skipped.get(change.path) == limits.IS_IGNORED
        repository = self._repository(change.path)
        return repository.prefix in self._heads and not (
            was_ignored or repository.hides(change.path)
        )

    def _is_untouched(self, path: str) -> bool:
        holder = self.known.holders.get(path)
        return holder is not None and holds(self.series, path, holder)

    def _repository(self, path: str) -> Repository:
        prefix = repository_of({*self._heads, *self.known.scan.heads}, path)
        if prefix not in self._repositories:
            top: str | None = os.path.join(self.series.root, prefix)
            if not is_repository(self.series.root, prefix):
                # A removed work tree's commits are in the repository that owns the points.
                top = None if prefix else read_line(self.series.home.path(OWNER))
            self._repositories[prefix] = Repository(top, prefix, self._since, self._deadline)
        return self._repositories[prefix]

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
        committed = (path for top in self._heads for path in self._repository(top).saved.committed)
        paths = (p for p in (*committed, *self.status.entries) if not LEFT_BY_TOOLS.search(p))
        fresh = islice((path for path in paths if not self._is_untouched(path)), _MOST_ARRIVALS)
        found = ((path, status_of(self.series.root, path)) for path in fresh)
        return {path: status for path, status in found if status}

    @cached_property
    def _paths_by_blob(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.known.holders:
            if copy := self.known.copy(path):
                paths.setdefault(copy.blob, []).append(path)
        return paths


def _is_only_the_staged_part(blob: str, copy: Copy) -> bool:
    """Return whether that content is what the index had, while the file had more."""
    return blob == copy.indexed and not copy.is_staged
