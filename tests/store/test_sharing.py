"""Several processes at one file. Windows refuses much here that POSIX allows."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from recovery.activity.stream import LARGEST_HALF
from recovery.errors import Busy
from recovery.store import files
from recovery.store.lock import Lock
from tests.support.agent import observed
from tests.support.project import warning_of

# A slow machine must not decide whether a wait was long enough.
PATIENT = [
    "import recovery.store.files as files; files._SHARING_WAIT = 100",
    "import recovery.store.lock as lock; lock.HOOK_WAIT = 100",
    "import recovery.hook.main as hook; hook._DEADLINE = 100",
]


def run_together(project, *programs):
    """Run each piece of Python in a process of its own, starting once all are ready."""
    start = f"{PATIENT[0]}; import sys; print(flush=True); sys.stdin.read()\n"
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    running = [
        subprocess.Popen(
            [sys.executable, "-c", start + program], cwd=project.root, env=project.env, **pipes
        )
        for program in programs
    ]
    for process in running:
        process.stdout.readline()
    for process in running:
        process.stdin.close()
    assert [process.wait(120) for process in running] == [0] * len(running)
    for process in running:
        process.stdout.close()


def test_held_lock_is_called_busy_and_can_be_taken_afterwards(tmp_path):
    path = str(tmp_path / "lock")
    with Lock(path), pytest.raises(Busy), Lock(path, wait=0):
        pass
    with Lock(path, wait=0):
        assert os.path.exists(path)


def test_six_prompt_hooks_at_once_wait_for_the_lock_and_warn_of_nothing(project):
    project.patches = PATIENT
    with ThreadPoolExecutor(6) as pool:
        outputs = list(pool.map(lambda n: project.prompt(f"P{n}", session=f"s{n}"), range(12)))
    project.patches = []
    assert [warning_of(output) for output in outputs] == [""] * 12
    assert files.names_in(str(project.store / "spool")) == []
    assert sorted(project.prompts()) == sorted(f"P{n}" for n in range(12))
    project.assert_sound()


def test_appends_that_take_no_lock_do_not_overwrite_each_other(folder):
    program = "for n in range(500): files.append('rows', b'{}-%d\\n' % n)"
    run_together(folder, *map(program.format, range(4)))
    expected = [f"{writer}-{n}" for writer in range(4) for n in range(500)]
    assert sorted((folder.root / "rows").read_text().split()) == sorted(expected)


def test_file_is_replaced_whole_while_others_read_it(folder):
    folder.write("state", "old")
    reader = "for _ in range(500): assert files.read('state') in (b'old', b'new')"
    run_together(folder, "for _ in range(200): files.save('state', b'new')", reader, reader)
    assert files.names_in(str(folder.root)) == ["state"]


@pytest.mark.parametrize(
    ("change", "after"), [(lambda path: files.save(path, b"new"), b"new"), (files.remove, None)]
)
def test_change_waits_for_a_reader_to_close_the_file(folder, monkeypatch, change, after):
    path = folder.write("state", "old")
    with path.open("rb") as reader:
        monkeypatch.setattr("time.sleep", lambda _: reader.close())
        change(str(path))
    assert files.read(str(path)) == after


def test_full_activity_stream_that_a_reader_holds_open_loses_no_row(project, agent):
    agent.prompt("go")
    agent.write("src/first.py")
    (stream,) = project.store.glob("activity/*")
    files.append(str(stream), b" " * LARGEST_HALF + b"\n")
    with stream.open("rb"):
        assert warning_of(agent.write("src/second.py")) == ""
    assert all(name in str(observed(project)) for name in ("src/first.py", "src/second.py"))
