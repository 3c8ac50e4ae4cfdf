"""`recover continue`, with a stand-in for each client."""

import json
import os
import re
import sys

import pytest

from recovery.core.prompts import FIRST_PROMPT
from recovery.hosts.protocol import PRE_ALLOWED
from tests.support.system import IS_WINDOWS

REPORT = "import json, os, sys; print(json.dumps([os.getcwd(), *sys.argv[1:]])); sys.exit(7)"


def install(project, name, folder="../home/bin"):
    """A client that prints its folder and its arguments, and exits 7."""
    script = project.write(f"{folder}/{name}.py", REPORT)
    if IS_WINDOWS:
        project.write(f"{folder}/{name}.cmd", f'@"{sys.executable}" "{script}" %*\n')
    else:
        text = f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n'
        project.write(f"{folder}/{name}", text).chmod(0o755)
    project.env["PATH"] = f"{script.parent.resolve()}{os.pathsep}{project.env['PATH']}"


def started(project, name, **options):
    """Return what was said before the client started, and the client's folder and arguments."""
    *said, report = project.refused("continue", name, code=7, **options).splitlines()
    return "\n".join(said), json.loads(report)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("claude", ["claude"]),
        ("codex", ["codex"]),
        ("gemini", ["gemini", "-i"]),
        ("copilot", ["copilot", "-i"]),
        ("opencode", ["opencode", "--prompt"]),
        ("cursor", ["cursor-agent"]),
        ("kiro", ["kiro-cli", "chat"]),
        ("kiro-cli-v2", ["kiro-cli", "chat", "--agent", "recover"]),
    ],
)
def test_client_starts_at_the_top_with_the_first_prompt_and_gives_its_code(project, name, command):
    install(project, command[0])
    report = started(project, name, cwd=project.root / "src")[1]
    assert report == [str(project.root), *command[1:], FIRST_PROMPT]


def test_first_prompt_says_how_to_get_the_brief_and_is_inert_in_a_batch_file():
    assert "recover resume" in FIRST_PROMPT
    assert re.fullmatch(r"[\w \[\].,:]+", FIRST_PROMPT)


def test_host_is_wired_the_first_time_only(project):
    install(project, "codex")
    said = started(project, "codex")[0]
    assert "Wired Codex: .codex/hooks.json" in said
    assert "approve the hooks" in said
    assert started(project, "codex")[0] == f"Starting Codex in {project.root}"
    assert "removed .codex/hooks.json" in project.run("uninstall", "--host", "codex").lower()


@pytest.mark.parametrize(("wired", "name"), [("opencode", "opencode"), ("kiro-cli-v2", "kiro")])
def test_host_wired_in_another_scope_or_generation_is_left_as_it_is(project, wired, name):
    install(project, "opencode")
    install(project, "kiro-cli")
    project.run("init", "--host", wired, "--scope", "user")
    said, report = started(project, name)
    assert "Wired" not in said
    assert ("--agent" in report) == (name == "kiro")


def test_dry_run_says_what_would_happen_and_changes_nothing(project):
    install(project, "opencode")
    before = project.snapshot()
    said = project.run("continue", "opencode", "--dry-run")
    assert "Would wire OpenCode: .opencode/plugins/recover.js" in said
    assert f"--prompt '{FIRST_PROMPT}'" in said
    assert project.snapshot() == before


def test_missing_client_is_named_and_nothing_is_wired(project):
    before = project.snapshot()
    assert "`codex` is not on PATH" in project.refused("continue", "codex")
    assert project.snapshot() == before


def test_program_that_came_with_the_project_is_not_taken_for_the_client(project):
    path = project.env["PATH"]
    install(project, "codex", folder=".")
    project.env["PATH"] = f".{os.pathsep}{os.pathsep}{path}"
    assert "is not on PATH" in project.refused("continue", "codex")


def test_client_that_cannot_start_is_a_refusal(project):
    install(project, "codex")
    project.write(f"../home/bin/codex{'.exe' * IS_WINDOWS}", "no program")
    assert "could not be started" in project.refused("continue", "codex")


@pytest.mark.parametrize(
    ("name", "ide", "missing"),
    [
        ("windsurf", "Windsurf", None),
        ("kiro-ide-0x", "Kiro", None),
        ("generic", "your agent", None),
        ("kiro", "Kiro", "kiro-cli"),
        ("cursor", "Cursor", "cursor-agent"),
        ("copilot", "VS Code", "copilot"),
    ],
)
def test_ide_is_wired_and_the_user_is_told_what_to_open(project, name, ide, missing):
    said = project.run("continue", name)
    assert said.startswith("Wired ")
    assert f"Open {project.root} in {ide}, start a new chat" in said
    assert re.findall(r"`(.*)` is not on PATH", said) == ([missing] if missing else [])


def test_setting_that_turns_the_hooks_off_is_pointed_out(project):
    install(project, "claude")
    said = started(project, "claude", env={"CLAUDE_CODE_SIMPLE": "1"})[0]
    assert "CLAUDE_CODE_SIMPLE turns the hooks off" in said


def test_project_with_no_store_is_refused(repo):
    install(repo, "codex")
    assert "recover init" in repo.refused("continue", "codex")
    assert not (repo.root / ".codex").exists()


def test_agents_may_not_run_it_unasked():
    assert not [name for name in PRE_ALLOWED if name.startswith("continue")]
