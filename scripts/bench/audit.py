"""The audit's time against the last release's, and how quickly its page opens and filters."""

import os
import random
import shutil
import statistics
import sys
import time

from recovery import clock
from recovery.store.layout import find_project
from recovery.store.safe_event import SafeEvent
from recovery.workspace.transaction import transaction
from scripts.bench.release import install_release
from scripts.bench.stores import PROMPTS_A_DAY, SIZES, WORDS, make_bench
from tests.support.browser import page_of
from tests.support.project import Project

# Each command, its pairs of runs, and the most that it may take of the release's time.
COMMANDS = (
    ("audit --since 7d", 11, 0.7),
    ("audit --since 7d --format html", 11, 0.7),
    ("audit", 5, 0.8),
    ("audit --format html", 5, 0.8),
)
MEGABYTES, OPEN_MILLIS, FILTER_MILLIS = 300, 1000, 200
DAYS, LOADS = 30, 5
# Nearly every row, a few rows, no row, and the filter taken off.
QUERIES = ("e", "retry cart", "file_7.py", "absent", "")
# Started from a small interpreter, since a child's peak memory starts at its parent's.
TIMER = (
    "import os, sys, time; began = time.perf_counter(); "
    "quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]; "
    "pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet); "
    "_, status, used = os.wait4(pid, 0); assert status == 0; "
    "print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
)
# The second frame starts only when the first is drawn.
UNTIL_DRAWN = (
    "await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
)
OPENED = f"async () => {{ {UNTIL_DRAWN} return performance.now(); }}"
ENTERED = f"""async () => {{
  const began = performance.now();
  document.getElementById("filter").focus();
  {UNTIL_DRAWN}
  return performance.now() - began;
}}"""
FILTERED = f"""async (text) => {{
  const began = performance.now();
  const box = Object.assign(document.getElementById("filter"), {{ value: text }});
  box.dispatchEvent(new Event("input"));
  {UNTIL_DRAWN}
  return performance.now() - began;
}}"""


def timed(project, recover, command):
    """Return the seconds by the clock, the seconds of CPU, and the peak megabytes."""
    done = project.execute([sys.executable, "-c", TIMER, str(recover), *command.split()])
    done.check_returncode()
    return [float(number) for number in done.stdout.split()]


def compare(project, recover, release):
    """The two take turns, each on its own copy of the store, as they cannot share its cache."""
    copy = project.beside("copy")
    shutil.copytree(project.root, copy.root, dirs_exist_ok=True)
    stores = {release: copy, recover: project}
    for program, store in stores.items():
        timed(store, program, "audit --since 7d")  # It fills the cache.
    print("| Command | Release | Now | Ratio | By CPU | Limit | Memory |\n" + "|---" * 7 + "|")
    for command, pairs, limit in COMMANDS:
        runs = {release: [], recover: []}
        for _ in range(pairs):
            for program, measured in runs.items():
                measured.append(timed(stores[program], program, command))
        old, new = runs.values()
        wall, cpu = (
            statistics.median(now[at] / then[at] for then, now in zip(old, new, strict=True))
            for at in (0, 1)
        )
        then, now = (statistics.median(run[0] for run in side) * 1000 for side in (old, new))
        peak = max(run[2] for run in new)
        verdict = "" if wall <= limit and peak < MEGABYTES else ", missed"
        print(
            f"| `{command}` | {then:,.0f} ms | {now:,.0f} ms | {wall:.2f} | {cpu:.2f} | "
            f"{limit}, {MEGABYTES} MB{verdict} | {peak:.0f} MB |",
            flush=True,
        )


def busy_day(day, rng):
    """Yield a day's events. Every third prompt is a task, with files, a test run and a list."""
    for number in range(day * PROMPTS_A_DAY, (day + 1) * PROMPTS_A_DAY):
        text = " ".join(rng.choices(WORDS, k=rng.randint(5, 60)))
        reply = f"{text[:80]}.\n\n" + f"- `{rng.choice(WORDS)}` {text[:120]}\n" * 4
        task = {"task": str(number // 3 + 1), "by": "auto"}
        yield "prompt", {"text": text, "origin": "user"}
        if number % 3 == 0:
            run = {"command": "pytest -q", "outcome": "passed", "passed": number + 1}
            own = {"tasks": [task["task"]]}
            yield "task.added", task | {"title": text[:60], "automatic": True}
            yield "task.moved", task | {"status": "IN_PROGRESS"}
            yield "turn.worked", own | {"changed": [f"src/file_{number % 40}.py"]}
            yield "check.observed", own | run | {"check": str(number), "kind": "test"}
        yield "turn.ended", {"reply": reply[:300], "closing": reply, "logged": True}
        if number % 3 == 0:
            done = {"status": "COMPLETED", "evidence": "verified", "closing": reply}
            yield "task.moved", task | run | done


def write_busy_month(recover, folder):
    project = Project(folder / "shop", folder / "home").with_git()
    project.clock_shift = -(DAYS + 1) * clock.DAY
    project.run("init", "--host", "claude")
    rng = random.Random(1)
    with transaction(find_project(str(project.root)).store()) as workspace:
        for day in range(DAYS):
            start = time.time() - (DAYS - day) * clock.DAY
            for minute, (kind, data) in enumerate(busy_day(day, rng)):
                at = clock.stamp(start + 60 * minute)
                workspace.add(SafeEvent(kind, at, "claude", f"day-{day}", data))
            workspace.commit()
    project.execute([recover, "audit", "-o", folder / "month.html"]).check_returncode()
    return folder / "month.html"


def load_and_filter(path):
    """Yield each step's label, its milliseconds, and those of the page's thread on the CPU."""
    with page_of(path) as (page, _):
        page.goto("about:blank")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(one["value"] for one in metrics if one["name"] == "TaskDuration") * 1000

        page.goto(path.as_uri())
        yield "Open", page.evaluate(OPENED), busy()
        before = busy()
        yield "Enter the filter", page.evaluate(ENTERED), busy() - before
        for query in QUERIES:
            before = busy()
            yield f"Filter for `{query}`", page.evaluate(FILTERED, query), busy() - before


def measure_page(path):
    size = os.path.getsize(path) / 1e6
    print(f"\n| A page of {DAYS * PROMPTS_A_DAY:,} prompts, {size:.1f} MB | Time | CPU | Limit |")
    print("|---|---|---|---|")
    for step in zip(*(list(load_and_filter(path)) for _ in range(LOADS)), strict=True):
        label, limit = step[0][0], OPEN_MILLIS if step[0][0] == "Open" else FILTER_MILLIS
        wall, cpu = (statistics.median(load[at] for load in step) for at in (1, 2))
        verdict = "" if wall <= limit else ", missed"
        print(f"| {label} | {wall:.0f} ms | {cpu:.0f} ms | {limit} ms{verdict} |")


def measure_audit(programs, folder):
    release = install_release(folder) / "recover"
    bench = make_bench(programs, folder / "audit", SIZES[-1])
    compare(bench.project, programs / "recover", release)
    measure_page(write_busy_month(programs / "recover", folder / "month"))
