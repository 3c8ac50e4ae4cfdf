"""Resolving `--at` as people type it, or paste it from an editor or a stack trace."""

import os
import re

from recovery.git import Git, GitUnavailable
from recovery.operations.user_files import project_path
from recovery.store.layout import Store
from recovery.text import listed
from recovery.windows_paths import native_path

_PLACE = re.compile(
    r"""(?x) (?:File\ )? [@`'"]* (?:file://)?
    (?P<path>(?:(?:/|\\\\\?\\)?[A-Za-z]:(?=[\\/]))?[^:`'"\#]+?) [`'"]*
    (?: (?: :\ ? | \#L | \ ?\( | ,?\ \(?(?:line\ |L) ) (?P<line>\d+) (?P<rest>[-–:,]\ ?L?\d+)? \)?
      | (?P<symbol>::?\w.*?) )? [`'".,:]*"""
)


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
    try:
        listing = Git(store.root, 3).ask("ls-files", "-z", "-co", "--exclude-standard") or ""
    except GitUnavailable:
        return []
    names = sorted({name for name in listing.split("\0") if name})
    if not re.match(r"/|[A-Za-z]:/", path):
        return [name for name in names if name.endswith(f"/{path}")]
    inside = sorted((name for name in names if path.endswith(f"/{name}")), key=len)
    return inside[-1:]
