"""A report as CSV: the summary's lines, then a row for each entry and each turn's outcome."""

import csv
import io
from collections.abc import Iterator

from recovery.audit import words
from recovery.audit.model import Entry, Report, TaskReport, Turn
from recovery.audit.page import Page, Part
from recovery.text import visible

# A spreadsheet cell holds 32,767 characters.
_LONGEST_CELL = 32_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_COLUMNS = (
    *("time", "kind", "task", "task_title", "status", "text", "detail", "host", "session"),
    *("worktree", "event", "author", "repository", "branch", "model"),
    *("input_tokens", "cached_tokens", "output_tokens"),
)

Cells = dict[str, str | None]


def as_csv(page: Page) -> Iterator[str]:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff" + _csv_row({name: name for name in _COLUMNS})
    yield from map(_csv_row, _summary_rows(page))
    for part in page.parts:
        whose = _whose(part.report)
        yield from (_csv_row(whose | cells) for cells in ([] if page.is_summary else _rows(part)))
        report = part.report
        head = Entry(report.logs[0].events, report.generated, "note", report.head)
        head.detail = f"recover {report.tool_version}"
        yield _csv_row(whose | _entry_cells(head) | {"kind": "head hash"})


def _whose(report: Report) -> Cells:
    url = report.repository and report.repository.url
    return {"author": words.author_in_full(report), "repository": url or words.project_of(report)}


def _summary_rows(page: Page) -> Iterator[Cells]:
    row: Cells = {"kind": "summary"} | ({} if page.is_team else _whose(page.parts[0].report))
    yield from (row | {"status": "alarm", "text": alarm} for alarm in page.alarms)
    for section in page.sections:
        for line in section.lines:
            detail = " ".join([line.text, *line.details, *line.pull_requests])
            cells: Cells = {"status": section.name, "text": line.subject, "detail": detail}
            cells["task"] = line.task and f"#{line.task}"
            yield row | cells | ({"author": line.whose} if line.whose else {})
        if section.more:
            yield row | {"status": section.name, "text": f"and {section.more:,} more"}
    for text in filter(None, [" ".join(page.headline), page.totals, *page.notes]):
        yield row | {"status": "note", "text": text}


def _rows(part: Part) -> Iterator[Cells]:
    for work in part.pieces:
        task = _task_cells(work.task)
        for entry, turn, shown_under in work.rows():
            if entry:
                yield task | _entry_cells(entry)
            # A shared turn has one row, so that a column of tokens adds up.
            if turn and not shown_under:
                yield task | _turn_cells(turn)
    yield from (_entry_cells(entry) | {"kind": "host prompt"} for entry in part.report.host_prompts)
    yield from (_entry_cells(entry) for _, entries in part.set_apart for entry in entries)


def _task_cells(task: TaskReport | None) -> Cells:
    # A bare 1.10 would become the number 1.1, or a date.
    return {"task": f"#{task.id}", "task_title": task.title} if task else {}


def _entry_cells(entry: Entry) -> Cells:
    cells: Cells = {"kind": entry.kind, "status": entry.status, "text": entry.text}
    return _place_cells(entry, entry.at) | cells | {"detail": entry.detail}


def _turn_cells(turn: Turn) -> Cells:
    cells = _place_cells(turn, turn.ended_at or turn.at)
    cells |= {"kind": "turn", "status": turn.ended, "text": turn.closing}
    checks = [f"Checks observed: {'; '.join(turn.checks)}"] if turn.checks else []
    cells["detail"] = " ".join([*words.turn_facts(turn), *checks])
    cells["model"] = turn.model or words.NOT_REPORTED
    for name in ("input", "cached", "output"):
        cells[f"{name}_tokens"] = str(getattr(turn.tokens, name)) if turn.tokens else None
    return cells


def _place_cells(about: Entry | Turn, at: str) -> Cells:
    return {
        "time": at[:19].replace("T", " "),
        "host": about.host,
        "session": about.session,
        "worktree": about.worktree,
        "event": str(about.seq or ""),
        "branch": about.branch,
    }


def _csv_row(cells: Cells) -> str:
    row = io.StringIO()
    texts = [_as_cell(text) if text else "" for text in map(cells.get, _COLUMNS)]
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(texts)
    return row.getvalue()


def _as_cell(text: str) -> str:
    text = visible(text)
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]} [cut to fit a cell; the JSON report has it whole]"
    return f"'{text}" if text.lstrip()[:1] in _FORMULA_STARTS or text[:1] in ("\t", "\n") else text
