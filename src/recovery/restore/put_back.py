"""Writing chosen versions into the work tree, after a point that holds what they replace."""

import os
import stat

from recovery.errors import Refusal
from recovery.restore import limits
from recovery.restore.make import make_point, status_now
from recovery.restore.points import BEFORE_RESTORE, Point, Series
from recovery.restore.scan import RESTORING
from recovery.restore.versions import Skipped, Version, held_now, ignored_now
from recovery.store import files
from recovery.store.layout import FOLDER


def put_back(series: Series, present: Point, versions: dict[str, Version | None]) -> Point:
    """Write each version, or remove the file for None. Return the point that undoes it.

    The caller holds the points' lock. A refusal comes before any change.
    """
    for path in versions:
        _check_place(series, path, versions)
    there = [path for path in versions if held_now(series, path) is not None]
    for path in sorted(ignored_now(series, present, there)):
        raise _would_lose(path, limits.IS_IGNORED)
    undo, _ = make_point(series, status_now(series), BEFORE_RESTORE, first=tuple(versions))
    for path in sorted(set(there) - undo.copies.keys()):
        raise _would_lose(path, undo.skipped.get(path, limits.IS_UNREADABLE))
    for path in [path for path, version in versions.items() if version is None]:
        if path in undo.copies:  # Removals make room first.
            files.remove(os.path.join(series.root, path))
    for path, version in versions.items():
        if version:
            _write(series.root, path, version)
    return undo


def _check_place(series: Series, path: str, versions: dict[str, Version | None]) -> None:
    parts = path.split("/")
    names = {part.lower().rstrip(". ") for part in parts}
    if os.path.isabs(path) or names & {"", ".git", "git~1"} or parts[0] == FOLDER:
        raise Refusal(f"{path} is no file of the project, so nothing was restored.")
    for depth in range(1, len(parts)):
        folder = "/".join(parts[:depth])
        is_there = os.path.lexists(os.path.join(series.root, folder))
        if folder in versions and versions[folder] is None:
            break  # It is removed first, and a plain folder is made in its place.
        if folder in versions or (is_there and not _is_plain_folder(series.root, folder)):
            if versions[path] is None:
                return
            raise Refusal(
                f"{folder} is a link or a file, and {path} would be written through it. "
                "Move it away, then try again. Nothing was restored."
            )
    is_folder = _is_plain_folder(series.root, path)
    if is_folder and versions[path] and not _is_emptied(series.root, path, versions):
        raise Refusal(
            f"{path} is now a folder. Move it away, then try again. Nothing was restored."
        )
    if isinstance(now := held_now(series, path), Skipped):
        raise _would_lose(path, now.reason)


def _is_emptied(root: str, folder: str, versions: dict[str, Version | None]) -> bool:
    """Return whether everything in the folder is a file that this restore removes."""
    names = (f"{folder}/{name}" for name in os.listdir(os.path.join(root, folder)))
    return all(
        versions.get(name, True) is None
        or (_is_plain_folder(root, name) and _is_emptied(root, name, versions))
        for name in names
    )


def _is_plain_folder(root: str, path: str) -> bool:
    """Return whether it is a folder that no link leads to."""
    place = os.path.normpath(os.path.join(root, path))
    return os.path.isdir(place) and os.path.realpath(place) == place


def _would_lose(path: str, reason: str) -> Refusal:
    return Refusal(
        f"{path} {reason}, so what it holds now cannot be kept. "
        "Move it away, then try again. Nothing was restored."
    )


def _write(root: str, path: str, version: Version) -> None:
    """Replace the file whole. With one temporary name, a second run clears a killed one's."""
    place = os.path.join(root, path)
    staged = os.path.join(os.path.dirname(place), RESTORING)
    os.makedirs(os.path.dirname(place), exist_ok=True)
    files.remove(staged)
    try:
        if version.is_link:
            os.symlink(os.fsdecode(version.content), staged)
        else:
            files.append(staged, version.content, sync=True)
            os.chmod(staged, stat.S_IMODE(version.mode) & 0o777)
        if _is_plain_folder(root, path):
            for folder, _, _ in os.walk(place, topdown=False):
                os.rmdir(folder)
        # A rename replaces a link, soft or hard, and never writes through it.
        files.rename(staged, place)
    finally:
        files.remove(staged)
