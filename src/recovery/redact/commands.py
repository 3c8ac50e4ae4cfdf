"""Secrets known by their place in a command, a URL, a header or a file of credentials."""

from __future__ import annotations

from recovery.quick_start import re
from recovery.redact.scan import is_placeholder, looks_random, positions, present

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recovery.redact.scan import Spans

# In the patterns, … is the rest of one command, § is the secret, and ¤ is one other argument.
_REST = r"(?:[^\n|;]|\\\n){0,200}?"
_SECRET = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'-][^\s"']{0,200}))"""
_OTHER = r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s-]\S{0,200})"""
_SCHEME = r"(?i:(?:bearer|basic|token|bot|apikey|api-key|oauth|ssws|negotiate|key) +)"
_HEADER = r"""\w{13}[\\"'\]]{0,3}"""
_HEADER_SIGN = r"""(?: ?(?:=>|[:=,]) ?| (?=["']))[\\"'`]{0,2}"""
_PIPED = (
    r"""\w+ (?:-\w )?["']?(?:[\w.-]+:(?=\S+ ?\| ?(?:sudo )?chpasswd))?([^\s"']{4,200})["']? ?\|"""
    r"… ?(?:-stdin|sudo -S|chpasswd|kinit|--with-token|secret (?:create|put|set))"
)

# What is asked of the value: nothing, that it looks like a password, or that it looks random.
ANY, LIKELY, RANDOM = range(3)
# By the kind and what is asked of the value: lower-case triggers, and the pattern from one on.
_RULES = {
    ("url-password", ANY): (
        ("://", r"""://[^\s/:"'<>]{0,100}:(?!\d{1,5}[/?])([^\s"'<>/]{1,200})@[\w\[]"""),
        (
            ":thin:,sqlplus ,expdp ,impdp ,sqlldr ",
            r":?\w+(?::| (?:-\w+ )?)\w+/(\S{1,100}?)(?:@[\w/][^\s@]{0,200})?(?=\s|$)",
        ),
    ),
    ("url-password", RANDOM): (("://", r"://([\w-]{20,200})(?::(?:x-oauth-basic)?)?@\w"),),
    ("token", RANDOM): (
        ("/key/,/token/,/apikey/,/webhook/,/webhooks/,/hooks/,/reset/", r"/\w+/([\w-]{20,200})"),
        ("infura.io/,alchemy.com/,quiknode.pro/,hc-ping.com/", r"[\w.-]+/(?:v\d/)?([\w-]{20,200})"),
        ("curl ", r"""… (?:-u|--user) ["']?([\w-]{20,200}):(?=["'\s]|[xX]\b|api_token)"""),
        ("sonar.login=", r"\S{12}(\w{20,200})"),
        ("secret_id  ", r"\w+ +([0-9a-f-]{36})"),
        ("appid=,?key=,&key=,?code=,&code=", r"\W?\w+=([\w%.~+/=-]{16,400})"),
    ),
    ("signature", RANDOM): (("sig=,signature=", r"\w+=([\w%+/=-]{24,})"),),
    ("authorization", LIKELY): (
        ("authorization", rf"{_HEADER}{_HEADER_SIGN}{_SCHEME}([\w.~+/=:-]{{8,}})"),
    ),
    ("authorization", RANDOM): (
        ("authorization", rf"""{_HEADER} ?[:=,] ?[\\"']{{0,2}}([\w.~+/=-]{{16,}})"""),
        ("bearer ", r"\w+ +([\w.~+/=-]{16,})"),
    ),
    ("cookie", RANDOM): (
        ("cookie:", r"""\w+: ?(?=.{0,300}?=[^\s=]{0,40}?\w{8})([\w.-]{1,60}=[^\n"']{12,})"""),
        ("sessid,sessionid,session_id=,session=,.sid=", r"[\w.]{4,12}=([\w%.:+/=-]{20,400})"),
    ),
    ("password", ANY): (
        (
            "curl ,http ,https ,wget ,httpie",
            r"""… (?:-[uUa]|--user|--auth|--proxy-user)[ =]?["']?[^\s:]{0,100}:([^\s"']{1,200})""",
        ),
        ("mysql,mariadb,7z ,7za ,rar ", r"… -p§"),
        ("sshpass ", r"\w+ -p ?§"),
        (
            "mosquitto_,sqlcmd,osql,bcp ,isql,ipmitool,zip ,security import,ssh-keygen",
            r"… -P ?§",
        ),
        ("redis-cli,valkey-cli", r"… -a §"),
        ("ldap,add-generic-password,add-internet-password", r"… -w §"),
        ("ssh-keygen", r"… -N §"),
        ("nuget ,openssl enc", r"… -k §"),
        ("pass:", r"(?:(?<=pass )|(?<=in )|(?<=out ))pass:§"),
        ("lftp,smbclient,rpcclient,smbget", r"""… -[uU] ["']?[^\s,%]{1,100}[,%]([^\s"']{1,200})"""),
        (
            "htpasswd -,mosquitto_passwd -",
            r"\w+ (?:-\w+ ){0,4}?-\w{0,4}b\w{0,4} (?:-\w+ ){0,4}(?:¤ )?¤ §(?= *(?:$|[\n&|;>]))",
        ),
        ("add_user ,change_password ,wpa_passphrase ,authenticate_user ", r"\w+ ¤ §"),
        ("net user ,/user:", r"(?:net user |/user:)¤ (?!/|powershell|cmd)§"),
        ("at+cwjap", r'[\w+]{8,12}="[^"\n]{0,99}",§'),
        ("key content", r"\w+ \w+ {0,40}: §"),
        ("alias set ,host add ", r"\w+ \w+ ¤ http\S+ ¤ §"),
        ("echo ,printf ", _PIPED),
        ("identified ", r"\w+ (?:\w+ \w+ )?(?i:by) (?:'([^'\n]{1,200})'|\"([^\"\n]{1,200})\")"),
        ("app password", r"[^\n]{12,60}?(?:[:=]| is)\s{1,3}\W?((?:[a-z]{4} ){3}[a-z]{4})(?![\w-])"),
        ("stats auth ", r"\w+ \w+ \w+:§"),
        ("machine ", r"\w+ ¤\s+login ¤\s+password §"),
        # A line of .pgpass.
        (
            "432:,:5433:,:5439:,:6543:,:25060:,:26257:,:*:",
            r":?(?:\d+|\*):[\w*.-]+:[\w*.@-]+:([^\s:]{4,200})",
        ),
    ),
    ("password", LIKELY): (
        (
            " login ,mongo,unlock-keychain,create-keychain,mqtt,influx ,crackmapexec,ntlm,ftp",
            r"… -p §",
        ),
        (" -u , --user , --username ", r" \S+ ¤ (?:\S+ ){0,4}?-p (?!\d+(?::\d|\s|$))§"),
        ("admin / ,root / ", r"\w+ / §"),
        ("admin:,root:", r"(?<=[ (`])\w+:([^\s/:@)`][^\s/:)`]{5,60})(?![\w/:])"),
        ("isakmp key ,server key ", r"\w+ \w+ (?:[067] )?§"),
        ("--from-literal=", r"\S{15}(?![\w.-]{0,40}(?i:user|name|host|port)=)[\w.-]{1,60}=§"),
        ("snmp", r"…(?: -[AXc]| community) §"),
        ("sudo -s ", r"… ?<<< ?§"),
        ("set password for ", r"\w+ \w+ \w+ \S{1,100} = (?:\w+\()?§"),
        ("secret set", r"… (?:-b|--body) §"),
        (
            "creds,credentials,login,log in,account",
            r"[\w ]{5,30}(?::| are| is| with| as) ¤(?: ?/ |:(?!/))§",
        ),
        ("log in ,sign in ", r"\w+ in (?:as|with|using) [\w.+-]{1,40}@¤ (?:and|with) §"),
        ("/pass:,/p:,/password:", r"(?<= )/\w+:§"),
        ("convertto-securestring ", r"\S{1,30} (?:-\w+ )*§"),
        ("auth ", r"(?:(?<=> )AUTH|(?<=> )auth|^AUTH) (?:¤ (?=\S))?§"),
        ("secret ,password ", r"\w+ [05789] §"),
        ("psk", r"(?i:psk)[ =:]{1,3}§"),
        (
            "basic_auth ,.login ,.auth ",
            r"""\S{1,30} ¤ (?<=, )(?:"([^"\n]{6,99})"|'([^'\n]{6,99})')""",
        ),
    ),
    ("token", LIKELY): (
        (
            "wandb login ,vault login ,operator unseal ,add-authtoken ,auth login ,cli login ",
            r"\S{1,30} (?:(?:login|unseal) )?§",
        ),
    ),
    ("password", RANDOM): (
        # A password's hash.
        ("$2a$,$2b$,$2y$,$apr1$,$1$,$5$,$6$,$y$,$argon2", r"(\$\w+\$[\w$./=,+]{25,200})"),
        ("{sha},{ssha}", r"\{\w+\}([\w+/=]{26,200})"),
    ),
}
_ROWS = [
    (trigger, kind, pattern, asked)
    for (kind, asked), rules in _RULES.items()
    for triggers, pattern in rules
    for trigger in triggers.split(",")
]
_GO_ADDRESS = "@tcp("
TRIGGERS = (*(row[0] for row in _ROWS), _GO_ADDRESS)


