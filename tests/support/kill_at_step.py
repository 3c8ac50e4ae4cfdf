"""Runs recover, and sends it SIGKILL at its Nth change to a file: `kill_at_step.py N ARGS...`.

A write is cut in half first, as a kill during a large one leaves it.
"""

import itertools
import os
import signal
import sys

from recovery.__main__ import main

last_step, steps = int(sys.argv.pop(1)), itertools.count(1)


def fatal(real):
    def step(*args, **options):
        is_write = real.__name__ == "write"
        if not (is_write and args[0] <= 2) and next(steps) == last_step:
            if is_write:
                real(args[0], args[1][: len(args[1]) // 2])
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*args, **options)

    return step


for name in ("write", "fsync", "replace", "unlink", "truncate"):
    setattr(os, name, fatal(getattr(os, name)))
main()
