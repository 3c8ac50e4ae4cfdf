"""A rate limit in one agent, and `recover continue` in the next two."""

import pytest

from recovery.core.prompts import FIRST_PROMPT
from tests.e2e.rig import UNATTENDED

pytestmark = pytest.mark.e2e

REQUEST, CONSTRAINT = "Make failed payments retry", "Leave the hashing alone"


def test_work_goes_from_a_rate_limit_through_two_other_agents(repo, client):
    claude, codex, opencode = map(client, ("claude", "codex", "opencode"))
    claude.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    repo.run("init", "--host", "claude")
    repo.run("constraint", "add", CONSTRAINT, "--path", "src/hash.py")
    start = claude.shell("recover task add Retries --start")
    steps = [start, claude.write("src/retry.py"), {"status": 429}]
    claude.run(REQUEST, steps, UNATTENDED["claude"], code=1)
    for command in ("status", "resume"):
        assert "recover continue codex (or opencode)" in repo.run(command)

    for agent, last_edit in ((codex, "src/retry.py"), (opencode, "src/by_codex.py")):
        steps = [agent.write(f"src/by_{agent.name}.py"), {"stall": True}]
        command = (repo.program, "continue", agent.name)
        with agent.terminal(*command, script={FIRST_PROMPT: steps}) as terminal:
            if agent is codex:
                codex.trust_all(terminal)
            terminal.wait_until(agent.server.stalled.is_set)
        heard = agent.heard(0)
        assert heard.count("recover brief") == heard.count(FIRST_PROMPT) == 1, heard
        assert (heard.count(REQUEST), heard.count(CONSTRAINT)) == (1, 1), heard
        assert f"Edited since{', latest first' * (agent is opencode)}: {last_edit}" in heard
        assert agent.heard().count("recover brief") == 1

    (seen,) = repo.json("resume")["observed"]
    assert (seen["host"], seen["request"]) == ("opencode", REQUEST)
    assert seen["edits"][-1]["file"] == "src/by_opencode.py"
    assert repo.json("import", "history")["added"] == 0
    users = [e["data"]["text"] for e in repo.events("prompt") if e["data"]["origin"] == "user"]
    assert users == [REQUEST]
    assert not (repo.store / "faults.jsonl").exists()


@pytest.mark.parametrize("name", ["claude", "gemini", "copilot"])
def test_other_clients_are_briefed_once_in_their_first_request(repo, client, name):
    agent = client(name)
    repo.run("init", "--host", "generic")
    repo.prompt(REQUEST, host="generic")
    with agent.terminal(repo.program, "continue", name) as terminal:
        terminal.wait_until(lambda: repo.events("turn.ended"))
    assert (agent.heard(0).count(REQUEST), agent.heard(0).count(FIRST_PROMPT)) == (1, 1)
    assert repo.json("import", "history")["added"] == 0
    assert [event["data"]["origin"] for event in repo.events("prompt")] == ["user", "host"]
