"""Saves a store made by this release under tests/formats/, for later releases to open."""

import json
import shutil
import tempfile
from pathlib import Path

from recovery.core.events import FORMAT
from tests.support.project import CHECKOUT, Project
from tests.support.sample_week import play_week

NOT_KEPT = shutil.ignore_patterns("cache", "lock", "made-here", ".git*")
LISTS = (
    "task list --all",
    "constraint list",
    "decision list --all",
    "failure list",
    "idea list",
    "fact list",
)

if __name__ == "__main__":
    folder = CHECKOUT / f"tests/formats/{FORMAT}"
    folder.mkdir()  # A released format's folder is never made again.
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch, "shop"), Path(scratch, "home")).with_git()
        play_week(project)
        # The kinds of record that the sample week lacks.
        project.run("idea", "add", "One-tap reorder", "--score", "market=4")
        project.run("fact", "add", "The gateway times out after 30 s", "--topic", "payments")
        project.run("issue", "close", "I1")
        project.run("task", "edit", "6", "--title", "Confirmation email")
        project.edit_board("webhook retry", "webhook's retry")
        project.edit_board("## Tasks\n", "## Tasks\n- [ ] Added by hand\n")
        project.hook("session-end", session="escaped", hook_event_name="Interrupt")
        project.hook("session-end", session="escaped")
        project.run("forget", "--match", stdin="closed browser")

        project.run("handoff", "-o", folder / "handoff.md")
        project.run("audit", "--task", "1", "-o", folder / "report.json")
        expected = {
            "head": project.json("verify")["head"],
            "prompts": project.prompts(),
            "lists": {command: project.json(*command.split()) for command in LISTS},
        }
        text = json.dumps(expected, indent=1, ensure_ascii=False)
        (folder / "expected.json").write_text(f"{text}\n")
        shutil.copytree(project.store, folder / "store", ignore=NOT_KEPT)
