"""What a scan needs of git besides the status."""

import os
import re
from collections.abc import Iterable

from recovery.git import Git
from recovery.restore import limits
from recovery.store import files
from recovery.store.layout import innermost_project

_LOG_END = 8192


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


def attribute_of(git: Git, paths: list[str], name: str) -> dict[str, str]:
    """Return the value of one of git's attributes for each path that has it."""
    listing = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = os.fsdecode(git.feed(listing, "check-attr", "-z", "--stdin", name)).split("\0")
    values = zip(fields[:-1:3], fields[2::3], strict=True)
    return {path: value for path, value in values if value not in ("unspecified", "unset")}


def _lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))
