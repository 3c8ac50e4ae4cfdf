"""Importing a task file or a handoff that the user names."""

import os
from collections.abc import Callable
from typing import TypeVar

from recovery.board.task_file import read_task_file
from recovery.decoding import Undecodable, decode
from recovery.errors import Refusal
from recovery.git import Git
from recovery.handoff.merge import Merged, merge_handoff
from recovery.handoff.read import read_handoff
from recovery.importers.tasks import ImportedTasks, adopt_task_file
from recovery.operations.access import StoreAccess
from recovery.operations.user_files import project_path, read_file
from recovery.store.layout import BACKLOG, BOARD
from recovery.text import storable

Parsed = TypeVar("Parsed")


def import_task_file(
    access: StoreAccess, path: str, encoding: str | None = None, follow: bool = False
) -> ImportedTasks:
    if os.path.realpath(path) in map(access.store().path, (BOARD, BACKLOG)):
        raise Refusal(f"{path} is recover's own view of its tasks, so there is nothing to adopt.")
    file = _parsed(access, path, encoding, read_task_file)
    with access.write() as workspace:
        return adopt_task_file(workspace, task_file_name(access, path), file, follow)


def task_file_name(access: StoreAccess, path: str) -> str:
    """Return the name by which the board knows that file."""
    return storable(project_path(access.store(), os.path.abspath(path)))


def import_handoff(access: StoreAccess, path: str, encoding: str | None) -> Merged:
    """Merge a handoff, and warn if the commit that it was made at is not in this branch."""
    handoff = _parsed(access, path, encoding, read_handoff)
    with access.write() as workspace:
        result = merge_handoff(workspace, handoff)
    commit, store = handoff.commit or "", workspace.store
    if (
        commit.isalnum()
        and store.git_dir
        and Git(store.root).ask("merge-base", "--is-ancestor", commit, "HEAD") is None
    ):
        result.warnings.append(
            f"The handoff was made at commit {commit[:12]}, which is not in this branch. "
            "Fetch it first."
        )
    return result


def _parsed(
    access: StoreAccess, path: str, encoding: str | None, parse: Callable[[str], Parsed]
) -> Parsed:
    content, redact = read_file(path), access.read().settings.redact
    try:
        return parse(redact(decode(content, encoding)))
    except Refusal as cause:
        advice = " Or name its encoding with --encoding." if isinstance(cause, Undecodable) else ""
        raise Refusal(f"{path} was not imported: {cause}.{advice}") from cause
