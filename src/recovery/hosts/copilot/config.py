"""The config files that wire GitHub Copilot, and the settings that turn its hooks off."""

import os

from recovery.hosts.base import POST_TOOL, PRE_TOOL, START, TOOL_FAILED
from recovery.hosts.copilot import CLI_WRITES
from recovery.hosts.switches import OffSwitch, Switch
from recovery.hosts.wiring import (
    TIMEOUT_SECONDS,
    ConfigFile,
    HostConfig,
    OwnFile,
    Wiring,
    json_text,
)
from recovery.jsonio import Json


def config_files(wiring: Wiring) -> list[ConfigFile]:
    acting = (*CLI_WRITES, "bash", "powershell")
    matchers = {
        PRE_TOOL: {"matcher": wiring.tool_matcher(*acting)},
        POST_TOOL: {"matcher": wiring.tool_matcher(*acting, "sql", "ask_user")},
        TOOL_FAILED: {"matcher": "bash|powershell"},
    }

    def entry(event: str) -> list[Json]:
        commands = {"bash": wiring.posix(event)} if wiring.serves_posix else {}
        if wiring.serves_windows:
            commands["powershell"] = wiring.powershell(event)
        matcher = matchers.get(event, {})
        return [{"type": "command", **commands, **matcher, "timeoutSec": TIMEOUT_SECONDS}]

    hooks = {name: entry(event) for event, name in wiring.host.hooks.events.items()}
    hooks["preCompact"] = entry(START)
    path = wiring.path(".github/hooks/recover.json", "hooks/recover.json")
    return [OwnFile(path, json_text({"version": 1, "hooks": hooks}))]


def off_switches(wiring: Wiring) -> list[OffSwitch]:
    # It obeys Claude Code's files too, but not the key in the user's own settings.
    # In a hook file, the key is for that file alone.
    paths = [
        os.path.join(wiring.root, *folder, name)
        for folder in ((".github", "copilot"), (".claude",))
        for name in ("settings.local.json", "settings.json")
    ]
    own_file = wiring.config_files()[0].path
    return [Switch(some, ("disableAllHooks",), off=True) for some in (paths, [own_file])]


CONFIG = HostConfig(config_files, off_switches=off_switches)
