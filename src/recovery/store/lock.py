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

    # Wine sets no error number for a lock that is held.
    _HELD = OSError

    def _pause(waited: float) -> float:
        """The lock has no queue and is held longer here, so the longest wait tries most often."""
        return 0.03 if waited < HOOK_WAIT else max(0.002, min(0.1, 2 / waited**3))

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _release(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    _HELD = (BlockingIOError, PermissionError)

    def _pause(waited: float) -> float:
        return 0.005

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
        start = time.monotonic()
        while True:
            try:
                return _take(self.descriptor)
            except _HELD:
                if (waited := time.monotonic() - start) >= self.wait:
                    os.close(self.descriptor)
                    raise Busy(
                        f"Another recover process has held {self.path} for over {self.wait:g} s. "
                        "If it is stopped, continue or end it; then try again."
                    ) from None
                time.sleep(_pause(waited))

    def __exit__(self, *_: object) -> None:
        _release(self.descriptor)
        os.close(self.descriptor)
