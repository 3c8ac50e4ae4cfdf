"""A third corpus, with many short and weak values, by a model that had not seen the rules.

Values come from a seeded generator. Vendor prefixes are joined from parts, so that secret
scanners do not flag this file. In a template, `§` stands for the secret.
"""

import base64
import json
import random
import string
import textwrap
from collections.abc import Callable, Iterator

ALNUM = string.ascii_letters + string.digits
URLSAFE, HEX = ALNUM + "-_", "0123456789abcdef"
WORDS = ["Winter", "falcon", "Maple", "orbit", "Dragon", "pepper", "Sunny", "granite"]
# Prefix in parts, alphabet, length.
VENDORS = [
    (("s", "k-a", "nt-api03-"), URLSAFE, 95), (("s", "k-pr", "oj-"), URLSAFE, 120),
    (("s", "k-"), ALNUM, 48), (("g", "hp", "_"), ALNUM, 36), (("g", "hs", "_"), ALNUM, 36),
    (("git", "hub_p", "at_"), ALNUM, 82), (("gl", "pat", "-"), URLSAFE, 20),
    (("AK", "IA"), string.ascii_uppercase + "234567", 16), (("AI", "za", "Sy"), URLSAFE, 33),
    (("GOC", "SPX", "-"), URLSAFE, 28), (("s", "k_li", "ve_"), ALNUM, 99),
    (("wh", "sec", "_"), ALNUM, 32), (("xo", "xb", "-2048163264-4096128256-"), ALNUM, 24),
    (("n", "pm", "_"), ALNUM, 36), (("py", "pi-", "AgEIcHlwaS5vcmc"), URLSAFE, 90),
    (("h", "f_"), string.ascii_letters, 34), (("do", "p_v", "1_"), HEX, 64),
    (("shp", "at", "_"), HEX, 32), (("g", "sk", "_"), ALNUM, 52),
    (("7312045896", ":A", "A"), URLSAFE, 33), (("dck", "r_p", "at_"), URLSAFE, 27),
]  # fmt: skip
BARE = [
    "why does § give me a 401?", "use this one instead: §", "client = Client('§')", "§",
    "here you go `§`, put it in the env", "вот новый: §.", "Error: invalid credentials (§)",
]  # fmt: skip
KEY_BLOCKS = ["RSA ", "EC ", "OPENSSH ", "ENCRYPTED ", ""]
HEADERS = [
    'curl -H "Authorization: Bearer §" https://api.example.com/v1/me',
    "GET /orders HTTP/1.1\nHost: shop.example\nauthorization: Token §\nAccept: */*",
    "headers = {'Authorization': 'Bearer §'}", "> Proxy-Authorization: Basic §",
    'req.Header.Set("Authorization", "Bearer §")', "curl -H 'X-Api-Key: §' localhost:8000",
    '{"name": "Authorization", "value": "Bearer §"}', "Authorization: §",
    "fetch(url, { headers: { Authorization: `Bearer §` } })", "--header 'PRIVATE-TOKEN: §'",
]  # fmt: skip
URLS = [
    "DATABASE_URL=postgres://app:§@db.internal:5432/shop", "redis://:§@cache:6379/0 times out",
    "mongodb+srv://admin:§@cluster0.example.net/?retryWrites=true", "amqps://mq:§@mq/vhost",
    "git clone https://anna:§@git.example.com/a/b.git", "smtp://anna@example.com:§@mail:587",
    "jdbc:mysql://db:3306/shop?user=root&password=§&useSSL=false",
    'create_engine("mysql+pymysql://root:§@127.0.0.1/test")',
]  # fmt: skip
ENV = [
    "DB_PASSWORD=§", 'export API_TOKEN="§"', "PGPASSWORD=§ psql -h db -U app", "SMTP_PASS=§",
    "docker run -e MYSQL_ROOT_PASSWORD=§ mysql:8", "SECRET_KEY = '§'", "ENV JWT_SECRET §",
    '$env:CLIENT_SECRET = "§"', "DEBUG=1\nREDIS_PWD=§\nPORT=80", "spring.datasource.password=§",
    "aws_secret_access_key = §", "ENCRYPTION_KEY=§", "+STRIPE_SECRET_PROD=§  # do not commit",
]  # fmt: skip
JSON = [
    '{"user": "anna", "password": "§"}', '{\n  "clientSecret": "§",\n  "tenant": "acme"\n}',
    '{"access_token":"§","expires_in":3600}', "{'api_key': '§'}", '{ apiKey: "§", debug: true }',
    r'body="{\"login\":\"anna\",\"password\":\"§\"}"', '{"name": "DB_PASSWORD", "value": "§"}',
    '"Default": "Server=db;User Id=sa;Password=§;Encrypt=true"',
]  # fmt: skip
YAML = [
    "db:\n  user: app\n  password: §\n  port: 5432", "environment:\n  - POSTGRES_PASSWORD=§",
    "- name: API_TOKEN\n  value: '§'", 'auth:\n  adminPassword: "§"', "secret_key_base: §",
    "client_secret: >-\n  §\nscope: read", "ansible_become_pass: §", "token: § # staging",
]  # fmt: skip
PROSE = [
    "the password is §", "log in as admin with password § and check the page",
    "my API key is §, can you add it?", "The password for the staging database is §.",
    "I changed the root password to §", "user: anna, pass: §", "Here's the token:\n\n§",
    "use § as the password", "try again with the token §", "the new client secret is `§`",
    "**Password:** §", "wifi password - §", "set the admin password to '§' in the seed script",
]  # fmt: skip
RUSSIAN = [
    "пароль: §", "логин admin, пароль §", "Пароль от базы — §", "вот токен §, добавь в конфиг",
    "зайди под root с паролем §", "API-ключ: §", "ключ доступа: §", "поменял пароль на §",
    "секретный ключ «§»", "токен для тестового стенда: §", "ПАРОЛЬ=§",
]  # fmt: skip
PRIVATE = [
    "deploy it, <private>§</private> is the door code", "<private>\nclient: §\n</private>\nfix it",
    "<PRIVATE>§</PRIVATE>", "a <private>one</private> and <private>§</private>",
]  # fmt: skip


