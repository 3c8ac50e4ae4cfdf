"""Secrets known by their shape alone, on a line that speaks of logging in or of keys."""

from __future__ import annotations

from recovery.quick_start import re
from recovery.redact import values
from recovery.redact.scan import positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

_OF_PASSWORDS = (
    *("passw", "passphrase", "pwd", "login", "log in", "logon", "sign in", "cred", "secret"),
    *("userlist", "wifi", "wi-fi", "unlock"),
    *("парол", "логин", "contraseña", "senha", "mot de passe", "密码"),
)
_OF_KEYS = ("token", "key", "auth", "токен", "ключ")
TRIGGERS = (*_OF_PASSWORDS, *_OF_KEYS)
# These look generated, and are meant to be seen.
_PUBLIC = (
    r"(?i)public|pub_?key|\bpk_|ssh-(?:rsa|ed)|ecdsa-|sha(?:1|256|384|512)[-:]|h1:|fingerprint"
    r"|integrity|base64,|site.?key|publishable|idempoten|page.?token|next.?token|nonce"
    r"|cursor"
)
_AN_ID = (
    r"(?i)(?:\bid|[_-]id|(?-i:Id|ID)|kid|sid|arn\S*|name|request|trace|commit|hash|etag)\W{0,4}$"
)
_WORD = r"""(?<![^\s"'`=:,;|(\[>/])[^\s"'`=:,;|()\[\]<>{}/\\]{8,200}+(?![(/\\<\[])"""
_REACH = 120
# A file of credentials names itself on one line, and has them on the next few.
_LINES_BELOW = 3


def secrets_near_a_cue(text: str, lowered: str) -> Spans:
    for cues, kind in ((_OF_PASSWORDS, "password"), (_OF_KEYS, "token")):
        present = filter(lowered.__contains__, cues)
        places = sorted([place for cue in present for place in positions(lowered, cue)])
        end = 0
        for place in places:
            if place < end:
                continue
            start = max(end, place - _REACH, text.rfind("\n", max(0, place - _REACH), place) + 1)
            below = _LINES_BELOW if kind == "password" else 1
            lines = text[place : place + _REACH].split("\n")[: 1 + below]
            end = place + len("\n".join(lines))
            if not all(map(_is_plain, text[start:end].split())):
                yield from _in_window(text, start, end, kind)


def _is_plain(word: str) -> bool:
    """Return whether it cannot be one, without the cost of compiling a pattern."""
    bare = word.strip(".,:;!?()\"'")
    return len(word) < 8 or (bare.isalpha() and (bare[1:].islower() or bare.isupper()))


def _in_window(text: str, start: int, end: int, kind: str) -> Spans:
    for found in re.compile(_WORD).finditer(text, start, end + 200):
        if found.start() >= end:
            return
        word = found[0].rstrip(".")
        if not word or (word.islower() and word.isalpha()) or values.is_talked_about(word):
            continue
        is_password = kind == "password" and word[0].isupper() and values.is_made_by_a_person(word)
        if not (is_password or _is_plainly_generated(word, 10 if kind == "password" else 16)):
            continue
        before = text[max(0, found.start() - 60) : found.start()].rpartition("\n")[2]
        is_in_path = before.endswith("/") or re.search(r"\S/\S*:$", before)
        is_public = re.search(_AN_ID, before) or re.search(_PUBLIC, before + word)
        if not (is_in_path or is_public or values.names_no_secret(word)):
            yield found.start(), found.start() + len(word), kind


def _is_plainly_generated(word: str, shortest: int) -> bool:
    is_prefixed_id = re.match(r"[a-z]{2,8}[_-]|.*\.\w{2,4}$|.*(?:_[a-z]{3,}|[A-Z]{6})", word)
    return len(word) >= shortest and values.is_generated(word) and not is_prefixed_id
