import json
import os
import re
import shutil
import stat

import pytest

from recovery.hosts.wiring import Wiring
from recovery.install.commands import hook_commands_in
from recovery.install.targets import all_targets
from tests.support.project import RECOVER

EVERY_HOST = [f"--host={name}" for name in all_targets()]
LOCAL = ".claude/settings.local.json"
FOREIGN = (
    '{\n\t// mine\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": '
    '"other"}]}]},\n\t"z": 1,\n}'
)
BARE = {"PATH": "/usr/bin:/bin"}


def commands_in(folder):
    texts = (
        path.read_text()
        for path in folder.rglob("*")
        if path.suffix in (".json", ".hook") and ".git" not in path.parts
    )
    return [
        json.loads(found)
        for text in texts
        for found in re.findall(r'"(?:command|bash)": (".*")', text)
    ]


def outside_the_store(project):
    files = project.snapshot(project.root.parent)
    return {
        name: content
        for name, content in files.items()
        if not re.search(r"\.recovery|\.git/recover|home/\.local", name)
    }


@pytest.mark.parametrize("scope", ["local", "project", "user"])
def test_second_run_changes_nothing_and_uninstall_restores_every_byte(repo, scope):
    for name in (
        LOCAL,
        ".claude/settings.json",
        ".gemini/settings.json",
        "../home/.claude/settings.json",
    ):
        repo.write(name, FOREIGN)
    repo.write("AGENTS.md", "# Mine\r\nno final newline")
    repo.write(".cursor/hooks.json", "")
    hosts = [host for host in EVERY_HOST if scope != "user" or not host.endswith(("generic", "0x"))]
    before = outside_the_store(repo)

    repo.run("init", "--scope", scope, *hosts)
    installed = repo.snapshot(repo.root.parent)
    assert "No host's config needed a change" in repo.run("init", "--scope", scope, *hosts)
    assert repo.snapshot(repo.root.parent) == installed

    assert str(repo.store) in repo.run("uninstall", "--scope", scope)
    assert outside_the_store(repo) == before
    assert repo.json("verify")["ok"]


def test_uninstall_keeps_what_was_added_since(project):
    path = project.root / LOCAL
    settings = json.loads(path.read_text())
    theirs = {"type": "command", "command": "other"}
    settings["hooks"]["Stop"][0]["hooks"].append(theirs)
    settings["permissions"]["allow"].append("Read")
    path.write_text(json.dumps(settings))
    project.run("init")
    project.run("uninstall")
    assert json.loads(path.read_text()) == {
        "hooks": {"Stop": [{"hooks": [theirs]}]},
        "permissions": {"allow": ["Read"]},
    }


@pytest.mark.parametrize(
    "command",
    [
        "recover hook claude stop --via local; ./notify.sh",
        "nice recover hook claude stop --via local",
        "./lint.sh && recover hook claude stop --via local",
        "/opt/disaster-recovery hook claude stop --via local",
    ],
)
def test_command_that_the_user_wrote_is_never_replaced_or_removed(repo, command):
    settings = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
    path = repo.write(LOCAL, text := json.dumps(settings))
    repo.run("init", "--host=claude")
    assert command in path.read_text()
    stored = hook_commands_in(json.loads(path.read_text()))
    assert sum(" hook claude stop" in command for command in stored) == 1
    assert ("Remove that by hand" in repo.run("uninstall")) == ("disaster" not in command)
    assert path.read_text() == text


def test_uninstall_passes_over_files_that_were_never_ours(project):
    theirs = [
        project.write(".kiro/steering/recover.md", "Always run recover resume first."),
        project.write(".gemini/settings.json", "{}".encode("utf-16")),
    ]
    project.run("uninstall")
    assert [path.exists() for path in (*theirs, project.root / LOCAL)] == [True, True, False]


def test_uninstall_in_a_worktree_leaves_the_main_ones_config_hidden(project):
    project.git("worktree", "add", "-q", "../side")
    project.beside("side").run("uninstall")
    assert ".claude" not in project.git("status", "--porcelain")


def test_init_after_git_clean_wires_the_same_hosts(repo):
    repo.run("init", "--host=kiro-ide-0x", "--host=codex")
    before = sorted(commands_in(repo.root))
    repo.git("clean", "-qfdx")
    repo.run("init")
    assert sorted(commands_in(repo.root)) == before


def test_uninstalling_one_kiro_generation_leaves_the_others_steering(repo):
    repo.run("init", "--host=kiro", "--host=kiro-cli-v2")
    repo.run("uninstall", "--host=kiro-cli-v2")
    assert sorted(path.name for path in (repo.root / ".kiro").iterdir()) == ["hooks", "steering"]


