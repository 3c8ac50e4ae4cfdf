"""What every command starts from: the store, who is asking, and a transaction or a reading."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from recovery import clock
from recovery.cli.output import warn
from recovery.core.actor import NOBODY, Actor, is_window, plain_id
from recovery.core.state import State
from recovery.errors import Busy, Refusal
from recovery.hosts import HOST_NAMES, all_hosts, host_named
from recovery.store.layout import Store, find_project, relative_to
from recovery.workspace.transaction import read, transaction
from recovery.workspace.view import StoreView
from recovery.workspace.workspace import Workspace


def find_store() -> Store:
    project = find_project(os.getcwd())
    if store := project.store():
        return store
    from recovery.workspace.create import LOG_RESTORED, create_store, missing_store

    if project.needs_store():
        store, restored = create_store(project)
        if restored:
            warn(LOG_RESTORED)
        return store
    raise Refusal("{} Run: {}".format(*missing_store(project)))


def current_actor(state: State | None = None) -> Actor:
    """Where one agent runs inside another, or names no session, the latest active one is meant."""
    named = [
        Actor(host.name, plain_id(os.environ.get(host.session_variable or "")))
        for host in all_hosts()
        if os.environ.get(host.session_variable or host.marker_variable or "")
    ]
    for session in reversed(state.sessions.values()) if state else ():
        if any(
            actor.host == session.host and actor.session in (None, session.id) for actor in named
        ):
            return Actor(session.host, session.id)
    return named[0] if named else _session_at_work(state)


def _session_at_work(state: State | None) -> Actor:
    """Some hosts leave no trace in the agent's shell, so a turn under way is taken to be it."""
    session = next(reversed(state.sessions.values()), None) if state else None
    if session is None or session.host not in HOST_NAMES or not session.turn_open:
        return NOBODY
    is_traceless = not host_named(session.host).marks_its_shell or is_window(session.id)
    is_recent = time.time() - clock.epoch(session.last_at) < clock.HOUR
    return Actor(session.host, session.id) if is_traceless and is_recent else NOBODY


@contextmanager
def writing(store: Store | None = None) -> Iterator[Workspace]:
    with transaction(store or find_store(), current_actor()) as workspace:
        workspace.actor = current_actor(workspace.state)
        _report(workspace.view())
        if workspace.settings.error:
            raise Refusal(workspace.settings.error)
        if current_actor() is not NOBODY:
            # The agent has just read these on stderr.
            notices = workspace.checkpoint.notices
            workspace.checkpoint.notices = [
                text for text in notices if text not in workspace.messages
            ]
        if _hears_no_hook(workspace.actor):
            _pass_on_notices(workspace, workspace.messages)
        workspace.messages, workspace.faults = [], []
        yield workspace
    for message in workspace.messages:
        warn(message)


def read_store() -> StoreView:
    found = read(find_store(), current_actor())
    already_said = found.messages
    _report(found)
    if found.settings.error:
        raise Refusal(found.settings.error)
    if _hears_no_hook(current_actor(found.state)):
        with suppress(Busy, OSError), transaction(found.store, wait=0) as workspace:
            _pass_on_notices(workspace, already_said)
    return found


def _hears_no_hook(actor: Actor) -> bool:
    return (
        actor.host is not None
        and actor.host in HOST_NAMES
        and not host_named(actor.host).context_events
    )


def _pass_on_notices(workspace: Workspace, already_said: list[str]) -> None:
    for notice in workspace.checkpoint.notices:
        if notice not in already_said:
            warn(notice)
    workspace.checkpoint.notices = []


def from_the_top(store: Store, path: str) -> str:
    """A path typed in a subfolder, or absolute, as the board spells it. Others stay as typed."""
    place = os.path.abspath(path)
    is_from_here = os.path.isabs(path) or path.startswith(".") or os.path.lexists(place)
    has_folder_here = "/" in path and os.path.isdir(path.partition("/")[0])
    if not (is_from_here or has_folder_here):
        return path
    return (
        relative_to(store.root, place) or relative_to(store.root, os.path.realpath(place)) or path
    )


def read_file(path: str, largest: int) -> bytes:
    with open(path, "rb") as file:
        content = file.read(largest + 1)
    if len(content) > largest:
        raise Refusal(
            f"{path} is over {largest // 1_000_000} MB, which is more than recover reads. Split it."
        )
    return content


def _report(found: StoreView) -> None:
    for message in filter(None, [*found.messages, found.settings.warning]):
        warn(message)
    found.messages = []
