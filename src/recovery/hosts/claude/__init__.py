"""Claude Code."""

from __future__ import annotations

from recovery.hosts.base import (
    END,
    POST_TOOL,
    POWERSHELL,
    PRE_TOOL,
    PROMPT,
    SH,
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
    failure_in,
)
from recovery.jsonio import first_text, list_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.hosts.base import Environment
    from recovery.jsonio import Json

_EVENTS = {
    START: "SessionStart",
    PROMPT: "UserPromptSubmit",
    PRE_TOOL: "PreToolUse",
    POST_TOOL: "PostToolUse",
    TOOL_FAILED: "PostToolUseFailure",
    STOP: "Stop",
    TURN_FAILED: "StopFailure",
    END: "SessionEnd",
}
REFUSED = "The user doesn't want to proceed with this tool use."
SHELL_TOOLS = ("Bash", "PowerShell")
SUBAGENT_TOOLS = ("Agent", "Task", "TaskOutput", "TaskStop")


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    hooks = HookSupport(events=_EVENTS, project_variable="CLAUDE_PROJECT_DIR")
    agent = AgentTraits(
        write_tools=("Write", "Edit", "MultiEdit", "NotebookEdit"),
        shell_tools=SHELL_TOOLS,
        mcp_marks=("mcp__",),
        plan_files=(".claude/plans",),
        process_names=("claude",),
        headless_words=("-p", "--print"),
        headless_variables=(("CLAUDE_CODE_ENTRYPOINT", "sdk-cli"),),
        resume_command="claude --resume {}",
        session_variable="CLAUDE_CODE_SESSION_ID",
    )
    installation = Installation(
        next_step="Start a new session, and accept the folder trust dialog if it shows.",
        home_folder=".claude",
        home_variable="CLAUDE_CONFIG_DIR",
        project_signs=(".claude", "CLAUDE.md"),
        programs=("claude",),
        needs_strict_json=True,
        # Older ones ignore a file that has an allow rule with a wildcard.
        oldest_version=(2, 0, 77),
        windows_shells=(SH, POWERSHELL),
        git_bash_variable="CLAUDE_CODE_GIT_BASH_PATH",
        is_run_by_splicing_host=True,
    )
    launch = Launch(command=("claude",))

    def detect_host(self, payload: Json, environment: Environment) -> str:
        if "cursor_version" in payload:
            return "cursor"
        # The environment alone would mislead when Claude Code is started from Copilot's shell.
        is_foreign = "COPILOT_CLI" in environment or "CLAUDE_CODE_SESSION_ID" not in environment
        if "timestamp" in payload and is_foreign:
            return "copilot"
        return "codex" if _is_from_codex(payload) else self.name

    def read(self, event: str, payload: Json, environment: Environment) -> HookInput:
        hook_input, name = super().read(event, payload, environment), payload.get("hook_event_name")
        hook_input.is_subagent = "agent_id" in payload
        crons = list_at(payload, "session_crons")
        hook_input.scheduled = [text for cron in crons if (text := first_text(cron, "prompt"))]
        if name == "StopFailure":
            hook_input.failure = failure_in(payload)
        elif name == "PostToolBatch":
            hook_input.follows_a_tool = hook_input.output_reaches_agent = False
            responses = (
                first_text(call, "tool_response") for call in list_at(payload, "tool_calls")
            )
            hook_input.has_no_news = not any((said or "").startswith(REFUSED) for said in responses)
        return hook_input


def _is_from_codex(payload: Json) -> bool:
    """Return whether Codex made the call, as it does once its `/import` has copied these hooks.

    It sets no variable for a hook, and each client inherits those of a shell that starts it.
    """
    transcript = payload.get("transcript_path", "")
    if transcript is None:  # Only Codex sends a null, in a session that it does not save.
        return True
    return str(transcript).replace("\\", "/").rpartition("/")[2].startswith("rollout-")


HOST = Claude()
