"""Finding hosts' programs on this machine. Hooks import this only to build a brief."""

import os
import sys

from recovery.hosts.base import Host


def find_client(host: Host) -> str | None:
    """Return the path of the host's terminal client, if it has one and that is installed."""
    return find_on_path(host.launch.command[0]) if host.launch.command else None


def find_on_path(name: str) -> str | None:
    """Return the program's path, but never one in the current folder, where Windows looks first."""
    endings = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
    folders = filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return next((p for p in paths if os.path.isfile(p) and os.access(p, os.X_OK)), None)
