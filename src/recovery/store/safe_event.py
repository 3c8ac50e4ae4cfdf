"""Redacting an event. The writer and the spool take nothing else."""

from recovery.core.events import Event
from recovery.store.settings import Settings
from recovery.text import storable

LONGEST_TEXT = 16 * 1024 * 1024


class SafeEvent(Event):
    """An event whose text is redacted and fit to store. Only this module makes one."""

    @property
    def noun(self) -> str:
        """What a message to the user calls it."""
        return "prompt" if self.type == "prompt" else "event"


def redact_event(event: Event, settings: Settings) -> SafeEvent:
    """Return a copy with its text redacted and, past the limit, clipped."""
    safe = _copy_of(event)
    tally = dict(event.payload.redacted or {})
    was_clipped, is_clipped = event.payload.clipped, False

    def rewrite(text: str) -> str:
        nonlocal is_clipped
        # Redacted first, so that a secret is never cut into a half that no rule knows.
        text = settings.redact(storable(text), tally)
        if (
            was_clipped
            or len(text) * 4 <= LONGEST_TEXT
            or len(raw := text.encode()) <= LONGEST_TEXT
        ):
            return text
        is_clipped = True
        kept = raw[:LONGEST_TEXT].decode(errors="ignore")
        return f"{kept}\n[CLIPPED: {len(raw) - LONGEST_TEXT:,} more bytes were not kept]"

    safe.rewrite_text(rewrite)
    if tally:
        safe.payload.redacted = tally
    if is_clipped:
        safe.payload.clipped = True
    return safe


def redact_spooled(event: Event, settings: Settings) -> SafeEvent:
    """Apply the configured patterns, which its hook may not have been able to read.

    The built-in rules were applied before it was spooled.
    """
    return redact_event(event, settings) if settings.redact_patterns else _copy_of(event)


def _copy_of(event: Event) -> SafeEvent:
    return SafeEvent(event.type, event.at, event.host, event.session, event.data)
