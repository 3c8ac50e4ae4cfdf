"""Reading GitHub Copilot's tool calls."""

from __future__ import annotations

from recovery.core.observed import Answer, Command, Observed, Todo, Todos
from recovery.hosts.base import HookInput
from recovery.hosts.copilot import HOST, tool_arguments
from recovery.hosts.tool_calls import edits_in, split_status
from recovery.jsonio import Json, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def observe(
    payload: Json, hook_input: HookInput, todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    tool, given = (first_text(payload, "toolName", "tool_name") or ""), tool_arguments(payload)
    result = payload.get("toolResult", payload.get("tool_result"))
    outcome = first_text(result, "resultType", "result_type")
    text = (
        first_text(result, "textResultForLlm", "text_result_for_llm")
        or first_text(payload, "tool_response", "error")
        or ""
    )
    if tool in HOST.agent.shell_tools and (command := first_text(given, "command")):
        yield Command(command, *split_status(text, r"<[^<>\n]{0,80}with exit code (-?\d{1,10})>"))
    elif "error" in payload or outcome not in (None, "success"):
        return
    elif tool in HOST.agent.write_tools:
        yield from edits_in(given)
    elif tool == "ask_user" and text.startswith(("User responded: ", "User selected: ")):
        yield Answer(first_text(given, "message", "question") or "", text.partition(": ")[2])
    elif hook_input.is_subagent:  # It has a list of its own.
        return
    elif tool == "sql" and "todos" in (query := first_text(given, "query") or ""):
        from recovery.hosts.copilot.todos import todos_after

        if (revised := todos_after(query, todos())) is not None:
            yield Todos(revised, is_whole=True)
