"""The text of PROMPT_HISTORY.md."""

from recovery import clock
from recovery.core.events import Event
from recovery.core.schema import PromptSent
from recovery.store.layout import ViewEntry
from recovery.text import fenced, visible

# A prompt names the layout of its entry, so that those of an earlier release stay as they are.
LAYOUT = "2"


def history_name(day: str) -> str:
    return f"history/{day.replace('-', '_')}__PROMPT_HISTORY.md"


def history_entry(event: Event) -> ViewEntry | None:
    """Return what an event adds to its day's history; None unless it is a prompt."""
    if not isinstance(sent := event.payload, PromptSent):
        return None
    facts = [
        clock.to_second(event.at),
        event.host or "unknown host",
        f"session {event.session or 'unknown'}",
        _task_label(sent),
        f"#{event.seq}",
        "sent by the host" if sent.origin == "host" else "",
        "imported" if sent.imported else "",
        "from a malformed payload" if sent.malformed else "",
    ]
    text = visible(sent.text) if sent.layout else sent.text
    body = "The host withheld this prompt's text." if sent.gap else fenced(text)
    day, heading = event.at[:10], " · ".join(filter(None, facts))
    return ViewEntry(history_name(day), f"# Prompt history, {day}\n", f"\n## {heading}\n\n{body}\n")


def _task_label(sent: PromptSent) -> str:
    """Return which task was current when the prompt was sent.

    The prompt may yet start another task, and the audit then files it there.
    """
    label = f"task {sent.task}" if sent.task else "no task"
    return f"{label} was current" if sent.layout and not sent.imported else label
