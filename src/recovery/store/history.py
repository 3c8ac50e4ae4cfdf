"""The text of PROMPT_HISTORY.md."""

from recovery import clock
from recovery.core.events import Event
from recovery.text import fenced


def history_name(day: str) -> str:
    return f"history/{day.replace('-', '_')}__PROMPT_HISTORY.md"


def history_header(day: str) -> str:
    return f"# Prompt history, {day}\n"


def history_entry(event: Event) -> str:
    data = event.data
    facts = [
        clock.to_second(event.at),
        event.host or "unknown host",
        f"session {event.session or 'unknown'}",
        f"task {data['task']}" if "task" in data else "no task",
        f"#{event.seq}",
        "sent by the host" if data.get("origin") == "host" else "",
        "imported" if "imported" in data else "",
        "from a malformed payload" if "malformed" in data else "",
    ]
    body = (
        "The host withheld this prompt's text." if "gap" in data else fenced(data.get("text", ""))
    )
    return f"\n## {' · '.join(filter(None, facts))}\n\n{body}\n"
