"""Turning each difference between an edited board and its base into an operation."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from recovery.board.identity import Identities
from recovery.board.parse import Base, Board, ItemLine, TaskLine
from recovery.board.render import DETAIL_FIELDS, item_texts, shown
from recovery.core import rules, schema
from recovery.core.events import source_key
from recovery.core.items import KINDS, Item, split_statement
from recovery.core.recorder import Recorder
from recovery.core.tasks import BLOCKED, BLOCKER, CLOSED, IN_PROGRESS, PLANNING, Task
from recovery.errors import Refusal

_NO_BASE = "the board's `rev` names no known rendering, so only additions and legal moves count"
_LABELS = {name: label for label, name in DETAIL_FIELDS.items()} | {"title": "title"}
_LINE = re.compile(r"(\s*(?:[-*+] +)?(?:\[[^\[\]]{0,24}\] +)?)(.*)")


@dataclass(frozen=True, order=True)
class RefusedLine:
    line: int
    reason: str


class Proposal:
    """A hand edit of the board, its base, and the changes in it that were refused."""

    def __init__(self, recorder: Recorder, edited: Board, base: Base | None) -> None:
        self.recorder = recorder
        self.state = recorder.state
        self.edited = edited
        self.base = base
        self.refused_lines = [RefusedLine(*warning) for warning in edited.warnings]
        self.item_texts = item_texts(self.state)
        self._seen: Counter[tuple[str | None, ...]] = Counter()

    def refuse(self, line: int, reason: str) -> None:
        self.refused_lines.append(RefusedLine(line, reason))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Catch a refusal, and note it against this line."""
        try:
            yield
        except Refusal as refusal:
            self.refuse(line, str(refusal))

    def source(self, *what: str | None) -> str:
        """Return a key for a new line that is the same at each save, so that it is added once."""
        self._seen[what] += 1
        return source_key("edit", self.edited.rev, what, self._seen[what])

    def check_unchanged(self, what: str, then: str | None, now: str | None, command: str) -> None:
        if self.base is None and now:
            raise Refusal(f"{what} was not changed: {_NO_BASE}. Use: {command}")
        if self.base is not None and then != now:
            raise Refusal(
                f"{what} was changed by someone else since this copy was read. Use: {command}"
            )


def apply_edit(
    recorder: Recorder, edited: Board, base: Base | None, closed: dict[str, Task]
) -> list[RefusedLine]:
    """Apply the legal changes, and return the others. `closed` has the archived tasks it cites."""
    proposal = Proposal(recorder, edited, base)
    for name, (number, text) in edited.goal.items():
        with proposal.at(number):
            _apply_goal(proposal, name, text)
    for item in edited.items:
        with proposal.at(item.line):
            _apply_item(proposal, item)
    _TaskEdits(proposal, closed).apply()
    return sorted(set(proposal.refused_lines))


