"""The ways in which a secret is found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from logdiff.redact import headers, keys, named, nearby
from logdiff.redact.looks import MASKED, Look, look
from logdiff.redact.names import NAME
from logdiff.redact.signs import TOKENS
from logdiff.redact.values import ARGUMENT_GAP, IS, Span, secrets_at

_TOKEN = "|".join(rf"\Q{start}\E{rest}" for starts, rest in TOKENS.items() for start in starts.split())
_WEBHOOKS = r"hooks\.slack\.com/services/\K[\w/]{16,}+|(?:/api/webhooks/\d++/|/bot\d{6,}+:)\K[\w-]{16,}+"
_KNOWN_TOKEN = rf"(?:(?<![A-Za-z0-9])|(?<=\\n|%3D|%20))(?:{_TOKEN})|{_WEBHOOKS}"

_URL = (
    r":(?:\\?/){2}(?:[^\s/:\"']{0,128}+:\K(?:[^\s/\"']{1,4096}|(?!\d++\\?/)[^\s\"'@]{1,128})(?=@[\w\[<])"
    rf"|\K(?:[\w+=%-]{{20,512}}+|{MASKED})(?=@))"
    r"|%3A%2F%2F[\w.-]{0,128}+%3A\K[^\s&]{1,256}?(?=%40)"
)

_USER = r"""["']?[^\s:%"']{1,128}+"""
_NEXT_COMMAND = r" (?:&&|\|\|?) (*PRUNE)(*FAIL)"
# Commands, and the option that takes a password. A new command needs its sign in signs.py too.
_OPTIONS = {
    r"curl": rf"(?:-u|--(?:proxy-)?user)(?:{ARGUMENT_GAP}|=)?{_USER}:",
    r"mysql\w*|mariadb": r"-p(?! )",
    r"sshpass|login|mongo\w*": rf"-p{ARGUMENT_GAP}",
    r"redis-cli": rf"-a{ARGUMENT_GAP}",
    r"sqlcmd|bcp|mosquitto_[ps]ub|unzip|ipmitool": rf"-P{ARGUMENT_GAP}",
    r"ldap[a-z]+": rf"-w{ARGUMENT_GAP}",
    r"openssl|nuget": rf"-k{ARGUMENT_GAP}",
    r"smbclient": rf"-U{ARGUMENT_GAP}?{_USER}%",
    r"signtool": rf"/p{ARGUMENT_GAP}",
}
_ARGUMENT = "|".join(
    [
        *(rf"\b(?:{command})\b.{{0,400}}?(?:{_NEXT_COMMAND}|[ \"']{option})" for command, option in _OPTIONS.items()),
        r"-(?:store|key)pass |-pass(?:in|out)? pass:|login \S++ password |::add-mask::|To-SecureString (?:-String )?",
        r"(?i:identified (?:with \w++ )?by (?!password ))(?=['\"]|\S*\d)|IDENTIFIED BY (?!PASSWORD |RANDOM )",
        r"\becho (?:-n )?(?=\S++ ?\|.{0,200}?(?:--password-stdin|--with-token|chpasswd))",
    ]
)
_TRANSLATED = rf"(?i:kennwort|senha|contrase(?:ñ|n)a|mot de passe|(?:П|п)ароль|密码|密碼|パスワード){IS}"
_AFTER_USER = rf"""[ "']-[uU]{ARGUMENT_GAP}\S{{1,128}}? ["']?-[pP]{ARGUMENT_GAP}(?!\w++=)"""
_DSN = r"jdbc:oracle:\w++:\w++/\K[^\s@\"']++(?=@)|:\K[^\s:@]{1,128}+(?=@(?:tcp|unix)\()"

# Examples are joined here so that no file holds something that looks like a real credential.
_FILLER = "a1B2" * 9
_BEGIN, _END = (f"-----{edge} PRIVATE KEY-----" for edge in ("BEGIN", "END"))


def _argument(text: bytes, start: int, end: int) -> list[Span]:
    return secrets_at(text, end, Look.ANY)


def _mixed_argument(text: bytes, start: int, end: int) -> list[Span]:
    return secrets_at(text, end, Look.MIXED)


def _whole(text: bytes, start: int, end: int) -> list[Span]:
    return [(start, end)] if look(text[start:end]) > Look.NOTHING else []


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
    {keys.BEGIN: keys.body_below, keys.END + ".*": keys.body_above},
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
        {_KNOWN_TOKEN: _whole},
    ),
    Finder(
        "authorization",
        "The credential in an Authorization header. The scheme stays.",
        {f"Authorization: Bearer {_FILLER}": "Authorization: Bearer <SECRET>"},
        ["Authorization: Bearer None", "authorization=GRANTED", "Bearer authentication failed"],
        {headers.AUTHORIZATION: _whole, headers.BEARER: _whole},
    ),
    Finder(
        "cookie",
        "A session cookie is as good as a password.",
        {f"Set-Cookie: sid={_FILLER}; Path=/": "Set-Cookie: sid=<SECRET>; Path=/"},
        ["Cookie: lang=en"],
        {headers.COOKIES: headers.cookies},
    ),
    Finder(
        "url-password",
        "The password in a URL.",
        {"postgres://app:" + "a1B2" + "@db/shop": "postgres://app:<SECRET>@db/shop"},
        ["https://example.com:8443/users/@me"],
        {_URL: _whole, nearby.BEFORE_HOST: nearby.random},
    ),
    Finder(
        "argument-secret",
        "A password that is known by where it stands, as in curl, mysql, SQL and DSNs, or a command's random argument.",
        {"curl -u admin:" + "a1B2" + " localhost": "curl -u admin:<SECRET> localhost"},
        ["docker run -p 8080:80 web", "mkdir -p build"],
        {_ARGUMENT: _argument, _AFTER_USER: _mixed_argument, _DSN: _whole, nearby.ARGUMENT: nearby.random},
    ),
    Finder(
        "named-secret",
        "The value of a field or option that is named as a password, a token or a key.",
        {
            "login password=" + "a1B2" + " user=bob": "login password=<SECRET> user=bob",
            f'{{"api_key": "{_FILLER}"}}': '{"api_key": "<SECRET>"}',
        },
        ["login password=None", 'password=""', "tokens=4096", "unexpected token: else", "bad password: too short"],
        {NAME + r"(?!\W{0,4}<SECRET>)": named.named, _TRANSLATED: _argument, nearby.SETTING: nearby.random},
    ),
    Finder(
        "secret-below-its-name",
        "A value on the line after its name, as in YAML and in the lists that Kubernetes and AWS print.",
        {"- name: DB_PASSWORD\n  value: " + "a1B2": "- name: DB_PASSWORD\n  value: <SECRET>"},
        ["- name: DB_HOST\n  value: primary", "- name: DB_PASSWORD\n  value: null", "name: token\nvalue: else"],
        {NAME + r"(?=\W{0,8}$| [^\n:]{1,120}+:$)": named.below},
    ),
    ECHO,
)
