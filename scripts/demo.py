"""Plays the main job in a scratch repository, through the hook commands that `init` installs."""

import json
import shlex
import tempfile
from pathlib import Path

from tests.support.project import Project, context_of


def play(project):
    def heading(text):
        print(f"\n=== {text}\n")

    def command(line):
        print(f"$ {line}\n{project.as_agent(*shlex.split(line)[1:], session='first')}", end="")

    def installed_hook(event, session, **fields):
        settings = json.loads((project.root / ".claude/settings.local.json").read_text())
        stored = settings["hooks"][event][0]["hooks"][0]["command"]
        return context_of(
            project.execute(["sh", "-c", stored], stdin=project.payload(session, **fields)).stdout
        )

    print("The agent here is scripted: no model runs. The hooks and commands are the real ones.")
    heading("1. Set up a scratch repository")
    print(f"$ recover init --host claude\n{project.run('init', '--host', 'claude')}", end="")

    heading("2. A session starts work")
    installed_hook("SessionStart", "first")
    prompt = "Make failed payments retry"
    print(f"> {prompt}")
    installed_hook("UserPromptSubmit", "first", prompt=prompt)
    command('recover goal "Ship guest checkout" --out-of-scope "saved cards"')
    command('recover constraint add "Do not touch src/hash.py" --why fragile --path src/hash.py')
    command('recover task add "Retry failed payments" --start')
    command('recover task note 1 --at src/pay.py:88 --next "handle the timeout branch"')
    project.write("src/pay.py", "half of a retry loop\n" * 100)

    heading("3. It dies in mid-turn, and no hook fires. The board is left as")
    print(project.board.read_text(), end="")

    heading("4. The next session is told")
    print(installed_hook("SessionStart", "second"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        play(Project(Path(scratch, "shop"), Path(scratch, "home")).with_git())
