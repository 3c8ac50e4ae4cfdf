"""Reading Kiro's tool calls."""

from __future__ import annotations

import os

from recovery.core.observed import (
    DONE,
    PENDING,
    Command,
    Observed,
    Todo,
    Todos,
)
from recovery.hosts.base import HookInput
from recovery.hosts.kiro import HOST
from recovery.hosts.tool_calls import (
    both_streams,
    edits_in,
    split_status,
)
from recovery.jsonio import Json, dig, first_text, list_at, parse_object
from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_WRITTEN = r"(?:Created the|Appended the text to the) (.+) file\.|Replaced text in (.+)"


def observe(
    payload: Json, _input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    # IDE 0.x puts the call in a variable, and gives no arguments.
    call = payload or parse_object(os.environ.get("USER_PROMPT", "")) or {}
    tool, given = first_text(call, "tool_name", "toolName"), call.get("tool_input")
    result = call.get("tool_response", call.get("toolResult"))
    item = [None, *list_at(result, "items")][-1]
    text = result if isinstance(result, str) else first_text(item, "Text") or ""
    if tool in HOST.agent.shell_tools and (command := first_text(given, "command")):
        yield Command(
            command,
            *_shell_result(text, dig(item, "Json")),
            first_text(given, "cwd", "working_dir"),
        )
    elif HOST.is_write(tool, given) and not _has_failed(call, result, text):
        named = re.fullmatch(_WRITTEN, text[:2000].strip())
        # Early builds name the file only in the response.
        yield from edits_in(given or {"path": named and (named[1] or named[2])})
    elif tool == "todo_list" and isinstance(tasks := dig(item, "Json", "tasks"), list):
        items = [
            Todo(
                str(number),
                first_text(task, "task_description"),
                DONE if dig(task, "completed") else PENDING,
            )
            for number, task in enumerate(tasks, 1)
        ]
        yield Todos(items, is_whole=True)


def _shell_result(text: str, details: object) -> tuple[str, int | None]:
    if details is None:
        return split_status(text.removeprefix("Output:\n"), r"Exit Code: (-?\d{1,10})")
    status = first_text(details, "exit_status") or ""
    return both_streams(details), split_status(status, r"^(?:exit (?:status|code): )?(\d{1,10})")[1]


def _has_failed(call: Json, result: object, text: str) -> bool:
    """Return whether a write failed. The IDE says so only in a sentence."""
    flags = (call.get("toolSuccess"), dig(result, "success"))
    return False in flags or bool(
        re.match(r"(?i)\W*(?:caught an )?(?:error|failed|no such|cannot|unable)", text[:100])
    )
