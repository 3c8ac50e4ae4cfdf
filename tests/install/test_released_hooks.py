"""The hook files that release 0.1.0 wrote, by host, scope and operating system."""

import json
from pathlib import Path

import pytest

from recovery.install.commands import hook_commands_in, is_as_installed
from tests.support.project import RECOVER

RELEASED = json.loads(Path(__file__).with_name("released_hooks.json").read_text())


def put_released(repo, case):
    """Wire the host, then put the released files in place of today's. Return today's."""
    name, scope, _ = case.split()
    repo.run("init", "--host", name, "--scope", scope)
    today = settings_of(repo, case)
    for path, settings in RELEASED[case].items():
        repo.write(path, json.dumps(settings).replace("/PROGRAM/recover", RECOVER))
    return today


def settings_of(repo, case):
    def in_order(value):
        return sorted(value, key=str) if isinstance(value, list) else value

    def hook(pairs):
        return {key: in_order(value) for key, value in sorted(pairs)}

    texts = ((repo.root / path).read_text() for path in RELEASED[case])
    return [json.loads(text, object_pairs_hook=hook) for text in texts]


def problems(repo):
    findings = json.loads(repo.attempt("doctor", "--json").stdout)["findings"]
    return [finding["text"] for finding in findings if finding["level"] == "problem"]


@pytest.mark.parametrize("case", RELEASED)
def test_plain_init_updates_them_and_uninstall_removes_them(repo, case):
    assert all(map(is_as_installed, hook_commands_in(RELEASED[case])))
    today = put_released(repo, case)
    repo.run("init")
    assert settings_of(repo, case) == today
    put_released(repo, case)
    repo.run("uninstall")
    assert [path for path in RELEASED[case] if (repo.root / path).exists()] == []


@pytest.mark.parametrize(
    ("case", "windows", "words"),
    [
        ("gemini local windows", True, "not valid in PowerShell"),
        ("gemini project posix", True, "not valid in PowerShell"),
        ("claude local windows", True, "not valid in PowerShell"),
        ("codex local windows", True, "not valid in PowerShell"),
        ("codex project posix", True, "not valid in PowerShell"),
        ("kiro project posix", True, "not valid in cmd.exe"),
        ("cursor local windows", True, "miss a payload"),
        ("cursor local posix", False, "miss a payload"),
        ("windsurf project windows", False, "not valid in sh"),
        ("copilot project windows", False, "no command for this operating system"),
    ],
)
def test_command_that_cannot_work_here_is_a_problem_that_init_mends(
    repo, monkeypatch, case, windows, words
):
    monkeypatch.setattr("recovery.install.targets.ON_WINDOWS", windows)
    put_released(repo, case)
    (text,) = problems(repo)
    assert words in text
    repo.run("init")
    assert words not in "".join(problems(repo))


def test_released_command_is_valid_where_claude_has_git_bash(repo, monkeypatch):
    monkeypatch.setattr("recovery.install.targets.ON_WINDOWS", True)
    put_released(repo, "claude local posix")
    assert "its command runs" in repo.run("doctor", env={"CLAUDE_CODE_GIT_BASH_PATH": "/bin/bash"})


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot", "kiro", "windsurf"])
def test_released_command_that_still_works_is_tried_and_only_noted(repo, name):
    put_released(repo, f"{name} local posix")
    report = repo.run("doctor")
    assert "its command runs" in report
    assert "predates" in report


def test_time_out_that_the_user_chose_is_not_outdated(repo):
    repo.run("init", "--host=codex", "--scope=project")
    path = repo.root / ".codex/hooks.json"
    path.write_text(text := path.read_text().replace('"timeout": 20', '"timeout": 45'))
    repo.run("init")
    assert path.read_text() == text
    path.write_text(text.replace('"timeout": 3', '"timeout": 20'))
    assert "predates" in repo.attempt("doctor").stdout
