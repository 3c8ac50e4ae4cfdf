"""Each command on an empty store, a large one and a very large one."""

import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from scripts.bench.stores import (
    PAIRS,
    PROMPT,
    SIZES,
    fill_activity,
    make_bench,
)


def measure(benches, label, command, pairs=PAIRS, prompt=PROMPT):
    """The stores take turns, so that a slow minute on the machine falls on all alike."""
    warm_up = int(pairs > 1)
    rounds = [[bench.pair(command, prompt) for bench in benches] for _ in range(warm_up + pairs)]
    columns = list(zip(*rounds[warm_up:], strict=True))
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


def measure_sizes(programs, folder):
    benches = [make_bench(programs, folder / str(size), size) for size in SIZES]
    fill_activity(benches[-1].project, SIZES[-1])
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
    measure(benches, "`status --line`", "status --line")
    measure(benches, "`search`, a common word", "search retry --limit 20", pairs=5)
    measure(benches, "`search`, no hit", "search absent", pairs=5)
    for command in ("verify", "audit --format json", "rebuild"):
        measure(benches, f"`{command}`", command, pairs=1)
    for bench in benches:
        bench.seconds(bench.argv("audit -o ../report.json"))
    measure(benches, "`verify REPORT.json`", "verify ../report.json", pairs=1)
    measure(benches, "`audit --from REPORT.json`", "audit --from ../report.json", pairs=1)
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
