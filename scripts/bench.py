"""Times whole installed commands against a bare interpreter start. See docs/performance.md."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from recovery import clock
from recovery.activity import stream
from recovery.core import rules
from recovery.core.actor import Actor
from recovery.store.layout import find_project
from recovery.store.safe_event import SafeEvent
from recovery.workspace.transaction import transaction
from tests.support.project import CHECKOUT, Project

SIZES = (0, 10_000, 100_000)
PROMPTS_A_DAY = 100
OPEN_TASKS = 1000
TOOL_CALLS, BUSY_SESSIONS = 30_000, 7
PAIRS = int(os.environ.get("PAIRS", "31"))
WORDS = (
    *("add", "retry", "payment", "cart", "webhook", "fix"),
    *("the", "timeout", "branch", "refund", "проверь"),
)
PROMPT = "Make failed payments retry with a back-off, then run the tests and tell me what is left."
FAILED_RUN = "FAILED tests/test_pay.py::test_retry - assert 1 == 2\n" * 20
# Started from a small interpreter, since a child's peak memory starts at its parent's.
PEAK = (
    "import os, sys; pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
    "print(os.wait4(pid, 0)[2].ru_maxrss / 1024, file=sys.stderr)"
)


def install(folder):
    """As pipx and uv do it: no setuptools, whose .pth file would slow the baseline."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", CHECKOUT], check=True)
    return folder / "bin"


