"""Copying the files that a tool writes. This is on the light hook path, and scans nothing."""

import os
import sys

from recovery.errors import Refusal
from recovery.nested_repositories import GIT_REDIRECTS, submodule_of
from recovery.quick_start import signal
from recovery.restore import limits
from recovery.restore.points import (
    BEFORE_A_TOOL,
    BEFORE_REMOVAL,
    COPIED,
    Copy,
    Point,
    Series,
    content_of,
    reason_to_skip,
    status_of,
)
from recovery.time_limit import TimeLimit

_REMEMBERED = 300
_GIT_SECONDS = 3


def copy_written(series: Series, paths: list[str], reason: str) -> Point:
    """Add a point with those of the files whose state is news. The caller holds the lock."""
    point, note = Point(reason), series.note
    has_new_rules = any(path.endswith(".gitignore") for path in (*note.written, *paths))
    for path in paths:
        # A file with a copy from this turn was not ignored then, and git need not be asked again.
        is_cleared = note.written.get(path, "").startswith(COPIED) and not has_new_rules
        _copy(series, path, point, is_cleared)
        state = point.state_of(path)
        is_same = note.written.pop(path, None) == state
        note.written[path] = state
        if is_same and reason != BEFORE_REMOVAL:
            point.drop(path)
    note.written = dict(list(note.written.items())[-_REMEMBERED:])
    if point.paths:
        point.turn_start = 0 if reason in BEFORE_A_TOOL else note.start
        series.append(point)
        note.start = note.start or point.number
    return point


def _copy(series: Series, path: str, point: Point, is_cleared: bool) -> None:
    status = status_of(series.root, path)
    if status is None:
        point.deleted.append(path)
    elif not is_cleared and _is_ignored(series.root, path):
        point.skip(path, limits.IS_IGNORED, status)
    elif reason := reason_to_skip(series.root, path, status):
        point.skip(path, reason, status)
    elif series.home.ledger.bytes + status.st_size > limits.LARGEST_STORE * limits.ROOM_FOR_WORK:
        point.skip(path, limits.IS_SURPLUS, status)
    else:
        content = content_of(series.root, path, status)
        point.copies[path] = Copy(series.home.add(content), status.st_mode, len(content))


def _is_ignored(root: str, path: str) -> bool:
    """Ask the innermost repository. The index is slow to read, so only a match is checked by it."""
    if inner := submodule_of(root, path):
        return _is_ignored(os.path.join(root, inner), path[len(inner) + 1 :])
    question = ["git", "-C", root, "-c", "core.fsmonitor=false", "check-ignore", "--quiet"]
    return _says_yes([*question, "--no-index", f"./{path}"]) and _says_yes([*question, f"./{path}"])


def _says_yes(command: list[str]) -> bool:
    """Run git and return whether it exits 0. Importing `subprocess` takes longer than git does."""
    too_slow = Refusal("git did not say in time whether the file is ignored.")
    environment = {name: value for name, value in os.environ.items() if name not in GIT_REDIRECTS}
    if sys.platform == "win32":
        import subprocess

        null = subprocess.DEVNULL
        try:
            code = subprocess.call(
                command, env=environment, stdout=null, stderr=null, timeout=_GIT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise too_slow from None
        return code == 0
    silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    process = os.posix_spawnp("git", command, environment, file_actions=silenced)
    try:
        with TimeLimit(_GIT_SECONDS, too_slow, by_the_clock=True):
            return os.waitpid(process, 0)[1] == 0
    except Refusal:  # The hook's own deadline is one too.
        # It is not waited for: on a stalled disk, even a killed process does not end.
        os.kill(process, signal.SIGKILL)
        raise
