"""A span of time, as people name it on the command line."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from recovery import clock
from recovery.errors import Refusal

_UNITS = {"m": 60, "h": clock.HOUR, "d": clock.DAY, "w": 7 * clock.DAY}


@dataclass(frozen=True)
class Period:
    since: float | None = None
    until: float | None = None

    def includes(self, at: str) -> bool:
        if self.since is None and self.until is None:
            return True
        moment = clock.epoch(at)
        return (self.since is None or moment >= self.since) and (
            self.until is None or moment < self.until
        )


def parse_moment(text: str, now: float, end_of_day: bool = False) -> float:
    """Return the seconds since 1970. A day means its local start or, with `end_of_day`, its end."""
    word = text.strip().lower()
    if relative := re.fullmatch(r"([0-9]{1,5}) ?([mhdw])", word):
        return max(0, now - int(relative[1]) * _UNITS[relative[2]])
    today = date.fromtimestamp(now)
    try:
        if word not in ("today", "yesterday") and len(word) > len("2026-12-25"):
            return max(0, datetime.fromisoformat(word.upper()).timestamp())
        day = {"today": today, "yesterday": today - timedelta(1)}.get(word) or date.fromisoformat(
            word
        )
        return max(0, datetime.combine(day + timedelta(end_of_day), time()).timestamp())
    except (ValueError, OverflowError, OSError) as error:
        raise Refusal(
            f"{text!r} is not a time. Use today, yesterday, 12h, 7d, "
            "2026-12-25 or 2026-12-25T14:00."
        ) from error
