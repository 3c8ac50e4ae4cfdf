"""What git has of a work tree's work: its new commits and stashes, and its history."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from recovery.git import Git, GitUnavailable
from recovery.restore.git_objects import attribute_of, blobs_named, ignored_among
from recovery.restore.points import Point
from recovery.store import files
from recovery.store.layout import innermost_project, read_line

Answer = TypeVar("Answer")

# Where git keeps the changes that it stashed by itself, during a rebase or a merge.
_AUTOSTASHES = ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")
# The entries of HEAD's reflog that commit what is in the work tree, as a pull or a reset does not.
_COMMITS_WORK = r"commit|rebase[^:]*\((?:continue|amend)\)|am\b"
# With one of these attributes, what git stores cannot be compared with the file.
_CONVERSIONS = ("filter", "working-tree-encoding")
_MOST_ENTRIES = "-200"
_MOST_PATHS = 100
_CHANGES = ("--format=", "--raw", "--no-abbrev", "--no-renames", "--root", "-z", "-m")


@dataclass
class Saved:
    """What was committed or stashed since a point, by path."""

    commits: list[str] = field(default_factory=list)
    # The id of the newest committed content.
    committed: dict[str, str] = field(default_factory=dict)
    # The id of each stashed content, with the oldest stash that has it.
    stashed: dict[str, dict[str, str]] = field(default_factory=dict)


class Repository:
    """Asks git about one repository in a work tree, each question once. Paths are the work tree's.

    Where git gives no answer, it has saved nothing: a needless notice costs less than none.
    """

    def __init__(self, top: str | None, prefix: str, since: Point, deadline: float) -> None:
        self.prefix = prefix
        # The files that will be asked about. They are looked up together.
        self.paths: list[str] = []
        self._git = Git(top, deadline - time.monotonic()) if top else None
        self._since = since

    def committed(self, path: str) -> bytes | None:
        """Return the file's content in the commit of that earlier point."""
        return self._committed.get(path)

    def has_had(self, path: str, blob: str) -> bool:
        """Return whether one of a branch's latest commits gave the file that content."""
        return (path.removeprefix(self.prefix), blob) in self._history

    def stashed_content(self, blob: str) -> bytes | None:
        """Return a content of `saved.stashed`; None if it is converted or cannot be read."""
        return self._stashed_contents.get(blob)

    def has_stash(self, name: str) -> bool:
        return self._stashes is None or name in self._stashes

    def ignores(self, path: str) -> bool:
        return path.removeprefix(self.prefix) in self._ignored

    def hides(self, path: str) -> bool:
        """Return whether the status passes over the file, as with `skip-worktree`."""
        return path.removeprefix(self.prefix) in self._hidden

    def wrote(self, path: str) -> bool:
        """Return whether the file has the time that git noted for it.

        With filters off, the status takes a filtered file that git has just written for changed.
        """
        name = path.removeprefix(self.prefix)
        noted = self._ask(lambda git: git.ask("ls-files", "--debug", "--", f":(literal){name}"))
        found = re.search(r"mtime: (\d+):(\d+)", noted or "")
        signature = files.signature(os.path.join(self._git.root, name)) if self._git else None
        return bool(found and signature and signature[1] == int(found[1]) * 10**9 + int(found[2]))

    @cached_property
    def saved(self) -> Saved:
        return self._ask(self._saved_since) or Saved()

    @cached_property
    def _committed(self) -> dict[str, bytes | None]:
        head = self._since.heads.get(self.prefix) or "HEAD"
        contents = self._ask(lambda git: blobs_named(git, [f"{head}:{n}" for n in self._names]))
        return dict(zip(self.paths, contents or (), strict=False))

    @cached_property
    def _stashed_contents(self) -> dict[str, bytes | None]:
        def read(git: Git) -> dict[str, bytes | None]:
            names = set(self._names)
            for attribute in _CONVERSIONS:
                names -= attribute_of(git, self._names, attribute).keys()
            stashed = self.saved.stashed
            blobs = [blob for name in names for blob in stashed.get(self.prefix + name, ())]
            return dict(zip(blobs, blobs_named(git, blobs), strict=True))

        return self._ask(read) or {}

    @cached_property
    def _history(self) -> set[tuple[str, str]]:
        named = [f":(literal){name}" for name in self._names[:_MOST_PATHS]]
        starts = ("--branches", "--remotes", "--tags", "--ignore-missing", "HEAD")
        return set(self._ask(lambda git: _changes(git, _MOST_ENTRIES, *starts, "--", *named)) or ())

    @cached_property
    def _ignored(self) -> set[str]:
        return self._ask(lambda git: ignored_among(git, self._names)) or set()

    @cached_property
    def _hidden(self) -> set[str]:
        rows = (self._ask(lambda git: git.ask("ls-files", "-v", "-z")) or "").split("\0")
        return {row[2:] for row in rows if row[:1] == "S" or row[:1].islower()}

    @cached_property
    def _stashes(self) -> set[str] | None:
        def listed(git: Git) -> set[str]:
            entries = _entries(git, "--walk-reflogs", "refs/stash")
            return {*(name for name, *_ in entries), *_autostashes(git)}

        return self._ask(listed)

    @property
    def _names(self) -> list[str]:
        return [path.removeprefix(self.prefix) for path in self.paths]

    def _ask(self, question: Callable[[Git], Answer]) -> Answer | None:
        try:
            return question(self._git) if self._git else None
        except GitUnavailable:
            return None

    def _saved_since(self, git: Git) -> Saved:
        since, head = self._since, self._since.heads.get(self.prefix)

        def is_new(name: str, made: str) -> bool:
            return int(made) >= int(since.moment) and name != head and name not in since.just_made

        def written_by(commits: list[str]) -> list[tuple[str, str]]:
            return [(self.prefix + name, blob) for name, blob in _changes_in(git, commits)]

        moves = _entries(git, "--walk-reflogs", "HEAD")
        own = [entry for entry in moves if re.match(_COMMITS_WORK, entry[3])]
        # With no reflog, any new commit of the branch is taken to have been made here.
        made_here = own if moves else _entries(git, "HEAD")
        commits = [name for name, made, *_ in made_here if is_new(name, made)]
        saved = Saved(commits, dict(reversed(written_by(commits))))
        heads = {head, *(name for name, *_ in moves)}
        stashes = []
        for name, made, parents, _ in _entries(git, "--walk-reflogs", "refs/stash"):
            base, *others = parents.split()  # The others have the index and the untracked files.
            if is_new(name, made) and base in heads:
                stashes.append([name, *others])
        stashes += [[name] for name in _autostashes(git)]
        for parts in stashes:
            for path, blob in written_by(parts):
                saved.stashed.setdefault(path, {})[blob] = parts[0]
        return saved


def _entries(git: Git, *selection: str) -> list[list[str]]:
    layout = ("--no-show-signature", "--format=%H%x00%ct%x00%P%x00%gs", _MOST_ENTRIES)
    listing = git.ask("log", *layout, *selection, "--") or ""
    return [line.split("\0") for line in listing.split("\n") if line]


def _autostashes(git: Git) -> list[str]:
    git_dir = innermost_project(git.root).git_dir or ""
    names = (read_line(os.path.join(git_dir, name)) for name in _AUTOSTASHES)
    return [name for name in names if name and name.isalnum()]


def _changes_in(git: Git, commits: list[str]) -> list[tuple[str, str]]:
    return _changes(git, "--no-walk=unsorted", "--first-parent", *commits, "--") if commits else []


def _changes(git: Git, *selection: str) -> list[tuple[str, str]]:
    """Return each path that the commits wrote, with the id of its new content, newest first."""
    fields = (git.ask("log", "--no-show-signature", *_CHANGES, *selection) or "").split("\0")
    written = zip(fields[1::2], (details.split()[3] for details in fields[:-1:2]), strict=True)
    return [(path, blob) for path, blob in written if blob.strip("0")]
