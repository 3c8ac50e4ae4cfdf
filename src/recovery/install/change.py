"""One change to one of the user's files, and writing it."""

import difflib
import os
import stat
from dataclasses import dataclass

from recovery.errors import Refusal
from recovery.store import files


@dataclass
class Change:
    path: str
    before: str | None
    after: str | None

    @property
    def verb(self) -> str:
        return "created" if self.before is None else "removed" if self.after is None else "changed"

    def diff(self, name: str) -> str:
        old, new = ((text or "").splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(old, new, name, name, lineterm="", n=2))


def check_writable(path: str) -> None:
    place = os.path.realpath(path)
    while not os.path.exists(place):
        place = os.path.dirname(place)
    is_blocked = place != os.path.realpath(path) and not os.path.isdir(place)
    if is_blocked or not os.access(place, os.W_OK):
        raise Refusal(
            f"{place} is {'not a folder' if is_blocked else 'not writable'}, "
            "so no config was changed. Correct that, then try again."
        )


def write(change: Change) -> None:
    """Write or remove the file, through links, keeping its mode, owner and hard links."""
    path = os.path.realpath(change.path)
    if change.after is None:
        files.remove(path)
        return
    content = change.after.encode("utf-8", "surrogateescape")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    status = os.stat(path) if change.before is not None else None
    staged = files.stage(path, content, sync=True, mode=files.PRIVATE if status else files.SHARED)
    fresh = os.stat(staged)
    if status and (
        status.st_nlink > 1 or (status.st_uid, status.st_gid) != (fresh.st_uid, fresh.st_gid)
    ):
        with open(path, "r+b") as file:
            file.write(content)
            file.truncate()
        files.remove(staged)
        return
    if status:
        os.chmod(staged, stat.S_IMODE(status.st_mode))
    files.move(staged, path)
