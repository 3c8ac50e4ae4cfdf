"""The proof of a task's work: the request behind it, the files changed and the checks observed."""

from collections.abc import Callable

from recovery.core import schema
from recovery.core.carry_on import is_bare_carry_on
from recovery.core.checks import Run, summary_lines
from recovery.core.events import Event
from recovery.core.prompts import request_in
from recovery.core.state import State
from recovery.core.tasks import Task
from recovery.core.turns import ANSWERED
from recovery.jsonio import Json
from recovery.sentences import both_ends_of
from recovery.text import one_line

EventAt = Callable[[int], Event | None]

_LONGEST_REQUEST = 600
_MOST_FILES = 30
_MOST_CHECKS = 8


def proof_fields(
    state: State, task: Task, paths: list[str], runs: list[Run], event_at: EventAt
) -> Json:
    """Return the keys of `task.moved` that hold the proof, but for the closing words."""
    followed = state.followed_files()
    files = [path for path in dict.fromkeys(paths) if path not in followed]
    more = [f"and {len(files) - _MOST_FILES} more"] if len(files) > _MOST_FILES else []
    request = request_of(task, event_at)
    return {
        "request": request,
        "request_from": " ".join(map(str, task.request_seqs)) if request else None,
        "edited": "\n".join([*map(one_line, files[:_MOST_FILES]), *more]) or None,
        "checks": checks_summary(runs),
    }


def request_of(task: Task, event_at: EventAt) -> str | None:
    sent = [event.payload for seq in task.request_seqs if (event := event_at(seq))]
    requests = [request_in(prompt.text) for prompt in sent if isinstance(prompt, schema.PromptSent)]
    telling = [text for text in requests if text and not is_bare_carry_on(text)] or requests[:1]
    return " Then: ".join(both_ends_of(text, _LONGEST_REQUEST) for text in telling) or None


def checks_summary(runs: list[Run]) -> str | None:
    """Return the standing checks for the log, one to a line. A failure is the last to be cut."""
    lines = [one_line(line) for line in summary_lines(runs)]
    kept = sorted(lines, key=lambda line: line.endswith(": failed"))[-_MOST_CHECKS:]
    return "\n".join(line for line in lines if line in kept) or None


def closing_fields(state: State, task: Task) -> Json:
    """Return the last reply about the task, if its turn is over. Otherwise its end brings one."""
    if task.is_automatic and task.answer:
        return {"closing": task.answer, "closing_from": str(task.answer_seq)}
    involved = [session for session in state.sessions.values() if session.worked_on(task.id)]
    turn = involved[-1].turn if involved else None
    if turn is None or turn.ending != ANSWERED or not turn.reply:
        return {}
    # A session that has moved on to another task was last speaking of that one.
    if task.id not in (involved[-1].prompt_task, *involved[-1].tasks[-1:]):
        return {}
    return {"closing": turn.reply, "closing_from": str(turn.reply_seq)}
