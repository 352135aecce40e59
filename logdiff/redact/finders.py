"""The ways in which a secret is found, and the sign that a line may hold one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from logdiff.redact import keys, named
from logdiff.redact.looks import MASKED
from logdiff.redact.names import NAME
from logdiff.redact.values import Span

_TOKENS = (
    r"gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+|gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{16,}+",
    r"xox[abeprs]-[\w-]{10,}+|xapp-\d-[\w-]{10,}+|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+",
    r"[sr]k_(?:live|test)_\w{10,}+|whsec_\w{20,}+|sk-(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}+|npm_[A-Za-z0-9]{30,}+",
    r"pypi-Ag[\w-]{30,}+|hf_[A-Za-z0-9]{30,}+|hv[sb]\.[\w-]{20,}+|SG\.[\w-]{16,64}+\.[\w-]{16,}+",
    r"dckr_pat_[\w-]{20,}+|AGE-SECRET-KEY-1\w{20,}+|eyJ[\w-]{8,4096}+\.[\w-]{8,}+\.[\w-]*+",
)
_WEBHOOKS = r"hooks\.slack\.com/services/\K[\w/]{16,}+|(?:/api/webhooks/\d++/|/bot\d{6,}+:)\K[\w-]{16,}+"
_KNOWN_TOKEN = rf"(?:(?<![A-Za-z0-9])|(?<=\\n|%3D|%20))(?:{'|'.join(_TOKENS)})|{_WEBHOOKS}"

_URL = (
    r":(?:\\?/){2}(?:[^\s/:\"']{0,128}+:\K(?:[^\s/\"']{1,512}|(?!\d++\\?/)[^\s\"'@]{1,128})(?=@[\w\[<])"
    rf"|\K(?:[\w-]{{20,512}}+|{MASKED})(?=@))"
)

_GAP = r"""(?: ++|["'], ?(?=["']))"""  # between two arguments, in a shell or in a list
_USER = r"""["']?[^\s:%"']{1,128}+"""
_OPTIONS = {
    r"curl": rf"(?:-u|--(?:proxy-)?user)(?:{_GAP}|=)?{_USER}:",
    r"mysql\w*|mariadb|7za?": r"-p(?! )",
    r"sshpass|login|mongo\w*": rf"-p{_GAP}",
    r"redis-cli": rf"-a{_GAP}",
    r"sqlcmd|bcp|mosquitto_[ps]ub|unzip|ipmitool": rf"-P{_GAP}",
    r"ldap[a-z]+": rf"-w{_GAP}",
    r"openssl": rf"-k{_GAP}",
    r"smbclient": rf"-U{_GAP}?{_USER}%",
    r"signtool": rf"/p{_GAP}",
}
_ARGUMENT = "|".join(
    [
        *(rf"\b(?:{command})\b.{{0,400}}?[ \"']{option}" for command, option in _OPTIONS.items()),
        r"-(?:store|key)pass |-pass(?:in|out)? pass:|login \S++ password |::add-mask::",
        r"(?i:identified (?:with \w++ )?by (?!password ))(?=['\"]|\S*\d)",
        r"\becho (?:-n )?(?=\S++ ?\|.{0,200}?(?:--password-stdin|--with-token|sudo -S|chpasswd))",
    ]
)
_DSN = r"jdbc:oracle:\w++:\w++/\K[^\s@\"']++(?=@)|:\K[^\s:@]{1,128}+(?=@(?:tcp|unix)\()"

SIGN = "|".join(
    [
        r"(?i:pass(?!e[ds]|ing|iv|: )|pass: (?<!PASS: )|pwd?(?![a-z])|ps[wk]|secret|securestr|token(?!iz)",
        r"key(?![a-rt-z])|cred(?:s?\b|ential)|auth(?!or\b|ors|enti)|sig(?:\b|nature)|sess(?:ion)?_?(?:id|\W{1,4}\w{10})|jwt|salt|otp",
        r"bearer |cookie|identified )|Key[A-Z]|Pwd?[A-Z]",
        rf"\b(?:{'|'.join(_OPTIONS)})\b.{{0,400}}?[ \"'][-/][upaPwkU-]|add-mask|sudo -S|jdbc:oracle|@(?:tcp|unix)\(",
        _URL,
        _KNOWN_TOKEN,
    ]
)

# Examples are joined here so that no file holds something that looks like a real credential.
_FILLER = "a1B2" * 9
_BEGIN, _END = (f"-----{edge} PRIVATE KEY-----" for edge in ("BEGIN", "END"))


class Finder(NamedTuple):
    name: str
    why: str
    examples: Mapping[str, str]
    near_misses: Sequence[str]
    # Each pattern runs on the lines that have a sign. Its function gets the whole text and the span of a match.
    searches: Mapping[str, Callable[[bytes, int, int], Iterable[Span]]]


PRIVATE_KEY = Finder(
    "private-key",
    "The lines of a PEM private key are not compared; its first and last line stay.",
    {f"{_BEGIN}\n{_FILLER}\n{_END}": f"{_BEGIN}\n<SECRET>\n{_END}"},
    ["-----BEGIN CERTIFICATE-----"],
    {keys.BEGIN: keys.body},
)
ECHO = Finder(
    "secret-echo",
    "A secret of eight or more characters that is no plain word, wherever else the log shows it.",
    {f"password={_FILLER}\nsent {_FILLER}": "password=<SECRET>\nsent <SECRET>"},
    ["password=<SECRET>\nconnected to postgres"],
    {},
)
FINDERS: Sequence[Finder] = (
    PRIVATE_KEY,
    Finder(
        "inline-private-key",
        "A private key on one line, as in JSON.",
        {f"{_BEGIN}\\n{_FILLER}": f"{_BEGIN}<SECRET>"},
        ["-----BEGIN PUBLIC KEY-----"],
        {keys.BEGIN: keys.inline},
    ),
    Finder(
        "known-token",
        "Tokens whose issuer gives them a fixed form: GitHub, GitLab, AWS, Google, Slack, Stripe, JWTs and more.",
        {"cloning with gh" + "p_" + _FILLER: "cloning with <SECRET>"},
        ["installing sk-learn-compatible-estimators"],
        {_KNOWN_TOKEN: named.whole},
    ),
    Finder(
        "authorization",
        "The credential in an Authorization header. The scheme stays.",
        {f"Authorization: Bearer {_FILLER}": "Authorization: Bearer <SECRET>"},
        ["Authorization: Bearer None", "authorization=GRANTED", "Bearer authentication failed"],
        {named.AUTHORIZATION: named.whole, named.BEARER: named.whole},
    ),
    Finder(
        "cookie",
        "A session cookie is as good as a password.",
        {f"Set-Cookie: sid={_FILLER}; Path=/": "Set-Cookie: sid=<SECRET>; Path=/"},
        ["Cookie: lang=en"],
        {named.COOKIES: named.cookies},
    ),
    Finder(
        "url-password",
        "The password in a URL.",
        {"postgres://app:" + "a1B2" + "@db/shop": "postgres://app:<SECRET>@db/shop"},
        ["https://example.com:8443/users/@me"],
        {_URL: named.whole},
    ),
    Finder(
        "argument-secret",
        "A password that is known by where it stands: curl, mysql, docker login, keytool, SQL, .netrc and DSNs.",
        {"curl -u admin:" + "a1B2" + " localhost": "curl -u admin:<SECRET> localhost"},
        ["docker run -p 8080:80 web", "mkdir -p build"],
        {_ARGUMENT: named.argument, _DSN: named.whole},
    ),
    Finder(
        "named-secret",
        "The value of a field or option that is named as a password, a token or a key.",
        {
            "login password=" + "a1B2" + " user=bob": "login password=<SECRET> user=bob",
            f'{{"api_key": "{_FILLER}"}}': '{"api_key": "<SECRET>"}',
        },
        ["login password=None", 'password=""', "tokens=4096", "unexpected token: else", "bad password: too short"],
        {NAME: named.named},
    ),
    Finder(
        "secret-below-its-name",
        "A value on the line after its name, as in YAML and in the lists that Kubernetes and AWS print.",
        {"- name: DB_PASSWORD\n  value: " + "a1B2": "- name: DB_PASSWORD\n  value: <SECRET>"},
        ["- name: DB_HOST\n  value: primary", "- name: DB_PASSWORD\n  value: null", "name: token\nvalue: else"],
        {NAME + r"(?=\W{0,8}$)": named.below},
    ),
    ECHO,
)
