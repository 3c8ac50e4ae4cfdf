"""Codex CLI. It discards output that has a key it does not know, so the base dialect is exact."""

from __future__ import annotations

from recovery.hosts.base import END, POST_TOOL, PRE_TOOL, Host
from recovery.hosts.claude import Claude

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.hosts.wiring import ConfigFile, Wiring


class Codex(Host):
    name = "codex"
    title = "Codex"
    events = Claude.events
    write_tools = ("apply_patch",)
    session_variable = "CODEX_SESSION_ID"
    resume_command = "codex resume {}"
    home_folder = ".codex"
    home_variable = "CODEX_HOME"
    project_signs = (".codex",)
    programs = ("codex",)
    next_step = (
        "Start codex here, trust the folder and approve the hooks. It skips unapproved hooks "
        "silently, and asks again whenever a hook's command changes."
    )

    def config_files(self, wiring: Wiring) -> list[ConfigFile]:
        from recovery.hosts.wiring import SharedJson

        # No allow rule: Codex lifts its sandbox for any command that has one.
        matchers = {PRE_TOOL: "apply_patch", POST_TOOL: "apply_patch|Bash"}
        entries = wiring.grouped_hooks(matchers, also={"Interrupt": END})
        return [SharedJson(wiring.path(".codex/hooks.json", "hooks.json"), entries)]


HOST = Codex()
