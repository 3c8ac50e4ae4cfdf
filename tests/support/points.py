"""Looking into a project's restore points, and pruning them in this process."""

import re
import shlex
import time
import zlib
from pathlib import Path

from recovery.restore.home import Home
from recovery.restore.prune import prune


def points_home(project):
    pointer = project.root / ".git/recover/points-folder"
    return Path(pointer.read_text()) if pointer.exists() else project.home / "none"


def copies(project):
    found = points_home(project).glob("objects/??/*")
    return sorted(zlib.decompress(path.read_bytes()).partition(b"\0")[2] for path in found)


def prune_now(project, days_later=0):
    prune(Home(str(points_home(project))), time.time() + days_later * 86400)


def offered_command(text):
    return shlex.split(re.search(r"(?:back|undo): recover ([^\n(]*)", text)[1])


def killed_at_rename(count):
    """Return a patch that kills the process just before that rename of a file."""
    return (
        "import itertools, os, sys; renames = itertools.count(1)\n"
        "def watch(event, args):\n"
        f"    if event == 'os.rename' and '.pyc' not in str(args) and next(renames) == {count}:\n"
        "        os.kill(os.getpid(), 9)\n"
        "sys.addaudithook(watch)"
    )
