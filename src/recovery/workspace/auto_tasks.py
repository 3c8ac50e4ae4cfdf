"""Opening, moving and closing automatic tasks, as a session's work is logged."""

from contextlib import suppress

from recovery import clock, globs
from recovery.activity import stream
from recovery.activity.digest import current_todos
from recovery.activity.stream import Row
from recovery.core import auto_tasks, rules, schema
from recovery.core.actor import NOBODY, Actor
from recovery.core.carry_on import is_bare_carry_on
from recovery.core.changes import commit_key
from recovery.core.observed import DONE
from recovery.core.ownership import (
    automatic_task,
    automatic_task_of_turn,
    has_recorded_task,
    is_left_behind,
    task_to_take_over,
)
from recovery.core.prompts import refers_back
from recovery.core.tasks import BLOCKED, BY_AUTO, COMPLETED, IN_PROGRESS, PLANNING, Task
from recovery.core.turns import turn_at
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.hosts import HOST_NAMES, host_named
from recovery.jsonio import Json
from recovery.workspace.task_file_changes import apply_task_files
from recovery.workspace.task_titles import Naming, exchanges_before, name_task, title_of_files
from recovery.workspace.workspace import Workspace

_GIT_SECONDS = 2
# Each costs a call to git.
_MOST_LOOKED_UP = 10
_NEEDS_A_TEST = "pass a test, since config.toml sets require_verified"


