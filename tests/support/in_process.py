"""Runs a command or a hook inside the test's own process, which saves an interpreter's start."""

import io
import os
import tempfile
import time
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

from recovery.cli.main import run_cli
from recovery.hook.main import run_hook


def run_in_process(arguments, stdin, env, cwd, now=None):
    """The same files, git and environment as a process would have. `now` replaces the clock."""
    # File times are coarse, and a process would take at least this long to start.
    time.sleep(0.006)
    with ExitStack() as stack:
        stack.callback(_read_time_zone)
        stack.enter_context(mock.patch.dict(os.environ, env, clear=True))
        _read_time_zone()
        stack.enter_context(chdir(cwd))
        if now:
            stack.enter_context(mock.patch("time.time", now))
        is_hook = arguments[0] == "hook" and "--help" not in arguments
        code, *output = _hook(arguments[1:], stdin) if is_hook else _command(arguments, stdin)
    return CompletedProcess(arguments, code, *(content.decode() for content in output))


def _command(arguments, stdin):
    given, stdout, stderr = (
        io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="") for content in (stdin, b"", b"")
    )
    with mock.patch("sys.stdin", given), redirect_stdout(stdout), redirect_stderr(stderr):
        code = run_cli(arguments)
    return code, stdout.detach().getvalue(), stderr.detach().getvalue()


def _hook(arguments, stdin):
    """A hook works on the descriptors themselves."""
    with _file_as(0, stdin), _file_as(1) as stdout, _file_as(2) as stderr:
        code = run_hook(arguments)
        for file in (stdout, stderr):
            file.seek(0)
        return code, stdout.read(), stderr.read()


@contextmanager
def _file_as(descriptor, content=b""):
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(content)
        file.seek(0)
        original = os.dup(descriptor)
        os.dup2(file.fileno(), descriptor)
        try:
            yield file
        finally:
            os.dup2(original, descriptor)
            os.close(original)


def _read_time_zone():
    if hasattr(time, "tzset"):
        time.tzset()
