"""Paths and files that the user names on the command line."""

import os

from recovery.errors import Refusal
from recovery.store.layout import Store, relative_to
from recovery.windows_paths import is_same_path, native_path, with_slashes

_PIECE = 1_000_000


def project_path(store: Store, path: str) -> str:
    """Return a path typed in a subfolder, or absolute, as the board spells it."""
    path = with_slashes(native_path(path))
    place = os.path.abspath(path)
    if is_same_path(place, resolved := os.path.realpath(place)):
        place = resolved  # On Windows, this has the letter case that is on the disk.
    is_from_here = os.path.isabs(path) or path.startswith(".") or os.path.lexists(place)
    has_folder_here = "/" in path and os.path.isdir(path.partition("/")[0])
    if not (is_from_here or has_folder_here):
        return path
    return (
        relative_to(store.root, place) or relative_to(store.root, os.path.realpath(place)) or path
    )


def read_file(path: str, largest: int) -> bytes:
    """Return a file's bytes, or refuse if it has more than `largest`."""
    if os.path.isdir(path):  # Windows would call it a matter of permission.
        raise Refusal(f"{path} is a directory. Name a file.")
    # In pieces, since one read would reserve `largest` bytes whatever the file's size.
    content = bytearray()
    with open(path, "rb") as file:
        is_too_large = os.fstat(file.fileno()).st_size > largest
        while not is_too_large and (piece := file.read(_PIECE)):
            content += piece
            is_too_large = len(content) > largest
    if is_too_large:
        raise Refusal(
            f"{path} is over {largest // 1_000_000} MB, which is more than recover reads. Split it."
        )
    return bytes(content)
