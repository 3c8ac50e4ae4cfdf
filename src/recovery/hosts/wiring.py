"""How an adapter describes the config that wires it. Hooks never import this."""

import json
import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from recovery.hosts import host_module
from recovery.hosts.base import PRE_TOOL, Host
from recovery.jsonio import Json

TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class OwnFile:
    """A file that holds nothing but ours."""

    path: str
    text: str


@dataclass(frozen=True)
class SharedJson:
    """A JSON file that others write to as well. Each entry goes into the array at its keys."""

    path: str
    entries: list[tuple[tuple[str, ...], object]]
    required: Json = field(default_factory=dict)


@dataclass(frozen=True)
class MarkedBlock:
    """Some lines of ours, between markers, in someone's text file."""

    path: str
    text: str
    markers: tuple[str, str] = ("<!-- recover:begin -->", "<!-- recover:end -->")


@dataclass(frozen=True)
class Concern:
    """Something in a project that `init` and `doctor` point out, with what to do about it."""

    text: str
    fix: str
    may_stop_hooks: bool = False


ConfigFile = OwnFile | SharedJson | MarkedBlock


@dataclass(frozen=True)
class Wiring:
    """One host in one scope. `program` is None where `recover` is to be found on PATH."""

    host: Host
    scope: str
    root: str
    program: tuple[str, ...] | None
    windows: bool = False
    variant: str | None = None

    def config_files(self) -> list[ConfigFile]:
        """Return the files that wire the host, its hook file first."""
        config = host_module(self.host.name, "config")
        return list(config.config_files(self)) if config else []

    def path(self, in_project: str, in_home: str) -> str:
        """Return the file for this scope: under the project, or under the host's home folder."""
        if self.scope == "user":
            return os.path.normpath(os.path.join(self.host.home(os.environ), in_home))
        return os.path.normpath(os.path.join(self.root, in_project))

    def command(self, event: str) -> str:
        """Return the hook command for the host's own shell. It exits 0 unless it denies."""
        if not self.windows:
            return self.posix(event)
        # This much is the same in cmd.exe and Git Bash.
        words = (
            [f'"{part}"'.replace("\\", "/") for part in self.program]
            if self.program
            else ["recover"]
        )
        call = " ".join([*words, self._arguments(event)])
        return call if self._needs_exit_code(event) else f"{call} || exit 0"

    def posix(self, event: str) -> str:
        # An IDE opened from the dock lacks the PATH entry where uv and pipx put programs.
        program = (
            shlex.join(self.program) if self.program else 'PATH="$PATH:$HOME/.local/bin" recover'
        )
        call = f"{program} {self._arguments(event)}"
        if self._needs_exit_code(event):
            return f"{call}; test $? -ne 2 || exit 2"
        return f"{call} 2>/dev/null || exit 0"

    def powershell(self, event: str) -> str:
        words = ["'{}'".format(part.replace("'", "''")) for part in self.program or ("recover",)]
        denial = "; if ($LASTEXITCODE -eq 2) { exit 2 }" if self._needs_exit_code(event) else ""
        return f"try {{ & {' '.join(words)} {self._arguments(event)}{denial} }} catch {{ }}; exit 0"

    def grouped_hooks(
        self,
        matchers: Mapping[str, str],
        timeout: int = TIMEOUT_SECONDS,
        also: Mapping[str, str] | None = None,
    ) -> list[tuple[tuple[str, ...], object]]:
        """Return hook entries in the most common shape. `matchers` has each event's tools.

        `also` maps further hooks of the host to events, and those get no matcher.
        """
        named = {name: event for event, name in self.host.hooks.events.items()} | dict(also or {})
        return [
            (
                ("hooks", name),
                (
                    {"matcher": matchers[event]}
                    if event in matchers and name not in (also or {})
                    else {}
                )
                | {
                    "hooks": [
                        {"type": "command", "command": self.command(event), "timeout": timeout}
                    ]
                },
            )
            for name, event in named.items()
        ]

    def _arguments(self, event: str) -> str:
        via = f"{self.scope}.{self.variant}" if self.variant else self.scope
        return f"hook {self.host.name} {event} --via {via}"

    def _needs_exit_code(self, event: str) -> bool:
        return event == PRE_TOOL and self.host.hooks.denies_by_exit_code


def json_text(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
