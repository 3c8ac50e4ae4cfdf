"""What the project's files hold now, and which of them differ from a snapshot."""

import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from recovery.fields import Fields
from recovery.fingerprint import blob_id, fingerprint
from recovery.git import Git, GitUnavailable, filterless_git
from recovery.nested_repositories import is_linked_worktree, is_repository, submodule_of
from recovery.redact import MARK
from recovery.text import storable

GONE = "gone"
# A status keeps the content ids of this many files. Any others are judged by their times.
LISTED_FILES = 200
_ID_LENGTH = 12
_LARGEST_HASHED = 50_000_000
_HASHED_PER_CALL = 100
_STORE = ".recovery/"
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
# Without git there is no ignore list, so hidden folders and these are passed over.
_GENERATED = frozenset({"node_modules", "__pycache__", "venv", "target", "dist", "build"})
# What tools leave behind, where a project has not had git ignore it.
LEFT_BY_TOOLS = re.compile(
    r"(?:^|/)(?:(?:__pycache__|node_modules|\.venv|\.tox|\.\w+_cache)/|\.coverage(?:\.[^/]*)?$)"
)


class Entry(Fields):
    """How git's index stands to an uncommitted file. `indexed` is the id of what it has for it."""

    indexed: str = ""
    mode: int = 0
    is_tracked: bool = False
    # True where the index differs from the commit; and where the file is as in the index.
    has_staged: bool = False
    is_as_indexed: bool = False


class WorktreeStatus:
    """The commit, the branch and the uncommitted files.

    `files` maps each uncommitted path (without git, each path) to an id of its content.
    """

    def __init__(self, problem: str | None = None) -> None:
        self.problem = problem
        self.moment = time.time()
        self.head: str | None = None
        self.branch: str | None = None
        self.upstream: str | None = None
        self.ahead = 0
        self.files: dict[str, str] = {}
        self.unlisted: list[str] = []
        self.untracked: set[str] = set()
        # Every uncommitted file by its exact name, those of the repositories inside this one too.
        self.entries: dict[str, Entry] = {}
        # The commit of each of those repositories, by its path with a slash.
        self.inner_heads: dict[str, str | None] = {}
        # Each path that git reported, with its content's id or "". None if a filter was turned
        # off, since git may then report other paths and give other ids.
        self.reported: dict[str, str] | None = None

    def copy(self) -> "WorktreeStatus":
        same = WorktreeStatus()
        vars(same).update(
            vars(self), entries=dict(self.entries), inner_heads=dict(self.inner_heads)
        )
        return same

    def include(self, folder: str, inner: "WorktreeStatus") -> None:
        """Add the entries and commits of a repository that lies in that folder."""
        self.entries |= {f"{folder}/{path}": entry for path, entry in inner.entries.items()}
        for prefix, head in {"": inner.head, **inner.inner_heads}.items():
            self.inner_heads[f"{folder}/{prefix}"] = head

    @property
    def paths(self) -> list[str]:
        return [*self.files, *self.unlisted]