class AutoTasks:
    """Moves one session's automatic task."""

    def __init__(self, workspace: Workspace, actor: Actor) -> None:
        self.workspace = workspace
        self.state = workspace.state
        self.actor = actor

    def before_edits(self, worked: schema.TurnWorked, at: str) -> None:
        """See that a task is in progress for changes that are about to be logged."""
        paths = list(filter(self._is_work, map(str, worked.changed or ())))
        task = self._task_for(paths, at) if paths else None
        if task is None:
            return
        session = self.state.sessions.get(self.actor.key)
        turn = turn_at(session.turns, clock.epoch(at)) if session else None
        asked = [seq for seq in (turn.request[-1:] if turn else []) if seq not in task.request_seqs]
        requests = " ".join(map(str, asked)) or None
        with self.workspace.acting_as(self.actor, BY_AUTO, at):
            if auto_tasks.resumes_on_edit(task, turn):
                moved = schema.TaskMoved(task=task.id, status=IN_PROGRESS, requests=requests)
                self.workspace.record(moved)
            elif requests:
                self.workspace.record(schema.TaskNoted(task=task.id, requests=requests))

    def follow_plans(self, rows: list[Row]) -> None:
        """Take in the approved plan and the todos among a session's new rows."""
        new = [row for row in rows if row.kind in stream.PLANNING_KINDS]
        if not new:
            return
        known = self.workspace.rows_of(self.actor)
        earlier = [row for row in known if row.moment < new[0].moment]
        before, after = current_todos(earlier), current_todos(earlier + new)
        has_plan = any(row.kind == stream.PLAN for row in new)
        if has_plan or any(todo.status != DONE for todo in auto_tasks.news_in(before, after)):
            task = self._task_for([], new[0].at)
        else:
            task = automatic_task(self.state, self.actor)
        if task is None:
            return
        with self.workspace.acting_as(self.actor, BY_AUTO, new[-1].at):
            if has_plan and not (task.files or task.has_given_title):
                self._rename(task, name_task(self.workspace, self.actor, new[-1].at))
            if auto_tasks.news_in(before, after) or len(before) != len(after):
                auto_tasks.follow_todos(self.workspace, task, before, after)

    def catch_up(self, changes: list[schema.TurnWorked]) -> None:
        """Bring the task's position and next step level with the work that was just logged."""
        task = automatic_task(self.state, self.actor)
        if task is None:
            return
        details = {} if task.step_seq else {"next": auto_tasks.next_step(task)}
        for worked in changes:
            lines = worked.lines or [0] * len(worked.changed or ())
            for path, line in zip(worked.changed or (), lines, strict=True):
                if self._is_work(path) and path in task.files:
                    details["at"] = f"{path}:{line}" if line else path
        if task.lacks_title and task.files:
            details["title"] = title_of_files(list(filter(self._is_work, task.files)))
        self._edit(task, details)

    def at_turn_end(self) -> None:
        """Block, keep or complete the task, once the end of a turn is logged."""
        task, session = automatic_task(self.state, self.actor), self.state.sessions[self.actor.key]
        if task is None or _waits_for_another(self.workspace, task):
            return
        todos = self.state.todos_of(task)
        move = auto_tasks.move_at_turn_end(task, todos, session.turns, self._was_told_to_go_on())
        if move is None:
            return
        with self.workspace.acting_as(self.actor, BY_AUTO, session.turns[-1].ended_at):
            if move.status == BLOCKED:
                self._block(task, move.reason, session.turns[-1].end_seq)
            elif move.status == COMPLETED:
                self._complete(task)
            elif task.status != move.status:
                self.workspace.record(schema.TaskMoved(task=task.id, status=move.status))
        if task.id in self.state.tasks and task.own_commits:
            complete_committed(self.workspace, [task])

    def _task_for(self, paths: list[str], at: str) -> Task | None:
        """Return the automatic task that this work is for; None where a recorded one has it."""
        state, actor = self.state, self.actor
        task = automatic_task(state, actor)
        if task and self._is_set_aside(task, paths):
            task = None
        if task is None and actor.key not in self.workspace.past_rows:
            apply_task_files(self.workspace, actor, only_new=True)
        if has_recorded_task(state, actor):
            return None
        if task and not self._is_of_this_request(task):
            return task
        left = task_to_take_over(state, actor, paths, self.workspace.view().is_running)
        if left and not (left.is_automatic or left.status == IN_PROGRESS):
            left = None
        with self.workspace.acting_as(actor, BY_AUTO, at):
            return self._take_over(left, task) if left else task or self._open(paths, at)

    def _is_set_aside(self, task: Task, paths: list[str]) -> bool:
        """Return whether it was blocked by hand in an earlier turn, and this work is other work."""
        if not task.is_blocked_by_hand or automatic_task_of_turn(self.state, self.actor):
            return False
        return set(task.files).isdisjoint(paths) and not self._was_told_to_go_on()

    def _is_of_this_request(self, task: Task) -> bool:
        session = self.state.sessions.get(self.actor.key)
        if session is None or not session.turns:
            return False
        began = auto_tasks.request_start(session.turns)
        first = next(turn for turn in session.turns if turn.seq == began)
        return clock.epoch(task.created) >= clock.epoch(first.at)

    def _take_over(self, left: Task, own: Task | None) -> Task | None:
        self.workspace.record(schema.TaskNoted(task=left.id))
        if own:
            rules.replace_task(self.workspace, own, left)
        return left if left.is_automatic else None

    def _open(self, paths: list[str], at: str) -> Task | None:
        naming = name_task(self.workspace, self.actor, at)
        if left := self._left_with_title(naming.title):
            return self._take_over(left, None)
        same_request = (
            done.id
            for done in reversed(self.state.recently_done)
            if naming.requests and naming.requests[-1] in done.request_seqs
        )
        task_id = rules.add_task(
            self.workspace,
            naming.title or title_of_files(paths),
            continues=next(same_request, None),
            automatic=True,
            requests=" ".join(map(str, naming.requests)) or None,
            title_from=naming.title_from,
        )
        return self.state.tasks[task_id]

    def _left_with_title(self, title: str | None) -> Task | None:
        """Return the task of a session that is gone, whose request has been sent again."""
        session, is_running = (
            self.state.sessions.get(self.actor.key),
            self.workspace.view().is_running,
        )
        for task in self.state.tasks.values():
            is_same = task.is_automatic and task.title == title
            if is_same and session and is_left_behind(self.state, task, session, is_running):
                return task
        return None

    def _rename(self, task: Task, naming: Naming) -> None:
        if naming.title not in (None, task.title):
            edited = schema.TaskEdited(task=task.id, title=naming.title)
            edited.title_from = naming.title_from
            self.workspace.record(edited)

    def _edit(self, task: Task, details: dict[str, str]) -> None:
        changes: Json = {
            key: text for key, text in details.items() if text != (getattr(task, key) or "")
        }
        has_moved = "at" in changes and self.actor.key not in self.workspace.past_rows
        anchor = self.workspace.anchor_for(changes["at"]) if has_moved else None
        if changes:
            with self.workspace.acting_as(self.actor, BY_AUTO, self._last_heard()):
                self.workspace.record(schema.TaskEdited(task=task.id, anchor=anchor, **changes))

    def _last_heard(self) -> str | None:
        session = self.state.sessions.get(self.actor.key)
        return session.last_at if session else None

    def _block(self, task: Task, reason: str | None, end_seq: int) -> None:
        blocker: Json = {"task": task.id, "reason": reason, "reason_from": str(end_seq)}
        if task.status != BLOCKED:
            self.workspace.record(schema.TaskMoved(status=BLOCKED, decides="the user", **blocker))
        elif reason != task.reason:
            self.workspace.record(schema.TaskEdited(**blocker))

    def _complete(self, task: Task) -> None:
        if task.status == PLANNING:
            self.workspace.record(schema.TaskMoved(task=task.id, status=IN_PROGRESS))
        try:
            rules.move_task(self.workspace, task.id, COMPLETED)
        except Refusal:
            if not (task.step_seq or task.next):
                self._edit(task, {"next": _NEEDS_A_TEST})

    def _was_told_to_go_on(self) -> bool:
        for exchange in exchanges_before(self.workspace, self.actor, clock.stamp(), most=1):
            agrees = refers_back(exchange.request) and "?" not in exchange.request
            return agrees or is_bare_carry_on(exchange.request)
        return False

    def _is_work(self, path: str) -> bool:
        """Return False for a followed task file and for a host's plan."""
        host = self.actor.host
        plans = host_named(host).agent.plan_files if host in HOST_NAMES else ()
        patterns = [*self.workspace.settings.follow_task_files, *plans]
        return not globs.is_task_file(path, patterns, self.state.followed_files())


