"""The lines that the light hook path prints, prepared by whoever last changed the state."""

from collections import Counter
from collections.abc import Callable

from recovery.core.actor import NOBODY, Actor
from recovery.core.state import State, is_anothers
from recovery.core.tasks import BLOCKED, IN_PROGRESS, PLANNING, Task
from recovery.store.checkpoint import NO_SESSION, OTHER_SESSION
from recovery.store.settings import Settings
from recovery.text import clip, listed, one_line

_LONGEST = 300
# Stands for any session that has no task of its own.
_NEWCOMER = Actor("", "")


def reminders(state: State, settings: Settings) -> dict[str, list[str]]:
    """Return by session the task that its next prompt is filed under, and what it is told."""
    asks = settings.require_task or not settings.has_auto_tasks
    found = {"": _reminder(state, _NEWCOMER, asks)}
    at_work = {key for task in state.tasks.values() for key in task.sessions}
    for key, session in state.sessions.items():
        if session.tasks or session.missed_files or key in at_work:
            task, line = _reminder(state, Actor(session.host, session.id), asks)
            if session.missed_files and asks:
                line += f"\nrecover: changed with no task updated: {listed(session.missed_files)}."
            found[key] = [task, line]
    return {key: [task, settings.redact_configured(line)] for key, (task, line) in found.items()}


def task_at_prompt(state: State, actor: Actor) -> str | None:
    """Return the session's recorded task. An automatic one has only the turns that work on it."""
    return _if_recorded_and_own(state.current_task(actor), actor)


def _if_recorded_and_own(task: Task | None, actor: Actor) -> str | None:
    return task.id if task and not (task.is_automatic or is_anothers(task, actor)) else None


def status_lines(state: State, redact: Callable[[str], str]) -> dict[str, str]:
    """Return the text of `status --line` by session id.

    NO_SESSION is for a caller that names none, and OTHER_SESSION for one with no task of its own.
    """
    at_work = {key for task in state.tasks.values() for key in task.sessions}
    actors = {NO_SESSION: NOBODY, OTHER_SESSION: _NEWCOMER}
    for key, session in state.sessions.items():
        if session.id and key in at_work:
            actors[session.id] = Actor(session.host, session.id)
    counts = Counter([task.status for task in state.tasks.values() if not task.is_todo])
    return {name: _status_line(state, actor, counts, redact) for name, actor in actors.items()}


def _status_line(
    state: State, actor: Actor, counts: Counter[str], redact: Callable[[str], str]
) -> str:
    """Return the actor's current task and a count of the others. `counts` has all, by state."""
    task = state.current_task(actor)
    task = None if task and is_anothers(task, actor) else task
    if task and not task.is_todo:
        counts = counts - Counter([task.status])
    words = {IN_PROGRESS: "more in progress", BLOCKED: "blocked", PLANNING: "planned"}
    current = (
        f"task {task.id} {one_line(redact(task.title), 50)}" if task else "no task in progress"
    )
    others = (f"{counts[status]:,} {word}" for status, word in words.items() if counts[status])
    return f"recover: {' | '.join([current, *others])}"


def guards(state: State) -> list[tuple[list[str], str]]:
    return [
        (item.paths, f"constraint {item.id}: {one_line(item.statement, 400)}")
        for item in state.items_of("constraint")
        if item.paths
    ]


def _reminder(state: State, actor: Actor, asks_for_updates: bool) -> list[str]:
    task = state.current_task(actor)
    own = _if_recorded_and_own(task, actor) or ""
    if task and own and not asks_for_updates:
        return [own, f"recover: current task {own} ({task.status}): {one_line(task.title, 90)}."]
    if not asks_for_updates:
        return ["", ""]
    if task is None:
        advice = 'Before you change files: recover task add "TITLE" --start'
        if state.tasks:
            advice += " (or recover task start ID)"
        return ["", f"recover: no task is in progress. {advice}"]
    whose = ", another session's" if is_anothers(task, actor) else ""
    line = (
        f"recover: current task {task.id} ({task.status}{whose}): {one_line(task.title, 90)}. "
        f"If this request changes it, update it before acting: recover task note {task.id} "
        '--at FILE:LINE --next "STEP"'
    )
    return [own, clip(line, _LONGEST)]
