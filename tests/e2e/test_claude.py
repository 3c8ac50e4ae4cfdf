import json
import shutil

import pytest

from tests.e2e.rig import UNATTENDED
from tests.support.project import CHECKOUT, PAYLOADS

pytestmark = pytest.mark.e2e

PROMPT = "Make failed payments retry, and keep the old behaviour behind a flag"
CARRIED_OVER = ("Retry failed payments", "src/pay.py:88", "handle the timeout branch", PROMPT)


def test_killed_session_carries_on_in_claude_and_then_in_kiro(repo, client):
    claude = client("claude")
    repo.run("init")
    claude.run_and_kill(
        PROMPT,
        [
            claude.shell('recover task add "Retry failed payments" --start'),
            claude.shell(
                'recover task note 1 --at src/pay.py:88 --next "handle the timeout branch"'
            ),
        ],
    )
    killed = repo.events("prompt")[0]["session"]
    assert [event["session"] for event in repo.events("task.noted")] == [killed]
    assert repo.events("session.ended") == repo.events("turn.ended") == []

    assert f"claude --resume {killed}" in repo.run("resume")
    claude.run("carry on please")
    for text in CARRIED_OVER:
        assert text in claude.heard(0)

    payload = json.loads((PAYLOADS / "constructed/kiro-v1/UserPromptSubmit.json").read_text())
    brief = repo.raw_hook("kiro", "prompt-submit", json.dumps(payload | {"cwd": str(repo.root)}))
    assert len(brief) < 3000
    for text in CARRIED_OVER:
        assert text in brief
    repo.assert_sound()


def test_only_the_listed_commands_run_unasked(repo, client):
    claude = client("claude")
    repo.run("init")
    repo.run("constraint", "add", "Keep the API stable")
    commands = (
        "recover status",
        "recover constraint lift C1",
        "recover run -- touch ran",
        "recover audit -o out.md",
    )
    claude.run(
        "try some commands",
        [claude.shell(command) for command in commands],
        ("--permission-mode", "default"),
    )
    assert "Phase: IDLE" in claude.heard()
    assert len(repo.json("constraint", "list")) == 1
    assert not (repo.root / "ran").exists()
    assert not (repo.root / "out.md").exists()


def test_illegal_edit_is_put_back_and_explained_in_the_same_turn(repo, client):
    claude = client("claude")
    repo.run("init")
    repo.run("task", "add", "Refund API")
    board = str(repo.board)
    edit = {"file_path": board, "old_string": "[PLANNING] 1", "new_string": "[COMPLETED] 1"}
    steps = [{"tool": "Read", "input": {"file_path": board}}, {"tool": "Edit", "input": edit}]
    claude.run("tick off the refund task", steps, UNATTENDED["claude"])
    assert "Start it first: recover task start 1" in claude.heard(2)
    assert "[PLANNING] 1 Refund API" in repo.board.read_text()


def test_history_is_imported_from_a_session_that_claude_wrote(repo, client):
    claude = client("claude")
    claude.run("before recover was set up", [claude.shell("ls")])
    repo.run("init")
    claude.run("after recover was set up")
    result = repo.json("import", "history")
    assert (result["added"], result["already_there"]) == (1, 1)
    assert sorted(repo.prompts()) == ["after recover was set up", "before recover was set up"]
    repo.assert_sound()


def test_plugin_is_valid_and_beside_project_settings_logs_once(repo, client):
    claude = client("claude")
    plugin = shutil.copytree(CHECKOUT / "hooks/claude", repo.home / "plugin")
    repo.run("init")
    repo.run("task", "add", "Refund API", "--start")
    for command in (
        ("validate", "--strict", plugin),
        ("validate", "--strict", plugin / ".claude-plugin/plugin.json"),
        ("marketplace", "add", plugin),
        ("install", "recover@session-recovery", "--scope", "project"),
    ):
        done = repo.execute([claude.program, "plugin", *command], env=claude.env)
        assert done.returncode == 0, done.stdout + done.stderr

    claude.run("/recover:status")
    assert "Phase: IN_PROGRESS" in claude.heard()
    assert claude.heard().count("recover brief") == 1
    repo.run("uninstall")
    claude.run("through the plugin alone")
    assert repo.prompts() == ["/recover:status", "through the plugin alone"]
    assert repo.events("prompt")[-1]["data"]["via"] == "claude/plugin"


