"""How an adapter describes the config that wires it. A prompt never imports this."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field

from recovery.hosts import host_module
from recovery.hosts.base import POWERSHELL, PRE_TOOL, SH, Host
from recovery.hosts.mcp_tools import matcher_for
from recovery.hosts.shells import Call
from recovery.hosts.switches import OffSwitch
from recovery.jsonio import Json
from recovery.lean_dataclass import lean_dataclass

TIMEOUT_SECONDS = 20


@lean_dataclass(frozen=True)
class OwnFile:
    """A file that holds nothing but ours."""

    path: str
    text: str


@lean_dataclass(frozen=True)
class PluginFile(OwnFile):
    """Code that a host loads, and that starts recover itself. `plugins.py` reads its settings."""


@lean_dataclass(frozen=True)
class SharedJson:
    """A JSON file that others write to as well. Each entry goes into the array at its keys."""

    path: str
    entries: list[tuple[tuple[str, ...], object]]
    required: Json = field(default_factory=dict)
    # The entries to use instead where the host has turned `hooks` into one array.
    array_entries: list[Json] = field(default_factory=list)
    # For a hook's name, the first version of the client that loads a file which has that name.
    tolerated_from: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # The names of hooks that the installed client is too old for, and that `init` takes out.
    withheld: tuple[str, ...] = ()


@lean_dataclass(frozen=True)
class MarkedBlock:
    """Some lines of ours, between markers, in someone's text file."""

    path: str
    text: str
    markers: tuple[str, str] = ("<!-- recover:begin -->", "<!-- recover:end -->")


@lean_dataclass(frozen=True)
class Concern:
    """Something in a project that `init` and `doctor` point out, with what to do about it."""

    text: str
    fix: str
    may_stop_hooks: bool = False


ConfigFile = OwnFile | SharedJson | MarkedBlock


@lean_dataclass(frozen=True)
class HostConfig:
    """What a host's `config.py` offers, as `CONFIG`."""

    files: Callable[["Wiring"], list[ConfigFile]]
    off_switches: Callable[["Wiring"], Iterable[OffSwitch]] = lambda _wiring: ()
    concerns: Callable[["Wiring"], Iterable[Concern]] = lambda _wiring: ()


def config_of(host: Host) -> HostConfig:
    module = host_module(host.name, "config")
    config: HostConfig = module.CONFIG if module else HostConfig(lambda _wiring: [])
    return config


@lean_dataclass(frozen=True)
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
        return config_of(self.host).files(self)

    def path(self, in_project: str, in_home: str) -> str:
        """Return the file for this scope: under the project, or under the host's home folder."""
        if self.scope == "user":
            return os.path.normpath(os.path.join(self.host.home(os.environ), in_home))
        return os.path.normpath(os.path.join(self.root, in_project))

    @property
    def serves_windows(self) -> bool:
        """A config with no path of this machine is shared, and so serves every system."""
        return self.windows or self.program is None

    @property
    def serves_posix(self) -> bool:
        return not self.windows or self.program is None

    def command(self, event: str) -> str:
        """Return the command for a host that has one field for all operating systems."""
        installation = self.host.installation
        shells = {SH} if self.serves_posix else set()
        shells.update(installation.windows_shells if self.serves_windows else ())
        is_spliced = installation.splices_payload or installation.is_run_by_splicing_host
        return self._call(event).for_shells(shells, is_spliced)

    def posix(self, event: str) -> str:
        return self._call(event).for_shells({SH})

    def powershell(self, event: str) -> str:
        return self._call(event).for_shells({POWERSHELL})

    def tool_matcher(self, *tools: str) -> str:
        """Return a pattern for those tools, and for the tools of MCP servers that write files."""
        return f"^({'|'.join([*tools, matcher_for(self.host.agent.mcp_marks[0])])})$"

    def grouped_hooks(
        self,
        matchers: Mapping[str, str],
        hook: Callable[[str], Json] | None = None,
        also: Mapping[str, str] | None = None,
    ) -> list[tuple[tuple[str, ...], object]]:
        """Return hook entries in the most common shape. `matchers` has each event's tools.

        `hook` returns the fields in which an event's hook differs from the usual ones.
        `also` maps further hooks of the host to events, and those get no matcher.
        """
        entries: list[tuple[tuple[str, ...], object]] = []
        named = {name: event for event, name in self.host.hooks.events.items()}
        for name, event in (named | dict(also or {})).items():
            usual = {"type": "command", "command": self.command(event), "timeout": TIMEOUT_SECONDS}
            group: Json = (
                {"matcher": matchers[event]} if event in matchers and name in named else {}
            )
            group["hooks"] = [usual | (hook(event) if hook else {})]
            entries.append((("hooks", name), group))
        return entries

    def _call(self, event: str) -> Call:
        via = f"{self.scope}.{self.variant}" if self.variant else self.scope
        return Call(
            self._program(),
            f"hook {self.host.name} {event} --via {via}",
            denies=event == PRE_TOOL and self.host.hooks.denies_by_exit_code,
        )

    def _program(self) -> tuple[str, ...] | None:
        """Return the program, with forward slashes where Git Bash may be what starts it."""
        if self.program and self.windows and SH in self.host.installation.windows_shells:
            return tuple(word.replace("\\", "/") for word in self.program)
        return self.program


def json_text(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
