"""Judging a value by its shape: is it a secret, or just code and talk?"""

from recovery.quick_start import re
from recovery.redact.scan import is_placeholder, looks_random

_NOT_VALUES = frozenset(
    {"none", "null", "true", "false", "undefined", "string", "bytes", "bool", "optional"}
    | {"required", "empty", "password", "passwd", "secret", "token", "text", "hidden"}
    | {"redacted", "filtered", "masked", "removed", "pass", "boolean", "number", "unknown"}
    | {"пароль", "passwort", "senha", "contraseña", "wachtwoord"}
)
# Words with digits that follow "password" in a sentence without being one.
_TALKED_ABOUT = "|".join(
    (
        r"(?i:hmac|sha|md5|argon|pbkdf|bcrypt|scrypt|base|utf|aes|oauth|rsa|ed25519|[hre]s\d{3}"
        r"|x509|pkcs|ecdsa|secp|chacha|tls|fido)[\w.-]{0,10}(?:-\w+\??)?",
        r"\d+-[a-z]+",  # A size.
        r"[\w./@+-]+\.[a-z]{2,4}(?::\d+)*",  # A file, a host or an address.
        r"[\^~]?[\w:@-]*\d+(?:\.\d+)+(?:[-+][\w.]+)?",  # A version.
        r"\(?[A-Z]{2,10}-\d+|[A-Z]{1,6}\d{3,7}",  # A ticket, or an error's code.
        r"\(?0x[0-9A-Fa-f]{2,8}",  # A status.
        r"\d{4}-\d\d-\d\d[\w:.+-]*",
        # A type.
        r"[&*]?(?:Big)?(?:Uint|Int|Float|Bytes|[uif])\d{1,3}(?:Array)?|\w*(?:Error|Exception)",
        r"[Tt]est[A-Z_][\w/]*",
    )
)
_SIGNS = "!@#$%^&*+?"
_WORD_ENDINGS = (
    *("ed", "ing", "ly", "ble", "ion", "ive", "ous", "al", "ent", "ant", "ect", "ory", "ary"),
    *("ure", "ess", "ful", "ic", "ate", "ity", "nce", "ncy", "ions", "ents", "ies", "ers", "als"),
    *("selves", "self", "space", "thing", "en", "wise", "ward", "proof", "hash", "field", "ler"),
    *("ize", "ise", "ism", "ator", "text", "where", "case", "based", "only", "name", "word"),
    "base",
)
_SMALL_WORDS = frozenset(
    {"a", "to", "of", "in", "on", "or", "and", "the", "not", "my", "is", "per", "by", "key"}
)
_ABOUT_SECRETS = ("pass", "secret", "token", "auth", "cred", "example", "change")


def names_no_secret(value: str) -> bool:
    bare = value.strip("[]()*").lower()
    is_mask = len(set(value)) == 1 or value.count("%s") > 1
    return len(value) < 4 or is_placeholder(value) or bare in _NOT_VALUES or is_mask


def is_talked_about(value: str) -> bool:
    return re.fullmatch(_TALKED_ABOUT, value) is not None and (
        value.startswith("0x") or not is_generated(value)
    )


def is_code(value: str) -> bool:
    """Return whether it is a call, an index, an attribute chain, a snake_case name or a path."""
    if value.startswith(("/", "./", "~/", "(", "[", "{", "&[", "http://", "https://", "arn:")):
        could_be_base64 = value[0] == "/" and len(value) >= 30 and "." not in value
        return not (could_be_base64 and looks_random(value))
    if re.fullmatch(r"(?:\*\*?|&|\.\.\.)[A-Za-z_]+|[a-z_]+=\w+|![A-Z]?[a-z]+", value):
        return not is_generated(value)
    name = re.split(r"[(\[<]", value, maxsplit=1)[0]
    parts = re.split(r"->|::|\?\.|[._/]+", name.strip("_.$@"))
    is_wordy = all(len(part) < 32 and re.fullmatch(r"[A-Za-z]+\d*[a-z]*", part) for part in parts)
    if name != value:
        return is_wordy and not is_generated(name) and not any(sign in value for sign in "!@#^")
    has_year = parts[0].istitle() and parts[0][-2:].isdigit() and "." not in value
    is_chain = is_wordy and len(parts) > 1 and not parts[-1][-2:].isdigit()
    has_digit_for_letter = parts[0][:1].isupper() and re.search(r"[a-z][0134][a-z]", parts[0])
    return is_chain and not (has_year or has_digit_for_letter or is_generated(value))


