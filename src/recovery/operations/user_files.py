"""Paths, places and files that the user names on the command line."""

import os
import re

from recovery.errors import Refusal
from recovery.git import Git
from recovery.store.layout import Store, relative_to
from recovery.text import listed
from recovery.windows_paths import is_same_path, native_path, with_slashes

_LARGEST = 8_000_000
_PLACE = re.compile(
    r"""(?x) (?:File\ )? [@`'"]* (?:file://)?
    (?P<path>(?:(?:/|\\\\\?\\)?[A-Za-z]:(?=[\\/]))?[^:`'"\#]+?) [`'"]*
    (?: (?: :\ ? | \#L | \ ?\( | ,?\ \(?(?:line\ |L) ) (?P<line>\d+) (?P<rest>[-–:,]\ ?L?\d+)? \)?
      | (?P<symbol>::?\w.*?) )? [`'".,:]*"""
)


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


def read_file(path: str) -> bytes:
    if os.path.isdir(path):  # Windows would call it a matter of permission.
        raise Refusal(f"{path} is a directory. Name a file.")
    with open(path, "rb") as file:
        content = file.read(_LARGEST + 1)
    if len(content) > _LARGEST:
        raise Refusal(
            f"{path} is over {_LARGEST // 1_000_000} MB, which is more than recover reads. "
            "Split it."
        )
    return content


def resolve_place(store: Store, typed: str) -> tuple[str, str | None]:
    """Return the place as `FILE:LINE` from the top of the work tree, and a warning if none is.

    Words such as "the checkout form" come back as they are.
    """
    found = None if re.match(r"https?://", typed) else _PLACE.fullmatch(typed.strip()[:1000])
    if found is None:
        return typed, None
    path = native_path(found["path"])
    if not os.path.lexists(path):
        path = path.replace("\\", "/")
    path = project_path(store, path)
    rest = (found["rest"] or "").replace(",", ":").replace("L", "").replace(" ", "")
    ending = f":{found['line']}{rest}" if found["line"] else found["symbol"] or ""
    if os.path.lexists(os.path.join(store.root, path)):
        return path + ending, None
    matches = _files_ending_like(store, path)
    if len(matches) == 1:
        return matches[0] + ending, None
    if not found["line"] and (" " in path or not re.search(r"[./]", path)):
        return typed, None
    cause = f"could be {listed(matches)}" if matches else "does not exist"
    return path + ending, f"{path} {cause}. It was noted all the same."


def _files_ending_like(store: Store, path: str) -> list[str]:
    """Return the files that end in a relative path, or that another machine's path ends in."""
    listing = Git(store.root, 3).try_ask("ls-files", "-z", "-co", "--exclude-standard")
    names = sorted({name for name in listing.split("\0") if name})
    if not re.match(r"/|[A-Za-z]:/", path):
        return [name for name in names if name.endswith(f"/{path}")]
    inside = sorted((name for name in names if path.endswith(f"/{name}")), key=len)
    return inside[-1:]
