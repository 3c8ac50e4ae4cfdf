"""An event in one line."""

from recovery import clock
from recovery.core import schema
from recovery.core.events import Event
from recovery.text import clip, one_line


def event_line(event: Event) -> str:
    about = event.payload
    subject = event.task and f"task {event.task}"
    if isinstance(about, schema.ItemEvent | schema.MemoryAdded):
        subject = about.id
    facts = (
        event.type,
        event.host and f"({event.host})",
        subject,
        _outcome(about),
        " · ".join(clip(text, 300) for text in event.texts() if text),
    )
    return f"e{event.seq} {clock.to_minute(event.at)} " + one_line(
        " ".join(str(fact) for fact in facts if fact), 160
    )


def _outcome(about: schema.Payload) -> str | None:
    if isinstance(about, schema.TaskEvent):
        return about.status
    if isinstance(about, schema.DeliveryObserved):
        return f"{about.kind} {about.outcome}"
    if isinstance(about, schema.ItemClosed | schema.CheckObserved):
        return about.outcome
    return f"exit {about.exit_code}" if isinstance(about, schema.CheckFinished) else None
