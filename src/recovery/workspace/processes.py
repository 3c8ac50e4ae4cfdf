"""What the system says of a process. On Linux it reads /proc, as psutil is slow to import."""

import os
import sys
from collections.abc import Iterator

from recovery.lean_dataclass import lean_dataclass

# Places in /proc/PID/stat, counted from the field after the name.
_STATE, _PARENT, _START = 0, 1, 19


@lean_dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    name: str
    started: float
    is_zombie: bool


def process_with(pid: int) -> Process | None:
    """Return the process; None if there is none. Raise OSError if it cannot be seen."""
    if sys.platform != "linux":
        return _from_psutil(pid)
    booted = int(_read("/proc/stat").partition("\nbtime ")[2].split()[0])
    try:
        opening, _, rest = _read(f"/proc/{pid}/stat").rpartition(")")
    except (FileNotFoundError, ProcessLookupError):
        return None
    fields = rest.split()
    started = booted + int(fields[_START]) / os.sysconf("SC_CLK_TCK")
    name = opening.partition("(")[2]
    return Process(pid, int(fields[_PARENT]), name, started, fields[_STATE] == "Z")


def arguments_of(pid: int) -> list[str]:
    """Return a process's command line. Raise OSError if it is gone or cannot be seen."""
    if sys.platform == "linux":
        words = _read(f"/proc/{pid}/cmdline").rstrip("\0").split("\0")
        # A program that sets its own title leaves one text, with spaces between the words.
        return words[0].split() if len(words) == 1 else words
    import psutil

    try:
        return psutil.Process(pid).cmdline()
    except psutil.Error as error:
        raise OSError(str(error)) from error


def ancestors_of(pid: int) -> Iterator[Process]:
    """Yield a process's ancestors, the parent first. Raise OSError at one that cannot be seen."""
    child, seen = process_with(pid), {0, pid}
    while child and child.parent not in seen:
        parent = process_with(child.parent)
        # A parent's id may have gone to a later process.
        if parent is None or parent.started > child.started:
            return
        yield parent
        seen.add(parent.pid)
        child = parent


def _from_psutil(pid: int) -> Process | None:
    import psutil

    try:
        found = psutil.Process(pid)
        is_zombie = found.status() == psutil.STATUS_ZOMBIE
        return Process(pid, found.ppid(), found.name(), found.create_time(), is_zombie)
    except psutil.NoSuchProcess:
        return None
    except psutil.Error as error:
        raise OSError(str(error)) from error


def _read(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.read())
