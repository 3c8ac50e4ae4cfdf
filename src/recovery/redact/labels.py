"""Secrets known only by the label beside them: `DB_PASSWORD=…`, `"token": "…"`, `пароль: …`.

The same labels fill ordinary code and talk about passwords, so the value decides. The more a
line looks like config, the less is asked of the value.
"""

from __future__ import annotations

import re

from recovery.redact.scan import is_stand_in, looks_random, positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

_TRIGGERS = (
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "credential",
    "auth",
    "парол",
    "секрет",
    "токен",
    "ключ",
)
_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "_pass", "_pwd", "secret")
_PASSWORD_WORDS = ("пароль", "пароля", "паролем", "pwd", "requirepass")
_TOKEN_ENDINGS = ("token", "credential", "credentials", "_auth", "key_base", "secret_value")
_TOKEN_WORDS = ("auth", "pass", "секрет", "токен", "токена", "токеном", "ключ", "ключа", "ключом")
_KEY_QUALIFIERS = (
    *("api", "access", "secret", "private", "signing", "encryption", "license", "licence"),
    *("master", "auth", "app", "account", "client", "service", "subscription", "admin", "jwt"),
)
_NOT_VALUES = frozenset(
    {"none", "null", "true", "false", "undefined", "string", "bytes", "bool", "optional"}
    | {"required", "empty", "password", "passwd", "secret", "token", "text", "hidden"}
)

_VALUE = (
    r"""(?:\\?(?P<quote>["'`«])(?P<quoted>[^\n]{1,500}?)\\?(?:(?P=quote)|»)"""
    r"""|(?P<bare>[^\s"'`]{1,500}))"""
)
_ASSIGNED = (
    r"""[\\"'\]*]{0,3}"""
    r"(?P<sign>(?:: ?str)?[ \t]{0,20}(?:=>|:=|=(?!=)|:(?!:))\*{0,2}[ \t]{0,20}|>)"
    r"""(?:[bu](?=["']))?"""
)
_SPOKEN = r"(?: [^\s=:]{1,30}){0,4}?(?: is now| is| was| to| это| теперь| [—–-]|:)\s{1,3}"


def labelled_secrets(text: str, lowered: str) -> Spans:
    for trigger in _TRIGGERS:
        if trigger not in lowered:
            continue
        seen_until = 0
        for position in positions(lowered, trigger):
            if position < seen_until:
                continue
            start, seen_until = _word_around(text, position)
            kind = _kind_of(text[start:seen_until], lowered[max(0, start - 16) : start])
            if kind and (span := _value_after(text, start, seen_until, kind)):
                seen_until = span[1]
                yield *span, kind


def _word_around(text: str, position: int) -> tuple[int, int]:
    start, end = position, position
    while start > max(0, position - 60) and (text[start - 1].isalnum() or text[start - 1] in "_-"):
        start -= 1
    while end < min(len(text), position + 60) and (text[end].isalnum() or text[end] in "_-"):
        end += 1
    return start, end


def _kind_of(label: str, preceding: str) -> str | None:
    name = label.lower().replace("-", "_").rstrip("0123456789_")
    for stage in ("_prod", "_dev", "_test", "_staging", "_old", "_new"):
        name = name.removesuffix(stage)
    if name.endswith(_PASSWORD_ENDINGS) or name in _PASSWORD_WORDS:
        return "password"
    if name.endswith(_TOKEN_ENDINGS) or name.rpartition("_")[2] in _TOKEN_WORDS:
        return "token"
    if name.endswith("key"):
        qualifier = (preceding if name == "key" else name[:-3]).rstrip("_ .")
        if qualifier.endswith(_KEY_QUALIFIERS) or (label.isupper() and "public" not in name):
            return "token"
    return None


