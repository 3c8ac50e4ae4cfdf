"""Parsing a board into task and item lines. `edit.py` checks them against the rules."""

import re
from dataclasses import dataclass, field

from recovery.board.outline import Outline, Row, read_outline, split_field
from recovery.board.render import CURRENT_MARK, DETAIL_FIELDS, DONE, SIDE_TASKS, TASKS, TITLE
from recovery.board.statuses import status_in_phrase, status_of
from recovery.core.items import KINDS
from recovery.core.state import State
from recovery.core.tasks import COMPLETED
from recovery.globs import split_patterns

_SECTION_OF = {
    **{kind.heading.casefold(): name for name, kind in KINDS.items()},
    **{name: name for name in KINDS},
    **{heading.casefold(): heading for heading in (TASKS, SIDE_TASKS, DONE)},
    TITLE.casefold(): "",
    "issues": "issue",
    "hacks": "hack",
    "goal": "goal",
}
FIELD_OF = DETAIL_FIELDS | {
    "reason": "reason",
    "next step": "next",
    "blocked by": "reason",
    "blocker": "reason",
}
GOAL_FIELDS = {"goal": "text", "out of scope": "out_of_scope"}
_OUR_HEADER_KEYS = ("format", "updated", "rev")
_KIND_OF_LETTER = {kind.letter: name for name, kind in KINDS.items()}

_TASK_ID = re.compile(r"[*_`]{0,2}#?([0-9]{1,9}(?:\.[0-9]{1,9})*)[*_`]{0,2}[.:)]?(?:\s+|$)")
_ITEM_ID = re.compile(
    rf"[*_`]{{0,2}}([{''.join(_KIND_OF_LETTER)}][0-9]{{1,9}})[*_`]{{0,2}}[.:]?(?:\s+|$)", re.I
)
_ITEM_SUFFIX = re.compile(
    r" (?:\(#\d+\)|\[(paths|spec): ((?:[^\[\]]|\[[^\[\]]{0,99}\]){1,1000})\])$"
)
_OUR_OWN_LINE = re.compile(
    r"\d+ more not shown.{0,40}: see BACKLOG\.md|\d+ completed.{0,30}, latest in \S+"
)


@dataclass
class TaskLine:
    """A task as a board states it.

    `number` is what stands where an id would; `text` includes it and `title` does not.
    """

    line: int
    text: str
    title: str
    number: str | None
    mark: str | None
    status: str | None
    parent: "TaskLine | None"
    is_side: bool
    details: dict[str, str] = field(default_factory=dict)
    detail_lines: dict[str, int] = field(default_factory=dict)
    # Further lines with a label that `details` already has.
    repeats: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass
class ItemLine:
    line: int
    kind: str
    text: str
    id: str | None = None
    status: str | None = None
    why: str | None = None
    spec: str | None = None
    paths: list[str] = field(default_factory=list)


@dataclass
class Board:
    rev: int | None = None
    goal: dict[str, tuple[int, str]] = field(default_factory=dict)
    tasks: list[TaskLine] = field(default_factory=list)
    items: list[ItemLine] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Base:
    """The rendering that the editor started from, and the state behind it."""

    board: Board
    state: State
    text: str = ""


def parse_board(text: str) -> Board:
    return board_from(read_outline(text))


def board_from(outline: Outline) -> Board:
    reader = _Reader(outline)
    for row in outline.header_rows:
        if split_field(row.text)[0] not in _OUR_HEADER_KEYS:
            reader.read(row)
    for row in outline.rows:
        reader.read(row)
    return reader.board


def section_of(heading: str) -> str | None:
    return _SECTION_OF.get(" ".join(re.sub(r"\([^()]*\)|[\W\d_]", " ", heading.casefold()).split()))


