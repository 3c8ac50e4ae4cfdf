"""Reading Claude Code's tool calls."""

from __future__ import annotations

from recovery.core.observed import (
    Answer,
    Command,
    Observed,
    Plan,
    Rejection,
    Subagent,
    Todo,
    Todos,
)
from recovery.hosts.base import HookInput
from recovery.hosts.claude import HOST, REFUSED, SHELL_TOOLS, SUBAGENT_TOOLS
from recovery.hosts.tool_calls import (
    both_streams,
    choice_text,
    edits_in,
    first_changed_line,
    whole_todo_list,
)
from recovery.jsonio import Json, dig, first_text, list_at
from recovery.quick_start import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_FEEDBACK = "the user said:\n"


def observe(
    payload: Json, _input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    for call in list_at(payload, "tool_calls"):  # Only a batch has the calls that were refused.
        yield from rejection_in(
            first_text(call, "tool_name"), dig(call, "tool_input"), dig(call, "tool_response")
        )
    yield from call_in(payload)


def call_in(payload: Json) -> Iterator[Observed]:
    """Yield what a call did, given as the hook after it has it."""
    tool, given, result = (payload.get(key) for key in ("tool_name", "tool_input", "tool_response"))
    error = first_text(payload, "error")
    if tool in SHELL_TOOLS and (command := first_text(given, "command")):
        yield _failed(command, error, payload) if error else _finished(command, given, result)
    elif error:
        return
    elif tool in HOST.agent.write_tools:
        hunk = [None, *list_at(result, "structuredPatch")][-1]
        line = first_changed_line(dig(hunk, "newStart"), list_at(hunk, "lines"))
        yield from edits_in(given, None if tool == "Write" else line)
    elif tool == "AskUserQuestion" and isinstance(answers := dig(result, "answers"), dict):
        yield from (Answer(question, choice_text(choice)) for question, choice in answers.items())
    elif tool == "ExitPlanMode" and (
        plan := first_text(result, "plan") or first_text(given, "plan")
    ):
        yield Plan(plan)
    elif tool in SUBAGENT_TOOLS and "agent_id" not in payload:
        yield from _subagent(given, result)
    elif tool == "TodoWrite" and "agent_id" not in payload:  # A subagent has a list of its own.
        yield whole_todo_list(list_at(given, "todos"), "content")
    elif tool in ("TaskCreate", "TaskUpdate") and dig(result, "success") is not False:
        number = (
            first_text(dig(result, "task"), "id") or first_text(given, "taskId", "subject") or ""
        )
        todo = Todo(number, first_text(given, "subject"), first_text(given, "status"))
        yield Todos([todo], is_whole=False)


def rejection_in(tool: str | None, given: object, response: object) -> Iterator[Rejection]:
    """Yield the user's words, if a tool's response says that they refused it."""
    if isinstance(response, str) and response.startswith(REFUSED) and _FEEDBACK in response:
        target = (first_text(given, "command", "file_path") or "").partition("\n")[0]
        what = "the plan" if tool == "ExitPlanMode" else f"{tool or 'a tool call'} {target}".strip()
        feedback = response.partition(_FEEDBACK)[2].partition("\n\nNote: The user's next")[0]
        yield Rejection(what, feedback.strip())


def _subagent(given: object, result: object) -> Iterator[Subagent]:
    """Yield the subagent that a call started, waited for or stopped."""
    job = first_text(given, "description") or ""
    if waited_for := first_text(given, "task_id"):
        if dig(result, "task", "status") not in ("running", "pending"):
            yield Subagent(
                waited_for, "", first_text(dig(result, "task"), "result", "output") or ""
            )
    elif dig(result, "status") == "completed":
        texts = filter(None, (first_text(part, "text") for part in list_at(result, "content")))
        yield Subagent(first_text(result, "agentId") or job, job, "\n".join(texts))
    elif started := first_text(result, "agentId", "teammate_id"):
        yield Subagent(started.partition("@")[0], job)


def _finished(command: str, given: object, result: object) -> Command:
    """Return a command that was reported as a success.

    A command that did not exit 0 is sent as a failure, unless Claude Code explains its code.
    """
    has_output = isinstance(dig(result, "stdout"), str)
    has_passed = has_output and not dig(result, "returnCodeInterpretation")
    signs = (dig(given, "run_in_background"), dig(result, "backgroundTaskId"))
    is_unfinished = any(signs) or bool(dig(result, "interrupted"))
    ran = Command(command, both_streams(result), 0 if has_passed else None)
    return ran.unfinished_if(is_unfinished)


def _failed(command: str, error: str, payload: Json) -> Command:
    status = None if payload.get("is_interrupt") else re.match(r"Exit code ([1-9]\d{0,9})\b", error)
    return Command(
        command, error[status.end() if status else 0 :], int(status[1]) if status else None
    ).unfinished_if(status is None)
