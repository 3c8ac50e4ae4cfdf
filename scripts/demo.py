"""Plays the main job in a scratch repository, through the hook commands that `init` installs."""

import json
import tempfile
from pathlib import Path

from tests.support import failing_test
from tests.support.agent import Agent
from tests.support.project import Project

REQUEST = "Make failed payments retry. Don't touch src/hash.py."
EVENT_NAMES = {
    "session-start": "SessionStart",
    "prompt-submit": "UserPromptSubmit",
    "post-tool": "PostToolUse",
    "tool-failed": "PostToolUseFailure",
}


class InstalledAgent(Agent):
    """Calls each hook as Claude Code would, by the command in its settings."""

    def hook(self, event, **fields):
        settings = json.loads((self.project.root / ".claude/settings.local.json").read_text())
        stored = settings["hooks"][EVENT_NAMES[event]][0]["hooks"][0]["command"]
        payload = self.project.payload(self.session, transcript_path=str(self.transcript), **fields)
        return self.project.execute(["sh", "-c", stored], stdin=payload).stdout


def heading(text):
    print(f"\n=== {text}\n")


def play(project):
    print("The agent here is scripted: no model runs. The hooks and commands are the real ones.")
    heading("1. Set up a scratch repository")
    project.write(failing_test.PATH, failing_test.SOURCE)
    project.commit("Add a test")
    print(f"$ recover init --host claude\n{project.run('init', '--host', 'claude')}", end="")

    heading("2. An agent starts work. It keeps no notes, and never calls recover")
    agent = InstalledAgent(project, "first")
    agent.start()
    print(f"> {REQUEST}")
    agent.prompt(REQUEST)
    print("It edits src/pay.py.")
    agent.edit("src/pay.py", "line 87\n", "for attempt in range(3):\n")
    print(f"It runs: {failing_test.COMMAND}")
    done = project.execute(["sh", "-c", f"{failing_test.COMMAND} 2>&1"])
    agent.shell(failing_test.COMMAND, done.stdout, done.returncode)
    remark = "A timeout skips the retry loop. I'll catch it there next."
    print(f"It says: {remark}")
    agent.say(remark)

    heading("3. It dies in mid-turn, and no hook fires. The next session is told")
    print(InstalledAgent(project, "second").start())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        play(Project(Path(scratch, "shop"), Path(scratch, "home")).with_git())
