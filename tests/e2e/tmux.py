"""An interactive client in a tmux server of the test's own."""

import itertools
import re
import shlex
import subprocess
import time
from contextlib import contextmanager

_numbers = itertools.count()


class Terminal:
    def __init__(self, env, home):
        self.env, self.home, self.socket = env, home, f"tmux{next(_numbers)}.sock"

    def tmux(self, *args):
        command = ["tmux", "-f", "/dev/null", "-S", self.socket, *args]
        return subprocess.run(
            command, env=self.env, cwd=self.home, capture_output=True, text=True, check=False
        ).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def press(self, key):
        self.tmux("send-keys", key)

    def send(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait_for(re.escape(text))
        self.press("Enter")

    def wait_for(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.screen()))

    def wait_until(self, condition):
        wait_until(condition, self.screen)


@contextmanager
def open_terminal(command, env, project):
    terminal = Terminal(env, project.home)
    line = f"exec {shlex.join(map(str, command))}"
    terminal.tmux("new-session", "-d", "-x", "170", "-y", "90", "-c", str(project.root), line)
    try:
        yield terminal
    finally:
        terminal.tmux("kill-server")  # Our own server, on our own socket.


def wait_until(condition, describe):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.2)
