"""Laying out the tasks' states along one time axis, in percent of its width."""

import time
from dataclasses import dataclass

from recovery import clock
from recovery.audit.model import Report, Span, TaskReport
from recovery.core.tasks import PLANNING

_MOST_TICKS = 8
_STEPS = (
    60,
    300,
    900,
    *(hours * clock.HOUR for hours in (1, 3, 6)),
    *(days * clock.DAY for days in (1, 2, 7, 30, 90, 365)),
)
# The longest step that each layout of a tick is for.
_LAYOUTS = (
    (6 * clock.HOUR, "%H:%M"),
    (clock.DAY, "%a %d"),
    (7 * clock.DAY, "%d %b"),
    (_STEPS[-1], "%b %Y"),
)


@dataclass(frozen=True)
class Bar:
    span: Span
    left: float
    width: float


@dataclass(frozen=True)
class Timeline:
    ticks: list[tuple[float, str]]
    rows: list[tuple[TaskReport, list[Bar]]]


def timeline_of(report: Report) -> Timeline | None:
    """Return the ticks and bars of the tasks that were started; None if there are none."""
    tasks = [task for task in report.tasks if any(span.status != PLANNING for span in task.spans)]
    if not tasks:
        return None
    start = min(clock.epoch(span.start) for task in tasks for span in task.spans)
    start = max(start, clock.epoch(report.scope.since)) if report.scope.since else start
    length = max(1, max(clock.epoch(span.end) for task in tasks for span in task.spans) - start)

    def percent(moment: float) -> float:
        return round(min(100, max(0, (moment - start) / length * 100)), 2)

    def bar(span: Span) -> Bar:
        left = percent(clock.epoch(span.start))
        return Bar(span, left, round(percent(clock.epoch(span.end)) - left, 2))

    step = next((step for step in _STEPS if length / step <= _MOST_TICKS), _STEPS[-1])
    layout = next(layout for longest, layout in _LAYOUTS if step <= longest)
    first = start - (start + time.localtime(start).tm_gmtoff) % min(step, clock.DAY)
    moments = (first + index * step for index in range(_MOST_TICKS + 2))
    ticks = [
        (percent(m), time.strftime(layout, time.localtime(m)))
        for m in moments
        if start <= m < start + 0.94 * length
    ]
    return Timeline(
        ticks,
        [(task, [bar(s) for s in task.spans if clock.epoch(s.end) >= start]) for task in tasks],
    )
