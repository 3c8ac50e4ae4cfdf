"""A report as Markdown, HTML, CSV or JSON, in pieces, so that a long one is never held twice."""

import base64
import csv
import hashlib
import io
import re
from collections.abc import Callable, Iterator
from importlib import resources

import jinja2
from pydantic_core import to_json

from recovery import clock
from recovery.audit.collect import Audit
from recovery.audit.model import Entry, Report, TaskReport
from recovery.audit.timeline import timeline_of
from recovery.core.actor import short_id
from recovery.core.tasks import in_words
from recovery.jsonio import compact
from recovery.text import counted, fenced, one_line, visible

# A spreadsheet cell holds 32,767 characters.
_LONGEST_CELL = 32_000
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$]|(?<!\w)[@#]|(?<![^\W_])_|_(?![^\W_])")


def as_markdown(audit: Audit) -> Iterator[str]:
    templates = _templates(autoescape=False)
    templates.filters["text"] = as_markdown_text
    templates.filters["fenced"] = lambda text: fenced(visible(text)).replace("\n", "\n  ")
    return templates.get_template("report.md.j2").generate(report=audit.report)


def as_markdown_text(text: str) -> str:
    """Return one line that renders as the text itself."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


def as_html(audit: Audit) -> Iterator[str]:
    assets = resources.files("recovery.audit") / "templates"
    script, style = ((assets / name).read_text("utf-8") for name in ("report.js", "report.css"))
    return (
        _templates(autoescape=True)
        .get_template("report.html.j2")
        .generate(
            report=audit.report,
            timeline=timeline_of(audit.report),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            style=style,
        )
    )


def as_csv(audit: Audit) -> Iterator[str]:
    report = audit.report
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff" + _csv_row(
        "time",
        "kind",
        "task",
        "task_title",
        "status",
        "text",
        "detail",
        "host",
        "session",
        "worktree",
        "event",
    )
    for task in report.tasks:
        yield from (_csv_entry(entry, entry.kind, task) for entry in task.entries)
    for entries in (report.unassigned, report.refused_edits, report.gaps):
        yield from (_csv_entry(entry, entry.kind, None) for entry in entries)
    yield from (_csv_entry(entry, "host prompt", None) for entry in report.host_prompts)
    yield _csv_entry(
        Entry(report.logs[0].events, report.generated, "note", report.head), "head hash", None
    )


def as_json(audit: Audit) -> Iterator[str]:
    yield "{"
    for name, value in vars(audit.report).items():
        if isinstance(value, list):
            yield f'\n"{name}": '
            yield from _json_list(to_json(item).decode() for item in value)
            yield ","
        else:
            yield f'\n"{name}": {to_json(value).decode()},'
    yield '\n"chains": ['
    for index, selection in enumerate(audit.selections):
        yield "," if index else ""
        items = selection.chain_items()
        yield from _json_list(
            compact(item if isinstance(item, str) else item.as_json()) for item in items
        )
    yield "]}\n"


FORMATS: dict[str, Callable[[Audit], Iterator[str]]] = {
    "md": as_markdown,
    "html": as_html,
    "json": as_json,
    "csv": as_csv,
}


def _templates(autoescape: bool) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("recovery.audit"),
        autoescape=autoescape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        minute=clock.to_minute, span=clock.span, counted=counted, visible=visible
    )
    templates.filters.update(period=_period, time_in_states=_time_in_states, tally=_tally)
    templates.filters.update(short_id=short_id, in_words=in_words)
    return templates


def _period(report: Report) -> str:
    scope = report.scope
    start = clock.to_minute(scope.since) if scope.since else "The start of the record"
    end = min(scope.until or report.generated, report.generated, key=clock.epoch)
    only = [
        scope.task and f"task {scope.task} only",
        scope.session and f"session {scope.session} only",
    ]
    return ", ".join(filter(None, [f"{start} to {clock.to_minute(end)} (UTC{end[-6:]})", *only]))


def _time_in_states(task: TaskReport) -> str:
    totals: dict[str, int] = {}
    for span in task.spans:
        totals[span.status] = totals.get(span.status, 0) + span.seconds
    return ", ".join(
        f"{in_words(status)} {clock.span(seconds)}" for status, seconds in totals.items()
    )


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({number:,})" for name, number in counts.items()) or "none"


def _json_list(items: Iterator[str]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n {item}"
    yield "\n]"


def _csv_entry(entry: Entry, kind: str, task: TaskReport | None) -> str:
    # A bare 1.10 would become the number 1.1, or a date.
    task_id, title = (f"#{task.id}", task.title) if task else ("", "")
    return _csv_row(
        entry.at[:19].replace("T", " "),
        kind,
        task_id,
        title,
        entry.status,
        entry.text,
        entry.detail,
        entry.host,
        entry.session,
        entry.worktree,
        str(entry.seq or ""),
    )


def _csv_row(*cells: str | None) -> str:
    row = io.StringIO()
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(_as_cell(cell or "") for cell in cells)
    return row.getvalue()


def _as_cell(text: str) -> str:
    text = visible(text)
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]} [cut to fit a cell; the JSON report has it whole]"
    return (
        f"'{text}"
        if text.lstrip()[:1] in tuple("=+-@＝＋－＠") or text[:1] in ("\t", "\n")
        else text
    )
