"""An edit is a proposal: each difference from its base becomes an operation under the rules."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from recovery.board.identity import Identities
from recovery.board.parse import Board, ItemLine, TaskLine
from recovery.board.render import DETAIL_FIELDS, shown
from recovery.core import rules
from recovery.core.events import source_key
from recovery.core.items import KINDS
from recovery.core.state import State
from recovery.core.tasks import BLOCKED, CLOSED, IN_PROGRESS, PLANNING, Task
from recovery.errors import Refusal

_LABELS = {name: label for label, name in DETAIL_FIELDS.items()} | {"title": "title"}
_BLOCKER = ("reason", "decides")
_NO_BASE = "the board's `rev` names no known rendering, so only additions and legal moves count"


@dataclass(frozen=True)
class Base:
    """The rendering that the editor started from, and the state behind it."""

    board: Board
    state: State


@dataclass(frozen=True, order=True)
class Objection:
    line: int
    reason: str


def take_edit(
    recorder: rules.Recorder, edited: Board, base: Base | None, closed: dict[str, Task]
) -> list[Objection]:
    """Applies what is legal and returns the rest. `closed` has the archived tasks that it cites."""
    return _Edit(recorder, edited, base, closed).apply()


class _Edit:
    def __init__(
        self, recorder: rules.Recorder, edited: Board, base: Base | None, closed: dict[str, Task]
    ) -> None:
        self.recorder = recorder
        self.state = recorder.state
        self.edited = edited
        self.base = base
        self.before = {line.number: line for line in base.board.tasks} if base else {}
        self.identities = Identities(edited.tasks, self.state, base.state if base else None, closed)
        self.ids: dict[int, str] = {}
        self.added: set[str] = set()
        self.seen: Counter[tuple[str | None, ...]] = Counter()
        self.objections = [Objection(*warning) for warning in edited.warnings]

    def apply(self) -> list[Objection]:
        for name, (number, text) in self.edited.goal.items():
            with self._at(number):
                self._goal(name, text)
        for item in self.edited.items:
            with self._at(item.line):
                self._item(item)
        for line in self.edited.tasks:
            with self._at(line.line):
                self._identify(line)
        lines = [line for line in self.edited.tasks if line.line in self.ids]
        moves = [line for line in lines if self._wants_move(line)]
        for line in lines:
            self._details(line, is_moving=line in moves)
        # Starts come first and closings last, subtasks before parents, as a person would mean it.
        opening = [line for line in moves if line.status not in CLOSED]
        closing = [line for line in moves if line.status in CLOSED]
        opening.sort(key=lambda line: line.status != IN_PROGRESS)
        closing.sort(key=lambda line: -self.ids[line.line].count("."))
        for line in opening + closing:
            with self._at(line.line):
                reason, decides = (
                    line.details.get(name) if line.status == BLOCKED else None for name in _BLOCKER
                )
                rules.move_task(
                    self.recorder, self.ids[line.line], str(line.status), reason, decides
                )
        self._order([self.ids[line.line] for line in lines])
        return sorted(set(self.objections))

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.objections.append(Objection(line, str(refusal)))

    def _source(self, *what: str | None) -> str:
        """The same for a new line each time its buffer is saved, so it is added once."""
        self.seen[what] += 1
        return source_key("edit", self.edited.rev, what, self.seen[what])

    def _check_unchanged(self, what: str, then: str | None, now: str | None, command: str) -> None:
        if self.base is None and now:
            raise Refusal(f"{what} was not changed: {_NO_BASE}. Use: {command}")
        if self.base is not None and then != now:
            raise Refusal(
                f"{what} was changed by someone else since this copy was read. Use: {command}"
            )

    def _goal(self, name: str, text: str) -> None:
        field = "goal" if name == "text" else name
        now = getattr(self.state, field)
        rendered = self.base.board.goal.get(name, (0, ""))[1] if self.base else ""
        if not text or shown(text) in (shown(rendered), shown(now)):
            return
        then = getattr(self.base.state, field) if self.base else None
        self._check_unchanged("The goal", then, now, 'recover goal "TEXT"')
        rules.set_goal(self.recorder, *((text, None) if name == "text" else (None, text)))

    def _item(self, line: ItemLine) -> None:
        known = self.base.state if self.base else self.state
        item = known.items.get(line.id or "")
        if item is None:
            if line.id not in known.closed:
                self._add_item(line)
            return
        rendered = (
            next((i for i in self.base.board.items if i.id == item.id), None) if self.base else None
        )
        is_reworded = shown(line.text) not in (
            shown(item.statement),
            shown(rendered.text if rendered else None),
        )
        paths = rendered.paths if rendered else item.paths
        if item.kind == "constraint":
            if is_reworded or line.status in CLOSED or line.why or line.paths not in ([], paths):
                raise Refusal(
                    f"An edit cannot reword or remove constraint {item.id}. "
                    f"That is the user's to approve: recover constraint lift {item.id}"
                )
        elif line.status in CLOSED and item.id in self.state.items:
            if item.kind == "hypothesis" and line.status != "DROPPED":
                raise Refusal(
                    f"A tick does not say how {item.id} turned out. Use: "
                    f"recover hypothesis confirm {item.id} (or refute)"
                )
            rules.close_item(self.recorder, item.kind, item.id, KINDS[item.kind].outcomes[-1])
        elif is_reworded:
            now = self.state.items.get(item.id)
            if now is None or shown(now.statement) != shown(line.text):
                command = f'recover {item.kind} add "TEXT"'
                self._check_unchanged(
                    item.id, item.statement, now.statement if now else None, command
                )
                if line.text:
                    self.recorder.record("item.edited", id=item.id, text=line.text)

    def _add_item(self, line: ItemLine) -> None:
        # `H2` is the editor's guess at an id; `K8 upgrade` among the notes is text.
        is_guess = line.id is None or line.id[0] == KINDS[line.kind].letter
        text, why = (line.text if is_guess else f"{line.id} {line.text}"), line.why
        source = self._source(line.kind, text)
        standing = (shown(item.statement) for item in self.state.items_of(line.kind))
        if source in self.state.sources or not text or shown(text) in standing:
            return
        if line.kind == "constraint" and why is None and ": " in text.strip(": "):
            text, why = text.split(": ", 1)
        rules.add_item(
            self.recorder, line.kind, text, line.paths, why=why, spec=line.spec, source=source
        )

    def _identify(self, line: TaskLine) -> None:
        if line.mark is not None and line.status is None:
            self.objections.append(
                Objection(
                    line.line,
                    f"The mark [{line.mark}] names no state, so it changed none. Use [PLANNING], "
                    "[IN_PROGRESS], [BLOCKED], [COMPLETED] or [DROPPED].",
                )
            )
        parent = self.ids.get(line.parent.line) if line.parent else None
        if task_id := self.identities.known(line):
            self.ids[line.line] = task_id
            self._check_place(line, task_id, parent)
            return
        title = self.identities.new_title(line, parent)
        source = self._source("task", parent, title)
        task_id = self.state.sources.get(source)
        if task_id is None:
            is_side = line.is_side and parent is None
            task_id = rules.add_task(
                self.recorder, title, parent=parent, side=is_side, source=source
            )
            self.added.add(task_id)
        self.ids[line.line] = task_id

    def _check_place(self, line: TaskLine, task_id: str, parent: str | None) -> None:
        before = self.before.get(task_id)
        if before and parent and not task_id.startswith(f"{parent}."):
            raise Refusal(
                f"Task {task_id} cannot move under task {parent}, because its id gives its place. "
                f'Use: recover task add "TITLE" --parent {parent} --from {task_id}'
            )

    def _wants_move(self, line: TaskLine) -> bool:
        task_id = self.ids[line.line]
        now = self.state.status_of(task_id)
        then = (
            self.base.state.status_of(task_id)
            if self.base and self.identities.known(line)
            else None
        )
        is_new_line = not self.identities.known(line)
        if line.status in (None, then, now) or (is_new_line and line.status == PLANNING):
            return False
        if then is not None and then != now and now not in CLOSED:
            self.objections.append(
                Objection(
                    line.line,
                    f"Task {task_id} went from {then} to {now} since this copy was read, "
                    f"so it was not made {line.status}. See: recover show {task_id}",
                )
            )
            return False
        return True

    def _details(self, line: TaskLine, is_moving: bool) -> None:
        task_id = self.ids[line.line]
        is_known = bool(self.identities.known(line))
        before = self.before.get(task_id) if is_known else None
        stated = dict(line.details)
        if is_known and line.number == task_id:
            stated["title"] = line.title
        rendered = {**before.details, "title": before.title} if before else {}
        then = self.base.state.tasks.get(task_id) if self.base and is_known else None
        now = self.state.tasks.get(task_id) or self.identities.closed.get(task_id)
        for name, text in stated.items():
            is_part_of_move = name in _BLOCKER and is_moving and line.status == BLOCKED
            unchanged = (shown(rendered.get(name)), shown(getattr(now, name, None)))
            if not text or is_part_of_move or shown(text) in unchanged:
                continue
            with self._at(line.detail_lines.get(name, line.line)):
                if name == "note":
                    self._remark(task_id, text)
                elif task_id in self.state.tasks or is_known:
                    self._set(task_id, name, text, getattr(then, name, None))
        for remark in line.remarks:
            with self._at(line.line):
                self._remark(task_id, remark)

    def _set(self, task_id: str, name: str, text: str, then: str | None) -> None:
        task = rules.open_task(self.state, task_id)
        command = f"recover task {'note' if name in ('at', 'next', 'spec') else 'edit'} {task_id}"
        self._check_unchanged(
            f"Task {task_id}'s `{_LABELS[name]}`", then, getattr(task, name), command
        )
        if name in ("at", "next"):
            rules.note_task(self.recorder, task_id, **{name: text})
        else:
            rules.edit_task(self.recorder, task_id, **{name: text})

    def _remark(self, task_id: str, text: str) -> None:
        source = self._source("remark", task_id, text)
        if text and source not in self.state.sources:
            rules.open_task(self.state, task_id)
            self.recorder.record("task.edited", task=task_id, note=text, source=source)

    def _order(self, edited: list[str]) -> None:
        if self.base is None:
            return
        rendered = [i for i in self.before if i in edited]
        is_reordered = [i for i in edited if i in self.before] != rendered
        # Without a reordering, only new lines take their place, and only on an up-to-date order.
        wanted = list(dict.fromkeys(i for i in edited if i in self.state.tasks))
        current = [task.id for task, _ in self.state.in_outline_order() if task.id in wanted]
        is_untouched = [i for i in current if i in self.before] == [
            i for i in rendered if i in current
        ]
        if wanted != current and (is_reordered or self.added) and is_untouched:
            self.recorder.record("task.ordered", order=wanted)
        elif is_reordered and wanted != current:
            self.objections.append(
                Objection(
                    self.edited.tasks[0].line,
                    "The tasks were reordered by someone else since this copy was read. "
                    "Read the board again.",
                )
            )
