"""A report as JSON, in pieces, so that a long one is never held twice."""

from collections.abc import Iterable, Iterator

from pydantic_core import to_json

from recovery import __version__
from recovery.audit.collect import Audit
from recovery.audit.model import Report, TaskReport
from recovery.audit.page import Page
from recovery.jsonio import compact
from recovery.store.reader import Progress

_SUMMARY_KEYS = (
    *("format", "project", "author", "repository", "tool_version", "generated", "scope", "head"),
    *("overview", "summary", "logs"),
)


def as_json(audit: Audit, is_summary: bool, progress: Progress | None) -> Iterator[str]:
    """Yield one store's report with its events. A summary and a team's page have none."""
    if is_summary or audit.sources:
        page = Page(audit, is_summary)
        unworded = {"anchor", "rank", "is_failing", "has_open_failure", "last_active"}
        exclude = {"__all__": {"lines": {"__all__": unworded}}}
        yield f'{{\n"headline": {compact(" ".join(page.headline))},'
        yield f'\n"sections": {to_json(page.sections, exclude=exclude).decode()},'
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
