"""Taking sessions out of later briefs.

Return those that a brief could still have shown.
"""

from recovery.core import schema
from recovery.core.actor import Actor
from recovery.core.recorder import Recorder
from recovery.core.sessions import Session
from recovery.errors import Refusal


def dismiss(recorder: Recorder, session_id: str | None) -> list[Session]:
    """Take a session, known by the start of its id, or else all, out of later briefs."""
    found = [
        s for s in recorder.state.sessions.values() if (s.id or "").startswith(session_id or "")
    ]
    shown = [session for session in found if session.first_prompt_seq]
    if session_id is None:
        recorder.record(schema.BriefDismissed())
        return shown
    found = [session for session in found if session.id == session_id] or found
    if not found or not session_id:
        raise Refusal(
            f"No recent session starts with {session_id!r}. See them with: recover resume --json"
        )
    if len({session.id for session in found}) > 1:
        raise Refusal(f"{len(found)} sessions start with {session_id}. Give more of the id.")
    for session in found:
        recorder.record(schema.BriefDismissed(target=Actor(session.host, session.id).key))
    return [session for session in shown if session.id == found[0].id]
