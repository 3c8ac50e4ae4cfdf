"""Which task a board line stands for. A leading number may be an id, a guess, or just text."""

import re
from difflib import SequenceMatcher

from recovery.board.parse import TaskLine
from recovery.board.proposal import Base
from recovery.board.render import shown
from recovery.board.statuses import status_of
from recovery.core.state import State
from recovery.core.tasks import SIDE, Task

_SAME_TASK_LIKENESS = 0.6
_AROUND_A_STATUS = " *_`~:.-–—()[]"


class Identities:
    """The surest evidence is used first, and a task that one line has claimed is no other's."""

    def __init__(
        self, lines: list[TaskLine], state: State, base: Base | None, closed: dict[str, Task]
    ) -> None:
        self.closed = closed
        self._has_base = base is not None
        self._counters = dict((base.state if base else state).counters)
        self._ids: dict[int, str] = {}
        numbers = (line.number or "" for line in base.board.tasks) if base else state.tasks
        seen = (base.state if base else state).tasks
        # The title of each task that the editor saw and that no line stands for yet.
        self._unclaimed = {i: shown(seen[i].title) for i in numbers if i in seen}

        for line in lines:
            number = line.number or ""
            task = seen.get(number) or state.tasks.get(number) or closed.get(number)
            if task and shown(line.title).casefold() in ("", shown(task.title).casefold()):
                self._claim(line, task.id)
        for match in (self._by_title, self._with_stray_status, self._by_number):
            match([line for line in lines if line.line not in self._ids])

    def known(self, line: TaskLine) -> str | None:
        return self._ids.get(line.line)

    def new_title(self, line: TaskLine, parent: str | None) -> str:
        """Drops a number that is the editor's guess at the next id, but keeps `404 page` whole."""
        prefix, _, number = (line.number or "").rpartition(".")
        expected = self._counters.get(prefix, 0) + 1
        is_guess = number == str(expected) and (prefix in ("", SIDE) or parent is not None)
        if not is_guess or not line.title:
            return line.text
        self._counters[prefix] = expected
        return line.title

    def _claim(self, line: TaskLine, task_id: str) -> None:
        self._ids[line.line] = task_id
        self._unclaimed.pop(task_id, None)

    def _by_title(self, lines: list[TaskLine]) -> None:
        """A line that lost its id, or was renumbered, is still the task with that title."""
        titled = {title: task_id for task_id, title in reversed(self._unclaimed.items())}
        for line in lines:
            if task_id := titled.pop(shown(line.text), None) or titled.pop(shown(line.title), None):
                self._claim(line, task_id)

    def _with_stray_status(self, lines: list[TaskLine]) -> None:
        """The id and title are there, and beside them `(done)`, `✅` or a misspelt `[COMPLETD]`."""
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
            # In `Keep it open` or `New cart`, a word that can name a state is part of the title.
            is_plain_word = stray == rest.strip() and stray.isalpha() and not stray.isupper()
            status = status_of(stray) if len(stray) > 1 or not stray.isascii() else None
            if line.number == number and (is_plain_word or status is None):
                continue
            if stray:
                line.mark, line.status = stray, status or status_of(stray)
            line.number, line.title = number, title
            self._claim(line, number)

    def _by_number(self, lines: list[TaskLine]) -> None:
        """Under a wholly new title, an id is trusted only on a line spelled as the board's are."""
        scored = [
            (_likeness(line.title, self._unclaimed[line.number]), line.number, line)
            for line in lines
            if line.number and line.number in self._unclaimed
        ]
        for likeness, number, line in sorted(scored, key=lambda score: -score[0]):
            is_retitled = self._has_base and line.mark is not None and line.mark == line.status
            if number in self._unclaimed and (is_retitled or likeness >= _SAME_TASK_LIKENESS):
                self._claim(line, number)


def _likeness(edited: str, title: str) -> float:
    one, other = shown(edited).casefold(), shown(title).casefold()
    likeness = SequenceMatcher(None, one[:200], other[:200]).ratio()
    return max(likeness, _SAME_TASK_LIKENESS) if other in one else likeness
