"""The words that wake the rules, and which of them label a secret, as `DB_PASSWORD` does."""

from __future__ import annotations

from recovery.redact.scan import positions, present

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

FOREIGN_PASSWORDS = (
    *("пароль", "пароля", "паролем", "passwort", "kennwort", "senha", "contraseña", "hasło"),
    *("wachtwoord", "lösenord", "şifre", "mdp", "密码", "密碼", "パスワード", "비밀번호"),
)
_FOREIGN_TOKENS = ("секрет", "токен", "токена", "токеном", "ключ", "ключа", "ключом", "密钥")
TRIGGERS = (
    *("pass", "pw", "secret", "token", "key", "credential", "auth", "salt", "pepper", "seed", "pk"),
    *(
        "_sk",
        "_pat",
        "pat=",
        "pat:",
        " pat ",
        "_pin",
        "pin=",
        "pin:",
        'pin"',
        " pin ",
        "pincode",
        "_wif",
    ),
    *("dockerconfigjson", "cookie", "hmac"),
    *FOREIGN_PASSWORDS,
    *_FOREIGN_TOKENS,
)
ENGLISH = ("bearer", "passw", "passphrase", "pwd", "secret", "token", "key")
# These put a secret nearby without being a word for one.
_OF_LOGGING_IN = (
    *("login", "log in", "logon", "sign in", "cred", "userlist", "wifi", "wi-fi", "unlock"),
    *("логин", "zugangsdaten", "identifiants", "tài khoản", "계정", "账号"),
)
_HINTS = (*_OF_LOGGING_IN, "auth")
# The stems of the words for a password and for a key, by the kind of what they point at.
CUES = {
    "password": (
        *("passw", "passphrase", "pwd", "secret", "pass của", "bí mật", *_OF_LOGGING_IN),
        *("passwort", "kennwort", "wachtwoord", "lösenord", "adgangskode", "passord", "salasana"),
        *("mot de passe", "mdp", "contraseña", "contrasena", "clave", "senha", "palavra-passe"),
        *("parola", "hasł", "haslo", "heslo", "lozink", "jelsz", "şifre", "sifre", "парол"),
        *("kata sandi", "kata laluan", "mật khẩu", "mat khau", "κωδικ", "סיסמ", "رمز", "مرور"),
        *("كلمة السر", "पासवर्ड", "পাসওয়ার্ড", "รหัสผ่าน", "密码", "密碼", "口令", "パスワード"),
        *("暗証番号", "비밀번호", "비번", "암호", "패스워드"),
    ),
    "token": (
        "bearer",
        *("token", "key", "auth", "токен", "ключ", "секрет", "schlüssel", "sleutel", "nyckel"),
        *("clé", "clef", "jeton", "chave", "llave", "chiave", "segredo", "klucz", "klíč", "sekret"),
        *("anahtar", "kunci", "khóa", "khoá", "مفتاح", "کلید", "توکن", "מפתח", "कुंजी", "टोकन"),
        *("คีย์", "โทเค", "密钥", "秘钥", "金鑰", "令牌", "キー", "トークン", "シークレット", "鍵"),
        *("키", "토큰", "시크릿"),
    ),
}
# The headings of a table's column of secrets.
HEADINGS = (
    *("password", "passwd", "pass", "pwd", "api key", "api_key", "secret access key"),
    *("secret", "token"),
)
OF_DOCUMENTS = (
    *("data:", 'data":', "kty", "accounts:", 'accounts":', "static key", "backup code"),
    *("recovery code", "keypair", "secretkey", "secret_key", "id.json"),
)
OF_SEEDS = (
    *(
        "mnemonic",
        "seed",
        "phrase",
        "wallet",
        "metamask",
        "trezor",
        "recovery words",
        "12 words",
        "24 words",
    ),
    *(
        "ledger",
        "фраз",
        "мнемони",
        "助记词",
        "ニーモニック",
        "니모닉",
        "시드",
        "semilla",
        "frase",
        "fraza",
    ),
)
# After a word for a secret, these make it the name of something else: "token limit", `KEY_ID`.
_OTHER_THINGS = frozenset(
    {"id", "ids", "name", "names", "file", "path", "dir", "url", "uri", "endpoint", "arn", "ref"}
    | {"hash", "digest", "fingerprint", "thumbprint", "checksum", "address", "contract", "mint"}
    | {"type", "format", "algorithm", "version", "prefix", "header", "field", "column", "input"}
    | {"limit", "budget", "count", "usage", "length", "size", "policy", "manager", "pattern"}
    | {"regex", "label", "alias", "page", "form", "screen", "vault", "ring", "commit", "sha"}
    | {"hashing", "strength", "expiry", "lifetime", "ttl", "bucket", "symbol", "program", "owner"}
    | {"refresh", "scanning", "rotation", "validation", "error", "exception", "encoder", "template"}
    | {"bug", "issue", "branch", "module"}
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
    *("oldpwd", "continuation", "nextkey"),
)
_KEY_QUALIFIERS = (
    *("api", "access", "secret", "private", "signing", "encryption", "license", "licence"),
    *("master", "auth", "app", "account", "client", "service", "subscription", "admin", "jwt"),
    *("unseal", "recovery", "shared", "hmac", "aes", "application", "consumer", "webhook"),
)
# What these keys open is a table, a cache or a menu.
_PLAIN_KEYS = (
    *("primary", "foreign", "sort", "partition", "row", "range", "unique", "index", "cache", "s3"),
    *("object", "file", "routing", "redis", "lock", "dedup", "dedupe", "group", "query", "hot"),
    *(
        "translation",
        "message",
        "issue",
        "project",
        "host",
        "pub",
        "site",
        "websocket",
        "kms",
        "gpg",
        "mon",
        "tur",
    ),
)
_PUBLIC_VALUES = (
    *("pub", "sid", "uid", "cid", "cursor", "nonce", "etag", "integrity", "cert", "ca", "crt"),
    *("verification", "site", "wallet", "account", "folder", "sheet", "price", "sha256", "build"),
)
# These label a secret only if the value is long and random.
_WEAK_WORDS = ("key", "keys", "tokens", "secrets", "pat", "sk", "pk", "wif", "seed", "hmac")
_SALTS = ("salt", "pepper")
_STAGES = ("_prod", "_dev", "_test", "_staging", "_old", "_new", "_plain", "_b64", "_confirmation")
_LONGEST = 60


