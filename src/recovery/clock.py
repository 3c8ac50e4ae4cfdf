"""Timestamps: local time with its offset, to the millisecond."""

import time

from recovery.quick_start import datetime

HOUR = 3600
DAY = 24 * HOUR


def stamp(moment: float | None = None) -> str:
    """Return a moment, by default now, as local ISO 8601 time.

    Formatted by hand, because the light hook path does not import `datetime`.
    """
    seconds, millis = divmod(round((time.time() if moment is None else moment) * 1000), 1000)
    local = time.localtime(seconds)
    hours, minutes = divmod(abs(local.tm_gmtoff) // 60, 60)
    offset = f"{'-' if local.tm_gmtoff < 0 else '+'}{hours:02}:{minutes:02}"
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', local)}.{millis:03}{offset}"


def epoch(at: str) -> float:
    """Return the seconds since 1970. Raise ValueError for what is not a timestamp."""
    return datetime.datetime.fromisoformat(at).timestamp()


def epoch_or_zero(at: str) -> float:
    """Return the seconds of a timestamp from a file that anyone may edit; 0 if it is none."""
    try:
        return max(0, min(epoch(at), 2**33))
    except (ValueError, OverflowError):
        return 0


def to_second(at: str) -> str:
    return at[:19] + at[-6:]


def to_minute(at: str) -> str:
    return at[:16].replace("T", " ")


def span(seconds: float) -> str:
    """Return a duration as a person would say it: `40 s`, `3 h 5 min`, `60 days`."""
    whole = max(0, int(seconds))
    if whole < 60:
        return f"{whole} s"
    if whole < HOUR:
        return f"{whole // 60} min"
    if whole < 2 * DAY:
        hours, minutes = divmod(whole // 60, 60)
        return f"{hours} h {minutes} min" if minutes else f"{hours} h"
    return f"{whole // DAY} days"


def ago(at: str, now: float) -> str:
    elapsed = now - epoch(at)
    return "just now" if elapsed < 60 else f"{span(elapsed)} ago"