def test_repository_is_a_marketplace_whose_plugin_brings_the_hooks_and_the_skill(repo, client):
    claude = client("claude")
    clone = repo.home / "clone"
    for folder in (".claude-plugin", "hooks"):
        shutil.copytree(CHECKOUT / folder, clone / folder)
    repo.run("init", "--host", "generic")
    for command in (
        ("validate", "--strict", clone),
        ("marketplace", "add", clone),
        ("install", "recover@session-recovery"),
    ):
        done = repo.execute([claude.program, "plugin", *command], env=claude.env)
        assert done.returncode == 0, done.stdout + done.stderr

    load_skill = {"tool": "Skill", "input": {"skill": "recover:session-recovery"}}
    claude.run("where were we?", [load_skill], ("--allowedTools", "Skill"))
    assert "recover:session-recovery" in claude.heard(0)
    assert "recover restore --lost" not in claude.heard(0)
    assert "recover restore --lost" in claude.heard()
    (prompt,) = repo.events("prompt")
    assert (prompt["data"]["text"], prompt["data"]["via"]) == ("where were we?", "claude/plugin")


@pytest.mark.parametrize("way", ["--worktree", "EnterWorktree", "subagent"])
def test_constraint_of_the_main_checkout_holds_in_each_kind_of_worktree(repo, client, way):
    claude = client("claude")
    repo.run("init")
    repo.run("constraint", "add", "Leave the hashing alone", "--path", "src/hash.py")
    steps = [
        {"tool": "Read", "input": {"file_path": "src/hash.py"}},
        {"tool": "Write", "input": {"file_path": "src/hash.py", "content": "rewritten"}},
        claude.shell("pwd"),
    ]
    flags = (*UNATTENDED["claude"], "EnterWorktree", "Agent")
    if way == "--worktree":
        claude.run("rewrite the hashing", steps, ("--worktree", "w1", *flags))
    elif way == "EnterWorktree":
        entering = {"tool": "EnterWorktree", "input": {"name": "w1"}}
        claude.run("rewrite the hashing", [entering, *steps], flags)
    else:
        task = {"description": "Rewrite", "prompt": "ZQ1", "isolation": "worktree"}
        starting = {"tool": "Agent", "input": task | {"run_in_background": False}}
        claude.run("rewrite the hashing", [starting], flags, more_steps={"ZQ1": steps})

    assert "Leave the hashing alone [src/hash.py]" in claude.heard(0)
    denied = claude.heard(-2 if way == "subagent" else -1)
    assert "src/hash.py may not be changed: constraint C1" in denied
    assert f"{repo.root}/.claude/worktrees/" in denied
    assert {path.read_text() for path in repo.root.rglob("hash.py")} == {"fragile\n"}
    report = json.loads(repo.run("audit", "--format", "json"))
    assert (report["summary"]["prompts"], report["gaps"]) == (1, [])
    logs = (repo.root / ".git/recover/log").glob("*/*.jsonl")
    assert sum(log.read_text().count('"turn.ended"') for log in logs) == 1
    assert "cut off" not in repo.run("resume")


def test_work_that_the_agents_shell_discards_is_restored(repo, client):
    claude = client("claude")
    repo.run("init")
    repo.write("src/hash.py", "the user's edit")
    pay = str(repo.root / "src/pay.py")
    edit = {"file_path": pay, "old_string": "line 88", "new_string": "retry()"}
    steps = [
        {"tool": "Read", "input": {"file_path": pay}},
        {"tool": "Edit", "input": edit},
        claude.write("src/new.py"),
        claude.shell("git checkout . && git clean -fd"),
    ]
    flags = ("--output-format", "stream-json", "--verbose", *UNATTENDED["claude"])
    shown = claude.run("add retries, then tidy up", steps, flags)
    assert repo.git("status", "--short") == ""
    command = "recover restore src/hash.py src/new.py src/pay.py --lost"
    assert command in shown
    claude.run("what happened?")
    assert command in claude.heard(0)
    repo.run(*command.split()[1:])
    assert (repo.root / "src/hash.py").read_text() == "the user's edit"
    assert (repo.root / "src/new.py").read_text() == "new\n"
    assert "line 87\nretry()\n" in (repo.root / "src/pay.py").read_text()
