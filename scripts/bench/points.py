"""What restore points add to a hook, and whether they keep to their limits."""

import os
import shutil
import statistics
import time
from pathlib import Path

from recovery.restore.home import Home
from recovery.restore.prune import size_on_disk
from scripts.bench.stores import PAIRS, PROMPT, SESSION, make_bench
from tests.support.points import copies, points_home

SOURCE = Path(shutil.__file__).read_text()[:8000]
EDIT = {"tool_name": "Edit", "tool_input": {"file_path": "src/pay.py"}}
MAKE = {"tool_name": "Bash", "tool_input": {"command": "make"}}


def measure_points(programs, folder):
    print("\n| Restore points | Result |\n|---|---|")
    measure_writes(programs, folder)
    measure_heap(make_bench(programs, folder / "heap", 0))
    measure_pruning(make_bench(programs, folder / "full", 0))


def timed(bench, event, call):
    bench.input.write_text(bench.project.payload(SESSION, **call))
    return bench.seconds(bench.argv(f"hook claude {event}"))


def measure_writes(programs, folder):
    """The same hooks with points and with none, in a project of 5,000 files."""
    benches = [make_bench(programs, folder / name, 0) for name in ("points", "no-points")]
    benches[1].project.configure("restore_points = false")
    for bench in benches:
        for number in range(5000):
            bench.project.write(f"src/part{number % 100}/file{number}.py", f"# {number}\n{SOURCE}")
        bench.project.commit("A larger project")
    time.sleep(2)  # git reads every file that is as young as its index.
    for bench in benches:
        bench.project.git("status")
        bench.project.prompt(PROMPT, session=SESSION)
    added = {"before": [], "after": [], "command": []}
    for number in range(PAIRS):
        bare = benches[0].seconds([benches[0].python, "-c", "pass"])
        times = [one_round(bench, number) for bench in benches]
        for ratios, with_points, without in zip(added.values(), *times, strict=True):
            ratios.append((with_points - without) / bare)
    before, after, command = map(statistics.median, added.values())
    print(f"| Added to `pre-tool` and `post-tool` for a tool's write | {before:.2f}; {after:.2f} |")
    print(f"| Added to `pre-tool` for a command, with 20 changed files | {command:.1f} |")


def one_round(bench, number):
    before = timed(bench, "pre-tool", EDIT)
    bench.project.write("src/pay.py", f"# {number}\n{SOURCE}")
    after = timed(bench, "post-tool", EDIT)
    for part in range(20):
        bench.project.write(f"src/part{part}/file{part}.py", f"# {part} {number}\n{SOURCE}")
    command = timed(bench, "pre-tool", MAKE)
    timed(bench, "post-tool", MAKE)
    return before, after, command


def measure_heap(bench):
    project = bench.project
    for number in range(50_000):
        project.write(f"data/set{number % 1000}/row{number}.csv", f"{number}\n")
    project.prompt(PROMPT, session=SESSION)
    times = [timed(bench, "pre-tool", MAKE)]
    project.write("src/new.py", "made by the command")
    times += [timed(bench, "post-tool", MAKE), timed(bench, "stop", {})]
    assert b"made by the command" in copies(project)
    shown = "; ".join(f"{seconds:.1f} s" for seconds in times)
    print(f"| `pre-tool`, `post-tool` and `stop`, with 50,000 untracked files | {shown} |")


def measure_pruning(bench):
    """A tracked file of 9 MB and 1,500 small ones, rewritten until 400 MB have been copied."""
    project, slowest, largest = bench.project, 0, 0
    project.write("model.bin", "")
    project.commit("A model")
    for number in range(45):
        project.write("model.bin", os.urandom(9_000_000))
        for part in range(1500 if number < 3 else 30):
            project.write(f"src/made/{part}.py", f"# {part} {number}\n")
        project.prompt(PROMPT + str(number), session=SESSION)
        slowest = max(slowest, timed(bench, "pre-tool", MAKE), timed(bench, "stop", {}))
        largest = max(largest, size_on_disk(Home(str(points_home(project)))))
    shown = f"{slowest:.1f} s; {largest / 1e6:.0f} MB"
    print(
        f"| The slowest hook and the largest size, while 400 MB are copied | {shown} |", flush=True
    )
