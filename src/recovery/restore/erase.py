"""Removing the copies that hold a text, for `forget --match`."""

import os
from contextlib import suppress

from recovery.restore import limits
from recovery.restore.objects import Objects, locked
from recovery.restore.points import point_path, points_in, save_point
from recovery.restore.prune import all_points_folders, remove_unused_objects
from recovery.restore.turn_note import points_home
from recovery.store.layout import ProjectRoot
from recovery.workspace.eraser import Erased, Eraser

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252", "cp1251")
_READ_AT_ONCE = 50


def erase_from_points(project: ProjectRoot, eraser: Eraser, result: Erased) -> None:
    """Take each copy out of its points that has the text in its content or its name."""
    if project.git_dir is None or not os.path.isdir(points_home(project)):
        return
    with locked(project):
        found = [(f, point) for f in all_points_folders(project) for point in points_in(f)]
        blobs = {copy.blob for _, point in found for copy in point.copies.values()}
        holding = _holding(Objects(project, 600), sorted(blobs), eraser)

        def is_plain(path: str) -> bool:
            return not any(spelling in path for spelling in eraser.spellings)

        for folder, point in found:
            before = repr(point)
            for path in [p for p, copy in point.copies.items() if copy.blob in holding]:
                point.skipped[path] = limits.IS_ERASED
                del point.copies[path]
            for named in (point.copies, point.skipped, point.discarded, point.heads):
                for path in [path for path in named if not is_plain(path)]:
                    del named[path]
            for paths in (point.deleted, point.restored):
                paths[:] = filter(is_plain, paths)
            if repr(point) != before:
                save_point(folder, point)
                result.files.append(point_path(folder, point.number))
        remove_unused_objects(project)


def _holding(objects: Objects, blobs: list[str], eraser: Eraser) -> set[str]:
    """Return the ids of those that hold the text, or cannot be read."""
    spelled = set()
    for spelling in eraser.spellings:
        for encoding in _ENCODINGS:
            with suppress(UnicodeEncodeError):
                spelled.add(spelling.encode(encoding))
    return {
        blob
        for start in range(0, len(blobs), _READ_AT_ONCE)
        for blob, content in objects.contents(blobs[start : start + _READ_AT_ONCE])
        if content is None or any(text in content for text in spelled)
    }
