"""What is read of a process agrees with psutil, whichever way it is read."""

import os
import subprocess
import sys

import psutil
import pytest

from recovery.workspace import processes
from recovery.workspace.processes import ancestors_of, arguments_of, process_with


@pytest.fixture
def child():
    argv = [sys.executable, "-c", "print(flush=True); input()", "a (b) c", "-p"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as started:
        started.stdout.readline()
        yield started
        started.kill()


def test_a_process_is_described_as_psutil_does(child):
    found, expected = process_with(child.pid), processes._from_psutil(child.pid)
    assert (found.parent, found.name, found.is_zombie) == (os.getpid(), expected.name, False)
    assert found.started == pytest.approx(expected.started, abs=1)
    assert arguments_of(child.pid)[-2:] == ["a (b) c", "-p"]
    parents = [parent.pid for parent in psutil.Process(child.pid).parents()]
    assert [parent.pid for parent in ancestors_of(child.pid)] == parents


@pytest.mark.skipif(sys.platform != "linux", reason="needs waitid")
def test_a_killed_process_is_a_zombie_and_then_gone(child):
    child.kill()
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    assert process_with(child.pid).is_zombie
    assert processes._from_psutil(child.pid).is_zombie
    child.wait()
    assert process_with(child.pid) is None
    assert processes._from_psutil(child.pid) is None
