"""The state as the board, which always fits, and as the backlog, which takes the rest."""

from recovery import clock
from recovery.core.actor import NOBODY
from recovery.core.events import FORMAT
from recovery.core.items import KINDS, Item
from recovery.core.state import State
from recovery.core.tasks import BLOCKED, COMPLETED, DROPPED, IN_PROGRESS, PLANNING, Task
from recovery.lean_dataclass import lean_dataclass
from recovery.text import one_line

MOST_LINES = 149
TITLE = "Current session tasks"
# Follows the title of the current task, where more than one is in progress.
CURRENT_MARK = " ← current"
TASKS, SIDE_TASKS, DONE = "Tasks", "Side tasks", "Done"
SECTIONS = (
    KINDS["constraint"].heading,
    TASKS,
    SIDE_TASKS,
    *(kind.heading for name, kind in KINDS.items() if name != "constraint"),
)
# A detail's label on the board, and the task's field.
DETAIL_FIELDS = {
    "at": "at",
    "next": "next",
    "blocked": "reason",
    "decides": "decides",
    "done when": "done_when",
    "spec": "spec",
    "note": "note",
}

_LONGEST_TEXT = 1000
# Beyond this many in one section, old notes, hypotheses and issues give way even to plans.
_FRESH_ITEMS = 15
# What leaves a full board, first to last.
_OLD_ITEM, _PLAN, _DETAIL, _ITEM, _BLOCKED_TASK, _ACTIVE_TASK, _HACK, _CONSTRAINT = range(8)


@lean_dataclass()
class Entry:
    section: str
    line: str
    details: list[str]
    rank: int
    is_shown: bool = True
    is_folded: bool = False

    @property
    def lines(self) -> list[str]:
        return [self.line, *self.details]


@lean_dataclass(frozen=True)
class Rendering:
    header: str
    body: str
    backlog: str | None

    @property
    def board(self) -> str:
        return self.header + self.body


def shown(text: str | None) -> str:
    return one_line(text or "", _LONGEST_TEXT)


def item_texts(state: State) -> set[tuple[str, str]]:
    """Return each open item's kind and text as shown, for checking many lines against."""
    return {(item.kind, shown(item.statement)) for item in state.items.values()}


def render(state: State) -> Rendering:
    updated = clock.to_second(state.updated) if state.updated else "null"
    header = f"---\nformat: {FORMAT}\nupdated: {updated}\nrev: {state.rev}\n---\n"
    top = [f"# {TITLE}", *goal_lines(state)]
    bottom = ["", f"## {DONE}", _done_line(state)] if state.archive_days else []
    active = [task for task in state.with_status(IN_PROGRESS) if not task.is_todo]
    entries = entries_of(state, mark_current=len(active) > 1)
    _fit(entries, MOST_LINES - header.count("\n") - len(top) - len(bottom))

    left_out = [entry for entry in entries if not entry.is_shown or entry.is_folded]
    lines = top + section_lines([entry for entry in entries if entry.is_shown], fold=True)
    if left_out:
        lines += ["", _overflow_line(left_out)]
    body = "\n".join(lines + bottom) + "\n"
    return Rendering(header, body, _backlog(left_out) if left_out else None)


def goal_lines(state: State) -> list[str]:
    stated = {"Goal": state.goal, "Out of scope": state.out_of_scope}
    lines = [f"{label}: {shown(text)}" for label, text in stated.items() if text]
    return ["", *lines] if lines else []


def section_lines(entries: list[Entry], fold: bool = False) -> list[str]:
    lines = []
    for section in SECTIONS:
        inside = [entry for entry in entries if entry.section == section]
        if inside or section == TASKS:
            lines += ["", f"## {section}"]
        for entry in inside:
            lines += [entry.line] if fold and entry.is_folded else entry.lines
    return lines


def entries_of(state: State, mark_current: bool = False) -> list[Entry]:
    by_task = {task.id: task_entry(task, depth) for task, depth in state.in_outline_order()}
    for task_id, entry in reversed(by_task.items()):
        # A parent stays as long as any subtask of it does.
        if parent := by_task.get(state.tasks[task_id].parent or ""):
            parent.rank = max(parent.rank, entry.rank)
    current = state.current_task(NOBODY)
    if mark_current and current:
        by_task[current.id].line += CURRENT_MARK
    entries = list(by_task.values())
    for name, kind in KINDS.items():
        items = state.items_of(name)
        for age, item in zip(range(len(items), 0, -1), items, strict=True):
            minor = _OLD_ITEM if age > _FRESH_ITEMS else _ITEM
            rank = {"constraint": _CONSTRAINT, "hack": _HACK}.get(name, minor)
            entries.append(Entry(kind.heading, f"- {item.id} {item_text(item)}", [], rank))
    return entries


def task_entry(task: Task, depth: int) -> Entry:
    indent = "  " * depth
    details = [
        f"{indent}  - {label}: {shown(value)}"
        for label, name in DETAIL_FIELDS.items()
        if (value := getattr(task, name))
    ]
    rank = {PLANNING: _PLAN, BLOCKED: _BLOCKED_TASK}.get(task.status, _ACTIVE_TASK)
    line = f"{indent}- [{task.status}] {task.id} {shown(task.title)}"
    return Entry(SIDE_TASKS if task.is_side else TASKS, line, details, rank)


def item_text(item: Item) -> str:
    text = shown(item.statement)
    if item.paths:
        text += f" [paths: {shown(', '.join(item.paths))}]"
    if item.spec:
        text += f" [spec: {shown(item.spec)}]"
    return f"{text} (#{item.seq})" if item.kind in ("constraint", "issue") else text


def _fit(entries: list[Entry], room: int) -> None:
    filled = dict.fromkeys(SECTIONS, 0) | {TASKS: 1}
    for entry in entries:
        filled[entry.section] += 1
    used = sum(len(entry.lines) for entry in entries) + 2 * sum(map(bool, filled.values()))
    if used <= room:
        return
    room -= 2  # The line that says what is not shown.
    for rank in range(_CONSTRAINT + 1):
        for entry in entries if rank == _OLD_ITEM else reversed(entries):
            if used <= room:
                return
            if rank == _DETAIL and entry.is_shown and entry.details:
                entry.is_folded = True
                used -= len(entry.details)
            elif entry.rank == rank:
                entry.is_shown = False
                filled[entry.section] -= 1
                used -= 1 if entry.is_folded else len(entry.lines)
                used -= 0 if filled[entry.section] else 2


def _overflow_line(left_out: list[Entry]) -> str:
    hidden = sum(not entry.is_shown for entry in left_out)
    folded = f", details of {len(left_out) - hidden} folded" if hidden < len(left_out) else ""
    return f"{hidden} more not shown{folded}: see BACKLOG.md"


def _done_line(state: State) -> str:
    completed, dropped = (state.archived.get(status, 0) for status in (COMPLETED, DROPPED))
    tally = f"{completed} completed" + (f", {dropped} dropped" if dropped else "")
    day = max(state.archive_days).replace("-", "_")
    return f"{tally}, latest in archive/{day}__SESSION_COMPLETED.md"


def _backlog(left_out: list[Entry]) -> str:
    top = ["# Backlog", "", "What does not fit on the board. Read-only: use `recover task`."]
    return "\n".join(top + section_lines(left_out)) + "\n"
