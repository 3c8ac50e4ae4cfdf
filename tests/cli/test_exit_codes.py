"""An exit code other than 0 means that nothing changed."""

import pytest

from tests.support.faults import killed_at, memory_of, room_for
from tests.support.project import CHECKOUT


@pytest.mark.parametrize("name", ["state", "checkpoint"])
def test_failure_after_the_commit_is_a_warning(project, name):
    project.run("status")
    project.patches = [
        "import recovery.store.files as f; save = f.save",
        f"""def full(path, content, **options):
    if path.endswith({name!r}) and b"Pay" in open({str(project.segment())!r}, "rb").read():
        raise OSError(28, "No space left on device", path)
    save(path, content, **options)
f.save = full""",
    ]
    done = project.attempt("task", "add", "Pay")
    assert (done.returncode, "No space left" in done.stderr) == (0, True)
    project.patches = []
    assert project.statuses() == {"1": "PLANNING"}


def test_record_that_reached_its_journal_is_no_failure_when_the_log_is_full(project):
    project.prompt("x" * 5000)
    done = project.attempt("decision", "add", "Cron", "--why", "w", **room_for(4000))
    assert (done.returncode, "The change was made" in done.stderr) == (0, True)
    assert len(project.json("decision", "list")) == 1


def test_output_that_cannot_be_written_fails_only_a_command_that_changed_nothing(project):
    assert project.execute(["sh", "-c", "recover task add Pay >/dev/full"]).returncode == 0
    assert project.execute(["sh", "-c", "recover task list >/dev/full"]).returncode == 1
    assert project.statuses() == {"1": "PLANNING"}


def test_small_report_verifies_under_a_memory_limit(folder):
    report = CHECKOUT / "tests/formats/1/report.json"
    assert "OK" in folder.run("verify", report, **memory_of(1_024_000_000))


def test_restoring_init_that_is_killed_is_finished_by_the_next_writer(project):
    for day in (-2, -1):
        project.clock_shift = day * 86_400
        project.prompt(f"day {day}")
    project.clock_shift = 0
    project.run("task", "add", "Pay")
    project.git("clean", "-fdxq")
    step = 0
    while not list(project.store.glob("log/*/*.jsonl")):
        project.git("clean", "-fdxq")
        killed_at(project, step := step + 1, "init")
    project.prompt("afterwards")
    assert project.history().count("\n## ") == 3
    project.assert_sound()
