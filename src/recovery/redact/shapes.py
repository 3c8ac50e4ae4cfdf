"""Secrets known by their own shape: key blocks and vendors' keys."""

from __future__ import annotations

from recovery.quick_start import re
from recovery.redact import labels
from recovery.redact.scan import is_stand_in, positions, starts_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

_BASE62 = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
# What follows a prefix that also starts ordinary names. It is judged as well as matched.
_RANDOM = "[A-Za-z0-9_.=+-]{15,}[A-Za-z0-9=]"
_ENCODED_KEY_BLOCKS = " ".join(
    f"LS0tLS1CRUdJTiB{kind}" for kind in ("QUklWQVRF", "SU0EgUFJJ", "FQyBQUklW", "PUEVOU1NI")
)

# kind, the prefixes (space-separated), and what follows a prefix. Entropy is not asked for:
# a key of forty a's is still a key. A part that can fail after a long run has a bounded length.
_VENDORS = (
    ("anthropic", "sk-ant-", f"{_URLSAFE}{{16,}}"),
    ("openai", "sk-proj- sk-svcacct- sk-admin- sk-or-v1-", f"{_URLSAFE}{{20,}}"),
    ("openai", "sk-", f"{_BASE62}{{20}}{_URLSAFE}*"),
    ("github", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "[A-Za-z0-9_]{20,}"),
    (
        "gitlab",
        "glpat- gldt- glrt- glptt- glcbt- glffct- glft- glimt- glagent- gloas- glsoat- GR1348941",
        "[A-Za-z0-9_.-]{19,}[A-Za-z0-9_-]",
    ),
    ("aws", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("google", "AIza GOCSPX- 1//0", f"{_URLSAFE}{{24,}}"),
    ("google", "ya29.", f"[A-Za-z0-9_.-]{{20,}}{_URLSAFE}"),
    (
        "slack",
        "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xoxo- xoxd- xoxe.xoxb- xoxe.xoxp- xapp-",
        "[A-Za-z0-9-]{10,}",
    ),
    ("slack", "hooks.slack.com/", "(?:services|workflows|triggers)/[A-Za-z0-9/]{20,}"),
    (
        "discord",
        "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
        rf"\d{{5,30}}/{_URLSAFE}{{20,}}",
    ),
    ("stripe", "sk_live_ sk_test_ rk_live_ rk_test_ sk_prod_ rk_prod_ whsec_", f"{_BASE62}{{16,}}"),
    ("npm", "npm_", f"{_BASE62}{{30,}}"),
    ("pypi", "pypi-Ag", f"{_URLSAFE}{{30,}}"),
    ("huggingface", "hf_ api_org_", f"{_BASE62}{{30,}}"),
    ("sendgrid", "SG.", rf"{_URLSAFE}{{16,40}}\.{_URLSAFE}{{16,}}"),
    ("twilio", "SK", "[0-9a-f]{32}(?![A-Za-z0-9])"),
    ("mailgun", "key-", "[0-9a-z]{32}(?![A-Za-z0-9])"),
    ("digitalocean", "dop_v1_ doo_v1_ dor_v1_", "[0-9a-f]{40,}"),
    ("shopify", "shpat_ shpss_ shpca_ shppa_", "[0-9a-fA-F]{32,}"),
    ("square", "sq0atp- sq0csp-", f"{_URLSAFE}{{20,}}"),
    ("docker", "dckr_pat_ dckr_oat_", f"{_URLSAFE}{{20,}}"),
    ("vault", "hvs. hvb.", f"{_URLSAFE}{{24,}}"),
    ("databricks", "dapi", "[0-9a-f]{32,}"),
    ("atlassian", "ATATT3", "[A-Za-z0-9_=-]{30,}"),
    ("postman", "PMAK-", "[0-9a-f-]{40,}"),
    ("yandex", "AQVN y0_", f"{_URLSAFE}{{35,}}"),
    ("newrelic", "NRAK- NRII- NRJS-", "[A-Za-z0-9-]{19,}"),
    ("facebook", "EAAB EAAC EAAD EAAG EAAM", f"{_BASE62}{{60,}}"),
    ("artifactory", "AKCp cmVmdGtu", f"{_BASE62}{{50,}}"),
    ("brevo", "xkeysib- xsmtpsib-", f"{_URLSAFE}{{60,}}"),
    ("fly", "fo1_ fm1a_ fm1r_ fm2_", "[A-Za-z0-9_=+/-]{40,}"),
    ("teams", "webhook.office.com/webhookb2/", "[A-Za-z0-9@/_-]{60,}"),
    ("zapier", "hooks.zapier.com/hooks/catch/", r"\d+/\w{6,}"),
    ("aws", "ABSK bedrock-api-key-", "[A-Za-z0-9+/=]{60,}"),
    ("alibaba", "LTAI", f"{_BASE62}{{12,20}}(?!{_BASE62})"),
    ("airtable", "pat", rf"{_BASE62}{{14}}\.[0-9a-f]{{64}}"),
    ("1password", "A3-", "[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}"),
    ("cloudflare", "v1.0-", "[0-9a-f]{24}-[0-9a-f]{100,}"),
    ("mapbox", "sk.eyJ", "[A-Za-z0-9_.-]{40,}"),
    ("grafana", "eyJrIjoi", "[A-Za-z0-9+/=]{40,}"),
    ("docker", "eyJhdXRocyI6 ewoJImF1dGhz", "[A-Za-z0-9+/=]{20,}"),
    ("twitter", "A" * 21, "(?=[A-Za-z%]{0,40}[0-9])[A-Za-z0-9%]{70,110}(?![A-Za-z0-9%+/=])"),
    ("square", "EAAA", f"{_URLSAFE}{{60}}(?![A-Za-z0-9_+/-])"),
    ("openshift", "sha256~", f"{_URLSAFE}{{43}}"),
    ("private-key", "xprv yprv zprv tprv nsec1 suiprivkey1", f"{_BASE62}{{55,}}"),
    # The start of a private key's block, in base 64.
    ("private-key", _ENCODED_KEY_BLOCKS, "[A-Za-z0-9+/=]{20,}"),
    (
        "api-key",
        "pat-na1- pat-na2- pat-eu1- sk-lf- xaat- xapt- NRAA- access-sandbox- access-development- "
        "access-production- sdk- HRKU- signkey-prod-",
        "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    ),
    (
        "api-key",
        "pscale_pw_ pscale_tkn_ pscale_oauth_ glc_ dp.st. dp.sa. dp.ct. ops_ sgp_ pnu_ nfp_ rnd_ "
        "tfp_ lip_ hvr. shippo_live_ shippo_test_ tvly- sk_ sk- re_ pcsk_ ATBB ATCTT CCIPAT_ "
        "bkua_ sqa_ sqp_ squ_ napi_ HRKU- secret_ dt0c01. sl. fc- jina_ csk- fw_ tgp_v1_ e2b_ "
        "phx_ pa- apify_api_ p8e- CLOJARS_ dnkey- duffel_test_ duffel_live_ EZAK EZTK FLWSECK- "
        "FLWSECK_TEST- fio-u- pat. sat. ico- s-s4t2ud- s-s4t2af- API- rdme_ tk-us- cfut_ cfat_ "
        "vcp_ vck_ AVNS_ npg_ ls__ lin_oauth_ wandb_v1_ xau_ waka_ aio_ sbp_v0_ CFPAT- ck_ "
        "APP_USR- PMAT- pina_ tr_prod_ tr_dev_ ak_ AKID SWMTKN-1- K10 oy2 ory_pat_ ory_at_ key_",
        _RANDOM,
    ),
    ("age", "AGE-SECRET-KEY-1", "[A-Z0-9]{40,}"),
    (
        "api-key",
        "gsk_ xai- pplx- r8_ lin_api_ ntn_ sbp_ glsa_ dp.pt. pul-",
        f"{_BASE62}{{32}}{_URLSAFE}*",
    ),
    (
        "api-key",
        "sb_secret_ sntrys_ sntryu_ nvapi- figd_ tskey- lsv2_ rubygems_",
        "[A-Za-z0-9_=+/-]{28,}",
    ),
)
_PREFIXES = [(p, kind, rest) for kind, prefixes, rest in _VENDORS for p in prefixes.split()]

# Keys whose mark is not at their start: the kind, the mark, and the whole key.
_MARKED_INSIDE = (
    ("mailchimp", "-us", r"\b[0-9a-f]{32}-us\d{1,2}\b"),
    ("azure", "Q~", r"(?<![\w~.])[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    ("discord", ".G", r"(?<![\w.-])[MNO][\w-]{23,27}\.G[\w-]{5}\.[\w-]{27,}"),
    ("maxmind", "_mmk", r"\b[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk\b"),
    ("deepl", ":fx", r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}:fx\b"),
    ("google", ":APA91b", r"(?<![\w-])[\w-]{11}:APA91b[\w-]{100,}"),
    ("azure", "JQQJ99", r"(?<!\w)[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{18,}"),
    ("terraform", ".atlasv1.", r"\b[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}"),
)
_JWT = rf"eyJ{_URLSAFE}{{8,}}+(?:\.{_URLSAFE}*+){{2,4}}"

# A vendor that is not listed still tends to say in its prefix that this is a key.
_KEY_WORDS = ("sk", "pat", "api", "key", "live", "tok", "token", "secret", "prod")
_UNLISTED = (
    rf"(?<![\w-])(?!pk_|cs_|pub|price|plan)[a-z]{{2,12}}[_-](?:{'|'.join(_KEY_WORDS)})"
    r"[_-]([\w-]{24,}+)"
)
# Ids have prefixes too, but few are this long.
_LONG_WITH_A_PREFIX = (
    r"(?<![\w/.-])(?!pk_|cs_|id_|ws_|h1_)[a-z]{2,5}_[A-Za-z0-9]{40,}+(?![\w/-]|\.\w)"
)
# In a file of variables, a random value is a secret unless its name says otherwise.
_RANDOM_VARIABLE = (
    r"""(?<!\w)([A-Z][A-Z0-9_]{2,60}+)=["']?+(?![a-z]{2,8}_)([\w+/=-]{24,}+)(?![^\s"'])"""
)
_SHORTEST_KEY = 15

KEY_TRIGGERS = (
    *(row[0] for row in _PREFIXES),
    *(row[1] for row in _MARKED_INSIDE),
    *("eyJ", ":AA", "_", "-", "="),
)
BLOCK_TRIGGERS = ("<private>", "-----BEGIN ", "Private-Lines: ")

_OPENER, _CLOSER = "<private>", "</private>"
_TALK_ABOUT_A_TAG = ("` ", "`,", "`.", " tag ", " tag,", " tag.", " tags")


def blocks(text: str, lowered: str) -> Spans:
    """Yield the spans of `<private>` blocks and private keys.

    An unclosed `<private>` runs to the end; an unclosed key, as far as it looks like one.
    """
    if _OPENER in lowered:
        yield from _private_passages(text, lowered)
    end = 0
    for start in positions(text, "-----BEGIN "):
        header = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        if start >= end and (begin := re.compile(header).match(text, start)):
            closed = r"(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----"
            cut_off = r"(?:(?:[\s>#]|\\[rn]){0,40}[A-Za-z0-9+/=]{16,}+)++(?:\n[A-Za-z0-9+/=]++\Z)?"
            if body := re.compile(f"{closed}|{cut_off}").match(text, begin.end()):
                end = body.end()
                yield start, end, "private-key"
    for start in positions(text, "Private-Lines: "):
        if found := re.compile(r"\S+ \d+((?:(?:\s|\\[rn])+[A-Za-z0-9+/=]{8,}+)+)").match(
            text, start
        ):
            yield *found.span(1), "private-key"


def _private_passages(text: str, lowered: str) -> Spans:
    """Yield each passage. A closing tag with no opener of its own extends the one before it."""
    openers = [*positions(lowered, _OPENER), len(text)]
    start = None
    for index, place in enumerate(openers[:-1]):
        close = lowered.rfind(_CLOSER, place, openers[index + 1])
        is_talk = lowered.startswith(_TALK_ABOUT_A_TAG, place + len(_OPENER))
        is_type = close < 0 and _is_type_argument(text, place)
        if start is None and not (is_talk or is_type):
            start = place
        if start is not None and close >= 0:
            yield start, close + len(_CLOSER), "private"
            start = None
    if start is not None:
        yield start, len(text), "private"


def _is_type_argument(text: str, place: int) -> bool:
    """Return whether it is code, as in `PKey<Private>` and `generate::<Private>()`."""
    end = place + len(_OPENER)
    before, after = text[max(0, place - 2) : place], text[end : end + 1]
    follows_name = before == "::" or (before[-1:].isascii() and before[-1:].isalnum())
    return follows_name and text.startswith("<Private>", place) and not after.isalnum()


def vendor_keys(text: str, _lowered: str) -> Spans:
    if not (long_words := _long_words(text)):
        return
    letters = set(long_words)
    for prefix, kind, rest in _PREFIXES:
        if prefix[0] in letters and prefix in long_words:
            yield from _with_prefix(text, prefix, kind, rest)
    if any(map(_may_be_unlisted, long_words.split())):
        yield from _unlisted_keys(text)
    yield from _marked_keys(text)


def _may_be_unlisted(word: str) -> bool:
    """Return False where none of the three patterns can match, as in a transcript's path."""
    if "=" in word[:-24]:
        return True
    if "_" not in word and "-" not in word:
        return False
    if any(len(part) >= 40 and part[:40].isalnum() for part in word.split("_")[1:]):
        return True
    names = word.replace("-", "_").replace("\\", "/").replace(".", "/").split("/")
    return any(f"_{one}_" in name[:-24] for name in names if len(name) > 24 for one in _KEY_WORDS)


def _unlisted_keys(text: str) -> Spans:
    from recovery.redact import values  # Most prompts have no value to judge.

    for found in re.finditer(_UNLISTED, text):
        if _is_random(found[1]):
            yield *found.span(), "api-key"
    for found in re.finditer(_LONG_WITH_A_PREFIX, text):
        if values.is_generated(found[0]):
            yield *found.span(), "api-key"
    for found in re.finditer(_RANDOM_VARIABLE, text):
        is_random = values.is_generated(found[2]) and values.is_long_and_random(found[2])
        is_public = labels.names_something_public(found[1]) or values.names_no_secret(found[2])
        if is_random and not is_public:
            yield *found.span(2), "token"


def _long_words(text: str) -> str:
    """Return the words that could hold a key. Most texts have few, and are searched no further."""
    if len(text) > 100_000:
        return " ".join(set(re.findall(rf"(?<!\S)\S{{{_SHORTEST_KEY},}}+", text)))
    return " ".join([word for word in text.split() if len(word) >= _SHORTEST_KEY])


def _with_prefix(text: str, prefix: str, kind: str, rest: str) -> Spans:
    end = 0
    for start in positions(text, prefix):
        if start < end or not starts_word(text, start):
            continue
        if prefix == "pat" and text[start + 17 : start + 18] != ".":  # It is "path" or "patch".
            continue
        if found := re.compile(rest).match(text, start + len(prefix)):
            end = found.end()
            if not is_stand_in(found[0]) and (rest is not _RANDOM or _is_random(found[0])):
                yield start, end, kind


def _is_random(rest: str) -> bool:
    from recovery.redact import values

    return values.is_long_and_random(rest) or values.is_generated(rest)


def _marked_keys(text: str) -> Spans:
    end = 0
    for start in positions(text, "eyJ"):
        is_candidate = (
            start >= end and starts_word(text, start) and text[start - 1 : start] not in ("-", "_")
        )
        if is_candidate and (found := re.compile(_JWT).match(text, start)):
            end = start + len(found[0].rstrip("."))
            yield start, end, "jwt"
    for kind, middle, pattern in _MARKED_INSIDE:
        end = 0
        for place in positions(text, middle):
            if place >= end and (
                found := re.compile(pattern).search(text, max(0, place - 60), place + 200)
            ):
                end = found.end()
                yield *found.span(), kind
    for colon in positions(text, ":AA"):
        bot = re.compile(r"\d{8,12}\Z").search(text, max(0, colon - 12), colon)
        if bot and (found := re.compile(f":AA{_URLSAFE}{{30,}}").match(text, colon)):
            yield bot.start(), found.end(), "telegram"
