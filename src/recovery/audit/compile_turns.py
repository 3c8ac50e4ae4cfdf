"""Compiling report format 2, which adds the turns and the overview, and files prompts by turn."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from recovery.audit.compile import Compiler
from recovery.audit.model import Earlier, Entry, Scope, TaskReport, Turn
from recovery.audit.overview import OverviewBuilder, TaskKey
from recovery.audit.turns import Turns, usage_of
from recovery.core import schema
from recovery.core.events import Event
from recovery.core.tasks import BLOCKED

# One prompt can create a thousand tasks, so only the first of them holds a long one whole.
_LONGEST_REPEAT = 2000


class TurnCompiler(Compiler):
    def __init__(self, scope: Scope, generated: str) -> None:
        super().__init__(scope, generated)
        self.turns: list[Turn] = []
        self.overview = OverviewBuilder()

    def add_log(
        self,
        worktree: str | None,
        events: Iterable[Event],
        earlier: Callable[[str, int], Earlier | None],
    ) -> None:
        self._log_turns = Turns(worktree)
        self._unfiled: dict[int, Entry] = {}
        # How each task stood when it was first current, in case no other event is about it.
        self._when_current: dict[str, Earlier | None] = {}
        super().add_log(worktree, events, earlier)
        for turn in self._log_turns.close():
            self._file_turn(turn)
        self._unfiled = {}

    def task(self, worktree: str | None, task_id: str, earlier: Earlier | None) -> TaskReport:
        key = (worktree, task_id)
        if earlier and earlier.status == BLOCKED and key not in self.tasks:
            self.overview.block(key, earlier.since, earlier.reason, earlier.decides)
        return super().task(worktree, task_id, earlier)

    def add_observed(self, observed: Iterable[Turn]) -> None:
        """Give turns with no recorded end the files and checks that these copies of them have."""
        cut_off = {(t.worktree, t.seq): t for t in self.turns if t.ended == "cut_off"}
        for known in observed:
            if (turn := cut_off.get((known.worktree, known.seq))) and not turn.from_activity:
                turn.files, turn.checks, turn.from_activity = known.files, known.checks, True

    def sections(self) -> dict[str, Any]:
        sections = super().sections()
        by_task: dict[TaskKey, list[Turn]] = defaultdict(list)
        for turn in self.turns:
            for task_id in turn.tasks:
                by_task[turn.worktree, task_id].append(turn)
        for key, turns in by_task.items():
            self.tasks[key].usage = usage_of(turns)
        overview = self.overview.finish(self.tasks, self.end, usage_of(self.turns))
        return sections | {"overview": overview, "turns": self.turns}

    def _follow(self, event: Event, about: schema.Payload) -> None:
        self._log_turns.add(event, about)
        if isinstance(about, schema.PromptSent):
            if about.task and about.task not in self._when_current:
                self._when_current[about.task] = self._earlier(about.task, event.seq)
        elif not isinstance(about, schema.TurnEnd):
            if isinstance(about, schema.TaskEvent):
                self._task_of(event, about.task)  # If it was blocked earlier, that comes first.
            self.overview.add(self._worktree, event, about)

    def _prompt(self, event: Event, sent: schema.PromptSent) -> None:
        super()._prompt(event, sent)
        turns = self._log_turns.turns
        if sent.origin != "user" and turns and turns[-1].seq == event.seq and not self.scope.task:
            self._open_turns[event.host, event.session] = self.host_prompts[-1]

    def _file_prompt(self, event: Event, entry: Entry) -> None:
        self._unfiled[event.seq] = entry

    def _file_turn(self, turn: Turn) -> None:
        self.turns.append(turn)
        turn.tasks = tuple(filter(self.scope.has_task, turn.tasks))
        prompt = self._unfiled.get(turn.seq)
        if prompt and not turn.tasks:
            self.unassigned.append(prompt)
        for task_id in turn.tasks:
            task = self.tasks.get((turn.worktree, task_id)) or self.task(
                turn.worktree, task_id, self._when_current.get(task_id)
            )
            if prompt:
                task.entries.append(prompt)
                if len(prompt.text) > _LONGEST_REPEAT:
                    prompt = replace(prompt, text=f"{prompt.text[: _LONGEST_REPEAT - 1]}…")
