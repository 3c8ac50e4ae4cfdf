"""One of many processes that write to a store at once: `busy_writer ROOT HOME NUMBER`."""

import sys
from pathlib import Path

from tests.support.project import Project

if __name__ == "__main__":
    root, home, writer = sys.argv[1:]
    project = Project(root, Path(home, writer))
    for number in range(25):
        label = f"w{writer}n{number}"
        if number % 5 < 3:
            project.prompt(f"{label} {'x' * 20_000}", session=f"s{writer}")
        elif number % 5 == 3:
            project.run("task", "add", label)
        else:
            project.add_to_board(f"- [ ] {label}\n")
            project.hook("post-tool", session=f"s{writer}")
