"""Runs recover, and lists each write and fsync on stderr: `trace_writes.py ARGS...`."""

import os
import sys

from recovery.__main__ import main

real_open, names = os.open, {1: "stdout"}


def named_open(path, *args, **options):
    descriptor = real_open(path, *args, **options)
    names[descriptor] = path
    return descriptor


def traced(real):
    def call(descriptor, *args):
        print(real.__name__, names.get(descriptor), file=sys.stderr, flush=True)
        return real(descriptor, *args)

    return call


os.open, os.write, os.fsync = named_open, traced(os.write), traced(os.fsync)
main()
