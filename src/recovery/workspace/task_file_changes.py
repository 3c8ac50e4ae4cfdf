"""Noticing that a task file changed, and telling the user's own change from a pull's."""

import fnmatch
import glob
import os
import time
from itertools import pairwise

from recovery import clock, globs
from recovery.core.actor import Actor
from recovery.core.tasks import BY_FILE, IN_PROGRESS
from recovery.decoding import Undecodable, decode
from recovery.errors import Refusal
from recovery.git import Git, GitUnavailable
from recovery.lean_dataclass import lean_dataclass
from recovery.store import files
from recovery.store.layout import FOLDER, Store
from recovery.text import storable
from recovery.workspace.snapshots import touched_after
from recovery.workspace.workspace import Workspace

_GIT_SECONDS = 2
_MOVES_OF_HEAD = 10
# A session that was killed has a turn that never ends.
_LONGEST_TURN = 6 * clock.HOUR
_BEFORE_A_PROMPT = 60


@lean_dataclass(frozen=True)
class TaskFileChange:
    """A file to take in. `before` is what git had, and `is_retry` is true if nothing changed."""

    name: str
    before: str | None = None
    is_retry: bool = False


def apply_task_files(
    workspace: Workspace, editor: Actor, again: bool = False, only_new: bool = False
) -> None:
    """Take in changed task files. With `again`, retry the ticks that were refused."""
    for change in _files_due(workspace, editor, again, only_new):
        from recovery.workspace.task_files import follow_change

        with workspace.acting_as(editor, BY_FILE):
            follow_change(workspace, change.name, change.before, change.is_retry)


def _files_due(
    workspace: Workspace, editor: Actor, again: bool, only_new: bool
) -> list[TaskFileChange]:
    """Return the followed files that changed, and the others that did so for a turn."""
    state, store, seen = workspace.state, workspace.store, workspace.checkpoint.task_files
    patterns = workspace.settings.follow_task_files if state.sessions else []
    new = [name for name in _matching_files(store, patterns) if name not in state.task_files]
    followed = state.followed_files()
    workspace.checkpoint.task_files = {name: seen.get(name) for name in (*followed, *new)}
    due = []
    for name in new if only_new else (*followed, *new):
        signature = files.signature(os.path.join(store.root, name))
        is_same = signature == seen.get(name)
        if signature and is_same and again and name in workspace.checkpoint.refused_ticks:
            due.append(TaskFileChange(name, is_retry=True))
        elif signature and not is_same:
            if name in followed or _changed_for_a_turn(workspace, editor, name):
                due += _own_change(store, name)
            elif time.time() - signature[1] / 1e9 < _BEFORE_A_PROMPT:
                continue  # Its prompt may yet come, so it is looked at again.
        workspace.checkpoint.task_files[name] = signature
    return due


def _matching_files(store: Store, patterns: list[str]) -> list[str]:
    names = []
    for pattern in patterns:
        if "**" not in pattern:
            names += glob.glob(pattern, root_dir=store.root, include_hidden=True)
        elif (
            pattern.startswith(".")
            and "*" not in (top := pattern.partition("/**")[0])
            and top != "."
        ):
            names += _walked(store, top, pattern)  # A host's folder is small, and often ignored.
        elif store.git_dir:  # git skips the ignored folders, which could take minutes to walk.
            listing = ("ls-files", "-z", "-co", "--exclude-standard", "--", f":(glob){pattern}")
            names += Git(store.root, _GIT_SECONDS).try_ask(*listing).split("\0")[:-1]
    plain = (os.path.normpath(name).replace(os.sep, "/") for name in names)
    return sorted(
        {name for name in plain if storable(name) == name and not name.startswith(FOLDER)}
    )


def _walked(store: Store, top: str, pattern: str) -> list[str]:
    places = (
        os.path.relpath(os.path.join(folder, name), store.root).replace(os.sep, "/")
        for folder, _, names in os.walk(os.path.join(store.root, top))
        for name in fnmatch.filter(names, pattern.rpartition("/")[2])
    )
    return [place for place in places if globs.is_task_file(place, [pattern], [])]


def _changed_for_a_turn(workspace: Workspace, editor: Actor, name: str) -> bool:
    return _changed_in_a_turn(workspace, editor, name) or _was_started_for_a_turn(workspace, name)


def _was_started_for_a_turn(workspace: Workspace, name: str) -> bool:
    """Return whether a box was marked just before a prompt, as an IDE's "Start task" does."""
    touched = workspace.view().worktree().touched_at(name)
    prompted = (clock.epoch(s.turn_at) for s in workspace.state.sessions.values() if s.turn_at)
    if not any(0 <= moment - touched < _BEFORE_A_PROMPT for moment in prompted):
        return False
    from recovery.board.task_file import read_task_file

    try:
        file = read_task_file(decode(workspace.view().read_project_file(name) or b""))
    except (Refusal, Undecodable):
        return False
    return any(task.status == IN_PROGRESS for task in file.tasks)


def _changed_in_a_turn(workspace: Workspace, editor: Actor, name: str) -> bool:
    worktree = workspace.view().worktree()
    for key, session in workspace.state.sessions.items():
        turn = session.turn
        if turn is None or not touched_after(worktree, [name], turn.at):
            continue
        if key == editor.key and turn.can_go_on:
            return True
        length = _LONGEST_TURN if session.is_working else 0
        if worktree.touched_at(name) <= clock.epoch(turn.ended_at or turn.at) + length:
            return True
    return False


def _own_change(store: Store, name: str) -> list[TaskFileChange]:
    """Return the change, unless git itself wrote the file, as a pull or a checkout does."""
    git = Git(store.root, _GIT_SECONDS)
    try:
        if store.git_dir is None or (committed := _version(git, "HEAD", name)) is None:
            return [TaskFileChange(name)]
        if git.ask("--literal-pathspecs", "status", "--porcelain", "--", name):
            is_merging = os.path.exists(os.path.join(store.git_dir, "MERGE_HEAD"))
            return [] if is_merging else [TaskFileChange(name, committed)]
        moves = git.ask("log", "-g", f"-{_MOVES_OF_HEAD}", "--format=%H %gs", "HEAD", "--") or ""
        for newer, older in pairwise([*moves.splitlines(), ""]):
            before = _version(git, older.partition(" ")[0], name) if older else None
            if before != committed:
                is_commit = newer.partition(" ")[2].startswith(
                    ("commit:", "commit (initial)", "commit (amend)")
                )
                return [TaskFileChange(name, before)] if is_commit else []
    except GitUnavailable:
        return []
    return []


def _version(git: Git, commit: str, name: str) -> str | None:
    return git.ask("cat-file", "blob", f"{commit}:{name}")
