"""Whether a session's host is still running, where its process can be told from the others."""

import os
import sys
from contextlib import suppress
from itertools import islice

from recovery.core.actor import Actor
from recovery.core.runners import program_of
from recovery.hosts.base import Host
from recovery.store.checkpoint import KEPT, Checkpoint
from recovery.workspace.processes import Process, ancestors_of, arguments_of, process_with

# What may stand between a host and its hook. On Windows a launcher starts Python.
_GO_BETWEENS = ("sh", "bash", "dash", "zsh", "fish", "env", "cmd", "pwsh", "powershell", "recover")
_MOST_ANCESTORS = 6
# Linux works a process's start out from the time of boot, which moves when the clock is set.
_SAME_START = 5


def note_process(checkpoint: Checkpoint, actor: Actor, host: Host) -> None:
    """Note the process of the host that runs this hook, or that none is known."""
    client = _host_process(host)
    process = f"{client.pid} {client.started} {_place()}" if client else None
    # One process can hold several sessions in turn, and says nothing of the earlier ones.
    others = {
        key: known
        for key, known in checkpoint.processes.items()
        if key != actor.key and known != process
    }
    noted = [*others.items(), (actor.key, process)] if process else list(others.items())
    checkpoint.processes = dict(noted[-KEPT:])


def is_running(checkpoint: Checkpoint | None, session_key: str) -> bool | None:
    """Return whether the session's process lives; None if it is not known, or cannot be seen."""
    known = checkpoint.processes.get(session_key) if checkpoint else None
    if known is None:
        return None
    pid, started, place = known.split(" ", 2)
    if place != _place():
        return None
    try:
        process = process_with(int(pid))
    except OSError:
        return None
    if process is None or process.is_zombie:
        return False
    return abs(process.started - float(started)) < _SAME_START


def is_headless(host: Host) -> bool:
    """Return whether the host was started to print one answer, which a held stop replaces."""
    agent = host.agent
    if any(os.environ.get(name) == value for name, value in agent.headless_variables):
        return True
    client = _host_process(host)
    with suppress(OSError):
        arguments = arguments_of(client.pid) if client else []
        return any(word.partition("=")[0] in agent.headless_words for word in arguments)
    return False


def was_started_by_a_session(checkpoint: Checkpoint, actor: Actor, host: Host) -> bool:
    """Return whether it is a headless run that another session's hook, plugin or shell began."""
    others = {int(one.split()[0]): key for key, one in checkpoint.processes.items()}
    client = _host_process(host) if len(others) > 1 and is_headless(host) else None
    if client is None:
        return False
    with suppress(OSError):
        above = (others.get(parent.pid) for parent in ancestors_of(client.pid))
        return any(
            key not in (None, actor.key) and is_running(checkpoint, key or "") for key in above
        )
    return False


def _host_process(host: Host) -> Process | None:
    """Return the nearest ancestor that is no shell, if it is the host's own client."""
    if not host.agent.process_names:
        return None
    with suppress(OSError):
        for process in islice(ancestors_of(os.getpid()), _MOST_ANCESTORS):
            # A client that is a script has its name after that of its interpreter.
            words = [word for word in arguments_of(process.pid) if not word.startswith("-")][:2]
            names = {program_of(word) for word in (process.name, *words)}
            if any(name.removesuffix(".js") in host.agent.process_names for name in names):
                return process
            if names.isdisjoint(_GO_BETWEENS):
                break
    return None


def _place() -> str:
    """Return where process ids mean the same. A sandbox or a container has its own."""
    if sys.platform == "win32":
        import socket

        return socket.gethostname()
    try:
        return f"{os.uname().nodename} {os.readlink('/proc/self/ns/pid')}"
    except OSError:
        return os.uname().nodename
