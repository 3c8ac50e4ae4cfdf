"""The config files that wire Claude Code."""

from recovery.hosts.base import END, POST_TOOL, PRE_TOOL
from recovery.hosts.protocol import PRE_ALLOWED
from recovery.hosts.wiring import ConfigFile, SharedJson, Wiring


def config_files(wiring: Wiring) -> list[ConfigFile]:
    writes = "|".join(wiring.host.write_tools)
    entries = wiring.grouped_hooks(
        {PRE_TOOL: writes, POST_TOOL: f"{writes}|Bash"}, also={"Interrupt": END}
    )
    if wiring.scope != "plugin":
        entries += [(("permissions", "allow"), f"Bash(recover {name} *)") for name in PRE_ALLOWED]
    name = "settings.local.json" if wiring.scope == "local" else "settings.json"
    return [SharedJson(wiring.path(f".claude/{name}", name), entries)]
