"""Running recover on a pseudo-terminal."""

import os
import select
import struct
import time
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
        seen, deadline = b"", time.monotonic() + 60
        while text.encode() not in seen:
            left = deadline - time.monotonic()
            assert left > 0 and select.select([self.descriptor], [], [], left)[0], seen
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
