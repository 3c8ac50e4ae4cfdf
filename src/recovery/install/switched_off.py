"""Finding the settings that keep a host from running hooks that are wired."""

import os
import tomllib
from collections.abc import Iterator

from recovery.hosts.switches import DisabledList, OffVariable, Switch
from recovery.install.commands import hook_commands_in
from recovery.install.findings import PROBLEM, Finding
from recovery.install.jsonc import Unparsable
from recovery.install.targets import Target, read_config, read_settings
from recovery.jsonio import dig, list_at


def switched_off(target: Target, root: str, scopes: list[str]) -> Iterator[Finding]:
    """Yield a problem for each file or variable that turns off the hooks of those scopes."""
    found: dict[str, str] = {}
    for scope in scopes or ["local"]:
        for switch in target.off_switches(scope, root):
            if isinstance(switch, OffVariable):
                if os.environ.get(switch.name, "").lower() in ("1", "true", "yes", "on"):
                    found[f"{switch.name} turns the hooks off."] = "Unset it."
            elif isinstance(switch, DisabledList):
                for path in switch.paths:
                    if any(hook_commands_in(list_at(_settings(path), *switch.keys))):
                        fix = f"Take recover's out of {'.'.join(switch.keys)} there."
                        found[f"{path} turns some of the hooks off."] = fix
            elif turned_off_in := _deciding_file(switch):
                fix = f"Turn them on again there: see {'.'.join(switch.keys)}."
                found[f"{turned_off_in} turns the hooks off."] = fix
    for text, fix in found.items():
        yield Finding(PROBLEM, target.name, text, fix)


def _deciding_file(switch: Switch) -> str | None:
    """Return the file that sets the switch to off, unless an earlier one sets it to on."""
    for path in switch.paths:
        if isinstance(value := dig(_settings(path), *switch.keys), bool):
            return path if value is switch.off else None
    return None


def _settings(path: str) -> object:
    try:
        if path.endswith(".toml"):
            return tomllib.loads(read_config(path) or "")
        return read_settings(path)
    except (Unparsable, OSError, tomllib.TOMLDecodeError):
        return None
