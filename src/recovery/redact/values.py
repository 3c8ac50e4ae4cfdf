"""Whether the value beside a label is a secret, or just code and talk."""

import re

from recovery.redact.scan import is_placeholder, looks_random

_NOT_VALUES = frozenset(
    {"none", "null", "true", "false", "undefined", "string", "bytes", "bool", "optional"}
    | {"required", "empty", "password", "passwd", "secret", "token", "text", "hidden"}
)
# Words with digits that follow "password" in a sentence without being one.
_TALKED_ABOUT = "|".join(
    (
        r"(?i:sha|md5|argon|pbkdf|bcrypt|scrypt|base|utf|aes|oauth)[\w.-]{0,8}(?:-\w+\??)?",
        r"\d+-[a-z]+",  # A size.
        r"[\w./@-]+\.[a-z]{2,4}(?::\d+)?",  # A file, a host or an address.
        r"[A-Za-z-]*\d+(?:\.\d+)+",  # A version.
        r"\(?[A-Z]{2,10}-\d+",  # A ticket.
    )
)


def names_no_secret(value: str) -> bool:
    return len(value) < 4 or is_placeholder(value) or value.lower() in _NOT_VALUES


def _is_code(value: str) -> bool:
    """Return whether it is a call, an index, an attribute chain, a snake_case name or a path."""
    if value.startswith(("/", "./", "~/", "(", "[", "{", "http://", "https://")):
        return not (
            value[0] == "/" and len(value) >= 30 and looks_random(value) and "." not in value
        )
    name = value.partition("(")[0].partition("[")[0]
    parts = name.replace("->", ".").replace("::", ".").replace("_", ".").strip(".").split(".")
    is_wordy = all(len(part) < 24 and part.rstrip("0123456789").isalpha() for part in parts)
    if name != value:
        return is_wordy and not any(sign in value for sign in "!@#$^&")
    has_year = parts[0].istitle() and parts[0][-2:].isdigit() and "." not in value
    return is_wordy and len(parts) > 1 and not parts[-1][-1].isdigit() and not has_year


def is_token(value: str, is_plainly_secret: bool) -> bool:
    if " " in value or _is_code(value) or not value.isascii():
        return False
    if is_plainly_secret:
        return len(value) >= 8
    is_name = re.fullmatch(r"[a-z]+(?:-[a-z]+)+-\d+", value) or re.fullmatch(_TALKED_ABOUT, value)
    return len(value) >= 12 and looks_random(value) and not is_name


def _has_variety(value: str) -> bool:
    has_sign = any(sign in value.rstrip("!?") for sign in "!@#$%^&*+?")
    is_pin = value.isdigit() and len(value) >= 6
    return looks_random(value) or is_pin or (has_sign and any(map(str.isalpha, value)))


def is_quoted_password(value: str) -> bool:
    is_message = " " in value and ("password" in value.lower() or value[0].isupper())
    return (
        not is_message
        and value == value.strip()
        and any(map(str.isalnum, value))
        and value[0] not in ",)"
    )


def is_bare_password(value: str, is_plainly_secret: bool, is_setting: bool) -> bool:
    if value.startswith(("/", "./", "~/")) and _is_code(value):
        return False
    if is_plainly_secret:
        return True
    is_name = "password" in value.lower() and not _has_variety(value)
    return not _is_code(value) and not is_name and (is_setting or _has_variety(value))


def is_spoken_password(value: str) -> bool:
    return (
        len(value) >= 6
        and " " not in value
        and _has_variety(value)
        and not re.fullmatch(_TALKED_ABOUT, value)
        and not _is_code(value)
    )
