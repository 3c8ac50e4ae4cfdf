"""The lines that the light hook path prints, prepared by whoever last changed the state."""

from collections import Counter
from collections.abc import Callable

from recovery.core.actor import NOBODY, Actor
from recovery.core.state import State, is_anothers
from recovery.core.tasks import BLOCKED, IN_PROGRESS, PLANNING
from recovery.text import clip, listed, one_line

_LONGEST = 300
# Stands for any session that has no task of its own.
_NEWCOMER = Actor("", "")


def reminders(state: State, redact: Callable[[str], str]) -> dict[str, list[str]]:
    found = {"": _reminder(state, _NEWCOMER)}
    for key, session in state.sessions.items():
        if session.tasks or session.missed_files:
            task, line = _reminder(state, Actor(session.host, session.id))
            if session.missed_files:
                line += f"\nrecover: changed with no task updated: {listed(session.missed_files)}."
            found[key] = [task, line]
    return {key: [task, redact(line)] for key, (task, line) in found.items()}


def status_line(state: State, redact: Callable[[str], str]) -> str:
    """Return the current task and a count of the others, for `status --line`."""
    task = state.current_task(NOBODY)
    counts = Counter(other.status for other in state.tasks.values() if other is not task)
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


def _reminder(state: State, actor: Actor) -> list[str]:
    task = state.current_task(actor)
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
    return [task.id, clip(line, _LONGEST)]
