"""The config files that wire Claude Code, and the settings that turn its hooks off."""

import glob
import os
from typing import Any

from recovery.hosts.base import END, POST_TOOL, PRE_TOOL, TOOL_FAILED
from recovery.hosts.claude import SHELL_TOOLS, SUBAGENT_TOOLS
from recovery.hosts.protocol import PRE_ALLOWED
from recovery.hosts.switches import OffSwitch, OffVariable, Switch, system_folder
from recovery.hosts.wiring import ConfigFile, HostConfig, SharedJson, Wiring

_PLANNING_TOOLS = ("TodoWrite", "TaskCreate", "TaskUpdate", "AskUserQuestion", "ExitPlanMode")
# Before 2.1.101, one event name that it does not know makes it ignore the whole file.
_TOLERATED_FROM = {
    "StopFailure": (2, 1, 78),
    "Interrupt": (2, 1, 101),
    "PostToolBatch": (2, 1, 101),
}


def config_files(wiring: Wiring) -> list[ConfigFile]:
    acting = (*wiring.host.agent.write_tools, *SHELL_TOOLS)
    matchers = {
        PRE_TOOL: wiring.tool_matcher(*acting),
        POST_TOOL: wiring.tool_matcher(*acting, *_PLANNING_TOOLS, *SUBAGENT_TOOLS),
        TOOL_FAILED: "|".join(SHELL_TOOLS),
    }
    entries: list[tuple[tuple[str, ...], Any]] = wiring.grouped_hooks(
        matchers, also={"Interrupt": END, "PostToolBatch": POST_TOOL}
    )
    for keys, group in entries:
        if keys == ("hooks", "PostToolBatch"):
            # It follows every round of calls, and only notes the words of a refusal.
            group["hooks"][0]["async"] = True
    if wiring.scope != "plugin":
        entries += [
            (("permissions", "allow"), f"{tool}(recover {name} *)")
            for tool in SHELL_TOOLS
            for name in PRE_ALLOWED
        ]
    name = "settings.local.json" if wiring.scope == "local" else "settings.json"
    path = wiring.path(f".claude/{name}", name)
    return [SharedJson(path, entries, tolerated_from=_TOLERATED_FROM)]


def off_switches(wiring: Wiring) -> list[OffSwitch]:
    folder = system_folder(
        "etc/claude-code", "Library/Application Support/ClaudeCode", ("PROGRAMFILES", "ClaudeCode")
    )
    parts = glob.glob(os.path.join(glob.escape(folder), "managed-settings.d", "*.json"))
    managed = [*sorted(parts, reverse=True), os.path.join(folder, "managed-settings.json")]
    own = [
        os.path.join(wiring.root, ".claude", "settings.local.json"),
        os.path.join(wiring.root, ".claude", "settings.json"),
        os.path.join(wiring.host.home(os.environ), "settings.json"),
    ]
    return [
        Switch([*managed, *own], ("disableAllHooks",), off=True),
        Switch(managed, ("allowManagedHooksOnly",), off=True),
        OffVariable("CLAUDE_CODE_SIMPLE"),
        OffVariable("CLAUDE_CODE_SAFE_MODE"),
    ]


CONFIG = HostConfig(config_files, off_switches=off_switches)
