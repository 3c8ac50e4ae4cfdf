"""Finds the words that label a secret: `DB_PASSWORD`, `apiKey`, `пароль`."""

from __future__ import annotations

from recovery.redact.scan import positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

FOREIGN_PASSWORDS = (
    *("пароль", "пароля", "паролем", "passwort", "kennwort", "senha", "contraseña", "hasło"),
    *("wachtwoord", "lösenord", "şifre", "mdp", "密码", "密碼", "パスワード", "비밀번호"),
)
_FOREIGN_TOKENS = ("секрет", "токен", "токена", "токеном", "ключ", "ключа", "ключом", "密钥")
TRIGGERS = (
    *("pass", "pw", "secret", "token", "key", "credential", "auth"),
    *FOREIGN_PASSWORDS,
    *_FOREIGN_TOKENS,
)
_PASSWORD_ENDINGS = (
    *("password", "passwd", "passphrase", "passcode", "pwd", "_pass", "_pw", "secret"),
    *(
        "storepass",
        "keypass",
        "requirepass",
        "dbpass",
        "bindpw",
        "rootpw",
        "masterauth",
        "secretstring",
    ),
    *FOREIGN_PASSWORDS,
)
_TOKEN_ENDINGS = ("token", "credential", "credentials", "_auth", "key_base", "secret_value")
_TOKEN_WORDS = ("auth", "pass", *_FOREIGN_TOKENS)
# Parts of labels whose value is public, or only names a secret.
_NOT_SECRET = (
    *("public", "pubkey", "publishable", "existing", "libsecret", "jsonweb", "idempoten"),
    *("page_token", "pagetoken", "next_token", "nexttoken", "site_key", "sitekey", "pullsecret"),
    "oldpwd",
)
_KEY_QUALIFIERS = (
    *("api", "access", "secret", "private", "signing", "encryption", "license", "licence"),
    *("master", "auth", "app", "account", "client", "service", "subscription", "admin", "jwt"),
    *("unseal", "recovery", "shared", "hmac", "aes", "application", "consumer", "webhook"),
)
_STAGES = ("_prod", "_dev", "_test", "_staging", "_old", "_new", "_plain", "_b64", "_confirmation")
_LONGEST = 60


def labels(text: str, lowered: str) -> Spans:
    """Yield the span of each label, and whether it is of a password or a token."""
    for trigger in TRIGGERS:
        if trigger not in lowered:
            continue
        end = 0
        for position in positions(lowered, trigger):
            if position < end:
                continue
            if trigger.islower():
                start, end = _word_around(text, position)
            else:  # A script with no letter case has no spaces either.
                start, end = position, position + len(trigger)
            if kind := _kind_of(text[start:end], lowered[max(0, start - 24) : start]):
                yield start, end, kind


def _word_around(text: str, position: int) -> tuple[int, int]:
    start, end = position, position
    while start > max(0, position - _LONGEST) and _is_in_word(text[start - 1]):
        start -= 1
    while end < min(len(text), position + _LONGEST) and _is_in_word(text[end]):
        end += 1
    return start, end


def _is_in_word(character: str) -> bool:
    return character.isalnum() or character in "_-"


def _kind_of(label: str, preceding: str) -> str | None:
    name = label.lower().replace("-", "_")
    if any(part in name for part in _NOT_SECRET):
        return None
    for stage in _STAGES:
        name = name.removesuffix(stage)
    name = name.rstrip("0123456789_")
    is_camel_case = label.endswith(("Pass", "Pw")) and label[0].islower()
    is_french = name == "passe" and preceding.endswith("mot de ")
    if name.endswith(_PASSWORD_ENDINGS) or name == "pw" or is_camel_case or is_french:
        return "password"
    if name.endswith(_TOKEN_ENDINGS) or name.rpartition("_")[2] in _TOKEN_WORDS:
        return "token"
    if name.endswith("key"):
        qualifier = (preceding if name == "key" else name[:-3]).rstrip("_ .:\n")
        is_spoken = name == "key" and qualifier.rpartition(" ")[2] in ("the", "my", "this", "our")
        if qualifier.endswith(_KEY_QUALIFIERS) or label.isupper() or is_spoken:
            return "token"
    return None
