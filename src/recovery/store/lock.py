"""The writer's lock: an OS lock, so that it dies with its process."""

import os
import sys
import time

from recovery.errors import Busy
from recovery.store.files import open_file

HOOK_WAIT = 1.0
COMMAND_WAIT = 20.0

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _release(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _release(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)


class Lock:
    def __init__(self, path: str, wait: float = COMMAND_WAIT) -> None:
        self.path = path
        self.wait = wait

    def __enter__(self) -> None:
        self.descriptor = open_file(self.path, os.O_RDWR | os.O_CREAT)
        deadline = time.monotonic() + self.wait
        while True:
            try:
                return _take(self.descriptor)
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    os.close(self.descriptor)
                    raise Busy(
                        f"Another recover process has held {self.path} for over {self.wait:g} s. "
                        "If it is stopped, continue or end it; then try again."
                    ) from None
                time.sleep(0.005)

    def __exit__(self, *_: object) -> None:
        _release(self.descriptor)
        os.close(self.descriptor)