class _TaskEdits:
    def __init__(self, proposal: Proposal, closed: dict[str, Task]) -> None:
        self.proposal = proposal
        self.recorder, self.state = proposal.recorder, proposal.state
        self.edited, self.base = proposal.edited, proposal.base
        self.before = {line.number: line for line in self.base.board.tasks} if self.base else {}
        self.identities = Identities(self.edited.tasks, self.state, self.base, closed)
        self.ids: dict[int, str] = {}
        self.added: set[str] = set()

    def apply(self) -> None:
        for line in self.edited.tasks:
            with self.proposal.at(line.line):
                self._identify(line)
        lines = [line for line in self.edited.tasks if line.line in self.ids]
        moves = [line for line in lines if self._wants_move(line)]
        moving = {line.line for line in moves}
        for line in lines:
            self._details(line, is_moving=line.line in moving)
        # Starts come first and closings last, subtasks before parents, as a person would mean it.
        opening = [line for line in moves if line.status not in CLOSED]
        closing = [line for line in moves if line.status in CLOSED]
        opening.sort(key=lambda line: line.status != IN_PROGRESS)
        closing.sort(key=lambda line: -self.ids[line.line].count("."))
        for line in opening + closing:
            with self.proposal.at(line.line):
                self._move(line)
        self._order([self.ids[line.line] for line in lines])

    def _move(self, line: TaskLine) -> None:
        task_id, status = self.ids[line.line], str(line.status)
        source = self.proposal.source("move", task_id, status) if self.base else None
        if source in self.state.sources and task_id in self.state.tasks:
            raise Refusal(
                f"Task {task_id} has become {self.state.status_of(task_id)} since this copy "
                f"made it {status}, and it stays so. See: recover show {task_id}"
            )
        reason, decides = (line.details.get(n) if status == BLOCKED else None for n in BLOCKER)
        rules.move_task(self.recorder, task_id, status, reason, decides, source)

    def _identify(self, line: TaskLine) -> None:
        if line.mark is not None and line.status is None:
            self.proposal.refuse(
                line.line,
                f"The mark [{line.mark}] names no state, so it changed none. Use [PLANNING], "
                "[IN_PROGRESS], [BLOCKED], [COMPLETED] or [DROPPED].",
            )
        parent = self.ids.get(line.parent.line) if line.parent else None
        if task_id := self.identities.known(line):
            self.ids[line.line] = task_id
            self._check_place(line, task_id, parent)
            return
        parent = parent or self.identities.parent_of(line)
        title = self.identities.new_title(line, parent)
        source = self.proposal.source("task", parent, title)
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
        is_known = bool(self.identities.known(line))
        then = self.base.state.status_of(task_id) if self.base and is_known else None
        is_new_line = then is None if self.base else not is_known
        if line.status in (None, then, now) or (is_new_line and line.status == PLANNING):
            return False
        if then is not None and then != now and now not in CLOSED:
            self.proposal.refuse(
                line.line,
                f"Task {task_id} went from {then} to {now} since this copy was read, "
                f"so it was not made {line.status}. See: recover show {task_id}",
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
        remarks = line.remarks + _resolve_repeats(line, stated, rendered)
        for name, text in stated.items():
            is_part_of_move = name in BLOCKER and is_moving and line.status == BLOCKED
            unchanged = (shown(rendered.get(name)), shown(getattr(now, name, None)))
            if not text or is_part_of_move or shown(text) in unchanged:
                continue
            with self.proposal.at(line.detail_lines.get(name, line.line)):
                if name == "note":
                    self._remark(task_id, text)
                elif task_id in self.state.tasks or is_known:
                    self._set(task_id, name, text, getattr(then, name, None))
        for remark in remarks:
            with self.proposal.at(line.line):
                self._remark(task_id, remark)

    def _set(self, task_id: str, name: str, text: str, then: str | None) -> None:
        task = rules.require_open_task(self.state, task_id)
        verb = "note" if name in ("at", "next", "spec") else "edit"
        command = f'recover task {verb} {task_id} --{name.replace("_", "-")} "TEXT"'
        self.proposal.check_unchanged(
            f"Task {task_id}'s `{_LABELS[name]}`", then, getattr(task, name), command
        )
        if name in ("at", "next"):
            rules.note_task(self.recorder, task_id, **{name: text})
        else:
            rules.edit_task(self.recorder, task_id, **{name: text})

    def _remark(self, task_id: str, text: str) -> None:
        source = self.proposal.source("remark", task_id, text)
        if text and source not in self.state.sources:
            rules.require_open_task(self.state, task_id)
            self.recorder.record(schema.TaskEdited(task=task_id, note=text, source=source))

    def _order(self, edited: list[str]) -> None:
        if self.base is None:
            return
        listed = set(edited)
        rendered = [i for i in self.before if i in listed]
        is_reordered = [i for i in edited if i in self.before] != rendered
        # Without a reordering, only new lines take their place, and only on an up-to-date order.
        wanted = list(dict.fromkeys(i for i in edited if i in self.state.tasks))
        current = [task.id for task, _ in self.state.in_outline_order() if task.id in listed]
        is_untouched = [i for i in current if i in self.before] == [
            i for i in rendered if i in self.state.tasks
        ]
        if wanted != current and (is_reordered or self.added) and is_untouched:
            self.recorder.record(schema.TasksOrdered(order=wanted))
        elif is_reordered and wanted != current:
            self.proposal.refuse(
                self.edited.tasks[0].line,
                "The tasks were reordered by someone else since this copy was read. "
                "Read the board again.",
            )


def _resolve_repeats(line: TaskLine, stated: dict[str, str], rendered: dict[str, str]) -> list[str]:
    """Of two lines with one label, keep the new one in `stated`. Return any further ones."""
    further = []
    for name, text in line.repeats:
        if shown(stated[name]) == shown(rendered.get(name)):
            stated[name] = text
        elif shown(text) != shown(rendered.get(name)):
            further.append(text if name == "note" else f"{_LABELS[name]}: {text}")
    return further


def _apply_goal(proposal: Proposal, name: str, text: str) -> None:
    field = "goal" if name == "text" else name
    now = getattr(proposal.state, field)
    rendered = proposal.base.board.goal.get(name, (0, ""))[1] if proposal.base else ""
    if not text or shown(text) in (shown(rendered), shown(now)):
        return
    then = getattr(proposal.base.state, field) if proposal.base else None
    proposal.check_unchanged("The goal", then, now, 'recover goal "TEXT"')
    rules.set_goal(proposal.recorder, *((text, None) if name == "text" else (None, text)))


def _apply_item(proposal: Proposal, line: ItemLine) -> None:
    known = proposal.base.state if proposal.base else proposal.state
    item = known.items.get(line.id or "")
    if item is None:
        if line.id in known.closed and proposal.base is None:
            raise Refusal(
                f"{line.id} is {known.closed[line.id]}, so it was not brought back. "
                "If this line is new, write it without an id."
            )
        _add_item(proposal, line)
        return
    shown_items = proposal.base.board.items if proposal.base else []
    rendered = next((other for other in shown_items if other.id == item.id), None)
    wordings = (shown(item.statement), shown(rendered.text if rendered else None))
    is_reworded = shown(line.text) not in wordings
    if is_reworded and (
        line.kind != item.kind
        or (proposal.base and not rendered)
        or any(o.id == item.id and shown(o.text) in wordings for o in proposal.edited.items)
    ):
        _add_item(proposal, line)  # Its id is a guess, or just its first word.
        return
    _change_item(proposal, line, item, is_reworded, rendered)


def _change_item(
    proposal: Proposal, line: ItemLine, item: Item, is_reworded: bool, rendered: ItemLine | None
) -> None:
    paths = rendered.paths if rendered else item.paths
    if item.kind == "constraint":
        if is_reworded or line.status in CLOSED or line.why or line.paths not in ([], paths):
            raise Refusal(
                f"An edit cannot reword or remove constraint {item.id}. "
                f"That is the user's to approve: recover constraint lift {item.id}"
            )
    elif line.status in CLOSED and item.id in proposal.state.items:
        if item.kind == "hypothesis" and line.status != "DROPPED":
            raise Refusal(
                f"A tick does not say how {item.id} turned out. Use: "
                f"recover hypothesis confirm {item.id} (or refute)"
            )
        rules.close_item(proposal.recorder, item.kind, item.id, KINDS[item.kind].outcomes[-1])
    elif is_reworded:
        now = proposal.state.items.get(item.id)
        if now is None or shown(now.statement) != shown(line.text):
            command = f'recover {item.kind} add "TEXT"'
            proposal.check_unchanged(
                item.id, item.statement, now.statement if now else None, command
            )
            if line.text:
                proposal.recorder.record(schema.ItemEdited(id=item.id, text=line.text))


def _add_item(proposal: Proposal, line: ItemLine) -> None:
    # `H2` is the editor's guess at an id; `K8 upgrade` among the notes is text.
    is_guess = line.id is None or line.id[0] == KINDS[line.kind].letter
    text, why = (line.text if is_guess else f"{line.id} {line.text}"), line.why
    source = proposal.source(line.kind, text)
    is_there = source in proposal.state.sources or (line.kind, shown(text)) in proposal.item_texts
    if is_there or not text:
        return
    if why is None:
        text, why = split_statement(line.kind, text)
    item = rules.add_item(
        proposal.recorder, line.kind, text, line.paths, why=why, spec=line.spec, source=source
    )
    proposal.item_texts.add((item.kind, shown(item.statement)))


def without_formatting(edited: str, rendered: str) -> str:
    """Return `edited`, with each line that a formatter merely respelled as it was rendered.

    A formatter is a tool such as Prettier.
    """
    originals = {_spelling_free(text): text for _, text in map(_split, rendered.split("\n"))}
    lines = map(_split, edited.split("\n"))
    return "\n".join(start + originals.get(_spelling_free(text), text) for start, text in lines)


def _split(line: str) -> tuple[str, str]:
    """Return the indentation, bullet and box, then the text."""
    found = _LINE.match(line)
    return (found[1], line[found.end(1) :]) if found else ("", line)


def _spelling_free(text: str) -> str:
    """Formatters swap `*` and `_`, and add or drop the backslashes before punctuation."""
    return " ".join(re.sub(r"\\+(?=[^\w\s]|_)", "", text).replace("*", "_").split())