def draw(rng: random.Random, alphabet: str, length: int) -> str:
    return "".join(rng.choices(alphabet, k=length))


def vendor_key(rng: random.Random) -> str:
    parts, alphabet, length = rng.choice(VENDORS)
    return "".join(parts) + draw(rng, alphabet, length)


def token(rng: random.Random) -> str:
    if rng.random() < 0.25:
        return base64.b64encode(rng.randbytes(rng.choice([24, 32]))).decode()
    return draw(rng, rng.choice([ALNUM, URLSAFE, HEX]), rng.choice([24, 32, 40, 64]))


def password(rng: random.Random) -> str:
    """One that a person chose, or one from a password manager."""
    if rng.random() < 0.5:
        return f"{rng.choice(WORDS)}{rng.randrange(10, 2030)}{rng.choice(['', '!', '$', '_x'])}"
    return draw(rng, ALNUM + rng.choice(["", "!%*-_^"]), rng.randrange(10, 21))


def credential(rng: random.Random) -> str:
    return rng.choice([password, token])(rng)


def jwt(rng: random.Random) -> str:
    claims = {"sub": draw(rng, HEX, 12), "exp": rng.randrange(10**9, 2 * 10**9)}
    header = {"alg": rng.choice(["HS256", "RS256"]), "typ": "JWT"}
    parts = [json.dumps(part, separators=(",", ":")).encode() for part in (header, claims)]
    parts.append(rng.randbytes(32))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def key_block(rng: random.Random) -> tuple[str, str]:
    """A block, whole or cut off, and one line of its body."""
    label = rng.choice(KEY_BLOCKS) + "PRIV" + "ATE KEY"
    body = textwrap.wrap(base64.b64encode(rng.randbytes(240)).decode(), 64)
    lines = [f"-----BEGIN {label}-----", *body, f"-----END {label}-----"]
    shapes = [
        "ssh rejects this:\n" + "\n".join(lines),
        json.dumps({"type": "service_account", "pem": "\n".join(lines)}),
        "tls.key: |\n  " + "\n  ".join(lines),
        " ".join(lines),
        "\r\n".join(lines[:-2]),
    ]
    return rng.choice(shapes), rng.choice(body[:-1])


FAMILIES: dict[str, tuple[list[str], Callable[[random.Random], str]]] = {
    "vendor": (BARE, vendor_key),
    "jwt": ([*BARE, "Cookie: sid=§; Path=/", "https://app.example/cb#id=§&state=1"], jwt),
    "header": (HEADERS, token),
    "url": (URLS, password),
    "env": (ENV, credential),
    "json": (JSON, credential),
    "yaml": (YAML, credential),
    "prose": (PROSE, credential),
    "russian": (RUSSIAN, credential),
    "private": (PRIVATE, password),
}


def corpus(seed: int, each: int) -> Iterator[tuple[str, str, str]]:
    """Yield `each` samples of every family, as (family, text, secret)."""
    rng = random.Random(seed)
    for family, (templates, make) in FAMILIES.items():
        for index in range(each):
            secret = make(rng)
            yield family, templates[index % len(templates)].replace("§", secret), secret
    for _ in range(each):
        yield "key block", *key_block(rng)
