"""The list of this machine's projects: paths, and nothing else. No failure here is an error."""

import json
import os
from contextlib import suppress

from recovery.store import files
from recovery.text import can_be_a_path


def list_path() -> str:
    import platformdirs

    return os.path.join(platformdirs.user_data_dir("recover", appauthor=False), "projects.jsonl")


def listed_projects() -> list[str]:
    found = []
    for line in (files.read(list_path()) or b"").splitlines():
        with suppress(ValueError, RecursionError):
            found.append(json.loads(line))
    paths = (path for path in found if isinstance(path, str) and os.path.isabs(path))
    return list(dict.fromkeys(filter(can_be_a_path, paths)))


def remember_project(root: str) -> None:
    with suppress(OSError):
        if root not in listed_projects():
            os.makedirs(os.path.dirname(list_path()), 0o700, exist_ok=True)
            # The first line end closes a line that was left unfinished.
            files.append(list_path(), f"\n{json.dumps(root)}\n".encode())


def drop_projects(roots: list[str]) -> None:
    """Take them off the list. An empty list is removed, with the folders that it leaves empty."""
    with suppress(OSError):
        listed = listed_projects()
        if kept := [root for root in listed if root not in roots]:
            if kept != listed:
                files.save(list_path(), "".join(f"{json.dumps(root)}\n" for root in kept).encode())
        elif listed:
            files.remove(list_path())
            folder, home = os.path.dirname(list_path()), os.path.expanduser("~")
            while folder.startswith(os.path.join(home, "")):
                os.rmdir(folder)
                folder = os.path.dirname(folder)
