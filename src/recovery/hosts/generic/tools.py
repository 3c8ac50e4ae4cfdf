"""Reading any other agent's tool calls."""

from __future__ import annotations

from recovery.core.observed import Command, Observed, Todo
from recovery.hosts.base import HookInput
from recovery.hosts.tool_calls import edits_in, exit_code_at, first_changed_line
from recovery.jsonio import Json, dig, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def observe(
    payload: Json, _input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    given = payload.get("tool_input", payload)
    if command := first_text(given, "command"):
        output = first_text(payload, "output", "error") or ""
        yield Command(command, output, exit_code_at(payload, "exit_code"))
    elif "error" not in payload:
        yield from edits_in(given, first_changed_line(dig(given, "line"), ()))
