"""A second corpus of made-up secrets, written by a model that had not seen the rules.

Vendor prefixes are joined from parts, so that no scanner flags this file.
"""

import base64
import json
import random
import string
from collections.abc import Iterator

ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "-_"
HEX = "0123456789abcdef"

# The prefix in parts, then the alphabet and length of the rest.
VENDORS = [
    (("sk", "-ant-", "api03-"), URLSAFE, 95), (("sk", "-proj-"), URLSAFE, 120),
    (("sk", "-"), ALNUM, 48), (("sk", "-or-", "v1-"), HEX, 64), (("gs", "k_"), ALNUM, 52),
    (("gh", "p_"), ALNUM, 36), (("gh", "s_"), ALNUM, 36), (("github", "_pat_"), ALNUM + "_", 82),
    (("gl", "pat-"), URLSAFE, 20), (("AK", "IA"), string.ascii_uppercase + "234567", 16),
    (("AI", "za"), URLSAFE, 35), (("GOC", "SPX-"), URLSAFE, 28), (("ya", "29."), URLSAFE, 140),
    (("sk", "_live_"), ALNUM, 24), (("rk", "_live_"), ALNUM, 99), (("wh", "sec_"), ALNUM, 32),
    (("xo", "xb-", "2048113377-5520917346-"), ALNUM, 24), (("np", "m_"), ALNUM, 36),
    (("py", "pi-", "AgEIcHlwaS5vcmc"), URLSAFE, 120), (("h", "f_"), string.ascii_letters, 34),
    (("do", "p_v1_"), HEX, 64), (("shp", "at_"), HEX, 32), (("dckr", "_pat_"), URLSAFE, 27),
    (("hv", "s."), URLSAFE, 90), (("7310559284", ":A", "A"), URLSAFE, 33),
    (("S", "G.", "q7Lw0bXeRt2mNc9VhK4uZa."), URLSAFE, 43), (("xa", "i-"), ALNUM, 80),
]  # fmt: skip
AROUND = [
    "@", "use @ for now", "here you go: @.", "why does `@` give a 401?", 'Client("@")',
    "Error: invalid credentials (@)", "вот ключ @, проверь", "密钥是@请测试", '"log": "retry\\n@"',
]  # fmt: skip
KEY_KINDS = ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED ", "DSA "]

# In each shape, @@ stands for the secret. "token" shapes take a random token, and "password"
# shapes take what a person or a password manager would choose.
SHAPES = {
    ("header", "token"): [
        "Authorization: Bearer @@", "curl -H 'Authorization: Bearer @@' https://api.test/v1",
        '{"Authorization": "Token @@"}', "> authorization: Basic @@", "X-Api-Key: @@",
        "Proxy-Authorization: Basic @@", 'req.Header.Set("Authorization", "Bearer @@")',
        "headers['Authorization'] = 'Bearer @@'", "Authorization: @@", "PRIVATE-TOKEN: @@",
        'proxy_set_header Authorization "Basic @@";',
    ],
    ("url", "password"): [
        "postgres://app:@@@db.internal:5432/shop", "redis://:@@@cache:6379/0",
        "mongodb+srv://root:@@@cluster0.example.net/?w=majority", "amqp://guest:@@@mq/",
        "git clone https://ann:@@@git.example.com/a/b.git", "smtp://ann@example.com:@@@mail:587",
        "jdbc:mysql://db/shop?user=app&password=@@&ssl=true", "app:@@@tcp(db:3306)/shop",
    ],
    ("env", "password"): [
        "DB_PASSWORD=@@", "export SMTP_PASS='@@'", 'MYSQL_ROOT_PASSWORD="@@"', "DB_PWD=@@",
        "PGPASSWORD=@@ psql -h db", "docker run -e POSTGRES_PASSWORD=@@ postgres",
        '$env:ADMIN_PASSWORD = "@@"', "spring.datasource.password=@@", "ENV REDIS_PASSWORD @@",
        "Server=db;User Id=sa;Password=@@;Encrypt=true",
    ],
    ("env", "token"): [
        "AWS_SECRET_ACCESS_KEY=@@", "aws_secret_access_key = @@", "SECRET_KEY = '@@'",
        "JWT_SECRET=@@", "TWILIO_AUTH_TOKEN=@@", "ENCRYPTION_KEY=@@", "AZURE_OPENAI_KEY=@@",
        "//registry.example.com/:_authToken=@@", "SECRET_KEY_BASE=@@", "API_KEY_PROD=@@",
    ],
    ("json", "password"): [
        '{"user": "ann", "password": "@@"}', '{"dbPassword":"@@"}', "{'passwd': '@@'}",
        '-d "{\\"password\\": \\"@@\\"}"', "{ user: 'ann', pass: '@@' }",
    ],
    ("json", "token"): [
        '"client_secret": "@@",', '{"access_token":"@@","expires_in":3600}', '"apiKey": "@@"',
        '"SecretAccessKey": "@@"', '{"name": "API_TOKEN", "value": "@@"}',
    ],
    ("yaml", "password"): [
        "db:\n  password: @@\n  port: 5432", "  POSTGRES_PASSWORD: '@@'", "  - DB_PASSWORD=@@",
        "- name: DB_PASSWORD\n  value: \"@@\"", "adminPassword: @@  # change me",
        "password: >-\n  @@\n", "ansible_become_pass: @@",
    ],
    ("yaml", "token"): ["api_key: @@", "  client-secret: \"@@\"", "    token: @@"],
    ("prose", "password"): [
        "the password is @@", "My password is \"@@\".", "login: ann, password: @@",
        "the password for the staging db is @@", "log in as admin with password @@",
        "I changed the password to @@ yesterday", "**Password:** `@@`", "pw: @@", "Password:\n@@",
    ],
    ("prose", "token"): [
        "my API key is @@", "use this token: @@", "here's the api key @@", "client secret - @@",
    ],
    ("russian", "password"): [
        "пароль: @@", "логин admin, пароль @@", "Пароль от базы: @@", "пароль — @@",
        "зайди с паролем @@", "пароль для тестового стенда @@", "ПАРОЛЬ=@@",
    ],
    ("russian", "token"): ["токен: @@", "вот токен бота @@", "ключ API: @@", "секретный ключ @@"],
    ("private", "password"): [
        "<private>@@</private>", "see <private>door code\n@@\n</private> and go on",
        "<PRIVATE>@@</PRIVATE>", "a <private>x</private> b <private>it is @@</private>",
    ],
}  # fmt: skip
WORDS = ["Summer", "dragon", "Falcon", "qwerty", "Moscow", "purple", "tiger", "Welcome", "coffee"]


