"""The hooks and `resume` as a fraction of the last release's time, on the largest store."""

import statistics
import subprocess
import sys

from scripts.bench.stores import PAIRS, PROMPT, SIZES, fill_activity, install, make_bench
from tests.support.project import CHECKOUT

RELEASE = "a9d3732"
LISTING = "".join(f"-rw-r--r-- 1 dev dev {n * 37} Mar  4 09:00 file{n}.py\n" for n in range(50))
LS = {
    "tool_name": "Bash",
    "tool_input": {"command": "ls -la src"},
    "tool_response": {"stdout": LISTING, "stderr": ""},
}
# Each label, with its command, its payload and the fraction to reach.
COMMANDS = {
    "`prompt-submit`": ("hook claude prompt-submit", {"prompt": PROMPT}, 0.9),
    "`post-tool`, for an `ls` with 50 lines": ("hook claude post-tool", LS, 0.9),
    "`stop`": ("hook claude stop", {"last_assistant_message": "Done."}, 1),
    "`session-start`": ("hook claude session-start", {"source": "resume"}, 0.7),
    "`resume`": ("resume", {}, 0.7),
}


def install_release(folder):
    place = folder / "release"
    return place / "bin" if place.exists() else install(place, f"git+{CHECKOUT.as_uri()}@{RELEASE}")


def measure_release(programs, folder):
    versions = {"then": install_release(folder), "now": programs}
    benches = [make_bench(versions[name], folder / name, SIZES[-1]) for name in versions]
    for bench in benches:
        fill_activity(bench.project, SIZES[-1])
    print(f"\n| Command | {RELEASE} | Now | Fraction | Target |\n|---|---|---|---|---|")
    for label, (command, payload, target) in COMMANDS.items():
        rounds = [[timed(bench, command, payload) for bench in benches] for _ in range(PAIRS + 2)]
        then, now = (statistics.median(side) * 1000 for side in zip(*rounds[2:], strict=True))
        fraction = statistics.median(new / old for old, new in rounds[2:])
        verdict = f"{target}{'' if fraction <= target else ', missed'}"
        print(
            f"| {label} | {then:.0f} ms | {now:.0f} ms | {fraction:.2f} | {verdict} |", flush=True
        )
    turn = [sys.executable, "-m", "scripts.bench.turn", folder]
    subprocess.run([CHECKOUT / "scripts/loopback-only", *turn], check=True)


def timed(bench, command, payload):
    if command.endswith(" stop"):  # It ends a turn that has made an edit.
        timed(bench, "hook claude prompt-submit", {"prompt": PROMPT})
        with (bench.project.root / "src/pay.py").open("a") as file:
            file.write("one more line\n")
        edit = {"tool_name": "Edit", "tool_input": {"file_path": "src/pay.py"}}
        timed(bench, "hook claude post-tool", edit)
    bench.input.write_text(bench.payload(**payload))
    return bench.seconds(bench.argv(command))
