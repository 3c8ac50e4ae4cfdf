"""Checking a long log's chain in a second process, while this one reads the same log."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from recovery.store.chain import check_log
from recovery.store.reader import Log
from recovery.store.segments import Position

# From this many segments on, the check takes several times as long as a process takes to start.
LONG = 10


def is_worth_a_process(log: Log) -> bool:
    return len(log.numbers) >= LONG and (os.cpu_count() or 1) > 1


@contextmanager
def checking(log: Log) -> Iterator[Callable[[], str | None]]:
    """Start the check, and yield a function that waits for the log's first fault."""
    # With -P, no module is imported from the project's folder.
    command = [sys.executable, "-P", "-m", __name__, log.folder]
    command += map(str, (log.end.segment, log.end.offset))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:

        def first_fault() -> str | None:
            output, _ = process.communicate()
            if process.returncode:
                return check_log(log)
            return output.decode() or None

        try:
            yield first_fault
        finally:
            process.kill()


if __name__ == "__main__":
    folder, segment, offset = sys.argv[1:]
    fault = check_log(Log(folder, Position(int(segment), int(offset))))
    sys.stdout.buffer.write((fault or "").encode())
