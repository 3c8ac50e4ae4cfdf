"""How an adapter describes the settings that turn its hooks off. Hooks never import this."""

import os
import sys

from recovery.lean_dataclass import lean_dataclass

# Where an administrator's files are, outside Windows.
SYSTEM_ROOT = "/"


@lean_dataclass(frozen=True)
class Switch:
    """A setting in JSON or TOML files. The first of `paths` that has it decides."""

    paths: list[str]
    keys: tuple[str, ...]
    off: bool


@lean_dataclass(frozen=True)
class DisabledList:
    """A list of single hooks that do not run, by name or command. Those of all files add up."""

    paths: list[str]
    keys: tuple[str, ...]


@lean_dataclass(frozen=True)
class OffVariable:
    """An environment variable that turns the hooks off."""

    name: str


OffSwitch = Switch | DisabledList | OffVariable


def system_folder(linux: str, macos: str, windows: tuple[str, str]) -> str:
    """Return the folder of a host's machine-wide settings. `windows` is a variable and a name."""
    folder = {"darwin": macos, "win32": None}.get(sys.platform, linux)
    if folder is None:
        return os.path.join(os.environ.get(windows[0], SYSTEM_ROOT), windows[1])
    return os.path.join(SYSTEM_ROOT, folder)
