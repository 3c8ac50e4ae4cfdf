"""The private object store. It has no refs: an object stays while a point's file names it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from recovery.git import Git
from recovery.restore.turn_note import points_folder, points_home
from recovery.store import files
from recovery.store.layout import ProjectRoot
from recovery.store.lock import COMMAND_WAIT, Lock


@contextmanager
def locked(project: ProjectRoot, wait: float = COMMAND_WAIT) -> Iterator[None]:
    """Hold the lock of all the repository's points, making their folders if need be."""
    home = points_home(project)
    for folder in (home, points_folder(project), *(f"{home}/{n}" for n in ("objects", "refs"))):
        files.make_folder(folder)
    with Lock(os.path.join(home, "lock"), wait):
        if not files.size_of(os.path.join(home, "HEAD")):
            files.save(os.path.join(home, "HEAD"), b"ref: refs/heads/none\n")
        yield


class Objects:
    def __init__(self, project: ProjectRoot, seconds: float = 60) -> None:
        self.folder = os.path.join(points_home(project), "objects")
        options = (f"--git-dir={points_home(project)}", "-c", "core.looseCompression=1")
        self._git = Git(project.root, seconds, options)

    def add(self, places: list[str], is_kept: bool = True) -> list[str]:
        """Return the id of each file's bytes, or of a link's target. `is_kept` stores them too."""
        if not places:
            return []
        links = {place: index for index, place in enumerate(places) if os.path.islink(place)}
        if not links:
            return self._hash(places, is_kept)
        import tempfile

        with tempfile.TemporaryDirectory(dir=self.folder if is_kept else None) as scratch:
            sources = list(places)
            for place, index in links.items():
                sources[index] = os.path.join(scratch, str(index))
                files.append(sources[index], os.fsencode(os.readlink(place)))
            return self._hash(sources, is_kept)

    def _hash(self, sources: list[str], is_kept: bool) -> list[str]:
        hashing = ("hash-object", *["-w"] * is_kept, "--no-filters", "--stdin-paths")
        listing = b"".join(quoted_path(source) + b"\n" for source in sources)
        return self._git.feed(listing, *hashing).decode().split()

    def contents(self, blobs: list[str]) -> Iterator[tuple[str, bytes | None]]:
        """Yield each id with its bytes, or with None if the object is missing or damaged."""
        output = self._git.feed("".join(f"{b}\n" for b in blobs).encode(), "cat-file", "--batch")
        position = 0
        for blob in blobs:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            position = start + int(size) + 1 if size.isdigit() else start
            yield blob, output[start : position - 1] if size.isdigit() else None

    def path_of(self, blob: str) -> str:
        return os.path.join(self.folder, blob[:2], blob[2:])

    def sizes(self) -> dict[str, int]:
        """Return the bytes on the disk of each file in the store, by its path."""
        walked = os.walk(self.folder)
        paths = (os.path.join(folder, name) for folder, _, names in walked for name in names)
        return {path: files.size_of(path) for path in paths}


def quoted_path(path: str) -> bytes:
    """Return a path as git reads it from a line of input."""
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    return b'"%b"' % escaped.replace(b"\n", b"\\n").replace(b"\r", b"\\r")
