"""The config files that wire Claude Code."""

from recovery.hosts.base import END, POST_TOOL, PRE_TOOL, TOOL_FAILED
from recovery.hosts.claude import SHELL_TOOLS
from recovery.hosts.protocol import PRE_ALLOWED
from recovery.hosts.wiring import ConfigFile, SharedJson, Wiring

_PLANNING_TOOLS = "TodoWrite|TaskCreate|TaskUpdate|AskUserQuestion|ExitPlanMode"


def config_files(wiring: Wiring) -> list[ConfigFile]:
    writes = "|".join(wiring.host.agent.write_tools)
    shells = "|".join(SHELL_TOOLS)
    matchers = {
        PRE_TOOL: writes,
        POST_TOOL: f"{writes}|{shells}|{_PLANNING_TOOLS}",
        TOOL_FAILED: shells,
    }
    entries = wiring.grouped_hooks(matchers, also={"Interrupt": END, "PostToolBatch": POST_TOOL})
    if wiring.scope != "plugin":
        entries += [(("permissions", "allow"), f"Bash(recover {name} *)") for name in PRE_ALLOWED]
    name = "settings.local.json" if wiring.scope == "local" else "settings.json"
    return [SharedJson(wiring.path(f".claude/{name}", name), entries)]
