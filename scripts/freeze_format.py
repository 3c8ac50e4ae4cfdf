"""Saves what this release stores in tests/formats/VERSION/, for later releases to open."""

import json
import shutil
import tempfile
import time
from pathlib import Path

from recovery import __version__
from tests.support.points import points_home
from tests.support.project import CHECKOUT, Project
from tests.support.sample_week import UNASSISTED_STEPS, play_week

NOT_KEPT = shutil.ignore_patterns("cache", "lock", "made-here", ".git*", "owner")
LISTS = ("task list --all", "constraint list", "decision list --all")
SESSION = "5d0c7a1e-0000-4000-8000-00000000f0f0"


def add_the_rest(project):
    """Add the kinds of record that the sample week lacks."""
    project.run("decision", "add", "Retry in the worker", "--why", "webhooks time out")
    project.prompt("Plan the receipts. Never log a card number.", session=SESSION)
    plan = {"plan": "# Send receipts\n\nRender them in the worker."}
    project.hook("post-tool", session=SESSION, tool_name="ExitPlanMode", tool_response=plan)
    project.agent_write("src/receipt.py", "render(order)\n", session=SESSION)
    project.agent_shell("rm src/receipt.py", session=SESSION)
    project.agent_shell("git push nowhere", session=SESSION)
    project.hook("stop", session=SESSION, last_assistant_message="I removed the draft.")


if __name__ == "__main__":
    folder = CHECKOUT / f"tests/formats/{__version__}"
    folder.mkdir()  # A release's folder is never made again.
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch, "shop"), Path(scratch, "home")).with_git()
        play_week(project, UNASSISTED_STEPS)
        add_the_rest(project)
        project.run("handoff", "-o", folder / "handoff.md")
        project.run("audit", "-o", folder / "report.json")
        expected = {
            "moment": time.time() + project.clock_shift,
            "head": project.json("verify")["head"],
            "prompts": project.prompts(),
            "lists": {command: project.json(*command.split()) for command in LISTS},
            "points": project.json("restore", "--list"),
        }
        text = json.dumps(expected, indent=1, ensure_ascii=False)
        (folder / "expected.json").write_text(f"{text}\n")
        shutil.copytree(project.store, folder / "store", ignore=NOT_KEPT)
        shutil.copytree(points_home(project), folder / "points", ignore=NOT_KEPT)
        for rows in folder.glob("store/activity/*"):  # They name the transcripts.
            rows.write_text(rows.read_text().replace(scratch, ""))
