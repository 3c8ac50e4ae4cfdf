"""Reading Kiro's tool calls."""

from __future__ import annotations

import os

from recovery.core.observed import DONE, PENDING, REMOVED, Command, Observed, Todo, Todos
from recovery.hosts.base import HookInput
from recovery.hosts.kiro import HOST
from recovery.hosts.tool_calls import both_streams, edits_in, split_status
from recovery.jsonio import Json, dig, first_text, list_at, parse_object
from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_INTERRUPTED = "This tool was interrupted"
_WRITTEN = r"(?:Created the|Appended the text to the) (.+) file\.|Replaced text in (.+)"


def observe(
    payload: Json, _input: HookInput, todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    # IDE 0.x puts the call in a variable, and gives no arguments.
    call = payload or parse_object(os.environ.get("USER_PROMPT", "")) or {}
    tool, given = first_text(call, "tool_name", "toolName"), call.get("tool_input")
    result = call.get("tool_response", call.get("toolResult"))
    item = [None, *list_at(result, "items")][-1]
    text = result if isinstance(result, str) else first_text(item, "Text") or ""
    if tool in HOST.agent.shell_tools and (command := first_text(given, "command")):
        output, code = _shell_result(text, dig(item, "Json"))
        # Kiro reports 0 as soon as a background run starts, and -1 for a time-out.
        is_unfinished = (
            dig(given, "run_in_background") is True or code == -1 or text.startswith(_INTERRUPTED)
        )
        folder = first_text(given, "cwd", "working_dir")
        yield Command(command, output, code, folder).unfinished_if(is_unfinished)
    elif HOST.is_write(tool, given) and not _has_failed(call, result, text):
        named = re.fullmatch(_WRITTEN, text[:2000].strip())
        # Early builds name the file only in the response.
        yield from edits_in(given or {"path": named and (named[1] or named[2])})
    elif tool == "todo_list" and not _has_failed(call, result, text):
        # V2 answers with the whole list, but with an empty one once the last item is done.
        if tasks := list_at(item, "Json", "tasks"):
            yield Todos(_numbered(tasks, 1), is_whole=True)
        else:
            yield from _todo_changes(given, todos)


def _todo_changes(given: object, todos: Callable[[], list[Todo]]) -> Iterator[Todos]:
    command = dig(given, "command")
    if command == "create":
        yield Todos(_numbered(list_at(given, "tasks"), 1), is_whole=True)
    elif command == "add":
        last = max((int(todo.id) for todo in todos() if todo.id.isdecimal()), default=0)
        yield Todos(_numbered(list_at(given, "new_tasks"), last + 1), is_whole=False)
    elif command == "complete":
        yield _with_status(list_at(given, "completed_task_ids"), DONE)
    elif command == "remove":
        yield _with_status(list_at(given, "remove_task_ids"), REMOVED)


def _numbered(tasks: list[object], first: int) -> list[Todo]:
    return [
        Todo(
            str(number),
            first_text(task, "task_description"),
            DONE if dig(task, "completed") else PENDING,
        )
        for number, task in enumerate(tasks, first)
    ]


def _with_status(ids: list[object], status: str) -> Todos:
    items = [Todo(str(one), None, status) for one in ids if isinstance(one, str | int)]
    return Todos(items, is_whole=False)


def _shell_result(text: str, details: object) -> tuple[str, int | None]:
    if details is None:
        return split_status(text.removeprefix("Output:\n"), r"Exit Code: (-?\d{1,10})")
    status = first_text(details, "exit_status") or ""
    return both_streams(details), split_status(status, r"^(?:exit (?:status|code): )?(\d{1,10})")[1]


def _has_failed(call: Json, result: object, text: str) -> bool:
    """Return whether a call failed. The IDE says so only in a sentence."""
    flags = (call.get("toolSuccess"), dig(result, "success"))
    return False in flags or bool(
        re.match(r"(?i)\W*(?:caught an )?(?:error|failed|no such|cannot|unable)", text[:100])
    )
