"""Reading and replacing the board and its backlog, whose editors take no lock."""

import os
import sys
import time

from recovery.store import files
from recovery.store.checkpoint import Checkpoint
from recovery.store.edits import keep_copy
from recovery.store.layout import BACKLOG, BOARD, Store
from recovery.store.settings import Settings

# Larger than the largest board that is read, so that one can still be copied aside whole.
LARGEST_COPY = 16_000_000
_SAVE_IN_PROGRESS = 0.25


def read_board(store: Store) -> bytes | None:
    """An editor empties the file before it writes, so a freshly empty one is given a moment."""
    path = store.path(BOARD)
    deadline = time.monotonic() + _SAVE_IN_PROGRESS
    while (
        content := files.read(path, size=LARGEST_COPY + 1)
    ) == b"" and time.monotonic() < deadline:
        time.sleep(0.005)
    return content


def replace_board(store: Store, seen: bytes | None, fresh: bytes) -> bytes | None:
    """Replaces the board if it still holds `seen`. Returns any edit that came in between."""
    path = store.path(BOARD)
    staged = files.stage(path, fresh)
    if (found := read_board(store)) not in (seen, None):
        files.remove(staged)
        return found
    if found is None or sys.platform == "win32":
        files.move(staged, path)
        return None
    # An editor that opened the file just now writes to the old inode, so that is read once more.
    with open(files.open_file(path, os.O_RDONLY), "rb") as replaced:
        files.move(staged, path)
        deadline = time.monotonic() + _SAVE_IN_PROGRESS
        while (
            not (late := replaced.read(LARGEST_COPY + 1)) and seen and time.monotonic() < deadline
        ):
            time.sleep(0.005)
    return late if late and late != seen else None


def replace_backlog(
    store: Store, checkpoint: Checkpoint, settings: Settings, text: str | None
) -> str | None:
    """Returns where a copy was kept, if the file had been edited."""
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
