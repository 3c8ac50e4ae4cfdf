"""GitHub Copilot: the CLI's own dialect, the one it sends to Claude's hooks, and VS Code's."""

from __future__ import annotations

from recovery.hosts.base import (
    END,
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    START,
    STOP,
    HookInput,
    Host,
    Output,
    Reply,
    plain_text,
    written_paths,
)
from recovery.jsonio import Json, first_text, parse_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.hosts.base import Environment

_EVENTS = {
    START: "sessionStart",
    PROMPT: "userPromptSubmitted",
    PRE_TOOL: "preToolUse",
    POST_TOOL: "postToolUse",
    STOP: "agentStop",
    END: "sessionEnd",
}
_EVENT_NAME_KEYS = ("hook_event_name", "hookEventName")
CLI_WRITES = ("create", "edit", "apply_patch")


class Copilot(Host):
    name = "copilot"
    title = "GitHub Copilot"
    events = _EVENTS
    write_tools = (
        *CLI_WRITES,
        *("Write", "Edit", "editFiles", "create_file", "insert_edit_into_file"),
        *("replace_string_in_file", "multi_replace_string_in_file"),
    )
    starts_with_prompt = True
    session_variable = "COPILOT_AGENT_SESSION_ID"
    project_variable = "COPILOT_PROJECT_DIR"
    resume_command = "copilot --resume={}"
    home_folder = ".copilot"
    home_variable = "COPILOT_HOME"
    project_signs = (".github/hooks", ".github/copilot-instructions.md")
    programs = ("copilot",)
    next_step = "Trust the folder: in an untrusted one it runs no hooks, silently."

    def read(self, event: str, payload: Json, environment: Environment) -> HookInput:
        hook_input = HookInput(payload)
        arguments = payload.get("toolArgs", payload.get("tool_input"))
        if isinstance(arguments, str):
            arguments = parse_object(arguments) or arguments
        if first_text(payload, "toolName", "tool_name") in self.write_tools:
            hook_input.paths = written_paths(arguments)
        # No start event follows a compaction, so the prompt after this one is briefed again.
        if event == START and "trigger" in payload:
            hook_input.is_compaction, hook_input.output_reaches_agent = True, False
        is_vs_code = "COPILOT_CLI" not in environment and first_text(payload, *_EVENT_NAME_KEYS)
        if event == PROMPT and is_vs_code:
            hook_input.output_reaches_agent = False
        return hook_input

    def answer(self, event: str, reply: Reply, payload: Json) -> Output:
        out: Json = {"decision": "block", "reason": reply.hold} if reply.hold else {}
        if reply.deny:
            out |= {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
        if event != STOP and (context := plain_text(reply)):
            out["additionalContext"] = context
        # The CLI reads the top level and VS Code the nested form; each ignores the other's.
        if out and (name := first_text(payload, *_EVENT_NAME_KEYS)):
            out["hookSpecificOutput"] = {"hookEventName": name, **out}
        return Output(out)


HOST = Copilot()
