"""Writing JSON compactly or canonically, and reading foreign JSON of any shape.

Modules on the light hook path spell out `TYPE_CHECKING = False`, as here, because importing
`typing` costs half a bare interpreter start.
"""

from recovery.quick_start import json_encoder, parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict

compact = json_encoder()
canonical = json_encoder(sort_keys=True)


def parse_object(raw: bytes | bytearray | str) -> Json | None:
    """Return the JSON object in `raw`, or None if it holds anything else."""
    if not raw:  # As from a missing file. Failing to parse it would import `json`.
        return None
    try:
        value = parse_json(raw)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def dig(value: object, *keys: str) -> object:
    """Return the value that the keys lead to in foreign JSON; None if it has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def list_at(value: object, *keys: str) -> list[object]:
    """Return the list that these keys lead to; an empty one if they lead to anything else."""
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def first_text(value: object, *keys: str) -> str | None:
    """Return the first non-empty string under one of these keys."""
    for key in keys:
        if isinstance(found := dig(value, key), str) and found:
            return found
    return None
