"""How an automatic task follows its session: its turns' ends, its checks and its todo list."""

from recovery.core import schema
from recovery.core.checks import standing
from recovery.core.observed import DONE, PENDING, STARTED, Todo
from recovery.core.recorder import Recorder
from recovery.core.tasks import BLOCKED, COMPLETED, DROPPED, IN_PROGRESS, MAKE_PASS, PLANNING, Task
from recovery.core.turns import ANSWERED, CONTINUE, FAILED, USER, Turn, with_joined
from recovery.lean_dataclass import lean_dataclass
from recovery.likeness import is_alike
from recovery.text import one_line

_LONGEST_COMMAND, _LONGEST_FAILURE = 80, 200


@lean_dataclass(frozen=True)
class Move:
    status: str
    reason: str | None = None


def move_at_turn_end(
    task: Task, todos: list[Task], turns: list[Turn], was_told_to_go_on: bool
) -> Move | None:
    """Return the move that the end of a session's latest turn calls for. `todos` are open."""
    turn = turns[-1]
    if not _follows_turns(task):
        return None
    if turn.ending == FAILED:
        return None if task.status == PLANNING else Move(BLOCKED, f"the turn failed: {turn.cause}")
    if turn.ending != ANSWERED:
        return None
    if not task.answer_seq and not was_told_to_go_on:
        return None  # Its own turn was cut short, and this one is about something else.
    asks = Move(BLOCKED, f"the agent asks: {turn.question}") if turn.question else None
    is_unfinished = _is_left_unfinished(task, todos, turns)
    if task.status == PLANNING:
        return None if asks or is_unfinished else Move(COMPLETED)
    if is_unfinished:
        return asks or Move(IN_PROGRESS)
    is_still_discussed = task.status == BLOCKED and not turn.changes and _has_open_work(task, todos)
    if asks and (is_still_discussed or not task.answer_seq):
        return asks
    return Move(COMPLETED)


def resumes_on_edit(task: Task, turn: Turn | None) -> bool:
    """Return whether an edit puts it back in progress. A block by hand holds for its own turn."""
    if task.is_blocked_by_hand:
        return turn is None or task.id not in turn.touched
    return task.status != IN_PROGRESS


def is_done_by_commit(task: Task, todos: list[Task], commit_key: str) -> bool:
    """Return whether the commit that holds the last of its changes ends it.

    An agent also commits step by step, so its own commit does only after its last word.
    """
    if commit_key not in task.own_commits:
        return True
    return task.answer_seq > 0 and not todos and task.status == IN_PROGRESS


def next_step(task: Task) -> str:
    """Return what a standing failure calls for; nothing if none stands."""
    for run in standing(task.runs).failures[-1:]:
        step = f"{MAKE_PASS}{one_line(run.name, _LONGEST_COMMAND)}` pass"
        named = one_line(run.what_failed, _LONGEST_FAILURE)
        return f"{step}: {named}" if named else step
    return ""


def request_start(turns: list[Turn]) -> int:
    """Return the `seq` at which the latest request began. A host's notification is part of it."""
    asked = [place for place, turn in enumerate(turns) if turn.begun_by in (USER, CONTINUE)]
    return with_joined(turns[: asked[-1] + 1])[0].seq if asked else turns[-1].seq


def _follows_turns(task: Task) -> bool:
    """Return False for a task that was blocked by hand, and for a plan that nobody has begun."""
    if task.status == BLOCKED:
        return not task.is_blocked_by_hand
    return task.status == IN_PROGRESS or bool(task.todos_done)


def _has_open_work(task: Task, todos: list[Task]) -> bool:
    return bool(todos or standing(task.runs).failures)


def _is_left_unfinished(task: Task, todos: list[Task], turns: list[Turn]) -> bool:
    """Return whether a failure, a todo or a noted step is open that this request touched."""
    began = request_start(turns)
    if task.step_seq > began or (todos and task.todos_seq > began):
        return True
    return any(run.seq > began for run in standing(task.runs).failures)


def news_in(before: list[Todo], after: list[Todo]) -> list[Todo]:
    """Return the todos that are new or have moved. A list outlives the task that it was for."""
    known = {(todo.text, todo.status) for todo in before}
    return [todo for todo in after if (todo.text, todo.status) not in known]


def follow_todos(recorder: Recorder, parent: Task, before: list[Todo], after: list[Todo]) -> None:
    """Apply a change of the list to the task's subtasks."""
    listed, had = {todo.text for todo in after}, {todo.id: todo.text for todo in before}
    subtasks = {task.title: task for task in recorder.state.todos_of(parent)}
    for todo in news_in(before, after):
        text, former = todo.text or "", had.get(todo.id) or ""
        if text not in subtasks and former in subtasks.keys() - listed and is_alike(former, text):
            subtasks[text] = subtasks.pop(former)
            recorder.record(schema.TaskEdited(task=subtasks[text].id, title=text))
        was_done = todo.status == DONE and text in parent.todos_done
        if text not in subtasks and not was_done:
            subtasks[text] = _add(recorder, parent, text)
        if text in subtasks:
            _move(recorder, subtasks[text], todo.status or PENDING)
    for task in recorder.state.todos_of(parent):
        if task.title not in listed:
            reason = "taken off the agent's list"
            recorder.record(schema.TaskMoved(task=task.id, status=DROPPED, reason=reason))


def _add(recorder: Recorder, parent: Task, text: str) -> Task:
    task_id = recorder.state.next_task_id(parent.id)
    recorder.record(schema.TaskAdded(task=task_id, title=text, parent=parent.id, automatic=True))
    return recorder.state.tasks[task_id]


def _move(recorder: Recorder, task: Task, status: str) -> None:
    """Move a subtask alone: its parent starts with the first edit, and has the evidence."""
    if task.status == PLANNING and status in (STARTED, DONE):
        recorder.record(schema.TaskMoved(task=task.id, status=IN_PROGRESS))
    if task.id in recorder.state.tasks and status == DONE:
        recorder.record(schema.TaskMoved(task=task.id, status=COMPLETED))
