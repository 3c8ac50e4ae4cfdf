"""The time that hooks add to a turn of 20 tool calls in the real Claude Code.

`release.py` starts this in a network namespace, once it has made the two stores.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from scripts.bench.release import RELEASE
from scripts.bench.stores import PAIRS, PROMPT
from tests.e2e.rig import UNATTENDED, Client
from tests.support.project import Project

ROUNDS = max(3, PAIRS // 2)
TARGET = 0.8
SETTINGS = ".claude/settings.local.json"
PYTEST = "#!/bin/sh\necho '.....'\necho '5 passed in 0.12s'\n"


def steps(client, run):
    """Eight reads, six writes, four commands that only read, and two test runs."""

    def place(number):
        return str(client.project.root / f"lib/part{number}.py")

    def edit(number):
        change = {"old_string": "# end", "new_string": f"step_{run} = {number}\n# end"}
        return {"tool": "Edit", "input": {"file_path": place(number), **change}}

    reads = [{"tool": "Read", "input": {"file_path": place(number)}} for number in range(8)]
    looks = map(client.shell, ("ls -la lib", "grep -rn step lib", "git status", "git diff --stat"))
    writes = [client.write(f"lib/new{run}_{number}.py") for number in range(2)]
    test = client.shell("pytest -q 2>&1 | tail -5")
    return [*reads, *looks, edit(0), edit(1), *writes, test, edit(2), edit(3), test]


def start(folder, name):
    project = Project(folder / name / "shop", folder / name / "home")
    if not project.store.exists():
        project.with_git()
    for number in range(8):
        project.write(f"lib/part{number}.py", "a line of code\n" * 200 + "# end\n")
    project.commit("A library")
    client = Client("claude", project)
    project.write("../home/bin/pytest", PYTEST).chmod(0o755)
    return client


def with_jq(client, like):
    """Give it the same hooks as that client has, each of which only appends its payload."""
    settings = json.loads((like.project.root / SETTINGS).read_text())
    for groups in settings["hooks"].values():
        groups[0]["hooks"][0]["command"] = "jq -c . >> ../hooks.log"
    client.project.write(SETTINGS, json.dumps(settings))


def seconds(client, run):
    began = time.perf_counter()
    client.run(f"{PROMPT} Round {run}.", steps(client, run), UNATTENDED["claude"])
    taken = time.perf_counter() - began
    assert f"step_{run} = 3" in (client.project.root / "lib/part3.py").read_text()
    client.project.commit("The turn's work")
    return taken


def measure_turn(folder):
    clients = [start(folder, name) for name in ("plain", "jq", "then", "now")]
    with_jq(clients[1], like=clients[2])
    rounds = [[seconds(client, run) for client in clients] for run in range(ROUNDS + 1)][1:]
    plain = statistics.median(times[0] for times in rounds)
    jq, then, now = (statistics.median(t[at] - t[0] for t in rounds) for at in (1, 2, 3))
    verdict = f"{TARGET}{'' if now / then <= TARGET else ', missed'}"
    print(f"| Added to a turn | {then:.2f} s | {now:.2f} s | {now / then:.2f} | {verdict} |")
    fired = (folder / "jq/hooks.log").read_text().count("\n") // (ROUNDS + 1)
    print(
        f"\nWith no hooks the turn takes {plain:.2f} s. With {RELEASE}'s {fired} hooks, "
        f"`jq >> file` adds {jq:.2f} s.",
        flush=True,
    )


if __name__ == "__main__":
    measure_turn(Path(sys.argv[1]))