class _Reader:
    def __init__(self, outline: Outline) -> None:
        rev = str(outline.header.get("rev"))
        self.board = Board(int(rev) if rev.isdecimal() else None, warnings=outline.warnings)
        self.section = ""
        self.owners: dict[int, TaskLine | ItemLine] = {}
        self.previous: TaskLine | ItemLine | None = None
        self.first_row = outline.rows[0] if outline.rows else None
        self.last_heading = max((r.line for r in outline.rows if r.kind == "heading"), default=0)
        # By line: the details whose text follows as a list.
        self.listed_details: dict[int, str] = {}

    def read(self, row: Row) -> None:
        if row.kind == "heading":
            self._heading(row)
        elif row.kind == "code":
            self._note(row)
        elif (row.text or row.mark) and not _OUR_OWN_LINE.fullmatch(row.text):
            self._content(row)

    def _heading(self, row: Row) -> None:
        self.previous = None
        section = section_of(row.text)
        if section is not None:
            self.section = section
        elif not self._goal(row):
            if row.depth <= 2:
                self.section = ""
            # A title of the editor's own, or a "Blocked" heading over tasks, says nothing new.
            is_title = row.depth == 1 and row is self.first_row
            if not is_title and not status_of(row.text or " "):
                self._note(row)

    def _content(self, row: Row) -> None:
        owner = self.owners.get(row.parent.line) if row.parent else None
        has_box = row.mark is not None or row.text.startswith("[")
        label, value = ("", "") if has_box else split_field(row.text)
        # A detail that lost its indentation still belongs to the task above it.
        if owner is None and label in FIELD_OF and label != "note":
            owner = self.previous
        if isinstance(owner, TaskLine) and row.mark is None and not _is_subtask(row, owner):
            self.owners[row.line] = owner
            self._detail(owner, row, label, value)
        elif isinstance(owner, ItemLine) and label in ("why", "reason"):
            owner.why = value
        elif isinstance(owner, ItemLine) and label in ("paths", "path"):
            owner.paths += split_patterns(value)
        elif not (row.mark is None and self._goal(row)):
            self.previous = self._entry(row, owner)
            self.owners[row.line] = self.previous

    def _entry(self, row: Row, owner: TaskLine | ItemLine | None) -> TaskLine | ItemLine:
        is_in_item_section = self.section == "constraint" or (
            self.section in KINDS and row.kind == "bullet"
        )
        is_task_by_id = row.mark is not None and _TASK_ID.match(row.text)
        # The last section is where `>>` lands, so a box there is a task all the same.
        is_new_task = (
            row.mark is not None
            and not _ITEM_ID.match(row.text)
            and self.section != "constraint"
            and row.line > self.last_heading
        )
        if is_in_item_section and not is_task_by_id and not is_new_task:
            return self._item(row, self.section)
        if self.section == DONE and row.kind == "bullet" and _TASK_ID.match(row.text):
            row.status = row.status or COMPLETED
        is_in_task_section = row.may_be_a_task and self.section in (TASKS, SIDE_TASKS)
        if row.mark is not None or row.status or is_in_task_section:
            return self._task(row, owner if isinstance(owner, TaskLine) else None)
        if row.kind == "bullet" and (found := _ITEM_ID.match(row.text)):
            return self._item(row, _KIND_OF_LETTER[found[1][0].upper()])
        if split_field(row.text)[0] == "status":
            text = "this status belongs to no task line, so it was kept as a note."
            self.board.warnings.append((row.line, f"{text} Write: - [STATUS] TITLE"))
        return self._note(row)

    def _goal(self, row: Row) -> bool:
        label, value = split_field(row.text)
        name = GOAL_FIELDS.get(label)
        if name is None and self.section == "goal" and row.kind == "text":
            name, value = "text", row.text
        if name is None or name in self.board.goal:
            return False
        self.board.goal[name] = (row.line, value)
        return True

    def _task(self, row: Row, parent: TaskLine | None) -> TaskLine:
        row.text = row.text.replace(CURRENT_MARK, "")
        found = _TASK_ID.match(row.text)
        number, title = (found[1], row.text[found.end() :]) if found else (None, row.text)
        is_side = self.section == SIDE_TASKS
        task = TaskLine(row.line, row.text, title, number, row.mark, row.status, parent, is_side)
        self.board.tasks.append(task)
        return task

    def _detail(self, task: TaskLine, row: Row, label: str, value: str) -> None:
        name = FIELD_OF.get(label)
        if label == "status" and (status := status_in_phrase(value)):
            task.status = status
        elif row.parent and (listed := self.listed_details.get(row.parent.line)):
            task.details[listed] = "; ".join(filter(None, (task.details[listed], row.text)))
        elif name is None:
            task.remarks.append(row.text)
        elif name in task.details:
            task.repeats.append((name, value))
        else:
            task.details[name], task.detail_lines[name] = value, row.line
            if not value:
                self.listed_details[row.line] = name

    def _item(self, row: Row, kind: str) -> ItemLine:
        item = ItemLine(row.line, kind, row.text, status=row.status)
        if found := _ITEM_ID.match(row.text):
            item.id, item.text = found[1].upper(), row.text[found.end() :]
        for _ in ("event", "spec", "paths"):
            if suffix := _ITEM_SUFFIX.search(item.text, max(0, len(item.text) - 1100)):
                item.text = item.text[: suffix.start()]
                item.spec = suffix[2] if suffix[1] == "spec" else item.spec
                item.paths = split_patterns(suffix[2]) if suffix[1] == "paths" else item.paths
        self.board.items.append(item)
        return item

    def _note(self, row: Row) -> ItemLine:
        note = ItemLine(row.line, "note", row.text)
        if row.text.strip():
            self.board.items.append(note)
        return note


def _is_subtask(row: Row, owner: TaskLine) -> bool:
    """Return whether it is a subtask whose mark is not understood, such as `[COMPLETD] 2.1`."""
    pattern = rf"[\[(][^\])]{{1,30}}[\])] {re.escape(owner.number or '')}\.\d+ "
    return owner.number is not None and re.match(pattern, row.text) is not None
