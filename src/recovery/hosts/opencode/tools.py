"""Reading OpenCode's tool calls and replies."""

from __future__ import annotations

from recovery.core.observed import AgentReply, Answer, Command, Observed, Rejection, Todo
from recovery.hosts.base import HookInput
from recovery.hosts.opencode import HOST, tool_arguments
from recovery.hosts.tool_calls import (
    choice_text,
    edits_in,
    exit_code_at,
    first_changed_line,
    whole_todo_list,
)
from recovery.jsonio import Json, first_text, list_at
from recovery.quick_start import re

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
        yield from edits_in(given, _last_changed_line(result) if tool == "edit" else None)
    elif tool == "question":
        answers = list_at(result, "answers")
        for asked, choice in zip(list_at(given, "questions"), answers, strict=False):
            if chosen := choice_text(choice):
                yield Answer(first_text(asked, "question") or "", chosen)
    elif hook_input.is_subagent:  # Its todos and its words are for the agent that started it.
        return
    elif tool == "todowrite":
        yield whole_todo_list(list_at(given, "todos"), "content")
    elif text := first_text(payload, "text"):
        yield AgentReply(text)


def _last_changed_line(result: object) -> int | None:
    """Return the first line that the last hunk of an edit's diff changes."""
    header, *hunk = (first_text(result, "diff") or "").rpartition("\n@@ ")[2].split("\n")
    start = re.match(r"-[\d,]+ \+(\d{1,9})", header)
    return first_changed_line(int(start[1]), hunk) if start else None
