"""The tasks and turns that a filter leaves out, since they too decide whose a commit is."""

from collections.abc import Iterator
from heapq import merge

from recovery.audit.compile import Compiler
from recovery.audit.model import Scope, TaskReport, Turn
from recovery.audit.overview import TaskKey
from recovery.audit.selection import Selection
from recovery.audit.turns import Turns
from recovery.core.events import Event
from recovery.store.reader import Log


def unfiltered(like: Selection, log: Log) -> Selection:
    """Return a selection of a log with the same period and no filter."""
    return Selection(log, like.period, Scope(*like.period.stamps(), None, None), like.settings)


def every_task(selections: list[Selection], generated: str) -> dict[TaskKey, TaskReport]:
    """Return the period's tasks with their spans, notes and checks, but no prompts."""
    wholes = [unfiltered(each, each.log) for each in selections]
    compiler = Compiler(wholes[0].scope, generated)
    for whole in wholes:
        compiler.add_log(whole.worktree, _work_events(whole), whole.earlier)
        for task_id, earlier in whole.active_tasks():
            compiler.task(whole.worktree, task_id, earlier)
    return compiler.tasks


def every_turn(selections: list[Selection]) -> Iterator[Turn]:
    for each in selections:
        turns = Turns(each.worktree)
        for event in each.recent.events():
            if each.period.includes(event.at):
                turns.add(event, event.payload)
        yield from turns.close()


def _work_events(whole: Selection) -> Iterator[Event]:
    log = whole.recent
    found = (log.of_types(("task.", "check.")), log.matching(b'"breached":'))
    return (e for e in merge(*found, key=lambda event: event.seq) if whole.period.includes(e.at))
