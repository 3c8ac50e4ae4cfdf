"""A report as one HTML file that makes no request. Users' text stays text."""

import base64
import hashlib
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup, escape

from recovery import __version__, clock
from recovery.audit import page as pages
from recovery.audit import summary, words
from recovery.audit.model import Report, Span, TaskReport
from recovery.core.observed import pull_request_number
from recovery.core.tasks import PLANNING, in_words
from recovery.text import counted, one_line, visible

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MAY_BE_MARKDOWN = re.compile(r"[\n`*_\[~\\]|^(?:[-+#>|]|\d+[.)])")
# A reply's headings and table headers are not the page's own.
_TAGS = {
    "heading_open": '<p class="head">',
    "heading_close": "</p>",
    "th_open": '<td class="head">',
    "th_close": "</td>",
}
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


def as_html(page: pages.Page) -> Iterator[str]:
    assets = resources.files("recovery.audit") / "templates"
    script, style, layout = (
        (assets / name).read_text("utf-8") for name in ("report.js", "report.css", "report.html.j2")
    )
    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(minute=clock.to_minute, span=clock.span, counted=counted)
    templates.filters.update(in_words=in_words, one_line=one_line, markup=_as_markup)
    templates.filters.update(pull_request_number=pull_request_number, timeline=timeline_of)
    templates.globals.update(words=words, pages=pages, summary=summary, version=__version__)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    pieces = templates.from_string(layout).stream(
        page=page, script=script, script_hash=digest, style=style
    )
    pieces.enable_buffering(200)
    # Every piece, since a report from someone else may have control characters in any field.
    return map(visible, pieces)


def _as_markup(text: str) -> Markup:
    """Return Markdown as HTML with no raw HTML, image or link. An address is shown as text."""
    if not _MAY_BE_MARKDOWN.search(text):
        return escape(text)
    return Markup(_parser().render(text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    def plain_tag(_renderer: object, tokens: "Sequence[Token]", place: int, *_: object) -> str:
        return _TAGS[tokens[place].type]

    parser = MarkdownIt("js-default", {"html": False, "breaks": True})
    parser.disable(["image", "link", "autolink", "reference"])
    for name in _TAGS:
        parser.add_render_rule(name, plain_tag)
    return parser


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
