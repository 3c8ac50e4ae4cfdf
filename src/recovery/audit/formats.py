"""A report as Markdown, HTML or JSON, in pieces, so that a long one is never held twice."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator
from importlib import resources
from itertools import islice

import jinja2
from pydantic_core import to_json

from recovery import __version__, clock
from recovery.audit import names
from recovery.audit.collect import Audit
from recovery.audit.model import Report, TaskReport
from recovery.audit.otlp import as_otlp
from recovery.audit.page import Page
from recovery.audit.spreadsheet import as_csv
from recovery.audit.summary import first_lines
from recovery.audit.timeline import timeline_of
from recovery.core.actor import short_id
from recovery.core.tasks import in_words
from recovery.jsonio import compact
from recovery.store.reader import Progress
from recovery.text import counted, fenced, one_line, visible

FORMATS = ("md", "html", "json", "csv", "otlp")

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$]|(?<!\w)[@#]|(?<![^\W_])_|_(?![^\W_])")
_MAY_BE_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$@#_]")
_SUMMARY_KEYS = (
    *("format", "project", "author", "repository", "tool_version", "generated", "scope", "head"),
    *("overview", "summary", "logs"),
)


def render(
    audit: Audit,
    format_name: str,
    is_summary: bool = False,
    with_prompts: bool = False,
    progress: Progress | None = None,
) -> Iterator[str]:
    if format_name == "otlp":
        return as_otlp(audit.reports, with_prompts)
    if format_name == "json":
        return _in_batches(_as_json(audit, is_summary, progress))
    write = {"md": _as_markdown, "html": _as_html, "csv": as_csv}[format_name]
    return _in_batches(write(Page(audit, is_summary)))


def as_markdown_text(text: str) -> str:
    """Return one line that renders as the text itself."""
    line = one_line(text)
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", line) if _MAY_BE_SYNTAX.search(line) else line


def _as_markdown(page: Page) -> Iterator[str]:
    templates = _templates(autoescape=False)
    templates.filters["text"] = as_markdown_text
    templates.filters["fenced"] = _in_a_list_item
    return templates.get_template("report.md.j2").generate(page=page)


def _in_a_list_item(text: str, indent: int = 2) -> str:
    return fenced(visible(text)).replace("\n", "\n" + " " * indent)


def _as_html(page: Page) -> Iterator[str]:
    assets = resources.files("recovery.audit") / "templates"
    script, style = ((assets / name).read_text("utf-8") for name in ("report.js", "report.css"))
    pieces = (
        _templates(autoescape=True)
        .get_template("report.html.j2")
        .generate(
            page=page,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            style=style,
        )
    )
    # Every piece, since a report from someone else may have control characters in any field.
    return map(visible, pieces)


def _templates(autoescape: bool) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("recovery.audit"),
        autoescape=autoescape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(minute=clock.to_minute, span=clock.span, counted=counted)
    templates.filters.update(short_id=short_id, in_words=in_words, one_line=one_line)
    templates.filters.update(first_lines=first_lines, timeline=timeline_of, facts=names.turn_facts)
    templates.globals.update(names=names, version=__version__)
    return templates


def _in_batches(pieces: Iterator[str]) -> Iterator[str]:
    """Join many small pieces, which are slow to write one by one."""
    while batch := list(islice(pieces, 64)):
        yield "".join(batch)


def _as_json(audit: Audit, is_summary: bool, progress: Progress | None) -> Iterator[str]:
    """Yield one store's report with its events. A summary and a team's page have none."""
    if is_summary or audit.sources:
        page = Page(audit, is_summary)
        exclude = {"__all__": {"lines": {"__all__": {"anchor", "rank"}}}}
        yield f'{{\n"sections": {to_json(page.sections, exclude=exclude).decode()},'
    else:
        yield "{"
    if audit.sources:
        about = {"tool_version": __version__, "sources": audit.sources, "notes": audit.notes}
        yield f'\n{compact(about)[1:-1]},\n"team": ['
        for index, report in enumerate(audit.reports):
            yield ",{" if index else "{"
            yield from _json_keys(report, is_summary)
            yield "}"
        yield "]}\n"
        return
    yield from _json_keys(audit.reports[0], is_summary)
    if not is_summary:
        yield ',\n"chains": ['
        for index, selection in enumerate(audit.selections):
            yield "," if index else ""
            items = selection.chain_items(progress)
            yield from _json_list(
                item if isinstance(item, str) else item.as_json() for item in items
            )
        yield "]"
    yield "}\n"


def _json_keys(report: Report, is_summary: bool) -> Iterator[str]:
    for index, name in enumerate(_SUMMARY_KEYS if is_summary else vars(report)):
        value = getattr(report, name)
        yield f'{"," if index else ""}\n"{name}": '
        yield from _json_list(value) if isinstance(value, list) else [to_json(value).decode()]


def _json_list(items: Iterable[object]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield ",\n " if index else "\n "
        if isinstance(item, TaskReport):  # One task may hold most of a report.
            yield f'{to_json(item, exclude={"entries"}).decode()[:-1]},"entries":'
            yield from _json_list(item.entries)
            yield "}"
        else:
            yield to_json(item).decode()
    yield "\n]"
