"""Paths and files that the user names on the command line."""

import os

from recovery.errors import Refusal
from recovery.store.layout import Store, relative_to


def project_path(store: Store, path: str) -> str:
    """Return a path typed in a subfolder, or absolute, as the board spells it."""
    place = os.path.abspath(path)
    is_from_here = os.path.isabs(path) or path.startswith(".") or os.path.lexists(place)
    has_folder_here = "/" in path and os.path.isdir(path.partition("/")[0])
    if not (is_from_here or has_folder_here):
        return path
    return (
        relative_to(store.root, place) or relative_to(store.root, os.path.realpath(place)) or path
    )


def read_file(path: str, largest: int) -> bytes:
    with open(path, "rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise Refusal(
            f"{path} is over {largest // 1_000_000} MB, which is more than recover reads. Split it."
        )
    return content
