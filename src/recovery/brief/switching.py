"""The commands that a brief offers for going on: in the same agent, or in another."""

import re

from recovery.brief.model import Observed
from recovery.core.actor import is_window
from recovery.core.sessions import Session
from recovery.hosts import HOST_NAMES, all_hosts, host_named
from recovery.hosts.clients import find_client

_RATE_LIMIT = (
    r"(?i)\b429\b|rate.?limit|too many requests|quota|resource.exhausted|usage.(?:limit|exceeded)"
    r"|limit (?:reached|exceeded)|(?:hit|reached) your [\w -]{0,30}limit"
)
# A full context window is no reason to change agent.
_CONTEXT_LIMIT = r"(?i)\b(?:context|output|length)(?: \w+)? limit"


def resume_command(session: Session) -> str | None:
    """Return the host's own command that reopens a session."""
    template = host_named(session.host).agent.resume_command if session.host in HOST_NAMES else None
    return (
        template.format(session.id)
        if template and session.id and not is_window(session.id)
        else None
    )


def switch_offer(observed: list[Observed]) -> str | None:
    """Return how to go on in another agent, if the latest session's last turn met a rate limit."""
    last = observed[0] if observed else None
    if last is None or last.ended != "failed":
        return None
    if not re.search(_RATE_LIMIT, re.sub(_CONTEXT_LIMIT, "", last.cause or "")):
        return None
    names = [host.name for host in all_hosts() if host.name != last.host and find_client(host)]
    others = f" (or {', '.join(names[1:])})" if names[1:] else ""
    return f"recover continue {names[0] if names else 'HOST'}{others}"
