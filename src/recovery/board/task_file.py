"""Reading the task files that people and other tools keep."""

import re
from dataclasses import dataclass, field

from recovery.board.outline import Row, read_outline, split_field
from recovery.board.parse import FIELD_OF, GOAL_FIELDS, section_of
from recovery.board.render import CURRENT_MARK, SIDE_TASKS
from recovery.board.statuses import SYMBOLS, status_in_phrase, status_of
from recovery.core.items import KINDS
from recovery.core.tasks import BLOCKED, COMPLETED, IN_PROGRESS, PLANNING

_STATUS_LABELS = ("status", "state", "статус", "状态")
_TITLE_LABELS = ("task", "title", "задача", "任务", "item", "feature", "description", "name")
_NUMBER = re.compile(r"(?:([0-9]+(?:\.[0-9]+)+)\.?|([0-9]+)\.)\s+")
# A remark may follow. Other words after the stroke are a correction, and close nothing.
_STRUCK = re.compile(
    r"(?:~~|<(?:del|s|strike)>)(.{1,1000}?)(?:~~|</(?:del|s|strike)>)"
    r"(?:\s*[*_]*[(\[].*|\s+[-–—] .*)?"
)
_MARK_IN_TITLE = re.compile(
    rf"\[([^\[\]]{{1,20}})\]|\(([^()]{{3,20}})\)$|[-–—:] \**([A-Z_ ]{{4,12}})\**$"
    rf"|^([{SYMBOLS}])|([{SYMBOLS}])\ufe0f?$"
)


@dataclass(eq=False)
class FoundTask:
    line: int
    title: str
    status: str
    parent: "FoundTask | None" = None
    is_side: bool = False
    box: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass
class TaskFile:
    tasks: list[FoundTask] = field(default_factory=list)
    goal: dict[str, str] = field(default_factory=dict)
    items: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    passed_over: list[tuple[int, str]] = field(default_factory=list)


def read_task_file(text: str) -> TaskFile:
    outline = read_outline(text)
    reader = _Reader(outline.rows)
    reader.found.warnings += outline.warnings
    for row in outline.rows:
        reader.read(row)
    return reader.found


