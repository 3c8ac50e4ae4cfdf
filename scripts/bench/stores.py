"""The installed program, the stores that it is timed on, and timing one command."""

import json
import os
import random
import subprocess
import sys
import time
from functools import partial

from recovery import clock
from recovery.activity import stream
from recovery.core import rules
from recovery.core.actor import Actor
from recovery.install.commands import hook_commands_in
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
SESSION = "0a1b2c3d-0000-4000-8000-00000000abcd"
PROMPT = "Make failed payments retry with a back-off, then run the tests and tell me what is left."
FAILED_RUN = "FAILED tests/test_pay.py::test_retry - assert 1 == 2\n" * 20
# Started from a small interpreter, since a child's peak memory starts at its parent's.
PEAK = (
    "import os, sys; pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
    "print(os.wait4(pid, 0)[2].ru_maxrss / 1024, file=sys.stderr)"
)


def install(folder, source=CHECKOUT):
    """As pipx and uv do it: no setuptools, whose .pth file would slow the baseline."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", source], check=True)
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


def fill_activity(project, prompts):
    """The last week's sessions, and the one that is timed, share the calls as hooks store them."""
    hook = partial(project.hook, session=SESSION)
    for path in ("src/pay.py", "src/cart.py"):
        hook("post-tool", tool_name="Write", tool_input={"file_path": path})
    hook("tool-failed", tool_name="Bash", tool_input={"command": "pytest"}, error=FAILED_RUN)
    hook("post-tool", tool_name="Bash", tool_input={"command": "git status --short"})
    store, timed = find_project(str(project.root)).store(), Actor("claude", SESSION)
    rows = stream.read_rows(store, timed)[-4:]
    days = prompts // PROMPTS_A_DAY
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
        self.input.touch()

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
        if command.startswith("hook "):
            return ["/bin/sh", "-c", self.stored_command(command.split()[2])]
        if "FRESH" in command:
            fresh = self.project.json("task", "add", "Fresh", "--start")["id"]
            command = command.replace("FRESH", fresh)
        return [self.recover, *command.replace("TASK", self.task).split()]

    def stored_command(self, event):
        """What `init` wrote for the event, with the installed program in it."""
        settings = json.loads((self.project.root / ".claude/settings.local.json").read_text())
        return next(found for found in hook_commands_in(settings) if f" {event} " in found)

    def payload(self, **fields):
        """With the transcript's path, which hosts send and the hooks redact."""
        transcript = self.project.home / ".claude/projects/-home-dev-shop" / f"{SESSION}.jsonl"
        return self.project.payload(SESSION, transcript_path=str(transcript), **fields)

    def pair(self, command, prompt):
        tool = {"tool_name": "Edit", "tool_input": {"file_path": "src/pay.py"}}
        if "tool-failed" in command:
            error = f"Exit code 1\n{FAILED_RUN}"
            tool = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "error": error}
        self.input.write_text(self.payload(prompt=prompt, **tool))
        argv = self.argv(command)
        return self.seconds([self.python, "-c", "pass"]), self.seconds(argv)

    def megabytes(self, command):
        argv = [self.python, "-c", PEAK, *self.argv(command)]
        return float(self.project.execute(argv, stdin=self.input.read_bytes()).stderr.split()[-1])


def make_bench(programs, folder, size):
    project = Project(folder / "shop", folder / "home").with_git()
    project.clock_shift = -(size // PROMPTS_A_DAY + 1) * clock.DAY
    project.run("init", "--host", "claude")
    project.clock_shift = 0
    (project.root / ".claude/settings.local.json").unlink()
    project.execute([programs / "recover", "init", "--host", "claude"]).check_returncode()
    fill(project, size)
    bench = Bench(programs, project)
    bench.task = project.json("task", "add", "Retry failed payments", "--start")["id"]
    project.run("constraint", "add", "Leave it", "--path", "src/hash.py")
    project.run("decision", "add", "Retry in the worker", "--why", "webhooks time out")
    project.write("src/pay.py", "uncommitted")
    project.hook("session-start", session=SESSION)
    return bench
