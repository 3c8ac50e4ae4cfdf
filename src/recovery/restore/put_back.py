"""Writing chosen versions into the work tree, after a point that holds what they replace."""

import os
import stat

from recovery.errors import Refusal
from recovery.restore import limits
from recovery.restore.make import make_point
from recovery.restore.points import BEFORE_RESTORE, Point, point_path
from recovery.restore.turn_note import load_note, points_folder
from recovery.restore.versions import Skipped, Version, held_now, ignored_among
from recovery.store import files
from recovery.store.layout import FOLDER, ProjectRoot

_SECONDS = 120


def put_back(project: ProjectRoot, present: Point, versions: dict[str, Version | None]) -> Point:
    """Write each version, or remove the file for None. Return the point that undoes it.

    The caller holds the points' lock. A refusal comes before any change.
    """
    for path in versions:
        _check_place(project, path, versions)
    there = [path for path in versions if held_now(project, path) is not None]
    for path in sorted(ignored_among(project, present, there)):
        raise _would_lose(path, limits.IS_IGNORED)
    note = load_note(project)
    undo = make_point(project, note, BEFORE_RESTORE, _SECONDS, tuple(versions))
    assert undo is not None
    note.told, note.is_due = undo.number, True
    staged = {}
    try:
        note.save(project)
        for number, (path, version) in enumerate(versions.items()):
            if version:
                staged[path] = _stage(project.root, path, version, number)
    except OSError:
        for temporary in (*staged.values(), point_path(points_folder(project), undo.number)):
            files.remove(temporary)
        raise
    for path in sorted(versions, key=lambda path: path in staged):  # Removals make room first.
        place = os.path.join(project.root, path)
        if path not in staged:
            files.remove(place)
            continue
        os.makedirs(os.path.dirname(place), exist_ok=True)
        if _is_plain_folder(project.root, path):
            for folder, _, _ in os.walk(place, topdown=False):
                os.rmdir(folder)
        # A rename replaces a link, soft or hard, and never writes through it.
        files.move(staged[path], place)
    return undo


def _check_place(project: ProjectRoot, path: str, versions: dict[str, Version | None]) -> None:
    parts = path.split("/")
    names = {part.lower().rstrip(". ") for part in parts}
    if os.path.isabs(path) or names & {"", ".git", "git~1"} or parts[0] == FOLDER:
        raise Refusal(f"{path} is no file of the project, so nothing was restored.")
    for depth in range(1, len(parts)):
        folder = "/".join(parts[:depth])
        is_there = os.path.lexists(os.path.join(project.root, folder))
        if folder in versions and versions[folder] is None:
            break  # It is removed first, and a plain folder is made in its place.
        if folder in versions or (is_there and not _is_plain_folder(project.root, folder)):
            if versions[path] is None:
                return
            raise Refusal(
                f"{folder} is a link or a file, and {path} would be written through it. "
                "Move it away, then try again. Nothing was restored."
            )
    is_folder = _is_plain_folder(project.root, path)
    if is_folder and versions[path] and not _is_emptied(project.root, path, versions):
        raise Refusal(
            f"{path} is now a folder. Move it away, then try again. Nothing was restored."
        )
    if isinstance(now := held_now(project, path), Skipped):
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


def _stage(root: str, path: str, version: Version, number: int) -> str:
    """Write the version under a temporary name, in the nearest plain folder on its way."""
    folder = os.path.dirname(path)
    while folder and not _is_plain_folder(root, folder):
        folder = os.path.dirname(folder)
    name = os.path.join(root, folder, f".recover-{number}")
    if version.is_link:
        os.symlink(os.fsdecode(version.content), link := f"{name}.{os.getpid()}.tmp")
        return link
    staged = files.stage(name, version.content, sync=True)
    os.chmod(staged, stat.S_IMODE(version.mode) & 0o777)
    return staged
