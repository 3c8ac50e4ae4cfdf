"""Running recover on a pseudo-terminal."""

import os
import select
import struct
from contextlib import contextmanager

import pytest


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self.descriptor = process, descriptor

    def resize(self, columns):
        import fcntl
        import termios

        fcntl.ioctl(self.descriptor, termios.TIOCSWINSZ, struct.pack("4H", 30, columns, 0, 0))

    def read_until(self, text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.descriptor], [], [], 60)[0], seen
            seen += os.read(self.descriptor, 65536)
        return seen.decode(errors="replace")


@contextmanager
def on_a_terminal(project, *args, **env):
    pytest.importorskip("termios", reason="needs POSIX")
    ours, theirs = os.openpty()
    Terminal(None, ours).resize(80)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with project.spawn(*args, env={"TERM": "xterm-256color", **env}, **streams) as process:
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
