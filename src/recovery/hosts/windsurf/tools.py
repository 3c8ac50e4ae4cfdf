"""Reading Windsurf's tool calls."""

from __future__ import annotations

from recovery.core.observed import Command, Observed, Todo
from recovery.hosts.base import HookInput
from recovery.hosts.tool_calls import edits_in
from recovery.jsonio import Json, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def observe(
    payload: Json, _input: HookInput, _todos: Callable[[], list[Todo]]
) -> Iterator[Observed]:
    details = payload.get("tool_info")
    if command := first_text(details, "command_line"):  # It gives no output and no status.
        yield Command(command, "", None, first_text(details, "cwd"))
    else:
        yield from edits_in(details)
