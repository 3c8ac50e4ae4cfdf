"""The agents here never call recover."""

from pathlib import Path

import pytest

from recovery.activity import stream
from recovery.hosts.transcripts import usage_between
from recovery.store.layout import find_project
from tests.e2e.rig import UNATTENDED
from tests.support import failing_test

pytestmark = pytest.mark.e2e

REQUEST = "Make failed payments retry"


def has_call_after_the_last_stop(repo, host):
    (path,) = stream.all_stream_files(find_project(str(repo.root)).store())
    rows = filter(None, map(stream.parse_row, Path(path).read_bytes().splitlines()))
    *_, end = (row for row in rows if row.kind == stream.END)
    return usage_between(host, end.path, end.size, Path(end.path).stat().st_size) is not None


@pytest.mark.parametrize("pipe", ["", " 2>&1 | tail -20"], ids=["plain", "piped"])
@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_next_session_hears_the_request_the_file_and_the_failing_test(repo, client, name, pipe):
    agent = client(name)
    repo.write(failing_test.PATH, failing_test.SOURCE)
    repo.commit("Add a test")
    repo.run("init", "--host", name)
    if name == "codex":
        agent.approve_codex_hooks()

    steps = [agent.write("src/retry.py"), agent.shell(failing_test.COMMAND + pipe)]
    agent.run_and_kill(REQUEST, steps, UNATTENDED[name])
    (killed,) = repo.json("resume")["observed"]
    assert (killed["host"], killed["ended"], killed["request"]) == (name, "cut_off", REQUEST)
    assert [edit["file"] for edit in killed["edits"]] == ["src/retry.py"]
    assert killed["running"] is False
    assert [command["outcome"] for command in killed["commands"]] == ["failed"]

    agent.run("carry on please")
    for text in (REQUEST, "src/retry.py", failing_test.NAME):
        assert text in agent.heard(0)
    assert not (repo.store / "faults.jsonl").exists()


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_passing_test_in_the_agents_own_shell_verifies_its_task(repo, client, name):
    agent = client(name)
    repo.write(failing_test.PATH, failing_test.SOURCE.replace("1, 2", "2, 2"))
    repo.run("init", "--host", name)
    repo.run("task", "add", "Retry failed payments", "--start")
    if name == "codex":
        agent.approve_codex_hooks()
    steps = [agent.write("src/retry.py"), agent.shell(failing_test.COMMAND), {"text": "Retried."}]
    agent.run(REQUEST, steps, UNATTENDED[name])
    assert repo.json("resume")["observed"][0]["said"] == "Retried."
    assert repo.json("task", "done", "1")["evidence"] == "verified"
    # The scripted model counts 100 tokens in and 5 out for each answer.
    calls = sum(bool(body.get("tools")) for body in agent.server.requests)
    # A host may write its last call's row only after the stop, and the next turn then counts it.
    calls -= has_call_after_the_last_stop(repo, name)
    assert f"Tokens: {100 * calls} in, {5 * calls} out" in repo.run("audit", "--summary")


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_turn_that_met_a_rate_limit_is_not_called_answered(repo, client, name):
    agent = client(name)
    agent.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    repo.run("init", "--host", name)
    if name == "codex":
        agent.approve_codex_hooks()
    agent.run(REQUEST, [{"status": 429}], code=1)
    (limited,) = repo.json("resume")["observed"]
    assert (limited["ended"], limited["request"]) == ("failed", REQUEST)
    assert "429" in repo.run("resume")
