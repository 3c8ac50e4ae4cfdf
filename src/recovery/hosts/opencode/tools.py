"""Reading OpenCode's tool calls and replies."""

from __future__ import annotations

from recovery.core.observed import AgentReply, Command, Observed, Rejection, Todo
from recovery.hosts.base import HookInput
from recovery.hosts.opencode import HOST, tool_arguments
from recovery.hosts.tool_calls import (
    answers_to,
    edits_in,
    exit_code_at,
    line_of_last_hunk,
    whole_todo_list,
)
from recovery.jsonio import Json, first_text, list_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_FEEDBACK = "rejected permission to use this specific tool call with the following feedback: "


def observe(
    payload: Json, hook_input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    tool, given = first_text(payload, "tool_name"), tool_arguments(payload)
    result = payload.get("tool_response")
    if error := first_text(payload, "tool_error"):
        if feedback := error.partition(_FEEDBACK)[2].strip():
            target = (first_text(given, "command", "filePath") or "").partition("\n")[0]
            yield Rejection(f"{tool or 'a tool call'} {target}".strip(), feedback)
    elif tool in HOST.agent.shell_tools and (command := first_text(given, "command")):
        output, folder = first_text(result, "output") or "", first_text(given, "workdir")
        exit_code = exit_code_at(result, "exit")  # One that was stopped or timed out has none.
        yield Command(command, output, exit_code, folder).unfinished_if(exit_code is None)
    elif tool in HOST.agent.write_tools:
        diff = first_text(result, "diff") if tool == "edit" else None
        yield from edits_in(given, line_of_last_hunk(diff))
    elif tool == "question":
        yield from answers_to(list_at(given, "questions"), list_at(result, "answers"))
    elif hook_input.is_subagent:  # Its todos and its words are for the agent that started it.
        return
    elif tool == "todowrite":
        yield whole_todo_list(list_at(given, "todos"), "content")
    elif text := first_text(payload, "text"):
        yield AgentReply(text)