@pytest.mark.parametrize(
    "content", ['{"hooks": {', "[]", '{"hooks": []}', '{"a": 1} x', "{}".encode("utf-16")]
)
def test_file_that_cannot_be_parsed_is_refused_with_no_byte_changed(repo, content):
    repo.write(LOCAL, content)
    before = repo.snapshot()
    assert f"{LOCAL} cannot be edited safely" in repo.refused(
        "init", "--host=kiro", "--host=claude"
    )
    assert repo.snapshot() == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_files_identity_survives(repo, link):
    real = repo.write("../dotfiles/settings.json", "{}\n")
    real.chmod(0o640)
    (repo.root / ".claude").mkdir()
    link(real, repo.root / LOCAL)
    repo.run("init")
    assert "recover" in real.read_text()
    repo.run("uninstall")
    assert (repo.root / LOCAL).samefile(real)
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("{}\n", 0o640)


def test_dry_run_shows_the_diff_and_changes_nothing(repo):
    before = repo.snapshot()
    assert re.search(r"(?m)^\+.*hook claude stop", repo.run("init", "--dry-run"))
    assert repo.snapshot() == before


def test_hosts_in_use_are_found_and_nothing_local_is_stageable(repo):
    (repo.root / ".cursor").mkdir()
    (repo.home / ".codex").mkdir()
    output = repo.run("init")
    assert re.findall(r"Created (\S+json)", output) == [".codex/hooks.json", ".cursor/hooks.json"]
    assert "approve the hooks" in output
    assert repo.git("status", "--porcelain", "-uall") == "?? .recovery/config.toml"
    assert "allow" not in (repo.root / ".codex/hooks.json").read_text()


def test_teammates_plain_init_leaves_committed_config_alone(repo):
    repo.run("init", "--scope=project", "--host=claude", "--host=codex")
    repo.commit("Wire the team")
    repo.git("clone", "-q", ".", "../mate")
    mate = repo.beside("mate")
    assert "already wired (project scope)" in mate.run("init")
    assert mate.git("status", "--porcelain") == ""


def test_nothing_that_runs_erases_or_writes_elsewhere_is_pre_allowed(project):
    allowed = json.loads((project.root / LOCAL).read_text())["permissions"]["allow"]
    prefixes = [rule.partition("(")[2].removesuffix("*)") for rule in allowed]
    assert {"Bash(recover task *)", "PowerShell(recover task *)"} <= set(allowed)
    assert all(prefixes.count(prefix) == 2 for prefix in prefixes)
    for command in (
        "run --",
        "forget 1",
        "uninstall ",
        "init ",
        "constraint lift C1",
        "audit -o x",
        "handoff -o x",
        "import tasks x",
    ):
        assert not f"recover {command}".startswith(tuple(prefixes))


def test_stored_commands_run_from_an_odd_path_under_a_bare_path_and_fail_open(repo):
    program = repo.home / "my tools/it's $here/recover"
    program.parent.mkdir(parents=True)
    shutil.copy(RECOVER, program)
    assert repo.execute([program, "init", *EVERY_HOST]).returncode == 0
    commands = commands_in(repo.root)
    prompt_commands = [command for command in commands if "prompt-submit" in command]
    for number, command in enumerate(prompt_commands):
        payload = repo.payload(prompt=f"p{number}", tool_info={"user_prompt": f"p{number}"})
        assert repo.execute(["/bin/sh", "-c", command], stdin=payload, env=BARE).returncode == 0
    assert repo.prompts() == [f"p{number}" for number in range(9)]

    write = repo.payload(tool_name="fs_write", tool_input={"path": ".recovery/log/x"})
    guard = next(command for command in commands if "kiro pre-tool" in command)
    assert repo.execute(["/bin/sh", "-c", guard], stdin=write).returncode == 2

    program.unlink()
    for command in commands:
        done = repo.execute(["/bin/sh", "-c", command], stdin=write, env=BARE)
        assert (done.returncode, done.stdout) == (0, "")


def test_project_scope_holds_no_path_and_is_harmless_without_recover(repo):
    repo.run("init", "--scope=project", *EVERY_HOST)
    commands = commands_in(repo.root)
    assert len(commands) > 40
    for command in commands:
        assert RECOVER not in command
        done = repo.execute(["/bin/sh", "-c", command], env=BARE)
        assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("target", all_targets().values(), ids=all_targets())
def test_config_written_on_windows_needs_no_unix_program(target):
    wiring = Wiring(
        target.host, "local", "", ("C:\\Program Files\\recover.exe",), True, target.variant
    )
    text = str([file for file in wiring.config_files() if not file.path.endswith(".md")])
    text = re.sub("<#.*?#>", "", text)  # Only Git Bash reads this part.
    commands = re.findall(r"Program Files.*?--via[^\n,]*", text)
    assert commands or target.name == "generic"
    assert not re.search(r"\b(sh|bash|python3|true|test|dev/null)\b", " ".join(commands))


@pytest.mark.parametrize("host", ["claude", "codex", "kiro", "cursor", "opencode"])
def test_uninstall_of_local_hooks_restores_the_committed_ones(repo, host):
    repo.run("init", "--host", host, "--scope", "project")
    repo.commit("Share the hooks")
    repo.run("init", "--host", host, "--scope", "local")
    assert "--scope project" in repo.run("uninstall")
    assert repo.git("status", "--porcelain") == ""
    repo.run("uninstall", "--scope", "project")
    assert repo.git("status", "--porcelain").startswith("D ")
