"""What a week of tool calls adds to the commands that could be slowed by them."""

import statistics

from scripts.bench.stores import (
    PAIRS,
    PROMPT,
    SIZES,
    TOOL_CALLS,
    fill_activity,
    make_bench,
)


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
    fill_activity(busy.project, SIZES[1])
    print(f"\n| Command | With {TOOL_CALLS:,} tool calls, against none |\n|---|---|")
    for command in ("hook claude prompt-submit --via local", "audit --since 7d", "resume"):
        compare(quiet, busy, command)