class _Reader:
    def __init__(self, rows: list[Row]) -> None:
        self.found = TaskFile()
        self.heading_statuses = _statuses_of_headings(rows)
        # In a file with no boxes or statuses at all, as many a TODO.md is, each bullet is a task.
        self.is_plain_list = not self.heading_statuses and all(row.mark is None for row in rows)
        # Beside real boxes, a leading ✅ is decoration, as in a list of success criteria.
        self.has_boxes = any(row.mark is not None and not row.is_bare_symbol for row in rows)
        self.headings: list[tuple[Row, FoundTask | None]] = []
        self.owners: dict[int, FoundTask] = {}
        self.numbered: dict[str, FoundTask] = {}
        self.status_column: int | None = None
        self.title_column: int | None = None

    @property
    def section(self) -> str | None:
        return section_of(self.headings[-1][0].text) if self.headings else None

    @property
    def enclosing(self) -> FoundTask | None:
        return next((task for _, task in reversed(self.headings) if task), None)

    @property
    def section_status(self) -> str | None:
        """The state that a heading such as "Done" gives to what is under it."""
        named = (
            _status_of_section(row.text) for row, task in reversed(self.headings) if task is None
        )
        return next(filter(None, named), None)

    def read(self, row: Row) -> None:
        owner = self.owners.get(row.parent.line) if row.parent else None
        if row.kind == "heading":
            self._heading(row)
        elif row.kind == "code":
            self.found.passed_over.append((row.line, "a code block or comment"))
        elif not (row.text or row.mark):
            return
        elif row.mark is not None and not (self.has_boxes and row.is_bare_symbol):
            self._boxed(row, owner)
        elif row.kind == "text" and row.text.startswith("|"):
            self._table_row(row)
        else:
            self._plain(row, owner)

    def _heading(self, row: Row) -> None:
        self.headings = [pair for pair in self.headings if pair[0].depth < row.depth]
        stated = self.heading_statuses.get(row.line)
        task = self._add(row, stated[0], stated[1], self.enclosing) if stated else None
        self.headings.append((row, task))
        self.status_column = None

    def _boxed(self, row: Row, owner: FoundTask | None) -> None:
        status = row.status or PLANNING
        if row.status is None:
            self.found.warnings.append(
                (row.line, f"the mark [{row.mark}] names no state, so the task is PLANNING")
            )
        elif not (row.mark or "").strip() and self.section_status in (IN_PROGRESS, BLOCKED):
            status = self.section_status or status
        # The board's own lines have a bare id after a spelled-out state.
        text = re.sub(r"^([0-9]+) ", r"\1. ", row.text) if row.mark == row.status else row.text
        if text:
            self._add(row, text, status, owner or self.enclosing)
        else:
            self.found.warnings.append((row.line, "this box has no text, so it is no task"))

    def _plain(self, row: Row, owner: FoundTask | None) -> None:
        label, value = split_field(row.text)
        is_listed = row.may_be_a_task
        holder = owner or self.enclosing
        if holder and (label in FIELD_OF or label in _STATUS_LABELS):
            self._detail(row, holder, label, value)
        elif not self.found.tasks and (
            label in GOAL_FIELDS or (self.section == "goal" and row.kind == "text")
        ):
            self.found.goal.setdefault(
                GOAL_FIELDS.get(label, "text"), value if label in GOAL_FIELDS else row.text
            )
        elif is_listed and not holder and self.section in KINDS and self.section != "note":
            self.found.items.append(
                (str(self.section), re.sub(r"^[CHIK]\d+ | \(#\d+\)$", "", row.text))
            )
        elif is_listed and self._is_task_without_a_box(row, holder):
            title, status = _title_and_status(row.text) or (row.text, self.section_status)
            self._add(row, title, status or PLANNING, owner)
        elif holder:
            holder.notes.append(row.text)
            self.owners[row.line] = holder
        else:
            self.found.passed_over.append((row.line, row.text))

    def _is_task_without_a_box(self, row: Row, holder: FoundTask | None) -> bool:
        if self.is_plain_list and self.section != "note":
            return True
        is_struck = self.section != "note" and _STRUCK.fullmatch(row.text)
        return not holder and bool(self.section_status or is_struck)

    def _detail(self, row: Row, task: FoundTask, label: str, value: str) -> None:
        if label not in _STATUS_LABELS:
            name = FIELD_OF[label]
            if name == "note" or task.details.setdefault(name, value) != value:
                task.notes.append(value if name == "note" else row.text)
            return
        status, is_bare = status_in_phrase(value), status_of(value.strip("*_` ")) is not None
        # Under a box, `Status: new API is live` is prose, and a tick outranks even a bare word.
        if status and (task.box is None or (is_bare and not task.box.strip())):
            task.status = status
        elif status and status != task.status:
            self.found.warnings.append((row.line, f"the task's box stands, so it is {task.status}"))
        elif not status:
            self.found.warnings.append(
                (row.line, f"the status {value!r} names no state, so the task is {task.status}")
            )
        if not is_bare:
            task.notes.append(f"Status: {value}")

    def _table_row(self, row: Row) -> None:
        cells = [cell.strip(" *`") for cell in row.text.strip("|").split("|")]
        names = [cell.casefold() for cell in cells]
        column = self.status_column
        if header := next((name for name in names if name in _STATUS_LABELS), None):
            self.status_column = names.index(header)
            self.title_column = next((names.index(n) for n in _TITLE_LABELS if n in names), None)
        elif (
            column is not None
            and column < len(cells)
            and len(cells) > 1
            and (status := status_in_phrase(cells[column]))
            and row.text.strip("|-: ")
        ):
            others = cells[:column] + cells[column + 1 :]
            title = next((cell for cell in others if " " in cell), max(others, key=len))
            if self.title_column is not None and self.title_column < len(cells):
                title = cells[self.title_column]
            self._add(row, title or row.text, status, self.enclosing).notes += [
                cell for cell in others if cell and cell != title
            ]
        elif row.text.strip("|-: "):
            self.found.passed_over.append((row.line, row.text))

    def _is_in_sequence(self, number: str, row: Row) -> bool:
        """Return whether the number is an id, as in `1.5 Test it`, and not in `1.5 GB limit`."""
        above, _, last = number.rpartition(".")
        is_placed = row.parent or row.mark == row.status or self.section == SIDE_TASKS
        near = (f"{above}.{int(last[:9]) - gap}" for gap in (1, 2))
        return bool(is_placed) or int(last[:9]) <= 2 or any(n in self.numbered for n in near)

    def _add(self, row: Row, text: str, status: str, parent: FoundTask | None) -> FoundTask:
        text = text.removesuffix(CURRENT_MARK)
        found = _NUMBER.match(text)
        if found and found[1] and not self._is_in_sequence(found[1], row):
            found = None
        number = (found[1] or found[2]) if found else ""
        # In a numbered spec the number sets the nesting, whatever the indentation.
        parent = self.numbered.get(number.rpartition(".")[0]) or parent
        is_side = self.section == SIDE_TASKS or number.startswith("0.")
        task = FoundTask(
            row.line, text[found.end() if found else 0 :], status, parent, is_side, row.mark
        )
        self.found.tasks.append(task)
        self.owners[row.line] = task
        if number:
            self.numbered[number] = task
        return task


def _statuses_of_headings(rows: list[Row]) -> dict[int, tuple[str, str]]:
    """Return the title and state, by line, of each heading that has a state in it or under it."""
    stated: dict[int, tuple[str, str]] = {}
    heading = None
    for row in rows:
        if row.kind == "heading":
            # The file's title may have a status of its own, such as "Draft".
            heading = row if row.depth > 1 else None
            if heading and (marked := _title_and_status(row.text)):
                stated[row.line] = marked
        elif (
            heading
            and row.parent is None
            and row.mark is None
            and split_field(row.text)[0] in _STATUS_LABELS
        ):
            stated.setdefault(heading.line, (heading.text, PLANNING))
    return stated


def _title_and_status(text: str) -> tuple[str, str] | None:
    """Return both from `Pay [done]`, `Pay (done)`, `Pay - DONE`, `Pay ✅` or `~~Pay~~`."""
    if struck := _STRUCK.fullmatch(text):
        return struck[1].removeprefix("TODO:").strip(), COMPLETED
    for mark in _MARK_IN_TITLE.finditer(text):
        title = (text[: mark.start()] + text[mark.end() :]).strip(" *\ufe0f")
        status = status_of(mark[mark.lastindex or 0])
        if status and title and not _status_of_section(title):
            return title, status
    return None


def _status_of_section(heading: str) -> str | None:
    """Return the state named by `Done`, `Done (v1.2)` or `Completed tasks`."""
    words = re.sub(r"(?i)\([^()]*\)|\b(?:tasks|items|work|задачи)\b", "", heading).strip()
    return status_of(words) if len(words) > 1 else None
