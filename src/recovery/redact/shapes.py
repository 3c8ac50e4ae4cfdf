"""Secrets known by their own shape: key blocks, vendors' keys, and credentials in commands."""

from __future__ import annotations

import re

from recovery.redact.scan import is_placeholder, looks_random, positions, starts_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

_BASE62 = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"

# kind, the prefixes (space-separated), and what follows a prefix. Entropy is not asked for:
# a key of forty a's is still a key. A part that can fail after a long run has a bounded length.
_VENDORS = (
    ("anthropic", "sk-ant-", f"{_URLSAFE}{{16,}}"),
    ("openai", "sk-proj- sk-svcacct- sk-admin- sk-or-v1-", f"{_URLSAFE}{{20,}}"),
    ("openai", "sk-", f"{_BASE62}{{20}}{_URLSAFE}*"),
    ("github", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "[A-Za-z0-9_]{20,}"),
    ("gitlab", "glpat- gldt- glrt- glptt- glcbt-", "[A-Za-z0-9_.-]{19,}[A-Za-z0-9_-]"),
    ("aws", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("google", "AIza GOCSPX- 1//0", f"{_URLSAFE}{{24,}}"),
    ("google", "ya29.", f"[A-Za-z0-9_.-]{{20,}}{_URLSAFE}"),
    ("slack", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", "[A-Za-z0-9-]{10,}"),
    ("slack", "hooks.slack.com/", "(?:services|workflows|triggers)/[A-Za-z0-9/]{20,}"),
    (
        "discord",
        "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
        rf"\d{{5,30}}/{_URLSAFE}{{20,}}",
    ),
    ("stripe", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", f"{_BASE62}{{16,}}"),
    ("npm", "npm_", f"{_BASE62}{{30,}}"),
    ("pypi", "pypi-Ag", f"{_URLSAFE}{{30,}}"),
    ("huggingface", "hf_", f"{_BASE62}{{30,}}"),
    ("sendgrid", "SG.", rf"{_URLSAFE}{{16,40}}\.{_URLSAFE}{{16,}}"),
    ("twilio", "SK", "[0-9a-f]{32}(?![A-Za-z0-9])"),
    ("mailgun", "key-", "[0-9a-z]{32}(?![A-Za-z0-9])"),
    ("digitalocean", "dop_v1_ doo_v1_ dor_v1_", "[0-9a-f]{40,}"),
    ("shopify", "shpat_ shpss_ shpca_ shppa_", "[0-9a-fA-F]{32,}"),
    ("square", "sq0atp- sq0csp-", f"{_URLSAFE}{{20,}}"),
    ("docker", "dckr_pat_", f"{_URLSAFE}{{20,}}"),
    ("vault", "hvs. hvb.", f"{_URLSAFE}{{24,}}"),
    ("databricks", "dapi", "[0-9a-f]{32,}"),
    ("atlassian", "ATATT3", "[A-Za-z0-9_=-]{30,}"),
    ("postman", "PMAK-", "[0-9a-f-]{40,}"),
    ("yandex", "AQVN y0_", f"{_URLSAFE}{{35,}}"),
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

_JWT = rf"eyJ{_URLSAFE}{{8,}}+(?:\.{_URLSAFE}*+){{2,4}}"
_ARGUMENT = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'-][^\s"']{0,200}))"""
_SCHEME = r"(?i:(?:bearer|basic|token|bot|apikey|api-key|oauth|ssws|negotiate|key) +)"

# kind, a lower-case trigger, the pattern from there on (its last group is the secret), and
# whether the value must look random to count.
_CREDENTIALS = (
    (
        "url-password",
        "://",
        r"://[^\s/:\"'<>]{0,100}:(?!\d{1,5}[/?])([^\s\"'<>/]{1,200})@[\w\[]",
        False,
    ),
    (
        "authorization",
        "authorization",
        rf"\w{{13}}[\\\"'\]]{{0,3}}(?: ?[:=,] ?| (?=[\"']))"
        rf"[\\\"'`]{{0,2}}{_SCHEME}([\w.~+/=:-]{{8,}})",
        False,
    ),
    (
        "authorization",
        "authorization",
        r"\w{13}[\\\"'\]]{0,3} ?[:=] ?[\\\"']{0,2}([\w.~+/=-]{16,})",
        True,
    ),
    ("authorization", "bearer ", r"\w+ +([\w.~+/=-]{16,})", True),
    ("cookie", "cookie:", r"\w+: ?([\w.-]{1,60}=[^\n\"']{12,})", True),
    (
        "password",
        "curl ",
        r"[^\n]{0,200}? (?:-u|--user)[ =]?[\"']?[^\s:]{1,100}:([^\s\"']{1,200})",
        False,
    ),
    ("password", "mysql", rf"[^\n]{{0,200}}? -p{_ARGUMENT}", False),
    ("password", "sshpass ", rf"\w+ -p ?{_ARGUMENT}", False),
    ("password", "docker login", rf"[^\n]{{0,200}}? -p {_ARGUMENT}", False),
    ("password", "redis-cli", rf"[^\n]{{0,200}}? -a {_ARGUMENT}", False),
    ("password", "identified by", r"\w+ \w+ '([^'\n]{1,200})'", False),
    ("signature", "sig=", r"\w+=([A-Za-z0-9%+/=]{30,})", True),
    ("signature", "signature=", r"\w+=([A-Za-z0-9%+/=]{30,})", True),
)
_TALK_ABOUT_A_TAG = ("` ", "`,", "`.", " tag ", " tag,", " tag.", " tags")


def blocks(text: str, lowered: str) -> Spans:
    """Yield the spans of `<private>` blocks and private keys.

    An unclosed `<private>` runs to the end; an unclosed key, as far as it looks like one.
    """
    end = 0
    for start in positions(lowered, "<private>"):
        if start >= end and not lowered.startswith(_TALK_ABOUT_A_TAG, start + len("<private>")):
            close = lowered.find("</private>", start)
            end = len(text) if close < 0 else close + len("</private>")
            yield start, end, "private"
    end = 0
    for start in positions(text, "-----BEGIN "):
        header = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        if start >= end and (begin := re.compile(header).match(text, start)):
            closed = r"(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----"
            cut_off = r"(?:(?:[\s>#]|\\[rn]){0,40}[A-Za-z0-9+/=]{16,}+)++(?:\n[A-Za-z0-9+/=]++\Z)?"
            if body := re.compile(f"{closed}|{cut_off}").match(text, begin.end()):
                end = body.end()
                yield start, end, "private-key"


def vendor_keys(text: str) -> Spans:
    for prefix, kind, rest in _PREFIXES:
        if prefix not in text:
            continue
        end = 0
        for start in positions(text, prefix):
            is_candidate = start >= end and starts_word(text, start)
            if is_candidate and (found := re.compile(rest).match(text, start + len(prefix))):
                end = found.end()
                yield start, end, kind
    end = 0
    for start in positions(text, "eyJ"):
        is_candidate = (
            start >= end and starts_word(text, start) and text[start - 1 : start] not in ("-", "_")
        )
        if is_candidate and (found := re.compile(_JWT).match(text, start)):
            end = start + len(found[0].rstrip("."))
            yield start, end, "jwt"
    for colon in positions(text, ":AA"):
        bot = re.compile(r"\d{8,12}\Z").search(text, max(0, colon - 12), colon)
        if bot and (found := re.compile(f":AA{_URLSAFE}{{30,}}").match(text, colon)):
            yield bot.start(), found.end(), "telegram"


def credentials(text: str, lowered: str) -> Spans:
    for kind, trigger, pattern, must_look_random in _CREDENTIALS:
        if trigger not in lowered or (kind == "url-password" and "@" not in text):
            continue
        end = 0
        for start in positions(lowered, trigger):
            if start >= end and (found := re.compile(pattern).match(text, start)):
                end, group = found.end(), found.lastindex or 0
                value = found[group][:200]
                if not is_placeholder(value) and (looks_random(value) or not must_look_random):
                    yield *found.span(group), kind
    for address in positions(text, "@tcp("):
        found = re.compile(r"\w:([^\s:/]+)\Z").search(text, max(0, address - 100), address)
        if found and not is_placeholder(found[1]):
            yield *found.span(1), "url-password"
