"""What `init` and `doctor` believe of the clients' settings, held against the real clients."""

import json
import shutil

import pytest

from tests.support.project import RECOVER

pytestmark = pytest.mark.e2e


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_command_shared_between_systems_runs(repo, client, name):
    agent = client(name)
    repo.run("init", "--host", name, "--scope=project")
    if name == "codex":
        agent.approve_codex_hooks()
    assert "clamping" not in agent.run("hello")
    assert repo.prompts() == ["hello"]
    assert "recover brief" in agent.heard()


def test_gemini_runs_a_path_with_a_dollar_from_its_moved_folder(repo, client):
    gemini, moved = client("gemini"), repo.home / "moved"
    shutil.move(repo.home / ".gemini", moved / ".gemini")
    gemini.env["GEMINI_CLI_HOME"] = repo.env["GEMINI_CLI_HOME"] = str(moved)
    (repo.home / "it's $HOME").mkdir()
    repo.program = str(shutil.copy(RECOVER, repo.home / "it's $HOME"))
    repo.run("init", "--host=gemini", "--scope=user")
    gemini.run("hello")
    assert repo.prompts() == ["hello"]


@pytest.mark.parametrize(
    ("name", "path", "settings"),
    [
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}),
        ("copilot", ".github/copilot/settings.json", {"disableAllHooks": True}),
        ("claude", ".claude/settings.json", {"disableAllHooks": True}),
    ],
)
def test_doctor_fails_where_a_switch_stops_the_hooks(repo, client, name, path, settings):
    agent = client(name)
    repo.write(path, json.dumps(settings))
    repo.run("init", "--host", name)
    agent.run("hello")
    assert repo.prompts() == []
    assert "turns the hooks off" in repo.refused("doctor")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("features.daemon_updates", "features.hooks = false\nfeatures.daemon_updates"),
        ("features.daemon_updates", "features.codex_hooks = false\nfeatures.daemon_updates"),
        (':user_prompt_submit:0:0"]', ':user_prompt_submit:0:0"]\nenabled = false'),
    ],
    ids=["feature", "older name", "one hook"],
)
def test_doctor_fails_where_codex_has_approved_hooks_turned_off(repo, client, old, new):
    codex, config = client("codex"), repo.home / ".codex/config.toml"
    repo.run("init", "--host=codex")
    codex.approve_codex_hooks()
    config.write_text(config.read_text().replace(old, new))
    codex.run("hello")
    assert repo.prompts() == []
    assert "turns the hooks off" in repo.refused("doctor")
