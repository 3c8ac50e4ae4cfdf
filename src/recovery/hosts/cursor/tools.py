"""Reading Cursor's tool calls."""

from __future__ import annotations

from recovery.core.observed import AgentReply, Command, Observed, Todo, Todos
from recovery.hosts.base import HookInput
from recovery.hosts.cursor import HOST
from recovery.hosts.tool_calls import both_streams, edits_in, exit_code_at
from recovery.jsonio import Json, dig, first_text, list_at, parse_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def observe(
    payload: Json, _input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    event, tool, given = (
        payload.get(key) for key in ("hook_event_name", "tool_name", "tool_input")
    )
    error = first_text(payload, "error_message")
    if event == "afterAgentResponse" and (text := first_text(payload, "text")):
        yield AgentReply(text)
    elif event == "afterFileEdit":
        yield from edits_in(payload)
    elif tool == "Shell" and (command := first_text(given, "command")):
        folder = first_text(given, "working_directory", "cwd")
        if error:  # A time-out or a denial says nothing about the command's own status.
            yield Command(
                command, error, 1 if payload.get("failure_type") == "error" else None, folder
            )
        else:
            result = parse_object(first_text(payload, "tool_output") or "")
            output = both_streams(result) or first_text(result, "output") or ""
            yield Command(command, output, exit_code_at(result, "exitCode"), folder)
    elif tool in HOST.agent.write_tools and not error:
        for edit in edits_in(given):
            edit.may_be_repeat = True
            yield edit
    elif tool == "TodoWrite" and not error:
        items = []
        for number, todo in enumerate(list_at(given, "todos"), 1):
            key = first_text(todo, "id") or str(number)
            items.append(Todo(key, first_text(todo, "content"), first_text(todo, "status")))
        if items:
            yield Todos(items, is_whole=dig(given, "merge") is not True)
