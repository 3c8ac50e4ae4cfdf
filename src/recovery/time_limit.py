"""Interrupting work that takes too long, even inside a regular expression.

Outside the main thread, and in 32-bit Python on Windows, the limits do nothing.
"""

import sys

from recovery.quick_start import signal

# An error that was caught on the way out is raised again this often.
_AGAIN_AFTER = 1.5


class TimeLimit:
    """Raises `error` in the body once it has used that many seconds of processor time.

    With `by_the_clock`, waiting counts too. Processor time is the default because a busy machine
    must not make a sound config or prompt look slow.
    """

    def __init__(self, seconds: float, error: Exception, by_the_clock: bool = False) -> None:
        self._seconds, self._error, self._by_the_clock = seconds, error, by_the_clock
        self._is_set = False

    def __enter__(self) -> None:
        if sys.platform == "win32":
            from recovery.windows_timer import WindowsTimer

            # In 32 bits, the system and the C function would disagree on who clears the stack.
            if sys.maxsize > 2**32:
                try:
                    self._windows_timer = WindowsTimer(
                        self._seconds, _AGAIN_AFTER, self._error, self._by_the_clock
                    )
                except ValueError:  # This is not the main thread.
                    return
                self._is_set = True
        else:
            self._timer, self._signal = (
                (signal.ITIMER_REAL, signal.SIGALRM)
                if self._by_the_clock
                else (signal.ITIMER_PROF, signal.SIGPROF)
            )
            self._outer = signal.getitimer(self._timer)[0]
            if self._outer and self._outer <= self._seconds:
                return
            try:
                self._handler = signal.signal(self._signal, self._expire)
            except ValueError:  # This is not the main thread.
                return
            self._is_set = True
            signal.setitimer(self._timer, self._seconds, _AGAIN_AFTER)

    def __exit__(self, kind: object, *_: object) -> None:
        if not self._is_set:
            return
        if sys.platform == "win32":
            self._windows_timer.cancel()
        else:
            left = signal.setitimer(self._timer, 0)[0]
            signal.signal(self._signal, self._handler)
            if self._outer:
                used = self._seconds if kind else self._seconds - left
                signal.setitimer(self._timer, max(0.001, self._outer - used), _AGAIN_AFTER)

    def _expire(self, *_: object) -> None:
        raise self._error
