"""What a file held at a point, from its copy or else from the commit; and what it holds now."""

import os
import stat
from dataclasses import dataclass

from recovery.errors import Refusal
from recovery.git import Git, filterless_git
from recovery.nested_repositories import is_repository, submodule_of
from recovery.restore import limits
from recovery.restore.git_objects import attribute_of, ignored_among, repository_of
from recovery.restore.points import Point, Series, content_of, reason_to_skip, status_of
from recovery.store.layout import FOLDER

_SECONDS = 120
_SUBMODULE_MODE = 0o160000


@dataclass(frozen=True)
class Version:
    content: bytes
    mode: int

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)


@dataclass(frozen=True)
class Skipped:
    """A file that was or is there, and of which nothing is known but why."""

    reason: str


# None is for a file that does not exist.
Held = Version | Skipped | None


def held_now(series: Series, path: str) -> Held:
    status = status_of(series.root, path)
    if status is None:
        return None
    if reason := reason_to_skip(series.root, path, status):
        return Skipped(reason)
    return Version(content_of(series.root, path, status), status.st_mode)


def held_at(series: Series, point: Point, paths: list[str]) -> dict[str, Held]:
    held: dict[str, Held] = dict.fromkeys(paths)
    deleted, committed = set(point.deleted), []
    for path in paths:
        if copy := point.copies.get(path):
            content = series.home.content(copy.blob)
            held[path] = (
                Skipped(limits.IS_DAMAGED) if content is None else Version(content, copy.mode)
            )
        elif path not in deleted:
            reason = skipped_at(point, path) or ("" if point.is_whole else limits.IS_UNLISTED)
            held[path] = Skipped(reason) if reason else None
            # A folder's reason is for its untracked files.
            if point.is_whole and path not in point.skipped and not limits.has_secret_name(path):
                committed.append(path)
    for prefix, names in _by_repository(point, committed).items():
        top, head = os.path.join(series.root, prefix), point.heads.get(prefix)
        if head and is_repository(top, ""):
            held |= {prefix + name: one for name, one in _committed(top, head, names).items()}
        elif head:
            held |= {prefix + name: Skipped(limits.IS_UNLISTED) for name in names}
    return held


def skipped_at(point: Point, path: str) -> str | None:
    """Return why the point has no copy of the file, if it was passed over."""
    if limits.has_secret_name(path):
        return limits.IS_SECRET
    folders = (path[: index + 1] for index, character in enumerate(path) if character == "/")
    return next(filter(None, map(point.skipped.get, (path, *folders))), None)


def ignored_now(series: Series, present: Point, paths: list[str]) -> set[str]:
    ignored: set[str] = set()
    for prefix, names in _by_repository(present, paths if series.git_dir else []).items():
        git = Git(os.path.join(series.root, prefix), _SECONDS)
        # git refuses to be asked about what is in another repository.
        own = [name for name in names if not submodule_of(git.root, name)]
        ignored |= {prefix + name for name in ignored_among(git, own)}
    return ignored


def _by_repository(point: Point, paths: list[str]) -> dict[str, list[str]]:
    """Return the paths from the top of their repository, by that repository's prefix."""
    names: dict[str, list[str]] = {}
    for path in paths:
        prefix = repository_of(point.heads, path)
        names.setdefault(prefix, []).append(path.removeprefix(prefix))
    return names


def changed_paths(series: Series, old: Point, new: Point) -> list[str]:
    """Return every path that may differ between two points."""
    paths = {*old.paths, *(new.paths if old.is_whole else ())}
    paths -= {
        path
        for path, copy in old.copies.items()
        if path in new.copies and new.copies[path].version == copy.version
    }
    for prefix, head in new.heads.items():
        if head and old.is_whole and old.heads.get(prefix, head) != head:
            git = Git(os.path.join(series.root, prefix), _SECONDS)
            base = old.heads[prefix] or git.require("hash-object", "-t", "tree", "--stdin").strip()
            _require_commit(git, base)
            listing = git.require(
                "diff-tree", "-r", "-z", "--name-status", "--no-renames", base, head
            )
            fields = listing.split("\0")
            paths |= {
                prefix + name
                for change, name in zip(fields[:-1:2], fields[1::2], strict=True)
                # A committed file that is missing and not deleted is outside a sparse checkout.
                if change == "D" or status_of(series.root, prefix + name)
            }
    return sorted(path for path in paths if not path.startswith(f"{FOLDER}/"))


def _committed(top: str, head: str, names: list[str]) -> dict[str, Held]:
    """Return those files of the commit, with their line ends as a checkout would give them."""
    git, wanted = filterless_git(top, _SECONDS), set(names)
    _require_commit(git, head)
    drivers = attribute_of(git, names, "filter")
    held: dict[str, Held] = {}
    for row in git.require("ls-tree", "-r", "-z", head).split("\0")[:-1]:
        details, name = row.split("\t", 1)
        octal, _, blob = details.split()
        if (mode := int(octal, 8)) == _SUBMODULE_MODE:
            held |= _committed_in_submodule(top, name, blob, names)
        if name not in wanted or mode == _SUBMODULE_MODE:
            continue
        if name in drivers and f"filter.{drivers[name]}.required" in git.settings:
            held[name] = Skipped(limits.IS_FILTERED)
        elif (size := git.line("cat-file", "-s", blob)) is None:
            held[name] = Skipped(limits.IS_NOT_FETCHED)
        elif int(size) > limits.LARGEST_FILE:
            held[name] = Skipped(limits.IS_LARGE)
        else:
            how = ("blob",) if stat.S_ISLNK(mode) else ("--filters", f"--path={name}")
            held[name] = Version(git.feed(b"", "cat-file", *how, blob), mode)
    return held


def _committed_in_submodule(top: str, folder: str, head: str, names: list[str]) -> dict[str, Held]:
    inside = [name.removeprefix(f"{folder}/") for name in names if name.startswith(f"{folder}/")]
    if not (inside and is_repository(top, folder)):
        return {}
    found = _committed(os.path.join(top, folder), head, inside)
    return {f"{folder}/{name}": version for name, version in found.items()}


def _require_commit(git: Git, name: str) -> None:
    if git.ask("cat-file", "-e", name) is None:
        raise Refusal(
            f"The point was made on commit {name[:7]}, which git no longer has. "
            "Its uncommitted files can still be restored, by name."
        )
