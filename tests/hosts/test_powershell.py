"""The stored commands in a real PowerShell, started as each host starts it on Windows."""

import json
import shutil

import pytest

from tests.support.project import RECOVER
from tests.support.stored_commands import ODD_FOLDER, command_for, stand_in, stored_hooks

pytestmark = pytest.mark.powershell

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "windsurf")
PAYLOAD = '{"prompt": "проверь \\"$x\\""}'


@pytest.fixture
def pwsh(folder, outer_environment):
    found = shutil.which("pwsh", path=outer_environment.get("PATH"))
    assert found, "pwsh is not on PATH"
    folder.env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    if "DOTNET_ROOT" in outer_environment:
        folder.env["DOTNET_ROOT"] = outer_environment["DOTNET_ROOT"]
    return found


@pytest.fixture
def run(folder, pwsh):
    def run(command, stdin=PAYLOAD, code=0):
        argv = [pwsh, "-NoProfile", "-NonInteractive", "-Command", command]
        done = folder.execute(argv, stdin=stdin, env={"CODE": str(code)})
        return done.returncode, done.stdout.rstrip("\n"), done.stderr

    return run


def wired(folder, name, scope, event):
    """Return the program, and the command that starts it."""
    program = stand_in(
        folder.home / (ODD_FOLDER if scope == "local" else ".local/bin") / "recover.exe"
    )
    hooks = stored_hooks(name, program if scope == "local" else None, windows=scope == "local")
    return program, command_for(hooks, event, windows=True)


@pytest.mark.parametrize("scope", ["local", "project"])
@pytest.mark.parametrize("name", HOSTS)
def test_command_passes_the_payload_on_and_never_blocks(folder, run, name, scope):
    program, command = wired(folder, name, scope, "prompt-submit")
    if name == "gemini":
        command += "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
    assert run(command, code=2) == (0, f"hook {name} prompt-submit --via {scope}\n{PAYLOAD}", "")
    program.unlink()
    assert run(command) == (0, "", "")


@pytest.mark.parametrize("scope", ["local", "project"])
def test_only_a_denial_gets_through_as_an_exit_code(folder, run, scope):
    program, command = wired(folder, "windsurf", scope, "pre-tool")
    assert [run(command, code=code)[0] for code in (2, 1)] == [2, 0]
    program.unlink()
    assert run(command) == (0, "", "")


@pytest.mark.parametrize("scope", ["local", "project"])
@pytest.mark.parametrize("name", ["cursor", "claude"])
@pytest.mark.parametrize("wrapper", ["'PAYLOAD' | & { $input | COMMAND }", "'PAYLOAD' | & COMMAND"])
def test_payload_that_cursor_pipes_in_arrives(folder, run, name, scope, wrapper):
    command = wired(folder, name, scope, "stop")[1]
    line = wrapper.replace("PAYLOAD", PAYLOAD).replace("COMMAND", command)
    assert run(line, stdin="") == (0, f"hook {name} stop --via {scope}\n{PAYLOAD}", "")


def test_prompt_is_logged_and_doctor_tries_the_command_in_powershell(repo, pwsh, run, monkeypatch):
    monkeypatch.setattr("recovery.install.targets.ON_WINDOWS", True)
    repo.run("init", "--host=gemini")
    hooks = json.loads((repo.root / ".gemini/settings.json").read_text())["hooks"]
    command = hooks["BeforeAgent"][0]["hooks"][0]["command"]
    assert f"& '{RECOVER}'" in command
    assert "recover brief" in run(command, repo.payload(prompt="проверь"))[1]
    assert repo.prompts() == ["проверь"]
    path = f"{repo.env['PATH']}:{pwsh.removesuffix('/pwsh')}"
    assert "its command runs" in repo.run("doctor", env={"PATH": path})
