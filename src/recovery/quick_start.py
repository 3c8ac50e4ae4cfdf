"""Stand-ins for standard modules that take longer to import than a hook takes to run.

`json`, `hashlib` and `signal` wrap private C modules, which are used here directly. Each has its
public fallback, and tests/test_quick_start.py holds the two to the same results. `re` and
`datetime` are imported when they are first used.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import datetime
    import re
    import signal
    from collections.abc import Callable
    from typing import Any

__all__ = ["datetime", "json_encoder", "parse_json", "re", "sha1_hex", "sha256_hex", "signal"]

# From this many bytes on, hashlib repays its import.
_LARGE = 200_000


def _private(*names: str) -> Any:
    """Return the first of these modules that exists; None if none does."""
    for name in names:
        try:
            return __import__(name)
        except ImportError:
            continue
    return None


class _ImportedOnUse:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        setattr(self, attribute, value := getattr(__import__(self._name), attribute))
        return value


if not TYPE_CHECKING:
    datetime, re = _ImportedOnUse("datetime"), _ImportedOnUse("re")
    signal = _private("_signal", "signal")


class _ScannerSettings:
    """What `_json.make_scanner` reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_int, parse_float, parse_constant = int, float, float


def _scanner() -> Callable[[str, int], tuple[object, int]] | None:
    try:
        scan: Callable[[str, int], tuple[object, int]] = _json.make_scanner(_ScannerSettings)
    except (AttributeError, TypeError):
        return None
    return scan


_json = _private("_json")
_scan = _scanner()


def parse_json(raw: bytes | bytearray | str) -> object:
    """Return what `json.loads` does. It is imported only for what is not plain, whole UTF-8."""
    if _scan:
        try:
            text = raw if isinstance(raw, str) else raw.decode()
            value, end = _scan(text, 0)
            if not text[end:].strip(" \t\r\n"):
                return value
        # To raise its own error the scanner needs `json`, and without it raises SystemError.
        except (ValueError, StopIteration, SystemError):
            pass
    import json

    return json.loads(raw)


def json_encoder(sort_keys: bool = False, is_compact: bool = True) -> Callable[[object], str]:
    """Return a function like `json.dumps`. Compact JSON has no spaces and no needless escapes."""
    comma, colon = (",", ":") if is_compact else (", ", ": ")
    try:
        quote = _json.encode_basestring if is_compact else _json.encode_basestring_ascii
        encode = _json.make_encoder(
            None, _refuse, quote, None, colon, comma, sort_keys, False, True
        )
    except (AttributeError, TypeError):
        import json

        return json.JSONEncoder(
            separators=(comma, colon), sort_keys=sort_keys, ensure_ascii=not is_compact
        ).encode
    return lambda value: "".join(encode(value, 0))


def _refuse(value: object) -> None:
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


class _Hash:
    """Uses the private module until so much is hashed that hashlib's quicker code pays."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._hashed = 0
        self._public: Any = None

    def hex(self, content: bytes) -> str:
        new = self._public or self._choose(len(content))
        digest: str = new(content, usedforsecurity=False).hexdigest()
        return digest

    def _choose(self, size: int) -> Any:
        self._hashed += size
        if self._hashed < _LARGE and (module := _private_hash(self._name)):
            return getattr(module, self._name)
        self._public = getattr(__import__("hashlib"), self._name)
        return self._public


sha1_hex, sha256_hex = _Hash("sha1").hex, _Hash("sha256").hex


def _private_hash(name: str) -> Any:
    return _private("_sha2" if name == "sha256" and sys.version_info >= (3, 12) else f"_{name}")
