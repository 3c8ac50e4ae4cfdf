import pytest

from tests.e2e.rig import UNATTENDED

pytestmark = pytest.mark.e2e

HOSTS = ("claude", "codex", "gemini", "copilot")


def test_one_task_is_relayed_through_four_agents(repo, client):
    clients = {name: client(name) for name in HOSTS}
    repo.run("init")
    repo.run("goal", "Ship guest checkout")
    clients["codex"].approve_codex_hooks()
    prompts = {name: f"leg {number} of the relay" for number, name in enumerate(HOSTS, 1)}

    handed_over = ["Ship guest checkout"]
    for line, (name, agent) in enumerate(clients.items(), 10):
        commands = [f'recover task note 1 --at src/pay.py:{line} --next "after {name}"']
        commands[:0] = ['recover task add "Retry failed payments" --start'] * (name == "claude")
        commands += ["recover run -- true", "recover task done 1"] * (name == "copilot")
        is_killed = name in ("claude", "codex")
        play = agent.run_and_kill if is_killed else agent.run
        play(prompts[name], [agent.shell(command) for command in commands], UNATTENDED[name])
        for text in ("recover brief", *handed_over):
            assert text in agent.heard(0), (name, text)
        handed_over = ["Retry failed payments", f"src/pay.py:{line}", f"after {name}"]
        handed_over += [prompts[name]] * is_killed

    report = repo.json("audit")
    (task,) = report["tasks"]
    logged = [e for e in task["entries"] + report["unassigned"] if e["kind"] == "prompt"]
    assert [(entry["host"], entry["text"]) for entry in logged] == list(prompts.items())
    assert [event["host"] for event in repo.events("task.noted")] == list(HOSTS)
    assert (task["status"], task["evidence"]) == ("COMPLETED", "verified")
    assert repo.json("doctor")["ok"]
    repo.assert_sound()


@pytest.mark.parametrize(
    ("name", "wired_as", "scope"),
    [
        *((name, name, "local") for name in HOSTS),
        ("copilot", "claude", "project"),
        *((name, name, "user") for name in HOSTS),
    ],
)
def test_write_is_denied_and_the_stop_check_fires_once(repo, client, name, wired_as, scope):
    agent = client(name)
    repo.run("init", "--host", wired_as, "--scope", scope)
    repo.run(
        "constraint", "add", "Leave vendor alone", "--why", "it is generated", "--path", "vendor"
    )
    (repo.root / "vendor").mkdir()
    if name == "codex":
        agent.approve_codex_hooks()

    agent.run(
        "change some files",
        [agent.write("vendor/lib.py"), agent.shell("echo new > src/cart.py")],
        UNATTENDED[name],
    )

    assert not (repo.root / "vendor/lib.py").exists()
    assert "vendor/lib.py may not be changed: constraint C1" in agent.heard(1)
    assert "Files changed in this turn (src/cart.py)" in agent.heard()
    assert [turn["data"].get("asked", False) for turn in repo.events("turn.ended")] == [True, False]
    users = [e for e in repo.events("prompt") if e["data"]["origin"] == "user"]
    assert [(e["host"], e["data"]["text"]) for e in users] == [(name, "change some files")]
    assert not (repo.store / "faults.jsonl").exists()


@pytest.mark.parametrize("name", HOSTS)
def test_illegal_edit_by_shell_is_explained_in_the_same_turn(repo, client, name):
    agent = client(name)
    repo.run("init", "--host", name)
    repo.run("task", "add", "Refund API")
    if name == "codex":
        agent.approve_codex_hooks()
    tick = "sed -i s/PLANNING/x/ .recovery/CURRENT_SESSION_TASKS.md"
    agent.run("tick it off", [agent.shell(tick)], UNATTENDED[name])
    assert "Start it first: recover task start 1" in agent.heard(1)
    assert repo.statuses() == {"1": "PLANNING"}
