"""Reading text files as people's editors save them."""

import codecs
import re

from recovery.errors import Refusal

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Undecodable(Refusal):
    """The bytes are not Unicode text. Legacy code pages are named, never guessed at."""


def unicode_encoding(raw: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return encoding
    even, odd = raw[0:2000:2].count(0), raw[1:2000:2].count(0)
    if max(even, odd) > len(raw[:2000]) // 20 and min(even, odd) * 4 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def decode(raw: bytes, encoding: str | None = None) -> str:
    """The text with plain line ends and no byte-order mark."""
    try:
        text = raw.decode(encoding or unicode_encoding(raw))
    except UnicodeError as error:
        cause = f"it is not valid {encoding}" if encoding else _name_the_encoding(raw)
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Undecodable(f"{cause} (line {line})") from error
    if "\0" in text:
        raise Undecodable("it holds NUL bytes, so it is not text in a known encoding")
    return re.sub(r"\r{1,2}\n|\r", "\n", text.replace("\ufeff", ""))


def _name_the_encoding(raw: bytes) -> str:
    if unicode_encoding(raw) != "utf-8":
        return f"it is damaged {unicode_encoding(raw).upper()}"
    # Whole words of high bytes mean a non-Latin script; lone ones mean accents.
    likely = (
        "Windows-1251 (cp1251)" if re.search(rb"[\xc0-\xff]{4}", raw) else "Windows-1252 (cp1252)"
    )
    return f"its encoding is not UTF-8; it looks like {likely} or another legacy code page"
