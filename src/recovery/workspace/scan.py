"""Scanning the work tree before and after a command, to learn what changed while it ran."""

import os
import re
import zlib

from recovery.fields import Fields
from recovery.store import files
from recovery.store.layout import ProjectRoot
from recovery.text import storable
from recovery.worktree import LEFT_BY_TOOLS, LISTED_FILES, Worktree, WorktreeStatus

_HUNK = r"(?m)^@@ -(\S+) \+(\d+)\S* @@.*\n((?:[-+\\].*\n)*)"
_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert", "am:")
_MOST_DIFFED = 50
_LARGEST_DIFFED = 1_000_000
_MOST_COMMITS = 50


class Scan(Fields):
    """The work tree at one moment. It holds names and checksums, and no content."""

    moment: float
    head: str | None
    files: dict[str, str]
    is_partial: bool
    # A checksum of each part in which a tracked file differs from HEAD.
    hunks: list[int]
    reflog_size: int


class Difference:
    """What changed since a scan. `lines` has each path, with its first new line or 0."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        # The paths that are new and not tracked.
        self.created: set[str] = set()
        # The keys of the commits that were made, oldest first.
        self.commits: list[str] = []
        # True if other content came in with a pull or a checkout. Those files are not in `lines`.
        self.has_switched = False

    @property
    def rewritten(self) -> list[str]:
        """The files that were there before, and changed."""
        return [path for path in self.lines if path not in self.created]


def scan(project: ProjectRoot, worktree: Worktree, now: WorktreeStatus) -> Scan | None:
    """Return the scan; None if git could not read the work tree."""
    if now.problem:
        return None
    hunks = _hunks(worktree, now, now.head, list(now.files))
    named: dict[str, str] = {}
    for path, content in now.files.items():
        name = worktree.redact(path)  # Redaction can give two paths one name.
        named[name] = f"{named[name]} {content}" if name in named else content
    checksums = [checksum for found in hunks.values() for checksum in found]
    return Scan(
        moment=now.moment,
        head=now.head,
        files=named,
        is_partial=bool(now.unlisted),
        hunks=checksums,
        reflog_size=_reflog_size(project),
    )


def difference(
    project: ProjectRoot, worktree: Worktree, before: Scan, now: WorktreeStatus
) -> Difference | None:
    """Return what changed since the scan; None if git could not read the work tree."""
    if now.problem:
        return None
    partial_at = before.moment if before.is_partial else None
    changed = worktree.changed(before.head, before.files, partial_at, now)
    found = Difference()
    found.commits, committed = _commits_since(project, worktree, before, now)
    if now.head != before.head:
        own = {*now.paths, *committed}
        found.has_switched = not own.issuperset(changed)
        changed = [path for path in changed if path in own]
    changed = [path for path in changed if not LEFT_BY_TOOLS.search(path)][:LISTED_FILES]
    hunks = _hunks(worktree, now, now.head if found.has_switched else before.head, changed)
    known = set(before.hunks)
    for path in changed:
        fresh = (line for checksum, line in hunks.get(path, {}).items() if checksum not in known)
        found.lines[path] = next(fresh, 0)
    found.created = {path for path in changed if path in now.untracked} - before.files.keys()
    return found


def _hunks(
    worktree: Worktree, now: WorktreeStatus, commit: str | None, paths: list[str]
) -> dict[str, dict[int, int]]:
    """Return, by path, the line of each part that differs from the commit, by its checksum."""
    tracked = [path for path in paths if path not in now.untracked][:_MOST_DIFFED]
    small = [p for p in tracked if files.size_of(os.path.join(worktree.root, p)) < _LARGEST_DIFFED]
    if commit is None or not small:
        return {}
    git = worktree.git("--literal-pathspecs")
    git.settings["core.quotePath"] = "false"
    plain = ("-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix")
    patch = storable(git.try_ask("diff-index", "-p", *plain, commit, "--", *small))
    hunks = {}
    for section in re.split(r"(?m)^diff --git ", patch)[1:]:
        if named := re.search(r"(?m)^\+\+\+ (.*?)\t?$", section):
            hunks[_unquoted(named[1])] = {
                zlib.crc32(f"{named[1]} {old} {text}".encode()): max(1, int(line))
                for old, line, text in re.findall(_HUNK, section)
            }
    return hunks


def _unquoted(name: str) -> str:
    """Return a patch's file name. git quotes one as C does, if it has a quote or a backslash."""
    if not name.startswith('"'):
        return name
    return name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")


def _commits_since(
    project: ProjectRoot, worktree: Worktree, before: Scan, now: WorktreeStatus
) -> tuple[list[str], set[str]]:
    """Return the keys of the commits that were made here since the scan, and their paths.

    HEAD's reflog tells a commit that was made from one that was pulled.
    """
    added = files.read(_reflog(project), before.reflog_size) if project.git_dir else b""
    if added is None:  # A reftable has no such file.
        moves = _MOST_COMMITS if now.head != before.head else 0
    else:
        moves = min(added.count(b"\n"), _MOST_COMMITS)
    if not moves:
        return [], set()
    from recovery.core.changes import AMENDED, commit_key

    layout = ("--format=%x01%gd%x02%gs%x02%at%x02%s", "--date=unix", "--encoding=UTF-8")
    listing = ("-z", "--name-only", "--no-renames", "--no-show-signature", *layout)
    output = storable(worktree.git().try_ask("log", "-g", f"-{moves}", *listing, "HEAD", "--"))
    keys, paths = [], set[str]()
    for entry in reversed(output.split("\x01")[1:]):
        header, *names = entry.split("\0")
        if found := re.fullmatch(r"(?s).*@\{(\d+)\}\x02(.*?)\x02(\d+)\x02(.*)", header):
            is_recent = added is not None or int(found[1]) >= int(before.moment)
            if is_recent and found[2].startswith(_MAKES_A_COMMIT):
                mark = AMENDED if found[2].startswith("commit (amend)") else ""
                keys.append(commit_key(int(found[3]), found[4]) + mark)
                paths.update(name.removeprefix("\n") for name in names)
    return keys, paths


def _reflog(project: ProjectRoot) -> str:
    return os.path.join(project.git_dir or "", "logs", "HEAD")


def _reflog_size(project: ProjectRoot) -> int:
    return files.size_of(_reflog(project)) if project.git_dir else 0
