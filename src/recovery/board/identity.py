"""Which task a board line stands for. A leading number may be an id, a guess, or just text."""

from difflib import SequenceMatcher

from recovery.board.parse import TaskLine
from recovery.board.render import shown
from recovery.core.state import State
from recovery.core.tasks import SIDE, Task

_SAME_TASK_LIKENESS = 0.6


class Identities:
    def __init__(
        self, lines: list[TaskLine], state: State, base: State | None, closed: dict[str, Task]
    ) -> None:
        self.closed = closed
        self._counters = dict((base or state).counters)
        self._ids: dict[int, str] = {}
        claims: dict[str, list[TaskLine]] = {}
        for line in lines:
            claims.setdefault(line.number or "", []).append(line)
        for number, rivals in claims.items():
            task = (
                (base or state).tasks.get(number) or state.tasks.get(number) or closed.get(number)
            )
            if task is not None:
                self._settle_claim(
                    task, rivals, was_rendered=base is not None and number in base.tasks
                )
        self._match_by_title(lines, base or state)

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

    def _settle_claim(self, task: Task, rivals: list[TaskLine], was_rendered: bool) -> None:
        """Only the id of a task that the editor saw is trusted under a wholly new title."""
        likeness = {line.line: _likeness(line.title, task.title) for line in rivals}
        best = max(likeness, key=likeness.__getitem__)
        if was_rendered or likeness[best] >= _SAME_TASK_LIKENESS:
            self._ids[best] = task.id
        for line, score in likeness.items():
            if score == 1:
                self._ids[line] = task.id

    def _match_by_title(self, lines: list[TaskLine], state: State) -> None:
        """A line that lost its id is still the task with that title, if no other line is."""
        claimed = set(self._ids.values())
        unclaimed = {shown(t.title): t.id for t in state.tasks.values() if t.id not in claimed}
        for line in lines:
            if line.line not in self._ids and (task_id := unclaimed.pop(shown(line.text), None)):
                self._ids[line.line] = task_id


def _likeness(edited: str, title: str) -> float:
    one, other = shown(edited).casefold(), shown(title).casefold()
    if one == other or not one:
        return 1
    return min(0.99, SequenceMatcher(None, one[:200], other[:200]).ratio())
