"""Reading and replacing the board and its backlog, whose editors take no lock."""

import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress

from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.edits import keep_copy
from recovery.store.layout import BACKLOG, BOARD, Store
from recovery.store.settings import Settings

# Larger than the largest board that is read, so that one can still be copied aside whole.
LARGEST_COPY = 16_000_000
_SAVE_IN_PROGRESS = 0.25
_REPLACED = ("cache", "replaced-boards")
_KEPT_NANOSECONDS = 3 * 10**9


def read_board(store: Store) -> bytes | None:
    """Return the board's bytes.

    An editor empties the file before it writes, so a freshly empty one is given a moment.
    """
    path = store.path(BOARD)
    deadline = time.monotonic() + _SAVE_IN_PROGRESS
    while (
        content := files.read(path, size=LARGEST_COPY + 1)
    ) == b"" and time.monotonic() < deadline:
        time.sleep(0.005)
    return content


def replace_board(store: Store, seen: bytes | None, fresh: bytes) -> bytes | None:
    """Replace the board if it still holds `seen`. Return any edit that came in between."""
    path = store.path(BOARD)
    staged = files.stage(path, fresh)
    if (found := read_board(store)) not in (seen, None):
        files.remove(staged)
        return found
    if found is not None and sys.platform != "win32":
        # An editor that opened the file just now writes to the old inode, so that is kept a while.
        with suppress(OSError):  # Not every file system has hard links.
            files.make_folder(store.path(*_REPLACED))
            name = f"{time.time_ns()}-{zlib.crc32(found):x}"
            os.link(path, store.path(*_REPLACED, name), follow_symlinks=False)
    files.move(staged, path)
    return None


def late_saves(store: Store, discard: bool = False) -> Iterator[bytes]:
    """Yield what editors wrote to a board after it was replaced, each text once.

    The replaced boards are removed once they are old or, with `discard`, at once.
    """
    for name in files.names_in(store.path(*_REPLACED)):
        path = store.path(*_REPLACED, name)
        made, _, checksum = name.partition("-")
        is_old = not made.isdecimal() or abs(time.time_ns() - int(made)) > _KEPT_NANOSECONDS
        content = files.read(path, size=LARGEST_COPY + 1) or b""
        # A writer that was killed before it replaced the board left a link to the live one.
        is_late = (
            content and checksum != f"{zlib.crc32(content):x}" and os.lstat(path).st_nlink == 1
        )
        if is_late:
            yield content
        if is_late or is_old or discard:
            files.remove(path)


def replace_backlog(
    store: Store, checkpoint: Checkpoint, settings: Settings, text: str | None
) -> str | None:
    """Write or remove the backlog. If it had been edited, return where a copy was kept."""
    path, fresh = store.path(BACKLOG), text.encode() if text else None
    found, kept = files.read(path), None
    if found and found != fresh and checkpoint.backlog not in (None, files.checksum(found)):
        kept = keep_copy(store, settings, BACKLOG, found)
    if fresh is None:
        files.remove(path)
    elif found != fresh:
        files.save(path, fresh)
    checkpoint.backlog = files.checksum(fresh)
    return kept