def placed_secrets(text: str, lowered: str) -> Spans:
    triggers = present(TRIGGERS, lowered)
    for trigger, kind, pattern, asked in _ROWS if triggers else ():
        if trigger not in triggers or (trigger == "://" and "@" not in text):
            continue
        spelled = pattern.replace("…", _REST).replace("§", _SECRET).replace("¤", _OTHER)
        end, match = 0, re.compile(spelled, re.MULTILINE).match
        for start in positions(lowered, trigger):
            if start >= end and (found := match(text, start)):
                end, group = found.end(), found.lastindex or 0
                if _is_secret(found[group][:200], asked):
                    yield *found.span(group), kind
    for address in positions(text, _GO_ADDRESS):
        found = re.compile(r"\w:([^\s:/]+)\Z").search(text, max(0, address - 100), address)
        if found and _is_secret(found[1], ANY):
            yield *found.span(1), "url-password"


def _is_secret(value: str, asked: int) -> bool:
    from recovery.redact import values  # Most prompts have no value to judge.

    is_named = is_placeholder(value.rpartition(":")[2] or value)
    if value == "*" or is_named or (len(value) >= 4 and values.names_no_secret(value)):
        return False
    if asked == LIKELY:
        return values.is_spoken_password(value) or (len(value) > 20 and looks_random(value))
    return asked == ANY or (looks_random(value) and not values.is_code(value))
