"""Plays the sample weeks, and puts a brief and a picture of an audit into the docs."""

import re
import tempfile
from pathlib import Path

from tests.support.browser import page_of
from tests.support.project import CHECKOUT, Project
from tests.support.sample_week import STEPS, UNASSISTED_STEPS, play_week


def played(folder, steps):
    project = Project(folder / "shop", folder / "home").with_git()
    play_week(project, steps)
    return project


def save_picture(folder):
    played(folder, UNASSISTED_STEPS).run("audit", "--since", "7d", "-o", "../week.html")
    with page_of(folder / "week.html", viewport={"width": 1280, "height": 1000}) as (page, _):
        page.screenshot(path=CHECKOUT / "docs/audit.png")


def save_brief(folder):
    brief = played(folder, STEPS).hook("session-start", host="kiro", session="new")
    manual = CHECKOUT / "docs/brief.md"
    manual.write_text(
        re.sub(
            r"(?s)(```text\n)recover brief.*?```",
            lambda found: f"{found[1]}{brief}```",
            manual.read_text(),
            count=1,
        )
    )


if __name__ == "__main__":
    for save in (save_picture, save_brief):
        with tempfile.TemporaryDirectory() as scratch:
            save(Path(scratch))