def fill(project, prompts):
    """Days of 100 prompts with their turns' ends, and two completed tasks each."""
    rng, store, days = (
        random.Random(1),
        find_project(str(project.root)).store(),
        prompts // PROMPTS_A_DAY,
    )
    with transaction(store) as workspace:
        for day in range(days):
            start = time.time() - (days - day) * clock.DAY
            events = []
            for number in range(PROMPTS_A_DAY):
                text = " ".join(rng.choices(WORDS, k=rng.randint(5, 60)))
                events += [
                    ("prompt", {"text": text, "origin": "user"}),
                    ("turn.ended", {"reply": text[:80]}),
                ]
                if number % 50 == 0:
                    task = {"task": str(2 * day + number // 50 + 1)}
                    events.append(("task.added", task | {"title": text[:60]}))
                    events += [
                        ("task.moved", task | {"status": to}) for to in ("IN_PROGRESS", "COMPLETED")
                    ]
            for second, (kind, data) in enumerate(events):
                workspace.add(
                    SafeEvent(kind, clock.stamp(start + 60 * second), "claude", f"day-{day}", data)
                )
            workspace.commit()
        for number in range(OPEN_TASKS if prompts else 0):
            rules.add_task(workspace, f"Open task {number}: {' '.join(rng.choices(WORDS, k=6))}")


def fill_activity(project):
    """The last week's sessions, and the one that is timed, share the calls as hooks store them."""
    for path in ("src/pay.py", "src/cart.py"):
        project.hook("post-tool", tool_name="Write", tool_input={"file_path": path})
    project.hook(
        "tool-failed", tool_name="Bash", tool_input={"command": "pytest"}, error=FAILED_RUN
    )
    project.hook("post-tool", tool_name="Bash", tool_input={"command": "git status --short"})
    store, timed = find_project(str(project.root)).store(), Actor("claude", "s1")
    rows = stream.read_rows(store, timed)[-4:]
    days = SIZES[1] // PROMPTS_A_DAY
    actors = [timed, *(Actor("claude", f"day-{days - n}") for n in range(1, BUSY_SESSIONS))]
    for call in range(TOOL_CALLS):
        stream.append_rows(store, actors[call % len(actors)], [rows[call // len(actors) % 4]])


class Bench:
    def __init__(self, programs, project):
        self.project, self.python, self.recover = (
            project,
            str(programs / "python"),
            str(programs / "recover"),
        )
        self.input = project.home / "payload.json"

    def seconds(self, argv):
        with self.input.open() as stdin:
            began = time.perf_counter()
            subprocess.run(
                argv,
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=self.project.root,
                env=self.project.env,
                check=True,
            )
            return time.perf_counter() - began

    def argv(self, command):
        if command == "jq":
            return ["/bin/sh", "-c", "jq -c '{prompt}' >> ../jq.log"]
        if "FRESH" in command:
            fresh = self.project.json("task", "add", "Fresh", "--start")["id"]
            command = command.replace("FRESH", fresh)
        return [self.recover, *command.replace("TASK", self.task).split()]

    def pair(self, command, prompt):
        tool = {"tool_name": "Edit", "tool_input": {"file_path": "src/pay.py"}}
        if "tool-failed" in command:
            error = f"Exit code 1\n{FAILED_RUN}"
            tool = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "error": error}
        self.input.write_text(self.project.payload(prompt=prompt, **tool))
        argv = self.argv(command)
        return self.seconds([self.python, "-c", "pass"]), self.seconds(argv)

    def megabytes(self, command):
        argv = [self.python, "-c", PEAK, *self.argv(command)]
        return float(self.project.execute(argv, stdin=self.input.read_bytes()).stderr.split()[-1])


def measure(benches, label, command, pairs=PAIRS, prompt=PROMPT):
    """The stores take turns, so that a slow minute on the machine falls on all alike."""
    rounds = [[bench.pair(command, prompt) for bench in benches] for _ in range(pairs + 1)]
    columns = list(zip(*rounds[1:], strict=True))
    ratios = [statistics.median(timed / bare for bare, timed in column) for column in columns]
    millis = statistics.median(timed for _, timed in columns[-1]) * 1000
    peak = benches[-1].megabytes(command)
    print(
        f"| {label} | {' | '.join(f'{ratio:.1f}' for ratio in ratios)} | {millis:,.0f} ms | "
        f"{peak:.0f} MB |",
        flush=True,
    )


def measure_prompts_during(bench, command):
    pairs = []
    with bench.project.spawn(*command.split(), stdout=subprocess.DEVNULL) as long_command:
        while long_command.poll() is None:
            pairs.append(bench.pair("hook claude prompt-submit --via local", PROMPT))
    ratio = statistics.median(timed / bare for bare, timed in pairs)
    slowest = max(timed for _, timed in pairs) * 1000
    print(f"| `{command}` | {len(pairs)} | {ratio:.1f} | {slowest:.0f} ms |", flush=True)


def compare(quiet, busy, command):
    """The two stores take turns to go first."""
    ratios = []
    for number in range(PAIRS * 2):
        order = (quiet, busy)[:: 1 if number % 2 else -1]
        seconds = {bench: bench.pair(command, PROMPT)[1] for bench in order}
        ratios.append(seconds[busy] / seconds[quiet])
    label = command.removeprefix("hook claude ").removesuffix(" --via local")
    print(f"| `{label}` | {statistics.median(ratios):.2f} |", flush=True)


def measure_activity(programs, folder):
    quiet, busy = (make_bench(programs, folder / name, SIZES[1]) for name in ("quiet", "busy"))
    fill_activity(busy.project)
    print(f"\n| Command | With {TOOL_CALLS:,} tool calls, against none |\n|---|---|")
    for command in ("hook claude prompt-submit --via local", "audit --since 7d", "resume"):
        compare(quiet, busy, command)


def paste_into_board(bench, lines):
    board = bench.project.store / "CURRENT_SESSION_TASKS.md"
    pasted = "".join(f"worker {n} lost its connection after {n % 97} tries\n" for n in range(lines))
    board.write_text(board.read_text() + pasted)
    return bench.pair("hook claude prompt-submit", PROMPT)


def import_tasks(bench, lines):
    bench.project.write("TODO.md", "".join(f"- [ ] Step {n} of the plan\n" for n in range(lines)))
    return bench.pair("import tasks TODO.md", "")


def send_repeated(text):
    def send(bench, size):
        return bench.pair("hook claude prompt-submit", (text * (size // len(text) + 1))[:size])

    return send


def measure_limits(programs, folder):
    print("\n| Input | Size | Ratio | At ten times the size | Time |\n|---|---|---|---|---|")
    source = Path(shutil.__file__).read_text()
    for label, act, size, unit in (
        ("Lines pasted into the board", paste_into_board, 1900, "lines"),
        ("`import tasks`", import_tasks, 1900, "lines"),
        ("A prompt of source code", send_repeated(source), 1_500_000, "bytes"),
        ("A prompt of `password=`", send_repeated("password="), 1_500_000, "bytes"),
        ("A prompt with an emoji", send_repeated("😀" + "." * 10**7), 6_000_000, "bytes"),
    ):
        ratios = []
        for times in (1, 10):
            fresh = (make_bench(programs, Path(tempfile.mkdtemp(dir=folder)), 0) for _ in range(3))
            pairs = [act(bench, size * times) for bench in fresh]
            ratios.append(statistics.median(timed / bare for bare, timed in pairs))
        seconds = statistics.median(timed for _, timed in pairs)
        print(
            f"| {label} | {size:,} {unit} | {ratios[0]:.0f} | {ratios[1]:.0f} | {seconds:.1f} s |",
            flush=True,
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
        project.prompt(PROMPT)
        bench.input.write_text(project.payload(tool_name="Bash", tool_input={"command": "make"}))
        bare = bench.seconds([bench.python, "-c", "pass"])
        rounds.append([bench.seconds(argv) / bare for _ in range(2)])
    assert len(project.json("restore", "--list")) == PAIRS + 1
    made, none = (statistics.median(column) for column in zip(*rounds[1:], strict=True))
    print("\n| `pre-tool`, for a shell command | Ratio |\n|---|---|")
    print(f"| No point is due | {none:.1f} |\n| It makes a point | {made:.1f} |", flush=True)


def make_bench(programs, folder, size):
    project = Project(folder / "shop", folder / "home").with_git()
    project.clock_shift = -(size // PROMPTS_A_DAY + 1) * clock.DAY
    project.run("init", "--host", "claude")
    project.clock_shift = 0
    fill(project, size)
    bench = Bench(programs, project)
    bench.task = project.json("task", "add", "Retry failed payments", "--start")["id"]
    project.run("constraint", "add", "Leave it", "--path", "src/hash.py")
    project.run("decision", "add", "Retry in the worker", "--why", "webhooks time out")
    project.write("src/pay.py", "uncommitted")
    project.hook("session-start")
    return bench


def measure_sizes(programs, folder):
    benches = [make_bench(programs, folder / str(size), size) for size in SIZES]
    bare = statistics.median(benches[0].pair("--version", "")[0] for _ in range(PAIRS))
    print(f"Python {sys.version.split()[0]}; a bare start takes {bare * 1000:.1f} ms.\n")
    print("| Command | Empty | 10,000 | 100,000 | Time | Memory |\n|---|---|---|---|---|---|")
    if shutil.which("jq", path=benches[0].project.env["PATH"]):
        measure(benches, "`jq >> file`", "jq")
    for event in ("prompt-submit", "pre-tool", "post-tool", "stop", "session-start"):
        measure(benches, f"`{event}`", f"hook claude {event} --via local")
    measure(benches, "`post-tool`, a failed test run", "hook claude tool-failed --via local")
    measure(
        benches,
        "`prompt-submit`, with words that wake redaction",
        "hook claude prompt-submit",
        prompt=f"{PROMPT} The password check must pass with this token.",
    )
    for command in (
        "task note TASK --next more",
        "task add More",
        "task done FRESH",
        "task list",
        "resume",
        "status",
    ):
        measure(benches, f"`{' '.join(command.split()[:2])}`", command)
    measure(benches, "`search`, a common word", "search retry --limit 20", pairs=5)
    measure(benches, "`search`, no hit", "search absent", pairs=5)
    for command in (
        "audit --since 7d",
        "audit",
        "audit --format html",
        "audit --format json",
        "verify",
        "rebuild",
    ):
        measure(benches, f"`{command}`", command, pairs=3)
    source = (
        Path(json.__file__).with_name("decoder.py").read_text() + Path(shutil.__file__).read_text()
    )
    measure(
        benches,
        "a 5 MB prompt of source code",
        "hook claude prompt-submit",
        3,
        (source * 100)[:5_000_000],
    )
    print("\n| During | Prompts | Median ratio | Slowest |\n|---|---|---|---|")
    for command in ("audit", "verify", "rebuild"):
        measure_prompts_during(benches[-1], command)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()
        installed = install(top / "venv")
        parts = {
            "sizes": measure_sizes,
            "activity": measure_activity,
            "limits": measure_limits,
            "points": measure_points,
        }
        for part in sys.argv[1:] or parts:
            parts[part](installed, top)
