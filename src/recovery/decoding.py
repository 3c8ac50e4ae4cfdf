"""Turning the bytes of a user's file or a host's payload into text.

The encoding is the one that `json.loads` would take: UTF-8, UTF-16 or UTF-32. A code page is
refused, because libraries that guess one misread some files in silence.
"""

import re
from collections.abc import Callable
from json import detect_encoding

from recovery.errors import Refusal

NOT_UNICODE = (
    "is not UTF-8 or UTF-16. It may be in a Windows code page such as cp1252 or cp1251: "
    "save it as UTF-8"
)


class Undecodable(Refusal):
    """The bytes are not text in the expected encoding."""


def to_text(raw: bytes, errors: str = "strict", encoding: str | None = None) -> str:
    """Return the text as it is. `errors` is as for `bytes.decode`."""
    try:
        return raw.decode(encoding or detect_encoding(raw), errors)
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"is not valid {encoding}" if encoding else NOT_UNICODE
        raise Undecodable(f"line {line} {cause}") from error


def decode(raw: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """Return a file's text, with plain line ends and no byte-order marks."""
    text = to_text(raw, errors, encoding)
    if "\0" in text and errors == "strict":
        raise Undecodable("it holds NUL bytes, so it is not text in a known encoding")
    return re.sub(r"\r{1,2}\n|\r", "\n", text.replace("\ufeff", ""))


def wide_encoding(raw: bytes) -> str | None:
    """Return `UTF-16` or `UTF-32` for a file in one, which cannot be edited in place as UTF-8."""
    encoding = detect_encoding(raw)
    return None if encoding.startswith("utf-8") else encoding[:6].upper()


def rewrite_bytes(raw: bytes, rewrite: Callable[[str], str], encoding: str | None = None) -> bytes:
    """Return the bytes with their text rewritten. Those that do not decode stay as they are."""
    try:
        text = to_text(raw, "surrogateescape", encoding)
        changed = rewrite(text)
        return (
            raw
            if changed == text
            else changed.encode(encoding or detect_encoding(raw), "surrogateescape")
        )
    except (Undecodable, UnicodeError):
        return raw
