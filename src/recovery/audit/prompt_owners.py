"""Deciding which task a prompt belongs to in report format 1. `turns.py` does so since."""

from recovery.core import schema
from recovery.core.events import Event
from recovery.core.tasks import (
    IN_PROGRESS,
)


class PromptOwners:
    """A prompt belongs to the task that its turn starts first, else to the one then current."""

    def __init__(self) -> None:
        self._unclaimed: dict[str, int] = {}

    def claim(self, event: Event) -> int | None:
        """Return the `seq` of the prompt that this event takes for its task."""
        if event.session is None or event.type == "task.added":
            return None
        about = event.payload
        if isinstance(about, schema.PromptSent) and about.origin == "user":
            self._unclaimed[event.session] = event.seq
        elif event.type.startswith(("task.", "turn.", "session.ended")):
            seq = self._unclaimed.pop(event.session, None)
            is_start = isinstance(about, schema.TaskEvent) and about.status == IN_PROGRESS
            return seq if is_start else None
        return None