class Worktree:
    """Reads and compares a work tree's files.

    `redact` gives a path or a branch's name as the log holds it.
    """

    def __init__(self, root: str, seconds: float = 3, redact: Callable[[str], str] = str) -> None:
        self.root = root
        self.redact = redact
        self.seconds = seconds
        self.has_git = os.path.exists(os.path.join(root, ".git"))
        self._settings: dict[str, str] = {}
        self._runs_filters = True

    def without_filters(self) -> "Worktree":
        """Have git run none of the repository's filters, which are programs and may be slow."""
        self._runs_filters = False
        with suppress(GitUnavailable):
            self._settings = filterless_git(self.root, self.seconds).settings
        return self

    def git(self, *options: str) -> Git:
        git = Git(self.root, self.seconds, options)
        git.settings |= self._settings
        return git

    def status(self) -> WorktreeStatus:
        git = self.git()
        try:
            tree_status, paths = self._git_status(git)
            own = [path for path in paths if path in tree_status.entries]
            inside = self._in_submodules(git, tree_status, paths)
            own_ids = self._content_ids(git, own[:LISTED_FILES])
        except GitUnavailable as error:
            return WorktreeStatus(problem=str(error))
        if not self._settings:
            tree_status.reported = dict.fromkeys(paths, "") | own_ids
        ids = inside | own_ids
        listed = sorted(path for path, content in ids.items() if content)[:LISTED_FILES]
        tree_status.files = {storable(path): ids[path] for path in listed}
        tree_status.unlisted = [storable(p) for p in sorted({*own, *inside}.difference(listed))]
        return tree_status

    def _in_submodules(
        self, git: Git, tree_status: WorktreeStatus, paths: list[str]
    ) -> dict[str, str]:
        """Return the ids of the submodules' uncommitted files, and of each commit that moved."""
        ids = {}
        for path in [path for path in paths if path not in tree_status.entries]:
            worktree = Worktree(os.path.join(self.root, path), git.deadline - time.monotonic())
            inner = (worktree if self._runs_filters else worktree.without_filters()).status()
            if inner.problem is None:
                tree_status.include(path, inner)
            if inner.head is None or inner.head != git.line("rev-parse", f"HEAD:{path}"):
                ids[path] = str(inner.head)[:_ID_LENGTH]
            ids |= {f"{path}/{name}": inner.files.get(name, "") for name in inner.paths}
        return ids

    def _committed_in_submodules(
        self, head: str | None, files: dict[str, str], paths: Iterable[str]
    ) -> dict[str, tuple[str, str]]:
        """Return what their commits changed since the snapshot with that head and those files."""
        changes: dict[str, tuple[str, str]] = {}
        for path in (path for path in paths if is_repository(self.root, path)):
            inner = Worktree(os.path.join(self.root, path), self.seconds)
            with suppress(GitUnavailable):
                old = files.get(path) or Git(self.root, 1).line("rev-parse", f"{head}:{path}")
                # With no earlier commit it is new, unless it lies in another submodule.
                is_known = old or not submodule_of(self.root, path)
                between = inner.between_commits(old, "HEAD") if is_known else {}
                changes |= {f"{path}/{name}": ids for name, ids in between.items()}
        return changes

    def contents(self, status: WorktreeStatus | None = None) -> dict[str, str] | None:
        """Return an id for every file's content, the same whether or not it is committed.

        A `status` that was just taken saves asking git for another.
        """
        reported = status.reported if status else None
        git = Git(self.root, self.seconds)
        ids = {}
        try:
            if self.has_git:
                for row in git.require("ls-files", "--stage", "-z").split("\0")[:-1]:
                    details, path = row.split("\t", 1)
                    ids[path] = details.split()[1][:_ID_LENGTH]
            if reported is None:
                reported = dict.fromkeys(self._git_status(git)[1], "")
            ids |= reported
            ids |= self._content_ids(git, [path for path in reported if not reported[path]])
        except GitUnavailable:
            return None
        return {p: c for p, c in ids.items() if c != GONE and not p.startswith(_STORE)}

    def changed(
        self, head: str | None, files: dict[str, str], partial_at: float | None, now: WorktreeStatus
    ) -> list[str]:
        """Return the paths whose content differs from a snapshot's. Committing changes nothing.

        `partial_at` is that snapshot's time, if it could not list every file.
        """
        committed = self.between_commits(head, now.head)
        committed |= self._committed_in_submodules(head, files, {*files, *now.files, *committed})
        # A snapshot of release 0.1.0 lists a work tree that lies inside this one.
        files = {
            path: ids for path, ids in files.items() if not is_linked_worktree(self.root, path)
        }
        after = {path: new for path, (_, new) in committed.items()} | now.files
        files = self._under_real_names(files, after)
        before = dict(files)
        for path, (old, _) in committed.items():
            before.setdefault(path, old)
        unlisted = set(now.unlisted)

        def differs(path: str) -> bool:
            unknown = path in unlisted or (partial_at is not None and path not in files)
            if unknown and partial_at is not None:
                return self.touched_at(path) > partial_at
            return unknown or before.get(path) != after.get(path)

        return sorted(filter(differs, before.keys() | after.keys() | unlisted))

    def _under_real_names(self, stored: dict[str, str], now: dict[str, str]) -> dict[str, str]:
        """Return `stored` with each redacted name replaced by the paths that redact to it.

        Several paths can share one redacted name, which then holds all their ids.
        """
        files = dict(stored)
        for name, paths in self.by_redacted_name(now, stored).items():
            ids = files.pop(name).split()
            files |= {path: now[path] if now[path] in ids else "" for path in paths}
            if len(ids) > len(paths):  # One of them was put back.
                files[name] = ""
        return files

    def by_redacted_name(self, paths: Iterable[str], stored: Iterable[str]) -> dict[str, list[str]]:
        """Group the paths that are among the `stored` names only in redacted form."""
        redacted = {name for name in stored if MARK in name}
        groups: dict[str, list[str]] = {}
        for path in paths if redacted else ():
            if (name := self.redact(path)) in redacted:
                groups.setdefault(name, []).append(path)
        return groups

    def committed_by_user(self, old_head: str, moment: float) -> set[str]:
        """Return the paths in the user's own commits that were made since then."""
        git = Git(self.root, self.seconds)
        selection = (f"--since=@{int(moment)} +0000", f"{old_head}..HEAD", "--")
        try:
            names = git.require(
                "log", "--format=", "--name-only", "--no-renames", "-z", *git.by_user(), *selection
            )
        except GitUnavailable:
            return set()
        return set(map(storable, names.split("\0")))

    def touched_at(self, path: str) -> float:
        """Return when a file last changed; for a deleted one, when its folder did."""
        try:
            status = os.lstat(_nearest_existing(os.path.join(self.root, path)))
        except OSError:
            return time.time()
        # A rename keeps the modification time, and a copy can set it to anything.
        return status.st_mtime if os.name == "nt" else status.st_ctime

    def is_undated_deletion(self, path: str) -> bool:
        """Return whether a file is deleted, and another change in its folder hides when."""
        place = os.path.join(self.root, path)
        if os.path.lexists(place):
            return False
        place = _nearest_existing(place)
        try:
            others = [e for e in os.scandir(place) if e.name not in (".git", _STORE[:-1])]
            return any(self.touched_at(e.path) >= self.touched_at(place) for e in others)
        except OSError:
            return True

    def _git_status(self, git: Git) -> tuple[WorktreeStatus, list[str]]:
        """Return the status with no ids yet, and the paths. A repository's has no entry."""
        tree_status, repositories = WorktreeStatus(), set()
        if not self.has_git:
            tree_status.entries = dict.fromkeys(self._walk(git.deadline), Entry())
            tree_status.untracked = set(map(storable, tree_status.entries))
            return tree_status, list(tree_status.entries)
        flags = ("--porcelain=v2", "--branch", "-z", "--untracked-files=all", "--no-renames")
        for row in git.require("status", *flags, "--ignore-submodules=none").split("\0")[:-1]:
            if row.startswith("# "):
                _read_header(tree_status, row)
                continue
            *fields, path = row.split(" ", _FIELDS_BEFORE_PATH[row[0]])
            is_folder = path.endswith("/")
            if path.startswith(_STORE) or (is_folder and is_linked_worktree(self.root, path)):
                continue
            path = path.rstrip("/")
            if row[0] == "?":
                tree_status.untracked.add(storable(path))
            if (is_folder or row[0] != "?") and is_repository(self.root, path):
                repositories.add(path)
            else:
                tree_status.entries[path] = _entry(fields)
        return tree_status, sorted({*tree_status.entries, *repositories})

    def _walk(self, deadline: float) -> list[str]:
        paths = []
        for folder, subfolders, names in os.walk(self.root):
            _check_deadline(deadline)
            subfolders[:] = [s for s in subfolders if s[0] != "." and s not in _GENERATED]
            paths += [os.path.relpath(os.path.join(folder, name), self.root) for name in names]
        return sorted(path.replace(os.sep, "/") for path in paths)

    def _content_ids(self, git: Git, paths: list[str]) -> dict[str, str]:
        ids = {path: self._id_without_git(git, path) for path in paths}
        # git hashes the rest, so that its line-end and filter rules give the committed id.
        rest = [path for path, content in ids.items() if not content]
        for start in range(0, len(rest), _HASHED_PER_CALL):
            batch = rest[start : start + _HASHED_PER_CALL]
            ids.update(zip(batch, git.require("hash-object", "--", *batch).split(), strict=True))
        return {path: content[:_ID_LENGTH] for path, content in ids.items()}

    def _id_without_git(self, git: Git, path: str) -> str:
        _check_deadline(git.deadline)
        place = os.path.join(self.root, path)
        try:
            if os.path.islink(place):
                kind = git.line("rev-parse", "--show-object-format") if self.has_git else None
                return blob_id(os.fsencode(os.readlink(place)), kind == "sha256")
            if os.path.exists(os.path.join(place, ".git")):
                inner = Worktree(place, git.deadline - time.monotonic()).status()
                return (
                    fingerprint({"": str(inner.head), **inner.files})
                    if inner.files
                    else str(inner.head)
                )
            if not os.path.isfile(place):
                return GONE
            status = os.stat(place)
            if status.st_size > _LARGEST_HASHED or not os.access(place, os.R_OK):
                return blob_id(f"{status.st_size} {status.st_mtime_ns}".encode())
            if self.has_git:
                return ""
            with open(place, "rb") as file:
                return blob_id(file.read())
        except OSError:
            return GONE

    def between_commits(self, old: str | None, new: str | None) -> dict[str, tuple[str, str]]:
        if old == new or new is None:
            return {}
        git = Git(self.root, self.seconds)
        try:
            base = old or git.require("hash-object", "-t", "tree", "--stdin").strip()
            fields = git.require("diff-tree", "-r", "-z", "--no-renames", base, new).split("\0")
        except GitUnavailable:
            return {}
        changes = {}
        for details, path in zip(fields[:-1:2], fields[1::2], strict=True):
            was, now = (b[:_ID_LENGTH] if b.strip("0") else GONE for b in details.split()[2:4])
            if not path.startswith(_STORE):
                changes[storable(path)] = (was, now)
        return changes


def _nearest_existing(place: str) -> str:
    while not os.path.lexists(place):
        place = os.path.dirname(place)
    return place


def _check_deadline(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise GitUnavailable("the work tree is too large to read in time")


def _entry(fields: list[str]) -> Entry:
    """Return what the fields of a row of `git status` say."""
    if fields[0] != "1":
        return Entry(is_tracked=fields[0] == "u")
    in_index, in_tree = fields[1][0], fields[1][1]
    indexed = fields[7] if fields[7].strip("0") else ""
    return Entry(
        indexed=indexed,
        mode=int(fields[4], 8),
        is_tracked=True,
        has_staged=in_index != ".",
        is_as_indexed=in_tree == ".",
    )


def _read_header(tree_status: WorktreeStatus, row: str) -> None:
    _, name, value = storable(row).split(" ", 2)
    if name == "branch.oid" and value != "(initial)":
        tree_status.head = value
    elif name == "branch.head" and value != "(detached)":
        tree_status.branch = value
    elif name == "branch.upstream":
        tree_status.upstream = value
    elif name == "branch.ab":
        tree_status.ahead = int(value.split()[0])
