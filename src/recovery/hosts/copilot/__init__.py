"""GitHub Copilot: the CLI's own dialect, the one it sends to Claude's hooks, and VS Code's."""

from __future__ import annotations

from recovery.hosts.base import (
    END,
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    START,
    STOP,
    TOOL_FAILED,
    TURN_FAILED,
    AgentTraits,
    HookInput,
    HookSupport,
    Host,
    Installation,
    Launch,
    Output,
    Reply,
    failure_in,
    plain_text,
)
from recovery.jsonio import Json, dig, first_text, parse_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.hosts.base import Environment

_EVENTS = {
    START: "sessionStart",
    PROMPT: "userPromptSubmitted",
    PRE_TOOL: "preToolUse",
    POST_TOOL: "postToolUse",
    TOOL_FAILED: "postToolUseFailure",
    STOP: "agentStop",
    TURN_FAILED: "errorOccurred",
    END: "sessionEnd",
}
_EVENT_NAME_KEYS = ("hook_event_name", "hookEventName")
CLI_WRITES = ("create", "edit", "apply_patch")


class Copilot(Host):
    name = "copilot"
    title = "GitHub Copilot"
    hooks = HookSupport(
        events=_EVENTS,
        warning_events=(START, PROMPT, POST_TOOL),
        project_variable="COPILOT_PROJECT_DIR",
        starts_with_prompt=True,
        writes_transcript_late=True,
    )
    agent = AgentTraits(
        shell_tools=("bash", "Bash", "powershell", "PowerShell", "run_in_terminal"),
        mcp_marks=("-", "mcp_"),
        write_tools=(
            *CLI_WRITES,
            *("Write", "Edit", "editFiles", "create_file", "insert_edit_into_file"),
            *("replace_string_in_file", "multi_replace_string_in_file", "edit_notebook_file"),
        ),
        process_names=("copilot",),
        headless_words=("-p", "--prompt"),
        resume_command="copilot --resume={}",
        session_variable="COPILOT_AGENT_SESSION_ID",
    )
    installation = Installation(
        next_step="Trust the folder: in an untrusted one it runs no hooks, silently.",
        home_folder=".copilot",
        home_variable="COPILOT_HOME",
        project_signs=(".github/hooks", ".github/copilot-instructions.md"),
        programs=("copilot",),
    )
    launch = Launch(command=("copilot", "-i"), ide="VS Code")

    def read(self, event: str, payload: Json, environment: Environment) -> HookInput:
        hook_input = HookInput(payload)
        if parent := first_text(payload, "parentAgentId", "parent_agent_id"):
            hook_input.session, hook_input.is_subagent = parent, True
        if isinstance(hook_input.prompt, str):
            hook_input.prompt = as_typed(hook_input.prompt)
        failed_in = first_text(payload, "errorContext", "error_context")
        if event == TURN_FAILED and failed_in in (None, "model_call"):
            hook_input.failure = _failure_in(payload)
        if tool := first_text(payload, "toolName", "tool_name"):
            self.read_tool(hook_input, tool, tool_arguments(payload))
        # No start event follows a compaction, so the prompt after this one is briefed again.
        if event == START and "trigger" in payload:
            hook_input.is_compaction, hook_input.output_reaches_agent = True, False
        return hook_input

    def answer(self, event: str, reply: Reply, payload: Json) -> Output:
        out: Json = {"decision": "block", "reason": reply.hold} if reply.hold else {}
        if reply.deny:
            out |= {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
        if event not in (STOP, TURN_FAILED) and (context := plain_text(reply)):
            out["additionalContext"] = context
        # The CLI reads the top level and VS Code the nested form; each ignores the other's.
        if out and (name := first_text(payload, *_EVENT_NAME_KEYS)):
            out["hookSpecificOutput"] = {"hookEventName": name, **out}
            out |= {"systemMessage": reply.greeting} if reply.greeting else {}
        elif reply.greeting:
            # The CLI shows such a line, and takes the one after it for the answer.
            progress = Output({"type": "progress", "message": reply.greeting})
            return Output(f"{progress.stdout}\n{Output(out).stdout}")
        return Output(out)


def tool_arguments(payload: Json) -> object:
    arguments = payload.get("toolArgs", payload.get("tool_input"))
    return (parse_object(arguments) or arguments) if isinstance(arguments, str) else arguments


def as_typed(prompt: str) -> str:
    """Return the prompt without the instructions that plan mode puts before it."""
    _, found, typed = prompt.partition("\nMy request: ")
    return typed if found and prompt.startswith("[[PLAN]]") else prompt


def _failure_in(payload: Json) -> str:
    """Return the error's cause. Its message may itself be the API's JSON."""
    message = first_text(dig(payload, "error"), "message")
    if message is None:
        return failure_in(payload)
    details = parse_object(message)
    kind = (first_text(details, "type") or "").replace("_", " ")
    return ": ".join(filter(None, (kind, first_text(details, "message")))) or message


HOST = Copilot()
