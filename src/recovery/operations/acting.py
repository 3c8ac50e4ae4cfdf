"""Working out who runs a command: which agent's session, or a person."""

import os
import time

from recovery import clock
from recovery.core.actor import NOBODY, Actor, is_window, plain_id
from recovery.core.state import State
from recovery.hosts import HOST_NAMES, all_hosts, host_named


def current_actor(state: State | None = None) -> Actor:
    """Return the agent's session that the environment names, or NOBODY for a person.

    Where one agent runs inside another, or names no session, the latest active one is meant.
    """
    named = [
        Actor(host.name, plain_id(os.environ.get(host.agent.session_variable or "")))
        for host in all_hosts()
        if os.environ.get(host.agent.session_variable or host.agent.marker_variable or "")
    ]
    for session in reversed(state.sessions.values()) if state else ():
        if any(
            actor.host == session.host and actor.session in (None, session.id) for actor in named
        ):
            return Actor(session.host, session.id)
    return named[0] if named else _session_at_work(state)


def _session_at_work(state: State | None) -> Actor:
    """Return the session in mid-turn, if its host leaves no trace in the agent's shell."""
    session = next(reversed(state.sessions.values()), None) if state else None
    if session is None or session.host not in HOST_NAMES or not session.turn_open:
        return NOBODY
    is_traceless = not host_named(session.host).agent.marks_its_shell or is_window(session.id)
    is_recent = time.time() - clock.epoch(session.last_at) < clock.HOUR
    return Actor(session.host, session.id) if is_traceless and is_recent else NOBODY
