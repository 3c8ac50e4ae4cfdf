"""Windsurf Cascade. Nothing a hook prints reaches its agent, so a rule file asks for the brief."""

from __future__ import annotations

import os

from recovery.hosts.base import (
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    STOP,
    HookInput,
    Host,
    Output,
    Reply,
    written_paths,
)
from recovery.jsonio import Json, dig, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.hosts.base import Environment
    from recovery.hosts.wiring import ConfigFile, Wiring

_EVENTS = {
    PROMPT: "pre_user_prompt",
    PRE_TOOL: "pre_write_code",
    POST_TOOL: "post_write_code",
    STOP: "post_cascade_response",
}


class Windsurf(Host):
    name = "windsurf"
    title = "Windsurf"
    events = _EVENTS
    context_events = ()
    can_block_stop = "no"
    has_rule_file = True
    denies_by_exit_code = True
    marks_its_shell = False
    home_folder = ".codeium/windsurf"
    project_signs = (".windsurf", ".devin", ".windsurfrules")
    programs = ("windsurf",)
    next_step = (
        "Reload the window. Its hooks cannot inject, "
        "so a rule tells the agent to run recover resume."
    )

    def read(self, event: str, payload: Json, environment: Environment) -> HookInput:
        hook_input, details = HookInput(payload), payload.get("tool_info")
        hook_input.session = first_text(payload, "trajectory_id")
        hook_input.prompt = dig(details, "user_prompt")
        hook_input.reply = first_text(details, "response")
        hook_input.paths = written_paths(details)
        return hook_input

    def answer(self, event: str, reply: Reply, payload: Json) -> Output:
        return Output(stderr=reply.deny, code=2) if reply.deny else Output(reply.warning)

    def config_files(self, wiring: Wiring) -> list[ConfigFile]:
        from recovery.hosts.protocol import RULE_FILE, RULES
        from recovery.hosts.wiring import MarkedBlock, OwnFile, SharedJson

        entries: list[tuple[tuple[str, ...], object]] = []
        for event, name in self.events.items():
            entry: Json = {
                "command": wiring.powershell(event) if wiring.windows else wiring.posix(event)
            }
            if wiring.windows or not wiring.program:
                entry["powershell"] = wiring.powershell(event)
            entries.append((("hooks", name), entry | {"show_output": event == PROMPT}))
        hooks = wiring.path(_project_path(wiring.root, "hooks.json"), "hooks.json")
        rules = wiring.path(
            f"{_project_path(wiring.root, 'rules')}/recover.md", "memories/global_rules.md"
        )
        if wiring.scope == "user":
            return [SharedJson(hooks, entries), MarkedBlock(rules, RULES)]
        return [
            SharedJson(hooks, entries),
            OwnFile(rules, f"---\ntrigger: always_on\n---\n{RULE_FILE}"),
        ]


def _project_path(root: str, name: str) -> str:
    """.devin/ takes precedence, so making it would hide what a project has in .windsurf/."""
    candidates = (f".devin/{name}", f".windsurf/{name}", ".devin", ".windsurf")
    found = next(
        (path for path in candidates if os.path.exists(os.path.join(root, path))), ".devin"
    )
    return f"{found.partition('/')[0]}/{name}"


HOST = Windsurf()
