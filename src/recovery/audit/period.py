"""A span of time, as people name it on the command line."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from recovery import clock
from recovery.errors import Refusal

_LONGEST = 60
_UNITS = {"m": 60, "h": clock.HOUR, "d": clock.DAY, "w": 7 * clock.DAY}


@dataclass(frozen=True)
class Period:
    since: float | None = None
    until: float | None = None

    def stamps(self) -> tuple[str | None, str | None]:
        """Return its start and its end as timestamps."""
        since, until = (None if m is None else clock.stamp(m) for m in (self.since, self.until))
        return since, until

    def includes(self, at: str) -> bool:
        if self.since is None and self.until is None:
            return True
        moment = clock.epoch(at)
        return (self.since is None or moment >= self.since) and (
            self.until is None or moment < self.until
        )

    def overlaps(self, start: str | None, end: str | None) -> bool:
        """Return whether any time from `start` to `end` is in it. None is no bound."""
        return (start is None or Period(until=self.until).includes(start)) and (
            end is None or Period(self.since).includes(end)
        )


def parse_moment(text: str, now: float, end_of_day: bool = False) -> float:
    """Return the seconds since 1970. A day means its local start or, with `end_of_day`, its end."""
    word = text.strip().lower()
    if relative := re.fullmatch(r"([0-9]{1,5}) ?([mhdw])", word):
        return max(0, now - int(relative[1]) * _UNITS[relative[2]])
    today = date.fromtimestamp(now)
    named = {"today": today, "yesterday": today - timedelta(1)}
    if not end_of_day:
        named |= {
            "this week": today - timedelta(today.weekday()),
            "this month": today.replace(day=1),
            "this year": today.replace(month=1, day=1),
        }
    try:
        meant = named.get(word) or _iso_time(word) or _written_time(text.strip(), now, end_of_day)
        if not isinstance(meant, datetime):
            meant = datetime.combine(meant + timedelta(end_of_day), time())
        return max(0, meant.timestamp())
    except (ValueError, OverflowError, OSError) as error:
        raise Refusal(
            f"{text!r} is not a time. Use today, 12h, 7d, 3 days ago, 2026-12-25 or "
            "2026-12-25T14:00."
        ) from error


def _iso_time(word: str) -> date | None:
    parse = datetime.fromisoformat if len(word) > len("2026-12-25") else date.fromisoformat
    try:
        return parse(word.upper())
    except ValueError:
        return None


def _written_time(text: str, now: float, is_end: bool) -> date:
    """Read it day first and month first, and refuse if the two differ."""
    if text.isdecimal() or len(text) > _LONGEST:
        raise ValueError(text)
    if numbers := re.fullmatch(r"(\d{4})[-/. ](\d+)[-/. ](\d+)", text):
        return date(*map(int, numbers.groups()))  # dateparser would swap a month of 13 for the day.
    orders = ["YMD"] if re.match(r"\d{4}\b", text) else ["DMY", "MDY"]
    orders += ["YMD"] if re.match(r"\d\d[-/]\d\d?[-/]\d\d?\b", text) else []
    readings = sorted({found for order in orders if (found := _reading(text, now, order, is_end))})
    if len(readings) > 1:
        one, *_, other = (reading.isoformat() for reading in readings)
        raise Refusal(f"{text!r} is ambiguous: it could be {one} or {other}. Write it that way.")
    if not readings:
        raise ValueError(text)
    return readings[0]


def _reading(text: str, now: float, order: str, is_end: bool) -> date | None:
    from dateparser.date import DateDataParser  # It takes half a second to load.

    settings: Any = {
        "DATE_ORDER": order,
        "RELATIVE_BASE": datetime.fromtimestamp(now),
        "PREFER_DATES_FROM": "past",
        "PREFER_DAY_OF_MONTH": "first",
        "RETURN_TIME_AS_PERIOD": True,
    }
    # dateparser knows "friday" and "last week", but not "last friday".
    plain = re.sub(r"(?i)^last (?=\w+day$)", "", text)
    # A relative time is tried alone, or "3 months ago" would move to that month's first day.
    relative = settings | {"PARSERS": ["relative-time"], "PREFER_DAY_OF_MONTH": "current"}
    readings = (
        DateDataParser(languages=["en"], settings=chosen).get_date_data(plain)
        for chosen in (relative, settings)
    )
    found = next((reading for reading in readings if reading.date_obj), None)
    if found is None:
        return None
    meant = found.date_obj
    if meant and is_end and found.period == "month" and meant.time() == time():
        meant = meant.replace(day=calendar.monthrange(meant.year, meant.month)[1])
    return meant.date() if meant and meant.time() == time() and found.period != "time" else meant
