"""Reading Gemini CLI's tool calls."""

from __future__ import annotations

from recovery.core.observed import Command, Observed, Todo
from recovery.hosts.base import HookInput
from recovery.hosts.tool_calls import answers_to, edits_in, line_of_last_hunk, whole_todo_list
from recovery.jsonio import Json, dig, first_text, list_at, parse_object
from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_FACTS = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")


def observe(
    payload: Json, _input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    tool, given, result = (payload.get(key) for key in ("tool_name", "tool_input", "tool_response"))
    content = first_text(result, "llmContent") or ""
    if tool == "run_shell_command" and (command := first_text(given, "command")):
        output, exit_code = _shell_result(content)
        is_unsettled = dig(given, "is_background") is True or (
            dig(result, "error") and not exit_code
        )
        folder = first_text(given, "dir_path", "directory")
        yield Command(command, output, exit_code, folder).unfinished_if(
            bool(is_unsettled) or exit_code is None
        )
    elif dig(result, "error"):
        return
    elif tool == "replace":
        diff = first_text(dig(result, "returnDisplay"), "fileDiff")
        yield from edits_in(given, line_of_last_hunk(diff))
    elif tool == "write_file":
        yield from edits_in(given)
    elif tool == "write_todos":
        yield whole_todo_list(list_at(given, "todos"), "description")
    elif tool == "ask_user":
        questions, answers = list_at(given, "questions"), dig(parse_object(content), "answers")
        yield from answers_to(questions, (dig(answers, str(n)) for n in range(len(questions))))


def _shell_result(content: str) -> tuple[str, int | None]:
    """Return the output and the exit code.

    Facts follow the output, a line each. The exit code is among them only if it is not 0.
    """
    text = content.strip().removeprefix("<untrusted_context>").removesuffix("</untrusted_context>")
    lines = text.strip().split("\n")
    facts: dict[str, str] = {}
    while (fact := lines[-1].partition(": "))[0] in _FACTS and len(lines) > 1:
        facts.setdefault(fact[0], fact[2])
        lines.pop()
    output, stated = "\n".join(lines), facts.pop("Exit Code", "0")
    # A command that was cancelled, timed out or was killed has no status of its own.
    is_whole = output.startswith(("Output: ", "Command: ")) and all(
        facts.get(name, "(none)") == "(none)" for name in ("Signal", "Background PIDs")
    )
    exit_code = int(stated) if re.fullmatch(r"-?\d{1,10}", stated) else None
    return output.removeprefix("Output: "), exit_code if exit_code or is_whole else None
