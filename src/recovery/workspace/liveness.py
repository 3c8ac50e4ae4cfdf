"""Whether a session's host is still running, where its process can be told from the others."""

import os
import socket
from contextlib import suppress

from recovery.core.actor import Actor
from recovery.core.runners import program_of
from recovery.hosts.base import Host
from recovery.lean_dataclass import lean_dataclass
from recovery.store.checkpoint import KEPT, Checkpoint

# What may stand between a host and its hook. On Windows a launcher starts Python.
_GO_BETWEENS = ("sh", "bash", "dash", "zsh", "fish", "env", "cmd", "pwsh", "powershell", "recover")
_MOST_ANCESTORS = 6
# Linux works a process's start out from the time of boot, which moves when the clock is set.
_SAME_START = 5


@lean_dataclass(frozen=True)
class _Client:
    pid: int
    started: float
    arguments: list[str]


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
    import psutil

    try:
        process = psutil.Process(int(pid))
        is_same = abs(process.create_time() - float(started)) < _SAME_START
        return is_same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:
        return None


def is_headless(host: Host) -> bool:
    """Return whether the host was started to print one answer, which a held stop replaces."""
    agent = host.agent
    if any(os.environ.get(name) == value for name, value in agent.headless_variables):
        return True
    client = _host_process(host)
    words = {word.partition("=")[0] for word in client.arguments} if client else set()
    return not words.isdisjoint(agent.headless_words)


def was_started_by_a_session(checkpoint: Checkpoint, actor: Actor, host: Host) -> bool:
    """Return whether it is a headless run that another session's hook, plugin or shell began."""
    others = {int(one.split()[0]): key for key, one in checkpoint.processes.items()}
    client = _host_process(host) if len(others) > 1 and is_headless(host) else None
    if client is None:
        return False
    import psutil

    with suppress(psutil.Error, OSError):
        above = (others.get(parent.pid) for parent in psutil.Process(client.pid).parents())
        return any(
            key not in (None, actor.key) and is_running(checkpoint, key or "") for key in above
        )
    return False


def _host_process(host: Host) -> _Client | None:
    """Return the nearest ancestor that is no shell, if it is the host's own client."""
    if not host.agent.process_names:
        return None
    import psutil

    with suppress(psutil.Error, OSError):
        process = psutil.Process().parent()
        for _ in range(_MOST_ANCESTORS):
            if process is None:
                break
            # A client that is a script has its name after that of its interpreter.
            words = [word for word in process.cmdline() if not word.startswith("-")][:2]
            names = [program_of(word) for word in (process.name(), *words)]
            if not {name.removesuffix(".js") for name in names}.isdisjoint(
                host.agent.process_names
            ):
                return _Client(process.pid, process.create_time(), process.cmdline())
            if set(names).isdisjoint(_GO_BETWEENS):
                break
            process = process.parent()
    return None


def _place() -> str:
    """Return where process ids mean the same. A sandbox or a container has its own."""
    try:
        return f"{socket.gethostname()} {os.readlink('/proc/self/ns/pid')}"
    except OSError:
        return socket.gethostname()
