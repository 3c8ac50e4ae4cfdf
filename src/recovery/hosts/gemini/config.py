"""The config files that wire Gemini CLI."""

from recovery.hosts.base import POST_TOOL, PRE_TOOL
from recovery.hosts.wiring import TIMEOUT_SECONDS, ConfigFile, SharedJson, Wiring


def config_files(wiring: Wiring) -> list[ConfigFile]:
    writes = "|".join(wiring.host.agent.write_tools)
    matchers = {PRE_TOOL: writes, POST_TOOL: f"{writes}|run_shell_command|write_todos|ask_user"}
    entries = wiring.grouped_hooks(matchers, timeout=TIMEOUT_SECONDS * 1000)
    return [SharedJson(wiring.path(".gemini/settings.json", "settings.json"), entries)]
