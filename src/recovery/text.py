"""Making users' text safe to store and to show."""

import os

# C0 and C1 controls drive terminals; the bidirectional overrides reorder what a reader sees.
CONTROLS = (*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_SPELLED_OUT = {
    code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
    for code in CONTROLS
    if chr(code) not in "\n\t"
}


def storable(text: str) -> str:
    """Spell out lone surrogates and undecodable bytes, which UTF-8 cannot hold."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()


def visible(text: str) -> str:
    """Spell out control characters, so that they are shown and never acted on."""
    # Many times quicker than `translate`.
    if text.isprintable() or text.replace("\n", " ").isprintable():
        return text
    return text.replace("\r\n", "\n").translate(_SPELLED_OUT)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def one_line(text: str, limit: int | None = None) -> str:
    is_plain = text.isprintable() and "  " not in text  # Then its only white space is spaces.
    line = text.strip() if is_plain else visible(" ".join(text.split()))
    return line if limit is None else clip(line, limit)


def excerpt(text: str, limit: int) -> str:
    """Shorten a text to both its ends, because a request often follows a long paste."""
    if len(text) <= limit:
        return text
    tail = limit // 3
    return f"{text[: limit - tail - 3]} … {text[-tail:]}"


def fenced(text: str) -> str:
    """Return a Markdown code block that nothing in `text` can close."""
    fence = "```"
    while fence in text:
        fence += "`" * (len(fence) // 2)
    return f"{fence}text\n{text}\n{fence}"


def quoted(text: str) -> str:
    return f'"{text}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str], limit: int = 5) -> str:
    shown = ", ".join(one_line(name, 80) for name in names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"


def escape_markdown(line: str) -> str:
    """Escape images and HTML in a line of Markdown, and leave the rest readable."""
    if "<" not in line and "![" not in line:
        return line
    return line.replace("\\", "\\\\").replace("`", "\\`").replace("<", "\\<").replace("![", "!\\[")


def unescape_markdown(line: str) -> str:
    if "\\<" not in line and "!\\[" not in line:
        return line
    return "\\".join(
        part.replace("\\`", "`").replace("\\<", "<").replace("!\\[", "![")
        for part in line.split("\\\\")
    )


def can_be_a_path(text: str) -> bool:
    """Return whether the system takes it for one. JSON can hold a NUL or half a character."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False


def home_parts() -> list[str]:
    """Return the names on the way to the home folder; none if it is too short to look for."""
    home = os.path.expanduser("~").rstrip("/\\")
    return home.replace("\\", "/").split("/") if len(home) >= 4 else []


def without_home(text: str, home: list[str]) -> str:
    """Return the text with the home folder written `~`, in any of its spellings."""
    if not home or home[-1] not in text:
        return text
    import re

    parts = map(re.escape, home)
    spelled = r"(?:/|\\{1,2})".join(parts)
    return re.sub(rf"(?:(?<=file://)|(?<![\w.~-])){spelled}(?![\w-]|\.\w)", "~", text)
