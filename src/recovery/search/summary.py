"""An event in one line."""

from recovery import clock
from recovery.core.events import Event
from recovery.text import clip, one_line


def event_line(event: Event) -> str:
    data = event.data
    subject = data.get("id") or ("task" in data and f"task {data['task']}")
    outcome = (
        data.get("status")
        or data.get("outcome")
        or ("exit_code" in data and f"exit {data['exit_code']}")
    )
    facts = (
        event.type,
        event.host and f"({event.host})",
        subject,
        outcome,
        " · ".join(clip(text, 300) for text in event.texts() if text),
    )
    return f"e{event.seq} {clock.to_minute(event.at)} " + one_line(
        " ".join(str(fact) for fact in facts if fact), 160
    )
