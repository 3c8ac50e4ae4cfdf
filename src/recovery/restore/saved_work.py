"""What git has of a work tree's work: its new commits and stashes, and its history."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from recovery.git import Git
from recovery.restore import limits
from recovery.restore.points import Point
from recovery.store import files
from recovery.store.layout import innermost_project, read_line

# Where git keeps the changes that it stashed by itself, during a rebase or a merge.
_AUTOSTASHES = ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")
# The entries of HEAD's reflog that commit what is in the work tree, as a pull or a reset does not.
_COMMITS_WORK = r"commit|rebase[^:]*\((?:continue|amend)\)|am\b"
_MOST_ENTRIES = "-200"
_MOST_PATHS = 100
_LOG_END = 8192
_CHANGES = ("--format=", "--raw", "--no-abbrev", "--no-renames", "--root", "-z", "-m")


@dataclass
class Saved:
    """What was committed or stashed since a point, by path."""

    # The id of the newest committed content; and the stash that has the file.
    committed: dict[str, str] = field(default_factory=dict)
    stashed: dict[str, str] = field(default_factory=dict)
    # The new commits themselves.
    commits: list[str] = field(default_factory=list)


def saved_since(git: Git, point: Point, prefix: str) -> Saved:
    """Return what the repository at `prefix` has saved. Its paths are from its own top."""
    head = point.heads.get(prefix)

    def is_new(name: str, made: str) -> bool:
        return int(made) >= int(point.moment) and name != head and name not in point.just_made

    moves = _entries(git, "--walk-reflogs", "HEAD")
    own = [entry for entry in moves if re.match(_COMMITS_WORK, entry[3])]
    # With no reflog, any new commit of the branch is taken to have been made here.
    made_here = own if moves else _entries(git, "HEAD")
    saved = Saved(commits=[name for name, made, *_ in made_here if is_new(name, made)])
    saved.committed = dict(reversed(_changes_in(git, saved.commits)))
    heads = {head, *(name for name, *_ in moves)}
    for name, made, parents, _ in _entries(git, "--walk-reflogs", "refs/stash"):
        base, *others = parents.split()
        if is_new(name, made) and base in heads:  # Its other parents: the index, untracked files.
            saved.stashed |= {path: name for path, _ in _changes_in(git, [name, *others])}
    for name in _autostashes(git):
        saved.stashed |= {path: name for path, _ in _changes_in(git, [name])}
    return saved


def stashes(git: Git) -> set[str]:
    listed = _entries(git, "--walk-reflogs", "refs/stash")
    return {*(name for name, *_ in listed), *_autostashes(git)}


def versions_in_history(git: Git, paths: list[str]) -> set[tuple[str, str]]:
    """Return each path with the id of each content that a branch's latest commits gave it."""
    named = [f":(literal){path}" for path in paths[:_MOST_PATHS]]
    starts = ("--branches", "--remotes", "--tags", "--ignore-missing", "HEAD")
    return set(_changes(git, _MOST_ENTRIES, *starts, "--", *named)) if named else set()


def blobs_named(git: Git, names: list[str]) -> list[bytes | None]:
    """Return the content of each object; None for one that is missing, too large or no file."""
    usable = [name for name in names if name.isprintable()]
    answers = git.feed(_lines(usable), "cat-file", "--batch-check=%(objecttype) %(objectsize)")
    rows = zip(usable, answers.split(b"\n"), strict=False)
    sizes = {name: int(row[5:]) for name, row in rows if re.fullmatch(rb"blob \d+", row)}
    sizes = {name: size for name, size in sizes.items() if size <= limits.LARGEST_FILE}
    output = git.feed(_lines(sizes), "cat-file", "--batch") if sizes else b""
    contents, position = {}, 0
    for name, size in sizes.items():
        start = output.index(b"\n", position) + 1
        contents[name], position = output[start : start + size], start + size + 1
    return [contents.get(name) for name in names]


def just_made(root: str, prefixes: list[str], moment: float) -> list[str]:
    """Return the commits and stashes of the last second, from the ends of git's logs."""
    made = []
    for project in (innermost_project(os.path.join(root, prefix)) for prefix in prefixes):
        for folder, name in ((project.git_dir, "HEAD"), (project.common_dir, "refs/stash")):
            path = os.path.join(folder or root, "logs", name)
            end = files.read(path, max(0, files.size_of(path) - _LOG_END)) or b""
            moves = re.findall(rb"(?m)^\w+ (\w+) .*?> (\d+) [-+]\d+\t", end)
            made += [commit.decode() for commit, at in moves if int(at) >= int(moment) - 1]
    return sorted(set(made))


def repository_of(prefixes: Iterable[str], path: str) -> str:
    """Return the prefix of the innermost repository that holds the path."""
    return max((prefix for prefix in prefixes if path.startswith(prefix)), key=len, default="")


def ignored_among(git: Git, paths: list[str]) -> set[str]:
    listing = os.fsencode("".join(f"./{path}\0" for path in paths))
    found = git.feed(listing, "check-ignore", "-z", "--stdin", may_say_no=True) if paths else b""
    return {name[2:] for name in os.fsdecode(found).split("\0")[:-1]}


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


def _lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))