def places(lowered: str, words: tuple[str, ...]) -> list[tuple[int, str]]:
    """Return each occurrence of the words, in order."""
    found = present(words, lowered)
    return sorted([(place, word) for word in found for place in positions(lowered, word)])


def is_word_for_a_secret(lowered: str, place: int, cue: str) -> bool:
    """Return whether the cue names a secret, and is no piece of another word such as "keyboard"."""
    if cue in _HINTS:
        return False
    if cue in ("key", "token", "secret"):
        after = lowered[place + len(cue) : place + len(cue) + 2].removeprefix("s")[:1]
        before = lowered[max(0, place - 16) : place].rstrip("_- ")
        is_plain_key = cue == "key" and before.endswith(_PLAIN_KEYS)
        return not is_plain_key and not (after.isascii() and after.isalpha())
    return True


def speaks_of_another_thing(rest: str) -> bool:
    """Return whether the word after a cue, where `rest` starts, makes it no secret's name."""
    words = rest[:30].lower().replace("_", " ").replace("-", " ").split(" ")
    if words[0].endswith(","):
        return False
    return len(words) > 1 and words[1].rstrip(":=*\"',.") in _OTHER_THINGS


def names_something_public(name: str) -> bool:
    """Return whether a variable's name marks its value as an id, a digest or a published key."""
    words = _words_of(name)
    if any(part in name.lower() for part in _NOT_SECRET):
        return True
    return not {*_OTHER_THINGS, *_PUBLIC_VALUES}.isdisjoint(words)


def labels(text: str, lowered: str) -> Spans:
    """Yield the span of each label, and what it labels."""
    end = 0
    for position, trigger in places(lowered, TRIGGERS):
        if position < end:
            continue
        if trigger.islower():
            start, end = _word_around(text, position + trigger.startswith(" "))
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
    return (character.isalnum() and character < "\u0600") or character in "_-"


def _kind_of(label: str, preceding: str) -> str | None:
    """Return what it labels. A "salt" must look made up, and a "key" long and random."""
    name = label.lower().replace("-", "_")
    if any(part in name for part in _NOT_SECRET):
        return None
    if name == "auth0":
        return None
    for stage in _STAGES:
        name = name.removesuffix(stage)
    name = name.rstrip("0123456789_")
    is_joined = label.endswith(("Pass", "Pw")) and label[0].islower()
    is_joined = is_joined or (label.isupper() and name.endswith("pw"))
    is_french = name == "passe" and preceding.endswith("mot de ")
    if name.endswith(_PASSWORD_ENDINGS) or name == "pw" or is_joined or is_french:
        return "password"
    if name.endswith(_TOKEN_ENDINGS) or name.rpartition("_")[2] in _TOKEN_WORDS:
        return "token"
    if name.endswith("key"):
        return _kind_of_key(label, name, preceding)
    return _weak_kind(label, name, preceding)


def _kind_of_key(label: str, name: str, preceding: str) -> str | None:
    qualifier = (preceding if name == "key" else name[:-3]).rstrip("_ .:\n")
    if qualifier.endswith(_PLAIN_KEYS + _NOT_SECRET):
        return None
    if qualifier.endswith(_KEY_QUALIFIERS) or label.isupper():
        return "token"
    is_spoken = name == "key" and qualifier.rpartition(" ")[2] in ("the", "my", "this", "our")
    if is_spoken:
        return "token"
    return None if "cache" in preceding else "key"


def _words_of(label: str) -> list[str]:
    """Split a name in snake, kebab or camel case."""
    spaced = label[:1]
    for index, letter in enumerate(label[1:]):
        spaced += f"_{letter}" if letter.isupper() and label[index].islower() else letter
    return spaced.lower().replace("-", "_").rstrip("0123456789_").split("_")


def _weak_kind(label: str, name: str, preceding: str) -> str | None:
    words = _words_of(label)
    if name.endswith(_SALTS):
        return "salt"
    is_verb = preceding.endswith(" ") and not preceding.endswith(("my ", "the ", "card "))
    if name == "pin" and not is_verb:
        return "pin"
    if label.endswith("PIN") or name.endswith(("_pin", "pincode", "pin_code")):
        return "pin"
    if words[-1] in _WEAK_WORDS or name.endswith(
        ("key_data", "keydata", "dockerconfigjson", "cookie", "seed", "apikeys")
    ):
        return "key"
    if name.endswith("secret_id"):  # The password of a role in Vault.
        return "key"
    if not _OTHER_THINGS.isdisjoint(words):
        return None
    if "password" in words and label.isupper():
        return "salt"
    return None if {"token", "secret", "password", "key", "cookie"}.isdisjoint(words) else "key"
