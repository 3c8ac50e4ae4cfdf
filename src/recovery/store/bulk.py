"""Reading and checking events with pydantic's JSON code, which repays its import on a long log.

Whatever these functions do not accept goes to `core.events`, which has the last word.
"""

from hashlib import sha256

from pydantic_core import from_json, to_json

from recovery.core.events import STRUCTURAL, Event, event_from, parse_event
from recovery.jsonio import Json


def parse_quickly(line: bytes) -> Event | None:
    """Return what `parse_event` does."""
    try:
        fields = from_json(line, cache_strings="keys")
    except ValueError:
        return parse_event(line)
    return event_from(fields) if type(fields) is dict else None


def is_surely_intact(event: Event) -> bool:
    """Return True if it matches its hash and its digest. False may mean only another spelling."""
    hashed: Json = {}
    text: Json = {}
    for key, value in sorted(event.data.items()):
        (hashed if key in STRUCTURAL else text)[key] = value
    place = (event.v, event.seq, event.at, event.type, event.host, event.session, event.more)
    try:
        body = sha256(to_json((*place, hashed, event.digest))).hexdigest()
        digest = sha256(event.salt.encode() + to_json(text)).hexdigest()
        link = sha256((event.prev + body).encode()).hexdigest()
    except ValueError:
        return False
    return digest == event.digest and link == event.hash