def is_generated(value: str) -> bool:
    """Return whether its letters and digits come in runs too short for words, in both cases."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", value)
    letters = sum(map(len, runs))
    has_both_cases = not value.islower() and not value.isupper() and not value.isdigit()
    in_words = sum(len(run) for run in runs if len(run) > 3 and re.search("[aeiouy]", run[1:]))
    return letters >= 8 and has_both_cases and letters < 2.9 * len(runs) and 2 * in_words < letters


def is_made_by_a_person(value: str) -> bool:
    """Return whether it is a word with a number and a sign, such as `Winter2024!`."""
    shape = r"[A-Za-z][A-Za-z\d@$]{3,20}(?:[!@#$%^&*?+_.-]\d{1,4}[!@#$%^&*?]*|\d[!@#$%^&*?+]{1,3})"
    has_sign = any(sign in value for sign in _SIGNS)
    is_dated = value[0].isupper() and value[1:3].islower() and re.search(r"[_-]\d{4}$", value)
    return len(value) >= 8 and bool(has_sign or is_dated) and re.fullmatch(shape, value) is not None


def is_run_of_words(value: str) -> bool:
    """Return whether it is words run together or joined, as in a passphrase, and no one word."""
    words = re.split(r"[-._ ]", value)
    if not all(word.isascii() and word.isalpha() and word[1:].islower() for word in words):
        return False
    if any(part in value.lower() for part in _ABOUT_SECRETS) or not _SMALL_WORDS.isdisjoint(words):
        return False
    if len(words) == 1:
        return len(value) >= 10 and not value.endswith(_WORD_ENDINGS)
    return len(words) >= 3 and min(map(len, words)) >= 3 and not value.endswith(_WORD_ENDINGS)


def is_token(value: str, is_plainly_secret: bool = False) -> bool:
    if " " in value or is_code(value) or not value.isascii():
        return False
    if is_plainly_secret:
        return len(value) >= 8
    is_name = re.fullmatch(r"[a-z]+(?:[-_][a-z]+)+[-_]v?\d+", value) or is_talked_about(value)
    return len(value) >= 12 and looks_random(value) and not is_name


def has_variety(value: str) -> bool:
    has_sign = any(sign in value.rstrip("!?") for sign in _SIGNS)
    is_pin = value.isdigit() and len(value) >= 6
    return looks_random(value) or is_pin or (has_sign and any(map(str.isalpha, value)))


def is_quoted_password(value: str) -> bool:
    is_about = re.search(r"(?i)passw|secret|token", value) and not has_variety(value)
    is_message = " " in value and (is_about or value[0].isupper())
    # A route or a list of validation rules.
    is_syntax = (
        re.fullmatch(r"[a-z_:\d-]*(?:[/|][a-z_:\d-]+)+/?", value) and not value[-2:].isdigit()
    )
    return (
        not (is_message or is_syntax or (is_about and re.fullmatch(r"[\w./-]+", value)))
        and value == value.strip()
        and any(map(str.isalnum, value))
        and value[0] not in ",)"
    )


def is_bare_password(value: str, is_plainly_secret: bool, is_setting: bool) -> bool:
    if value.startswith(("/", "./", "~/", "$", "!", "arn:")) and is_code(value):
        return False
    is_name = re.search(r"(?i)passw|secret", value) and re.fullmatch(
        r"[A-Za-z_.-]+(?:-v\d)?", value
    )
    if is_plainly_secret:
        return not (is_name and "-" in value)
    if is_setting and is_run_of_words(value):
        return True
    is_type = re.fullmatch(r"(?:[A-Z][a-z]+)+[?!]?", value) and not is_generated(value)
    if is_code(value) or is_name or is_type or is_talked_about(value):
        return False
    return is_setting or has_variety(value)


def is_spoken_password(value: str) -> bool:
    """Return whether a value that only words or its place mark as a password looks like one."""
    if len(value) < 6 or names_no_secret(value):
        return False
    if value.islower() and is_run_of_words(value):
        return True
    is_ordinary = " " in value or is_talked_about(value) or is_code(value)
    return has_variety(value) and not is_ordinary
