"""Secrets known only by the label beside them: `DB_PASSWORD=…`, `"token": "…"`, `пароль: …`.

The same labels fill ordinary code and talk about passwords, so the value decides. The more a
line looks like config, the less is asked of the value.
"""

from __future__ import annotations

import re

from recovery.redact import values
from recovery.redact.scan import positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

_TRIGGERS = (
    "pass",
    "pw",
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
_PASSWORD_ENDINGS = (
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "_pass",
    "_pwd",
    "_pw",
    "secret",
)
_PASSWORD_WORDS = ("пароль", "пароля", "паролем", "pwd", "pw", "requirepass")
_TOKEN_ENDINGS = ("token", "credential", "credentials", "_auth", "key_base", "secret_value")
_TOKEN_WORDS = ("auth", "pass", "секрет", "токен", "токена", "токеном", "ключ", "ключа", "ключом")
_KEY_QUALIFIERS = (
    *("api", "access", "secret", "private", "signing", "encryption", "license", "licence"),
    *("master", "auth", "app", "account", "client", "service", "subscription", "admin", "jwt"),
)

# Only this much of a value is judged, which bounds the cost of each label.
_JUDGED = 120
_CLOSING = ".,;:)]}\\"
_VALUE = (
    r"""(?:\\?(?P<quote>["'`«])(?P<quoted>[^\n]{1,500}?)\\?(?:(?P=quote)|»)"""
    rf"""|(?:\\?["'])??(?P<bare>(?<!["'])[^\s"'`]{{1,{_JUDGED}}}|[^\s"'`]{{{_JUDGED}}}))"""
)
_ASSIGNED = (
    r"""[\\"'\]*]{0,3}(?:,?\s{0,40}["']?[Vv]alue["']?)?"""
    r"(?P<sign>(?:: ?str)?[ \t]{0,20}(?:=>|:=|=(?!=)|:(?!:))\*{0,2}[ \t]{0,20}|>)"
    r"""(?:[bu](?=["'])|[>|][+-]?\r?\n[ \t]{1,40})?"""
)
_WORD = r"(?: [^\s=:]{1,30})"
_SPOKEN = (
    rf"(?:{_WORD}{{0,4}}?(?: is now| is| was| это| теперь| [—–-]|:)"
    rf"|(?: (?:for|of|on){_WORD}{{1,3}}?)? to| на)\s{{1,3}}"
)
# Russian needs no verb: `токен бота X`, `пароль для стенда X`.
_BESIDE = r"(?: (?:для|от|к) [а-яё]{3,30}(?: [а-яё]{3,30}){0,2}| [а-яё]{3,30}[аы])? "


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
            elif kind and (span := _value_before(text, start)):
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
    label, before = text[label_start:label_end], text[max(0, label_start - 40) : label_start]
    for joint in (_ASSIGNED, _SPOKEN, _BESIDE):
        found = re.compile(joint + _VALUE).match(text, label_end)
        if not found:
            continue
        sign = found["sign"] if joint is _ASSIGNED else None
        group = "quoted" if found["quote"] else "bare"
        value = found["quoted"] or _trimmed(found["bare"], before, sign == "=" and label.isupper())
        start = found.start(group)
        end = start + len(value)
        if values.names_no_secret(value):
            continue
        if kind == "token":
            is_secret = _is_token(value, label, sign)
        elif found["quote"]:
            is_secret = _is_quoted_password(value, label, sign)
        else:
            ends_line = text[end : end + 1] in ("", "\n", "\r")
            is_secret = _is_bare_password(value, label, sign, before, ends_line)
        if is_secret:
            bare = found["bare"] or ""
            is_cut = len(bare) == _JUDGED and not bare[len(value) :].strip(_CLOSING)
            rest = re.compile(r"""[^\s"'`]*""").match(text, end) if is_cut else None
            return start, rest.end() if rest else end
    return None


def _value_before(text: str, label_start: int) -> tuple[int, int] | None:
    """Return the span of X in `use X as the password`."""
    if not text.endswith((" as the ", " as my ", " as a "), 0, label_start):
        return None
    pattern = re.compile(r"""[\s"'`]([^\s"'`]+)["'`]? as \w+ \Z""")
    found = pattern.search(text, max(0, label_start - _JUDGED), label_start)
    is_secret = found and not values.names_no_secret(found[1])
    return found.span(1) if found and is_secret and values.is_spoken_password(found[1]) else None


def _is_quoted_password(value: str, label: str, sign: str | None) -> bool:
    """Judge a quoted value. `sign` is None where words join it to its label."""
    if sign is None:
        return values.is_spoken_password(value) or label.startswith("--")
    return values.is_quoted_password(value)


def _is_bare_password(
    value: str, label: str, sign: str | None, before: str, ends_line: bool
) -> bool:
    if sign is None:
        return values.is_spoken_password(value)
    opens_line = not before.rpartition("\n")[2].strip(" \t-")
    is_setting = ends_line and (sign.startswith(":") or (opens_line and sign == "="))
    is_parameter = sign == "=" and (label.isupper() or before.endswith(("?", "&", ";")))
    return values.is_bare_password(value, is_parameter or label.startswith("--"), is_setting)


def _is_token(value: str, label: str, sign: str | None) -> bool:
    """Return whether the value beside a token's label is a secret.

    One that a person made up is short, so what would pass for a password counts too.
    """
    is_variable = label.isupper() and label.endswith(("TOKEN", "API_KEY", "SECRET_KEY"))
    if values.is_token(value, is_variable and sign == "="):
        return True
    is_test_result = label == "PASS" or value.isdigit()
    is_short = 7 <= len(value) < 16 and value.isascii()
    return is_short and not is_test_result and values.is_spoken_password(value)


def _trimmed(value: str, before: str, is_environment: bool) -> str:
    """Return the value without what belongs to the sentence, URL or markup around it."""
    value = value.partition("</")[0].partition("\\n")[0]
    if before.endswith(("?", "&", ";")):
        value = value.partition(";" if before[-1] == ";" else "&")[0]
    return value if is_environment else value.rstrip(_CLOSING)
