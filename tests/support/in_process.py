"""Runs a command inside the test's own process, which saves an interpreter's start each time."""

import io
import os
import time
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

from recovery.cli.main import run_cli


def run_in_process(arguments, stdin, env, cwd, now=None):
    """The same files, git and environment as a process would have. `now` replaces the clock."""
    # File times are coarse, and a process would take at least this long to start.
    time.sleep(0.006)
    streams = [
        io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="") for content in (stdin, b"", b"")
    ]
    with ExitStack() as stack:
        stack.callback(_read_time_zone)
        stack.enter_context(mock.patch.dict(os.environ, env, clear=True))
        _read_time_zone()
        stack.enter_context(chdir(cwd))
        stack.enter_context(mock.patch("sys.stdin", streams[0]))
        stack.enter_context(redirect_stdout(streams[1]))
        stack.enter_context(redirect_stderr(streams[2]))
        if now:
            stack.enter_context(mock.patch("time.time", now))
        code = run_cli(arguments)
    stdout, stderr = (stream.detach().getvalue().decode() for stream in streams[1:])
    return CompletedProcess(arguments, code, stdout, stderr)


def _read_time_zone():
    if hasattr(time, "tzset"):
        time.tzset()
