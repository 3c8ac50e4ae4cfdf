"""The config files that wire Cursor."""

from recovery.hosts.base import POST_TOOL, PRE_TOOL, TOOL_FAILED
from recovery.hosts.wiring import TIMEOUT_SECONDS, ConfigFile, HostConfig, SharedJson, Wiring


def config_files(wiring: Wiring) -> list[ConfigFile]:
    acting = {"matcher": wiring.tool_matcher("Write", "Delete", "Shell")}
    matchers = {PRE_TOOL: acting, POST_TOOL: acting, TOOL_FAILED: {"matcher": "Shell"}}
    events = wiring.host.hooks.events
    hooks = [(name, event, matchers.get(event, {})) for event, name in events.items()]
    hooks += [(name, POST_TOOL, {}) for name in ("afterFileEdit", "afterAgentResponse")]
    entries: list[tuple[tuple[str, ...], object]] = [
        (("hooks", name), {"command": wiring.command(event), **matcher, "timeout": TIMEOUT_SECONDS})
        for name, event, matcher in hooks
    ]
    return [SharedJson(wiring.path(".cursor/hooks.json", "hooks.json"), entries, {"version": 1})]


CONFIG = HostConfig(config_files)
