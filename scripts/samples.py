"""Plays the sample week, and puts its brief and a picture of its audit into the docs."""

import re
import tempfile
from pathlib import Path

from tests.support.browser import page_of
from tests.support.project import CHECKOUT, Project
from tests.support.sample_week import play_week

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch, "shop"), Path(scratch, "home")).with_git()
        play_week(project)
        project.run("audit", "--since", "7d", "-o", "../week.html")
        with page_of(Path(scratch, "week.html"), viewport={"width": 1100, "height": 1420}) as (
            page,
            _,
        ):
            page.screenshot(path=CHECKOUT / "docs/audit.png")
        brief = project.hook("session-start", host="kiro", session="new")
    manual = CHECKOUT / "docs/brief.md"
    manual.write_text(
        re.sub(
            r"(?s)(```text\n)recover brief.*?```",
            lambda found: f"{found[1]}{brief}```",
            manual.read_text(),
            count=1,
        )
    )
