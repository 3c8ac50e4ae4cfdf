"""Things that happen to a store: backups, flipped bits, full disks and kills."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.support.system import POSIX, require

KILLER = str(Path(__file__).with_name("kill_at_step.py"))


def back_up(project):
    """As `cp -a` does, with the files' times."""
    return shutil.copytree(project.store, Path(tempfile.mkdtemp(dir=project.root.parent), "store"))


def put_back(project, backup):
    shutil.rmtree(project.store)
    shutil.copytree(backup, project.store)


def flip_bit(path, place, bit, keep_time=False):
    before, content = path.stat(), bytearray(path.read_bytes())
    content[place % len(content)] ^= 1 << bit
    path.write_bytes(content)
    if keep_time:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def room_for(size):
    """A file size limit fails a write half way, as a full disk does, and needs no root."""
    return limited("RLIMIT_FSIZE", size)


def memory_of(size):
    return limited("RLIMIT_AS", size)


def limited(name, size):
    """Return the options that start a process under that resource limit."""
    require(POSIX)
    import resource

    return {"preexec_fn": lambda: resource.setrlimit(getattr(resource, name), (size, size))}


def killed_at(project, step, *arguments, **options):
    """Run recover until its Nth change to a file."""
    require(POSIX)
    return project.execute([sys.executable, KILLER, str(step), *arguments], **options)