def draw(rng: random.Random, alphabet: str, length: int) -> str:
    return "".join(rng.choices(alphabet, k=length))


def token(rng: random.Random) -> str:
    alphabet, length = rng.choice([(HEX, 32), (HEX, 64), (ALNUM, 32), (ALNUM + "+/", 40)])
    return draw(rng, alphabet, length)


def password(rng: random.Random) -> str:
    return rng.choice([
        draw(rng, ALNUM, rng.randint(10, 20)),
        draw(rng, ALNUM, 5) + draw(rng, "!$%*^-_", 2) + draw(rng, ALNUM, 7),
        f"{rng.choice(WORDS)}{rng.randint(10, 2030)}{rng.choice(['', '!'])}",
        "-".join(rng.sample(WORDS, 3)).lower() + str(rng.randint(1, 99)),
    ])  # fmt: skip


def jwt(rng: random.Random) -> tuple[str, str]:
    """A whole token and its signature."""
    header = {"alg": rng.choice(["HS256", "RS256"]), "typ": "JWT"}
    claims = {"sub": draw(rng, HEX, 12), "exp": rng.randint(10**9, 2 * 10**9)}
    parts = [json.dumps(part, separators=(",", ":")).encode() for part in (header, claims)]
    parts.append(rng.randbytes(rng.choice([32, 256])))
    encoded = [base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts]
    return ".".join(encoded), encoded[2]


def key_block(rng: random.Random) -> tuple[str, str]:
    """A key block, whole or cut short, and one line of its body."""
    label = rng.choice(KEY_KINDS) + "PRIVATE" + " KEY"
    body = [base64.b64encode(rng.randbytes(48)).decode() for _ in range(rng.randint(3, 25))]
    lines = [f"-----BEGIN {label}-----", *body, f"-----END {label}-----"]
    if rng.random() < 0.2:
        lines.pop()
    return rng.choice(["\n", "\r\n", "\\n", "\n    ", " ", "\n> "]).join(lines), rng.choice(body)


def corpus(seed: int, each: int) -> Iterator[tuple[str, str, str]]:
    """Yield (family, text, secret), with `each` samples of every vendor and every shape."""
    rng = random.Random(seed)
    values = {"token": token, "password": password}
    for _ in range(each):
        for parts, alphabet, length in VENDORS:
            secret = draw(rng, alphabet, length)
            yield "vendor", rng.choice(AROUND).replace("@", "".join(parts) + secret), secret
        for around in AROUND[:5]:
            for family, make in (("jwt", jwt), ("key block", key_block)):
                whole, secret = make(rng)
                yield family, around.replace("@", whole), secret
        for (family, kind), shapes in SHAPES.items():
            for shape in shapes:
                secret = values[kind](rng)
                yield family, shape.replace("@@", secret, 1), secret
