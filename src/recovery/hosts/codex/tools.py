"""Reading Codex's tool calls."""

from __future__ import annotations

from recovery.core.observed import Command, Observed, Todo
from recovery.hosts.base import HookInput
from recovery.hosts.tail import tail_lines
from recovery.hosts.tool_calls import answers_to, edits_in, exit_code_at, whole_todo_list
from recovery.jsonio import Json, compact, dig, first_text, list_at, parse_object
from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def observe(
    payload: Json, hook_input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    call_id = first_text(payload, "tool_use_id") if payload.get("tool_name") == "Bash" else None
    return call_in(payload, _exit_code(hook_input.transcript, call_id))


def call_in(payload: Json, exit_code: int | None) -> Iterator[Observed]:
    """Yield what a call did, given as the hook after it has it."""
    tool, given = payload.get("tool_name"), payload.get("tool_input")
    result = first_text(payload, "tool_response") or ""
    if tool == "Bash" and (command := first_text(given, "command")):
        yield Command(command, result, exit_code)
    elif tool == "apply_patch" and not re.match(r"Exit code: [1-9]", result):
        yield from edits_in(given)
    elif tool == "update_plan" and "agent_id" not in payload:
        yield whole_todo_list(list_at(given, "plan"), "step")
    elif tool == "request_user_input":
        questions, answers = list_at(given, "questions"), dig(parse_object(result), "answers")
        ids = (first_text(asked, "id") or "" for asked in questions)
        yield from answers_to(questions, (dig(answers, key, "answers") for key in ids))


def _exit_code(transcript: str | None, call_id: str | None) -> int | None:
    """Return a command's exit code from the transcript, since the payload has none."""
    wanted = compact(call_id).encode(errors="replace")
    for _, line in reversed(tail_lines(transcript)) if call_id else ():
        item = dig(parse_object(line), "payload", "item") if wanted in line else None
        if dig(item, "type") == "CommandExecution" and dig(item, "id") == call_id:
            return exit_code_at(item, "exit_code")
    return None
