"""Choosing a report's writer. Each is loaded only when it is needed."""

from collections.abc import Iterator
from itertools import islice

from recovery.audit.collect import Audit
from recovery.audit.page import Page
from recovery.store.reader import Progress

FORMATS = ("md", "html", "json", "csv", "otlp")


def render(
    audit: Audit,
    format_name: str,
    is_summary: bool = False,
    with_prompts: bool = False,
    progress: Progress | None = None,
) -> Iterator[str]:
    if format_name == "otlp":
        from recovery.audit.otlp import as_otlp

        return as_otlp(audit.reports, with_prompts)
    if format_name == "json":
        from recovery.audit.json_report import as_json

        return _in_batches(as_json(audit, is_summary, progress))
    if format_name == "html":
        from recovery.audit.html import as_html

        return as_html(Page(audit, is_summary))
    from recovery.audit.markdown import as_markdown
    from recovery.audit.spreadsheet import as_csv

    write = as_csv if format_name == "csv" else as_markdown
    return _in_batches(write(Page(audit, is_summary)))


def _in_batches(pieces: Iterator[str]) -> Iterator[str]:
    """Join many small pieces, which are slow to write one by one."""
    while batch := list(islice(pieces, 64)):
        yield "".join(batch)
