"""Which task a board line stands for. A leading number may be an id, a guess, or just text."""

import re
from collections import defaultdict
from difflib import SequenceMatcher

from recovery.board.parse import Base, TaskLine
from recovery.board.render import shown
from recovery.board.statuses import status_of
from recovery.core.state import State
from recovery.core.tasks import CLOSED, SIDE, Task

_SAME_TASK_LIKENESS = 0.6
_AROUND_A_STATUS = " *_`~:.-–—()[]"


class Identities:
    """Matches the lines of an edited board to tasks.

    The surest evidence is used first, and a task that one line has claimed is no other's.
    """

    def __init__(
        self, lines: list[TaskLine], state: State, base: Base | None, closed: dict[str, Task]
    ) -> None:
        self.closed = closed
        self._state = state
        self._has_base = base is not None
        self._counters = dict((base.state if base else state).counters)
        self._ids: dict[int, str] = {}
        numbers = (line.number or "" for line in base.board.tasks) if base else state.tasks
        seen = (base.state if base else state).tasks
        self._tasks = state.tasks | seen
        # The title of each task that the editor saw and that no line stands for yet.
        self._unclaimed = {i: shown(seen[i].title) for i in numbers if i in seen}

        for line in lines:
            task = self._tasks.get(line.number or "") or closed.get(line.number or "")
            if task and shown(line.title).casefold() in ("", shown(task.title).casefold()):
                self._claim(line, task.id)
        for match in (self._with_stray_status, self._by_title, self._by_number, self._as_closed):
            match([line for line in lines if line.line not in self._ids])

    def known(self, line: TaskLine) -> str | None:
        return self._ids.get(line.line)

    def parent_of(self, line: TaskLine) -> str | None:
        """Return the open task that a new, unindented `[PLANNING] 2.1 …` belongs under."""
        above = (line.number or "").rpartition(".")[0]
        return above if line.mark == line.status and above in self._state.tasks else None

    def new_title(self, line: TaskLine, parent: str | None) -> str:
        """Return the title without a number that is a guess at an id. `404 page` stays whole."""
        prefix, _, number = (line.number or "").rpartition(".")
        expected = self._counters.get(prefix, 0) + 1
        is_used = number and int(number) < expected and _opens_with_an_id(line)
        is_guess = (number == str(expected) or is_used) and (prefix in ("", SIDE) or parent)
        if not is_guess or not line.title:
            return line.text
        self._counters[prefix] = expected
        return line.title

    def _claim(self, line: TaskLine, task_id: str) -> None:
        self._ids[line.line] = task_id
        self._unclaimed.pop(task_id, None)

    def _by_title(self, lines: list[TaskLine]) -> None:
        """Match by title the lines that lost their id or were renumbered."""
        claimed, titled = set(self._ids.values()), defaultdict(list)
        for task in self._tasks.values() if lines else ():
            if task.id not in claimed:
                titled[_comparable(task.title)].append(task)
        for line in lines:
            above = line.parent and (self.known(line.parent) or line.parent.number or "new")
            rivals = titled[_comparable(line.text)] or titled[_comparable(line.title)]
            placed = [task for task in rivals if task.parent == above]
            # A subtask that lost its indentation too is known if its title is the only one.
            if placed := placed or (rivals if above is None and len(rivals) == 1 else []):
                self._claim(line, placed[0].id)
                rivals.remove(placed[0])

    def _with_stray_status(self, lines: list[TaskLine]) -> None:
        """Match the lines that have an id and a title beside `(done)`, `✅` or a misspelt state."""
        for line in lines:
            text = shown(line.text)
            numbers = (n for n in re.findall(r"\d+(?:\.\d+)*", text[:60]) if n in self._unclaimed)
            number = next((n for n in numbers if self._unclaimed[n] in text), None)
            if number is None:
                continue
            title = self._unclaimed[number]
            rest = re.sub(
                rf"(?i:task )?#?{re.escape(number)}", "", text.replace(title, "", 1), count=1
            )
            stray = rest.strip(_AROUND_A_STATUS)
            status = status_of(stray) if len(stray) > 1 or not stray.isascii() else None
            # Beside a box, the word in `Mark it DONE` is part of the title, and so is any other.
            is_plain_word = stray == rest.strip() and stray.replace("_", "").isalpha()
            has_its_place = line.number == number or line.status is not None
            if stray and has_its_place and (is_plain_word or status is None):
                continue
            if stray:
                line.mark, line.status = stray, status or status_of(stray)
            line.number, line.title = number, title
            self._claim(line, number)

    def _by_number(self, lines: list[TaskLine]) -> None:
        """Match by id the lines with a new title, unless the whole list was replaced."""
        scored = [
            (_likeness(line.title, self._unclaimed[line.number]), line.number, line)
            for line in lines
            if line.number and line.number in self._unclaimed
        ]
        trusts_ids = self._has_base and (bool(self._ids) or len(scored) == 1)
        for likeness, number, line in sorted(scored, key=lambda score: -score[0]):
            is_retitled = trusts_ids and _opens_with_an_id(line)
            if number in self._unclaimed and (is_retitled or likeness >= _SAME_TASK_LIKENESS):
                self._claim(line, number)

    def _as_closed(self, lines: list[TaskLine]) -> None:
        """Match ticked lines to archived tasks, since agents list what they have finished."""
        lines = [line for line in lines if line.status in CLOSED]
        titled = {_comparable(task.title): task for task in self.closed.values()} if lines else {}
        for line in lines:
            task = self.closed.get(line.number or "")
            if not task or _likeness(line.title, task.title) < _SAME_TASK_LIKENESS:
                task = titled.get(_comparable(line.text))
            if task:
                self._claim(line, task.id)


def _opens_with_an_id(line: TaskLine) -> bool:
    """Return whether its number is an id, and not numbering (`3. Set up`) or an amount."""
    is_bare = line.text.startswith(f"{line.number} ") and not line.title[:1].islower()
    return line.mark is not None and (line.mark == line.status or is_bare)


def _comparable(title: str) -> str:
    return shown(title).casefold().strip(" .*_`")


def _likeness(edited: str, title: str) -> float:
    one, other = shown(edited).casefold(), shown(title).casefold()
    likeness = SequenceMatcher(None, one[:200], other[:200]).ratio()
    return max(likeness, _SAME_TASK_LIKENESS) if other in one else likeness