def _value_after(text: str, label_start: int, label_end: int, kind: str) -> tuple[int, int] | None:
    label = text[label_start:label_end]
    for joint in (_ASSIGNED, _SPOKEN, " "):
        found = re.compile(joint + _VALUE).match(text, label_end)
        if not found:
            continue
        group = "quoted" if found["quote"] else "bare"
        is_environment = joint is _ASSIGNED and found["sign"] == "=" and label.isupper()
        value = (
            found[group]
            if found["quote"]
            else _trimmed(found[group], text[label_start - 1 : label_start], is_environment)
        )
        if len(value) < 4 or is_stand_in(value) or value.lower() in _NOT_VALUES:
            continue
        end = found.start(group) + len(value)
        if kind == "token":
            is_secret = _is_token(
                value, is_environment and label.endswith(("TOKEN", "API_KEY", "SECRET_KEY"))
            )
        elif joint is not _ASSIGNED:
            is_secret = _is_spoken_password(
                value, bool(found["quote"]), is_flag=label.startswith("--")
            )
        elif found["quote"]:
            is_secret = _is_quoted_password(value)
        else:
            opens_line = (
                not text[max(0, label_start - 40) : label_start].rpartition("\n")[2].strip(" \t-")
            )
            ends_line = text[end : end + 1] in ("", "\n", "\r")
            sign = found["sign"]
            is_setting = ends_line and (sign.startswith(":") or (opens_line and sign == "="))
            is_secret = _is_bare_password(
                value, is_environment or label.startswith("--"), is_setting
            )
        if is_secret:
            return found.start(group), end
    return None


def _trimmed(value: str, before_label: str, is_environment: bool) -> str:
    """Drops what belongs to the sentence, query string, markup or connection string around it."""
    value = value.partition("</")[0].partition("\\n")[0]
    if before_label in ("?", "&", ";"):
        value = value.partition(";" if before_label == ";" else "&")[0]
    return value if is_environment else value.rstrip(".,;:)]}\\")


def _is_code(value: str) -> bool:
    """A call, an index, an attribute chain, a snake_case name or a path."""
    if value.startswith(("/", "./", "~/", "(", "[", "{", "http://", "https://")):
        return not (
            value[0] == "/" and len(value) >= 30 and looks_random(value) and "." not in value
        )
    name = value.partition("(")[0].partition("[")[0]
    parts = name.replace("->", ".").replace("::", ".").replace("_", ".").strip(".").split(".")
    is_wordy = all(len(part) < 24 and part.rstrip("0123456789").isalpha() for part in parts)
    if name != value:
        return is_wordy and not any(sign in value for sign in "!@#$^&")
    return is_wordy and len(parts) > 1 and not parts[-1][-1].isdigit()


def _is_token(value: str, is_plainly_secret: bool) -> bool:
    if " " in value or _is_code(value) or not value.isascii():
        return False
    return len(value) >= 8 if is_plainly_secret else len(value) >= 12 and looks_random(value[:200])


def _has_variety(value: str) -> bool:
    has_sign = any(sign in value.rstrip("!?") for sign in "!@#$%^&*+?")
    is_pin = value.isdigit() and len(value) >= 6
    return looks_random(value) or is_pin or (has_sign and any(map(str.isalpha, value)))


def _is_quoted_password(value: str) -> bool:
    is_message = " " in value and ("password" in value.lower() or value[0].isupper())
    return (
        not is_message
        and value == value.strip()
        and any(map(str.isalnum, value))
        and value[0] not in ",)"
    )


def _is_bare_password(value: str, is_plainly_secret: bool, is_setting: bool) -> bool:
    if value.startswith(("/", "./", "~/")) and _is_code(value):
        return False
    if is_plainly_secret:
        return True
    is_name = "password" in value.lower() and not _has_variety(value)
    return not _is_code(value) and not is_name and (is_setting or _has_variety(value))


def _is_spoken_password(value: str, is_quoted: bool, is_flag: bool) -> bool:
    if is_flag and is_quoted:
        return True
    is_term = value.lower().startswith(
        ("sha", "md5", "argon", "pbkdf", "base", "utf", "aes", "oauth")
    )
    return (
        len(value) >= 6
        and " " not in value
        and _has_variety(value)
        and not (is_term and len(value) < 14)
        and not _is_code(value)
    )
