"""The config files that wire an agent with no hooks."""

from recovery.hosts.protocol import RULES
from recovery.hosts.wiring import ConfigFile, MarkedBlock, Wiring


def config_files(wiring: Wiring) -> list[ConfigFile]:
    if wiring.scope == "user":
        return []
    return [MarkedBlock(wiring.path("AGENTS.md", ""), f"#{RULES}")]
