"""How changed files and runs of checks reach their turn and tasks. `fold.py` lists the handlers."""

from recovery import clock
from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.checks import Run, run_in, standing, with_run
from recovery.core.events import Event
from recovery.core.observed import TEST, UNKNOWN
from recovery.core.sessions import Session
from recovery.core.state import KEPT_RECENT, State
from recovery.core.tasks import Step, Task
from recovery.core.turns import ANSWERED, OVER, Turn, is_observed_work, turn_at, with_joined

_KEPT_MARKS = 1000


def turn_worked(state: State, event: Event, worked: schema.TurnWorked) -> None:
    session = _note_work(state, event, worked)
    paths = [str(path) for path in worked.changed or ()]
    if session and paths:
        session.carries_on = None
    for task in _tasks_of(state, event)[:1]:
        task.add_files(paths)
        if paths:
            task.changed_at = clock.epoch_or_zero(worked.began or event.at)
        if session and paths:
            _note_answer(task, turn_at(session.turns, clock.epoch(event.at)))
    for task in _automatic_tasks_of(state, session) if worked.commits else ():
        task.own_commits = [*task.own_commits, *map(str, worked.commits or ())][-KEPT_RECENT:]


def work_observed(state: State, event: Event, about: schema.ObservedWork) -> None:
    _note_work(state, event, about)


def turn_answered(state: State, session: Session) -> None:
    """Give the reply that a session has just made to the automatic task that it was about."""
    for task in _automatic_tasks_of(state, session):
        if any(task.id in turn.touched for turn in with_joined(session.turns)):
            _note_answer(task, session.turns[-1])


def hand_over(task: Task, heir: Task) -> None:
    """Give an automatic task's work to the task that takes its place."""
    heir.add_files(task.files)
    heir.request_seqs = heir.request_seqs or task.request_seqs
    heir.is_observed = True
    for run in task.runs:
        run.tasks = [heir.id]
    by_seq = {run.seq: run for run in (*heir.runs, *task.runs)}
    heir.runs = standing(by_seq[seq] for seq in sorted(by_seq)).runs
    heir.check = standing(heir.runs).deciding()


def _automatic_tasks_of(state: State, session: Session | None) -> list[Task]:
    key = Actor(session.host, session.id).key if session else None
    return [task for task in state.tasks.values() if task.is_automatic and key in task.sessions]


def _note_answer(task: Task, turn: Turn | None) -> None:
    if task.is_automatic and turn and turn.ending == ANSWERED:
        task.answer, task.answer_seq = turn.reply, turn.reply_seq
    else:
        task.answer, task.answer_seq = None, 0


def check_recorded(state: State, event: Event, about: schema.CheckEvent) -> None:
    run, tasks = run_in(event, about), _tasks_of(state, event)
    if started := _start_of(state, tasks, run):
        run.at, run.head = started.at, started.head
    if session := _note_work(state, event, about):
        session.runs = with_run(session.runs, run)
    is_known_test = run.kind == TEST and run.outcome != UNKNOWN
    if run.id or about.kind is None or (tasks and is_known_test):
        others = [known for known in state.checks if not (run.id and known.id == run.id)]
        state.checks = [*others, run][-KEPT_RECENT:]
    for task in tasks:
        task.runs = with_run(task.runs, run)
        _note_in_task(task, event, about, run)


def claim_work(session: Session, task: Task) -> None:
    """Give a task that its session takes up what that did under no task."""
    if session.phase == OVER:
        return
    task.is_observed = True
    span = with_joined(session.turns)
    task.add_files([c.path for turn in span for c in turn.changes if c.task == task.id])
    claimed = unclaimed_runs(session, task)
    for run in claimed:
        run.tasks = [*run.tasks, task.id]
    if claimed:
        task.runs = standing(sorted([*task.runs, *claimed], key=lambda run: run.seq)).runs
        task.check = standing(task.runs).deciding()


def unclaimed_runs(session: Session, task: Task) -> list[Run]:
    """Return its runs since the task or the request began, that no other task has but a parent."""
    if session.phase == OVER:
        return []
    began = with_joined(session.turns)[0].at
    since = min(clock.epoch(began), clock.epoch(task.started_at or began))
    return [
        run
        for run in session.runs
        if clock.epoch(run.at) >= since and all(task.id.startswith(f"{i}.") for i in run.tasks)
    ]


def _tasks_of(state: State, event: Event) -> list[Task]:
    return [state.tasks[task_id] for task_id in event.tasks if task_id in state.tasks]


def _note_work(state: State, event: Event, about: schema.ObservedWork) -> Session | None:
    """Add the event to its session's turn, and make that session one of its tasks'."""
    key = Actor(event.host, event.session).key
    if about.until:
        state.logged_until.pop(key, None)
        state.logged_until[key] = about.until
        if len(state.logged_until) > _KEPT_MARKS:
            del state.logged_until[next(iter(state.logged_until))]
    session = state.sessions.get(key)
    if session:
        session.add_event(event, about)
        session.last_at = max(session.last_at, event.at, key=clock.epoch)
    for task in _tasks_of(state, event) if is_observed_work(about) else ():
        task.add_session(key)
        task.is_observed = True
    if session and is_observed_work(about) and event.tasks:
        session.prompt_task = event.tasks[0]
    return session


def _start_of(state: State, tasks: list[Task], run: Run) -> Run | None:
    known = [*state.checks, *(earlier for task in tasks for earlier in task.runs)]
    return next((earlier for earlier in known if run.id and earlier.id == run.id), None)


def _note_in_task(task: Task, event: Event, about: schema.CheckEvent, run: Run) -> None:
    """Add the run to the task's timeline. Archives hold these words, so they cannot change."""
    if about.kind is not None:
        task.check = standing(task.runs).deciding()
    elif not isinstance(about, schema.CheckFinished) or (task.check and task.check.id == run.id):
        task.check = run  # The archive entries of release 0.2.0 name the latest run.
    is_step = about.kind is None or (run.kind == TEST and run.outcome != UNKNOWN)
    if isinstance(about, schema.CheckFinished):
        task.timeline.append(Step(event.at, None, f"check `{run.name}` exited {run.exit_code}"))
    elif isinstance(about, schema.CheckObserved) and is_step:
        task.timeline.append(Step(run.at, None, f"check `{run.name}` {run.verdict}"))
