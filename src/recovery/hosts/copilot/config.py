"""The config files that wire GitHub Copilot."""

from recovery.hosts.base import POST_TOOL, PRE_TOOL, START, TOOL_FAILED
from recovery.hosts.copilot import CLI_WRITES
from recovery.hosts.wiring import TIMEOUT_SECONDS, ConfigFile, OwnFile, Wiring, json_text
from recovery.jsonio import Json


def config_files(wiring: Wiring) -> list[ConfigFile]:
    writes = "|".join(CLI_WRITES)
    matchers = {
        PRE_TOOL: {"matcher": writes},
        POST_TOOL: {"matcher": f"{writes}|bash|powershell|sql|ask_user"},
        TOOL_FAILED: {"matcher": "bash|powershell"},
    }

    def entry(event: str) -> list[Json]:
        commands = {"powershell": wiring.powershell(event)}
        if not wiring.windows:
            commands = {"bash": wiring.posix(event), **({} if wiring.program else commands)}
        return [
            {
                "type": "command",
                **commands,
                **matchers.get(event, {}),
                "timeoutSec": TIMEOUT_SECONDS,
            }
        ]

    hooks = {name: entry(event) for event, name in wiring.host.hooks.events.items()} | {
        "preCompact": entry(START)
    }
    path = wiring.path(".github/hooks/recover.json", "hooks/recover.json")
    return [OwnFile(path, json_text({"version": 1, "hooks": hooks}))]
