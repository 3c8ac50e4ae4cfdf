"""Time limits on Windows, which has no interval timers.

A Python thread cannot stand in for one, because a regular expression keeps the interpreter's lock.
So a system timer calls the C function that marks a signal as received, which needs no lock.
A single blocking call is not interrupted: the error is raised when it returns.
"""

import sys
import time

from recovery.quick_start import signal

if sys.platform == "win32":
    import ctypes

    _TICK_MILLISECONDS = 100
    # Windows itself never sends this one.
    _SIGNAL = signal.SIGTERM
    _KERNEL = ctypes.WinDLL("kernel32")
    _WAIT_FOR_CALLBACKS = ctypes.c_void_p(-1)

    class WindowsTimer:
        """Raises `error` in the main thread after `seconds`, and then every `again_after`."""

        def __init__(
            self, seconds: float, again_after: float, error: Exception, by_the_clock: bool
        ) -> None:
            self._now = time.monotonic if by_the_clock else time.process_time
            self._due, self._again_after, self._error = self._now() + seconds, again_after, error
            self._handle = ctypes.c_void_p()
            self._outer = signal.signal(_SIGNAL, self._tick)
            _KERNEL.CreateTimerQueueTimer(
                ctypes.byref(self._handle),
                None,
                ctypes.pythonapi.PyErr_SetInterruptEx,
                ctypes.c_void_p(int(_SIGNAL)),
                int(seconds * 1000),
                _TICK_MILLISECONDS,
                0,
            )

        def cancel(self) -> None:
            self._due = float("inf")
            _KERNEL.DeleteTimerQueueTimer(None, self._handle, _WAIT_FOR_CALLBACKS)
            signal.signal(_SIGNAL, self._outer)

        def _tick(self, *_: object) -> None:
            if isinstance(outer := getattr(self._outer, "__self__", None), WindowsTimer):
                outer._tick()
            if self._now() >= self._due:
                self._due = self._now() + self._again_after
                raise self._error
