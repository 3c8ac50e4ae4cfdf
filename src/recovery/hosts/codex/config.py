"""The config files that wire Codex."""

from recovery.hosts.base import END, POST_TOOL, PRE_TOOL
from recovery.hosts.wiring import ConfigFile, SharedJson, Wiring


def config_files(wiring: Wiring) -> list[ConfigFile]:
    # No allow rule: Codex lifts its sandbox for any command that has one.
    matchers = {
        PRE_TOOL: "apply_patch",
        POST_TOOL: "apply_patch|Bash|update_plan|request_user_input",
    }
    entries = wiring.grouped_hooks(matchers, also={"Interrupt": END})
    return [SharedJson(wiring.path(".codex/hooks.json", "hooks.json"), entries)]
