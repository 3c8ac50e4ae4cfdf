"""One folder per host. `__init__.py` is its adapter, and the only module that a prompt loads.

Beside it, `config.py` gives the files that `init` writes and the settings that turn them off,
`tools.py` reads its tool calls, and `transcripts.py`, where a host has one, its session files.

`tools.observe(payload, hook_input, todos)` yields the `core.observed` things in one tool call.
`todos()` returns the session's todos so far, for a host that sends only changes to them.
"""

import sys

from recovery.hosts.base import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

HOST_NAMES = (
    *("claude", "kiro", "codex", "gemini", "copilot"),
    *("opencode", "cursor", "windsurf", "generic"),
)
# The adapter for any agent that has none of its own.
GENERIC = "generic"
# What `init` wires where it finds no host in use.
DEFAULT_HOSTS = ("claude", "kiro")


def host_named(name: str) -> Host:
    host: Host = _imported(f"{__name__}.{name}").HOST
    return host


def all_hosts() -> list[Host]:
    return [host_named(name) for name in HOST_NAMES]


def host_module(name: str, part: str) -> "ModuleType | None":
    """Return a module in a host's folder, such as `config`; None if that host has no such."""
    module = f"{__name__}.{name}.{part}"
    try:
        return _imported(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        return None


def _imported(module: str) -> "ModuleType":
    __import__(module)
    return sys.modules[module]
