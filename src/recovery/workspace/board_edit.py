"""Applying a hand-edited board, and reporting what was refused."""

from itertools import takewhile

from recovery.board.edit import RefusedLine, apply_edit, without_formatting
from recovery.board.parse import Base, Board, parse_board
from recovery.board.render import render
from recovery.core import schema
from recovery.core.fold import BOARD_TYPES, replay
from recovery.core.tasks import CLOSED
from recovery.decoding import decode
from recovery.errors import Refusal, SlowConfig, describe
from recovery.store import files
from recovery.store.checkpoint import LARGEST_BOARD
from recovery.store.edits import keep_copy
from recovery.store.layout import BOARD, FOLDER, relative_to
from recovery.text import one_line
from recovery.workspace.board_file import LARGEST_COPY
from recovery.workspace.workspace import Workspace

_REPORTED = 10


def apply_board_edit(workspace: Workspace, content: bytes) -> None:
    try:
        refused_lines = _apply(workspace, content)
    except (OSError, SlowConfig):
        raise
    except Exception as cause:  # Even a bug here must not stop every later command and prompt.
        reason = (
            f"{BOARD} could not be read: {describe(cause)}. The board was restored; "
            f"your version is in {_set_aside(workspace, content)}."
        )
        workspace.record(schema.EditRefused(reason=reason))
        workspace.notify(workspace.settings.redact(reason))
        return
    if refused_lines:
        _report(workspace, refused_lines, _set_aside(workspace, content))


def _apply(workspace: Workspace, content: bytes) -> list[RefusedLine]:
    if len(content) > LARGEST_BOARD:
        raise Refusal("it is over 2 MB")
    text = workspace.settings.redact(decode(content))
    edited = parse_board(text)
    base = _base_of(workspace, edited)
    if base and (plain := without_formatting(text, base.text)) != text:
        edited = parse_board(plain)
    for item in edited.items:
        item.paths = [relative_to(workspace.store.root, path) or path for path in item.paths]
    state = workspace.state
    cites_closed = any(
        line.number in state.closed or (line.status in CLOSED and line.number not in state.tasks)
        for line in edited.tasks
    )
    closed = workspace.view().closed_tasks() if cites_closed else {}
    return apply_edit(workspace, edited, base, closed)


def _base_of(workspace: Workspace, edited: Board) -> Base | None:
    """Return the rendering that the edit started from, which is made again from the log."""
    if edited.rev is None or edited.rev > workspace.state.rev:
        return None
    if edited.rev == workspace.state.rev:
        state = workspace.state.copy_of_board()
    else:
        rev = edited.rev
        state = replay(takewhile(lambda e: e.seq <= rev, workspace.log.of_types(BOARD_TYPES)))[0]
    if state.rev != edited.rev:
        return None
    text = workspace.settings.redact(render(state).board)
    return Base(parse_board(text), state, text)


def _set_aside(workspace: Workspace, content: bytes) -> str:
    store = workspace.store
    if len(content) <= LARGEST_COPY:
        return keep_copy(store, workspace.settings, BOARD, content)
    name = f"{files.unique_name()}__{BOARD}"
    files.make_folder(store.path("edits"))
    files.rename(store.path(BOARD), store.path("edits", name))
    return f"{FOLDER}/edits/{name}"


def _report(workspace: Workspace, refused_lines: list[RefusedLine], kept: str) -> None:
    for refused in refused_lines[:_REPORTED]:
        workspace.record(schema.EditRefused(line=refused.line, reason=refused.reason))
        workspace.notify(
            f"{BOARD} line {refused.line} was put back: {one_line(refused.reason, 400)}"
        )
    more = len(refused_lines) - _REPORTED
    workspace.notify(
        (f"{more} more lines were put back. " if more > 0 else "")
        + f"The edited copy is in {kept}."
    )
