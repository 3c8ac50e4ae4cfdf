"""The plugin alone, in Node.js, with a `recover` that misbehaves."""

import json

import pytest

from tests.e2e.rig import NODE
from tests.support.project import CHECKOUT

pytestmark = pytest.mark.e2e

TURN = """
import { Recover } from "./plugin.mjs"
const client = { session: { get: async () => ({ data: {} }) } }
const hooks = await Recover({ client, directory: process.cwd() })
const parts = [{ id: "p", type: "text", text: "x".repeat(200_000) }]
const call = { sessionID: "s1", tool: "bash", args: { command: "ls" } }
const result = { output: "listed" }
await hooks["chat.message"](call, { message: { id: "m" }, parts })
await hooks["tool.execute.before"](call, call)
await hooks["tool.execute.after"](call, result)
await hooks.event({ event: { type: "session.idle", properties: call } })
await hooks.event({ event: { type: "session.error", properties: call } })
await hooks.dispose()
console.log(JSON.stringify([parts.slice(1).map((part) => part.text), result.output]))
process.exit(0)
"""
DENIAL = '{"hookSpecificOutput": {"permissionDecisionReason": "no"}}'


def play_turn(project, wait="10_000"):
    """Return what the plugin of project scope added to the prompt, and the tool's output."""
    plugin = (CHECKOUT / "hooks/opencode/recover.js").read_text()
    project.write("../plugin.mjs", plugin.replace("WAIT_MS = 10_000", f"WAIT_MS = {wait}"))
    turn = project.write("../turn.mjs", TURN)
    done = project.execute([NODE, turn], env={"PATH": ".:/usr/bin:/bin"})
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "script",
    [
        None,
        "echo not JSON; echo noise >&2",
        "echo null",
        f"echo '{DENIAL}'; exit 1",
        "kill -9 $$",
        "while kill -0 $PPID; do sleep 0.1; done",
    ],
    ids=["missing", "garbled", "null", "failing", "killed", "hanging"],
)
def test_turn_goes_on_untouched(project, script):
    project.write("recover", f"#!/bin/sh\necho '{DENIAL}'\n").chmod(0o755)  # Never to be run.
    if script:
        project.write("../home/.local/bin/recover", f"#!/bin/sh\n{script}\n").chmod(0o755)
    wait = "100" if script and "sleep" in script else "10_000"
    assert play_turn(project, wait) == [[], "listed"]


def test_committed_plugin_finds_recover_in_the_home_folder(project):
    (project.home / ".local/bin").mkdir(parents=True)
    (project.home / ".local/bin/recover").symlink_to(project.program)
    project.run("goal", "Ship guest checkout")
    (added,), _ = play_turn(project)
    assert "Ship guest checkout" in added
    assert project.prompts() == ["x" * 200_000]
