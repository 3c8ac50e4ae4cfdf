"""Asking a host's program for its version."""

import os
import re
import shutil
import subprocess
from functools import cache

from recovery.hosts.base import Host
from recovery.store.layout import relative_to

Version = tuple[int, ...]
_WAIT = 10


def client_version(host: Host, root: str) -> Version | None:
    """Return the version of the client on PATH. None, where it is unknown, counts as the newest."""
    program = next(filter(None, map(shutil.which, host.installation.programs)), None)
    if program is None or _is_in_project(program, root):
        return None
    return _version_of(program, os.stat(program).st_mtime_ns)


def spelled(version: Version) -> str:
    return ".".join(map(str, version))


def _is_in_project(program: str, root: str) -> bool:
    """Return whether it may have come with a clone. Windows looks there whatever PATH says."""
    # User scope may be set up from the home folder, which is no project.
    is_home = relative_to(root, os.path.realpath(os.path.expanduser("~"))) is not None
    return not os.path.isabs(program) or (not is_home and relative_to(root, program) is not None)


@cache
def _version_of(program: str, _changed_at: int) -> Version | None:
    try:
        done = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_WAIT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    found = re.search(rb"(?m)^(?:[\w-]+ )?(\d{1,6})\.(\d{1,6})\.(\d{1,6})\b", done.stdout)
    version = tuple(map(int, found.groups())) if found else ()
    return version if any(version) else None  # A build from source says 0.0.0.
