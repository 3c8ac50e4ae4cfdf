"""A seeded corpus of made-up secrets in the places where people paste them.

Every value is built from parts, so that no scanner flags this file.
"""

import base64
import json
import random
import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
URLSAFE = ALNUM + "-_"
UPPER = string.ascii_uppercase + string.digits

# A prefix with | where it is split, then the alphabet and length of the rest.
VENDOR_SHAPES = (
    ("sk-|ant-api03-", URLSAFE, 95),
    ("sk-|proj-", URLSAFE, 120),
    ("s|k-", ALNUM, 48),
    ("gh|p_", ALNUM, 36),
    ("gh|s_", ALNUM, 36),
    ("github|_pat_11", ALNUM + "_", 80),
    ("gl|pat-", ALNUM, 20),
    ("AK|IA", UPPER, 16),
    ("AI|zaSy", URLSAFE, 33),
    ("GOC|SPX-", URLSAFE, 28),
    ("ya|29.a0", URLSAFE, 120),
    ("xo|xb-123456789012-", ALNUM, 24),
    ("https://hooks.|slack.com/services/T0123/B0456/", ALNUM, 24),
    ("sk|_live_", ALNUM, 24),
    ("wh|sec_", ALNUM, 32),
    ("np|m_", ALNUM, 36),
    ("pypi|-AgEIcHlwaS5vcmc", URLSAFE, 70),
    ("h|f_", string.ascii_letters, 34),
    ("S|G.abcdefghijklmnopqrstuv.", URLSAFE, 43),
    ("dop|_v1_", HEX, 64),
    ("shp|at_", HEX, 32),
    ("gs|k_", ALNUM, 52),
    ("hv|s.", ALNUM, 90),
    ("1234567890:A|A", URLSAFE, 33),
)
AROUND_A_KEY = (
    "use {} for now",
    "{}",
    "export KEY={}",
    '{{"value": "{}"}}',
    "вот ключ: {}, проверь",
    "client = Client('{}')",
    "密钥是{}。",
)
AROUND_A_PASSWORD = (
    "DB_PASSWORD={}",
    'export PGPASSWORD="{}"',
    "password: {}",
    "  smtp_password: '{}'",
    '{{"user": "admin", "password": "{}"}}',
    '{{\\"password\\": \\"{}\\"}}',
    "spring.datasource.password={}",
    'connect(host="db", password="{}")',
    "<password>{}</password>",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "postgres://app:{}@db.example.com:5432/shop",
    "redis://:{}@cache:6379",
    "mysql -u root -p{} shop",
    "curl -u admin:{} https://example.com",
    "login --password {}",
    "my password is {}",
    "the password for staging is {}, do not share it",
    "пароль: {}",
    "Пароль от базы — {}",
    "мой пароль {}",
)
AROUND_A_TOKEN = (
    "API_KEY={}",
    "AWS_SECRET_ACCESS_KEY={}",
    "aws_secret_access_key = {}",
    '"client_secret": "{}"',
    "access_token: {}",
    "apiKey: '{}',",
    "X-Api-Key: {}",
    "Authorization: Bearer {}",
    '-H "authorization: token {}"',
    '{{"Authorization": "Basic {}"}}',
    "https://example.com/v1?id=7&access_token={}&page=2",
    "here is the api key: {}",
    "the token is {}",
    "токен: {}",
    "ключ API: {}",
    "<private>note to self {}</private>",
)
WORDS = ("summer", "Dragon", "falcon", "Marina", "orange", "Welcome", "tiger", "Rocket")


def corpus(seed=1, each=8):
    """Yields the family, the text, and the part of it that must not survive."""
    rng = random.Random(seed)

    def letters(alphabet, length):
        return "".join(rng.choices(alphabet, k=length))

    def password():
        word, number = rng.choice(WORDS), rng.randint(10, 2030)
        choices = (f"{word}{number}", f"{word}{number}!", f"{word}_{rng.choice(WORDS)}{number}")
        return rng.choice(
            (
                *choices,
                letters(ALNUM, 16),
                letters(ALNUM, 6) + letters("!#%^&*", 2) + letters(ALNUM, 6),
            )
        )

    def token():
        return rng.choice(
            (letters(HEX, 32), letters(ALNUM, 40), letters(URLSAFE, 43), letters(ALNUM + "+/", 40))
        )

    for _ in range(each):
        for prefix, alphabet, length in VENDOR_SHAPES:
            rest = letters(alphabet, length)
            yield (
                "vendor key",
                rng.choice(AROUND_A_KEY).format(prefix.replace("|", "") + rest),
                rest,
            )
        for family, frames, make in (
            ("password", AROUND_A_PASSWORD, password),
            ("token", AROUND_A_TOKEN, token),
        ):
            for frame in frames:
                yield family, frame.format(value := make()), value
        parts = (
            json.dumps({"alg": "HS256"}),
            json.dumps({"sub": letters(ALNUM, 9)}),
            letters(ALNUM, 32),
        )
        jwt = [base64.urlsafe_b64encode(part.encode()).decode().rstrip("=") for part in parts]
        yield "JWT", rng.choice(AROUND_A_KEY).format(".".join(jwt)), jwt[2]
        for kind in ("RSA ", "OPENSSH ", ""):
            lines = [letters(ALNUM + "+/", 64) for _ in range(5)]
            begin, end = (f"-----{edge} {kind}PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
            block = rng.choice(("\n", "\\n")).join([begin, *lines, *rng.choice(([end], []))])
            yield "private key", f"the key:\n{block}\nthanks", lines[-1]


def survives(secret, redacted):
    """Any eight characters of it in a row count as a leak."""
    width = min(8, len(secret))
    return any(
        secret[start : start + width] in redacted for start in range(len(secret) - width + 1)
    )
