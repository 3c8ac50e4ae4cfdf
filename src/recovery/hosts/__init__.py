"""One small adapter per host. Each is imported only when it is needed."""

import sys

from recovery.hosts.base import Host

MODULES = {
    "claude": "recovery.hosts.claude",
    "kiro": "recovery.hosts.kiro",
    "codex": "recovery.hosts.codex",
    "gemini": "recovery.hosts.gemini",
    "copilot": "recovery.hosts.copilot",
    "cursor": "recovery.hosts.cursor",
    "windsurf": "recovery.hosts.windsurf",
    "generic": "recovery.hosts.generic",
}


def host_named(name: str) -> Host:
    __import__(MODULES[name])
    host: Host = sys.modules[MODULES[name]].HOST
    return host


def all_hosts() -> list[Host]:
    return [host_named(name) for name in MODULES]
