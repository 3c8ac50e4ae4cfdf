"""Windsurf Cascade. Nothing a hook prints reaches its agent, so a rule file asks for the brief."""

from __future__ import annotations

from recovery.hosts.base import (
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    STOP,
    AgentTraits,
    HookInput,
    HookSupport,
    Host,
    Installation,
    Launch,
    Output,
    Reply,
    written_paths,
)
from recovery.jsonio import Json, dig, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.hosts.base import Environment

_EVENTS = {
    PROMPT: "pre_user_prompt",
    PRE_TOOL: "pre_write_code",
    POST_TOOL: "post_write_code",
    STOP: "post_cascade_response",
}


class Windsurf(Host):
    name = "windsurf"
    title = "Windsurf"
    hooks = HookSupport(
        events=_EVENTS,
        context_events=(),
        # `show_output` does not apply to its prompt and response hooks.
        warning_events=(PRE_TOOL, POST_TOOL),
        can_block_stop="no",
        denies_by_exit_code=True,
    )
    agent = AgentTraits(plan_files=(".windsurf/plans",), has_rule_file=True, marks_its_shell=False)
    installation = Installation(
        next_step=(
            "Reload the window. Its hooks cannot inject, "
            "so a rule tells the agent to run recover resume."
        ),
        home_folder=".codeium/windsurf",
        project_signs=(".windsurf", ".devin", ".windsurfrules"),
        programs=("windsurf",),
    )
    launch = Launch(ide="Windsurf")

    def read(self, event: str, payload: Json, environment: Environment) -> HookInput:
        hook_input, details = HookInput(payload), payload.get("tool_info")
        hook_input.session = first_text(payload, "trajectory_id")
        hook_input.prompt = dig(details, "user_prompt")
        hook_input.reply = _last_response(first_text(details, "response") or "") or None
        hook_input.paths = written_paths(details)
        hook_input.command = first_text(details, "command_line")
        return hook_input

    def answer(self, event: str, reply: Reply, payload: Json) -> Output:
        return Output(stderr=reply.deny, code=2) if reply.deny else Output(reply.warning)


def _last_response(turn: str) -> str:
    """Return the last thing said, from the whole turn that the host sends as Markdown."""
    return turn.rpartition("### Planner Response")[2].strip()


HOST = Windsurf()
