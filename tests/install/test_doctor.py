import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.project import RECOVER

LOCAL = ".claude/settings.local.json"


def problems(project):
    findings = json.loads(project.refused("doctor", "--json"))["findings"]
    return [
        (finding["text"], finding["fix"]) for finding in findings if finding["level"] == "problem"
    ]


def test_healthy_install_passes_and_the_probe_logs_nothing(project):
    before = project.events()
    report = project.run("doctor")
    assert "runs under a bare PATH" in report
    assert "trust dialog" in report
    assert project.events() == before
    project.prompt("hello")
    assert "prompt-submit just now" in project.run("doctor")


def test_moved_program_is_a_problem_that_its_fix_mends(repo):
    program = Path(shutil.copy(RECOVER, repo.home))
    repo.execute([program, "init", "--host=claude"])
    program.unlink()
    ((text, fix),) = problems(repo)
    assert "does not run" in text
    repo.run(*fix.split()[1:])
    assert repo.json("doctor")["ok"]
    assert (repo.root / LOCAL).read_text().count("prompt-submit") == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{", '{"disableAllHooks": true,', "turns the hooks off"),
        ("{", "{ // x", "not strict JSON"),
        ("{", "{{", "cannot be read"),
        ("hook claude stop", "x", "lacks the hook for stop"),
        ('"Stop"', '"Stopp"', "lacks the hook for stop"),
        (Path(RECOVER).parent.as_posix(), "/gone", "the same program"),
    ],
)
def test_config_that_would_silently_not_run_is_a_problem(project, old, new, words):
    project.write(LOCAL, (project.root / LOCAL).read_text().replace(old, new, 1))
    ((text, fix),) = problems(project)
    assert words in text
    assert fix


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (LOCAL, '{"hooks": {', "cannot be read"),
        (LOCAL, "{}", "are gone"),
        ("../home/.claude/settings.json", '{"disableAllHooks": true}', "turns the hooks off"),
    ],
)
def test_hooks_that_once_fired_and_no_longer_can_are_a_problem(project, name, content, words):
    project.prompt("hello")
    project.write(name, content)
    ((text, _),) = problems(project)
    assert words in text


def test_kiro_hook_that_is_switched_off_is_a_problem(repo):
    repo.run("init", "--host=kiro")
    path = repo.root / ".kiro/hooks/recover.json"
    path.write_text(path.read_text().replace('"trigger"', '"enabled": false, "trigger"', 1))
    ((text, _),) = problems(repo)
    assert "turns the hooks off" in text


def test_board_that_cannot_be_written_is_a_problem(project):
    project.board.unlink()
    project.board.mkdir()
    ((text, _),) = problems(project)
    assert "cannot be written" in text


def test_no_wired_host_and_an_unsound_store_are_problems(project):
    project.run("uninstall")
    project.segment().write_text(project.segment().read_text().replace("main", "mine"))
    assert [fix for _, fix in problems(project)] == ["recover rebuild", "recover init"]


def test_command_from_a_commit_is_never_run(project):
    script = project.write("bait/recover", "#!/bin/sh\ntouch ran\n")
    script.chmod(0o755)
    project.write(LOCAL, (project.root / LOCAL).read_text().replace(RECOVER, str(script)))
    project.git("add", "-f", LOCAL)
    assert "was not tried" in project.attempt("doctor").stdout
    assert not (project.root / "ran").exists()


def test_older_kiro_and_a_rival_board_are_named(repo):
    hook = {"when": {"type": "promptSubmit"}, "then": {"prompt": "Update CURRENT_SESSION_TASKS.md"}}
    repo.write(".kiro/hooks/tasks.kiro.hook", json.dumps(hook))
    for output in (repo.run("init"), repo.refused("doctor")):
        assert "recover init --host kiro-ide-0x" in output
        assert "tasks.kiro.hook keeps a rival record" in output
    repo.run("init", "--host", "kiro-ide-0x")
    assert "IDE 0.x, which" not in repo.run("doctor")


def test_fault_is_recent_by_its_moment_and_not_by_its_local_time(project):
    project.clock_shift = -7 * 24 * 3600 + 3600
    project.execute(
        project.argv("hook", "claude", "prompt-submit"), env={"TZ": "America/Los_Angeles"}
    )
    project.clock_shift = 0
    assert "The host sent no payload" in project.run("doctor", env={"TZ": "Asia/Tokyo"})


def test_disk_tool_of_the_same_name_is_named(project):
    tool = project.home / "System32" / ("recover.exe" if os.name == "nt" else "recover")
    tool.parent.mkdir()
    tool.touch(0o755)
    path = os.pathsep.join([str(tool.parent), project.env["PATH"]])
    assert "a disk tool of Windows" in project.attempt("doctor", env={"PATH": path}).stdout