def complete_committed(workspace: Workspace, tasks: list[Task]) -> None:
    """Complete the automatic tasks whose files are all committed, and that nobody works on."""
    idle = [task for task in tasks if _is_idle(workspace, task)]
    if not idle:
        return
    tree_status = workspace.view().worktree().status()
    if tree_status.problem or tree_status.unlisted:
        return
    clean = [task for task in idle if tree_status.files.keys().isdisjoint(task.files)]
    for task in clean[-_MOST_LOOKED_UP:]:
        key = _last_commit_of(workspace, task)
        if key and auto_tasks.is_done_by_commit(task, workspace.state.todos_of(task), key):
            with workspace.acting_as(NOBODY, BY_AUTO), suppress(Refusal):
                rules.move_task(workspace, task.id, COMPLETED, "its files were committed")


def _is_idle(workspace: Workspace, task: Task) -> bool:
    if not (task.is_automatic and task.files) or task.status == PLANNING:
        return False
    for key in task.sessions:
        session = workspace.state.sessions.get(key)
        if session and session.turn_open and workspace.view().is_running(key):
            return False
    return True


def _last_commit_of(workspace: Workspace, task: Task) -> str | None:
    """Return the key of the user's last commit that holds one of its files, since its last edit.

    Files are also clean after a stash or a checkout, and a pull brings other people's commits.
    """
    git = Git(workspace.store.root, _GIT_SECONDS)
    inside = [path for path in task.files if not path.startswith("../")]
    try:
        email = (git.ask("config", "user.email") or "").strip()
        listing = ("log", "-1", "--no-show-signature", "--format=%at %ae %s", "--", *inside)
        found = git.ask("--literal-pathspecs", *listing) if inside else None
    except GitUnavailable:
        return None
    authored, author, subject = [*(found or "").removesuffix("\n").split(" ", 2), "", ""][:3]
    if not authored.isdecimal() or int(authored) < int(task.changed_at):
        return None
    is_users = not email or author.casefold() == email.casefold()
    return commit_key(int(authored), subject) if is_users else None


def _waits_for_another(workspace: Workspace, task: Task) -> bool:
    """Return whether a recorded subtask or a detour keeps it open."""
    has_detour = any(other.interrupts == task.id for other in workspace.state.tasks.values())
    return has_detour or bool(rules.open_subtasks(workspace.state, task))
