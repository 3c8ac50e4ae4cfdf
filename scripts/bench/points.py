"""What a restore point adds to the hook that makes it."""

import shutil
import statistics
import time
from pathlib import Path

from scripts.bench.stores import (
    PAIRS,
    PROMPT,
    SESSION,
    make_bench,
)


def measure_points(programs, folder):
    """The same hook with a point due and with none, and 20 of 5,000 files changed before each."""
    bench = make_bench(programs, folder / "points", 0)
    project, source = bench.project, Path(shutil.__file__).read_text()[:8000]
    names = [f"src/part{n % 100}/file{n}.py" for n in range(5000)]
    for name in names:
        project.write(name, f"# {name}\n{source}")
    project.commit("A larger project")
    time.sleep(2)  # git reads every file that is as young as its index.
    project.git("status")
    argv, rounds = bench.argv("hook claude pre-tool --via local"), []
    for number in range(PAIRS + 1):
        for name in names[:20]:
            project.write(name, f"# {name} {number}\n{source}")
        project.prompt(PROMPT, session=SESSION)
        bench.input.write_text(
            project.payload(SESSION, tool_name="Bash", tool_input={"command": "make"})
        )
        bare = bench.seconds([bench.python, "-c", "pass"])
        rounds.append([bench.seconds(argv) / bare for _ in range(2)])
    assert len(project.json("restore", "--list")) == PAIRS + 1
    made, none = (statistics.median(column) for column in zip(*rounds[1:], strict=True))
    print("\n| `pre-tool`, for a shell command | Ratio |\n|---|---|")
    print(f"| No point is due | {none:.1f} |\n| It makes a point | {made:.1f} |", flush=True)
