"""Credentials. These rules run first, and on the original text too, so that no output holds a secret."""

from logdiff.mask.library.fragments import IS
from logdiff.mask.rule import SECRETS, Rule, in_group

_KEY_KIND = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_PASSWORD = r"(?i:pass(?:word|wd|phrase)|(?<=[;_])pwd|(?<=_)pass|secret(?:[-_]?(?:access[-_]?)?key(?:_base)?)?)"
_TOKEN = (
    r"(?i:token|(?:api|access|account|private|auth|signing|encryption|license)[-_ ]?key"
    r"|credentials?|(?<=[?&])sig|(?<=\")auth(?=\"))"
)
# A secret that went missing is a change, and so is a flag that merely has such a name.
_PRESENT = (
    r"""(?!(?i:none|null|nil|undefined|true|false|yes|no|unset|missing|empty)(?![^\s"'\\,;&)}\]])"""
    r"|<[A-Za-z_ ]+>|\*+(?!\S)|\(null\))"
)
_QUOTED = r"""(?<=\\")[^"\\\n]++|(?<=")(?:[^"\\\n]++|\\.)++|(?<=')[^'\n]++"""
_BARE = r"""(?<!["'])(?![\[{(=>])[^\s"'\\]{0,4096}[^\s"'\\,;)}\]]"""
_IN_QUERY = r"""[^\s"'&;<]++(?=[&;][\w -]{1,40}=)|(?<=>)[^<\n]++(?=</)"""
_VALUE = rf"{_PRESENT}(?:{_QUOTED}|{_IN_QUERY}|{_BARE})"
# Besides the usual signs: XML, a list of arguments or of headers, a name and a value apart, PHP's arrays and SQL.
_HOLDS = rf"""(?>{IS}|>(?=[^<\n]+</)|%3[Dd]|["'], b?["']|\\?["'](?:, ?\\?["']| )[Vv]alue{IS}|\] => | '(?=[^'\s]+'))"""
# After a colon there may be prose instead: "wrong password: try again".
_NOT_PROSE = r"(?!(?<=: )[A-Za-z][a-z]* [a-z]+(?![\w=:]))"

# Examples are joined here so that no file holds something that looks like a real credential.
_FILLER = "a1B2" * 9

RULES = in_group(
    SECRETS,
    Rule(
        "private-key",
        rf"-----BEGIN {_KEY_KIND}\W{{0,4}}$",
        action="drop",
        needs="PRIVATE",
        until=rf"-----END {_KEY_KIND}",
        body=r"[A-Za-z0-9+/]{20}[A-Za-z0-9+/=]*+\W{0,4}$|Proc-Type:|DEK-Info:|^\W*$",
        why="The lines of a PEM private key go; its first and last line stay.",
        examples={
            "-----BEGIN {0}-----\n{1}\n-----END {0}-----".format("PRIVATE KEY", _FILLER): (
                "-----BEGIN {0}-----\n-----END {0}-----".format("PRIVATE KEY")
            )
        },
        near_misses=["-----BEGIN CERTIFICATE-----"],
    ),
    Rule(
        "secret-below-its-name",
        rf"(?<!\S)\"?(?i:name|key)\"?: [\"']?[\w.-]{{0,64}}(?:{_PASSWORD}|(?<=[-_]){_TOKEN})[\"']?,?$",
        action="drop",
        needs=r'alue"?: ',
        until="(?!)",  # the block is its body alone
        body=rf"(?<!\S)\"?[Vv]alue\"?: [\"']?+{_PRESENT}[^\s\"']{{4}}",
        why="In lists of names and values, as Kubernetes and AWS print them, the line with a secret's value goes.",
        examples={"- name: DB_PASSWORD\n  value: " + "a1B2": "- name: DB_PASSWORD"},
        near_misses=[
            "- name: DB_HOST\n  value: primary",
            "- name: DB_PASSWORD\n  value: null",
            "name: token\nvalue: else",
        ],
    ),
    Rule(
        "inline-private-key",
        rf"-----BEGIN {_KEY_KIND}\K(?=.{{0,8}}[A-Za-z0-9+/-]{{9}})(?:.{{1,16384}}?(?=-----END )|[^\"'\n]++)",
        "<SECRET>",
        why="A private key on one line, as in JSON.",
        examples={
            "-----BEGIN {}-----\\n{}".format("PRIVATE KEY", _FILLER): "-----BEGIN {}-----<SECRET>".format("PRIVATE KEY")
        },
        near_misses=["-----BEGIN PUBLIC KEY-----"],
    ),
    Rule(
        "known-token",
        r"(?:(?<![A-Za-z0-9])|(?<=\\n))(?:gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+|gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{16,}+"
        r"|xox[abeprs]-[\w-]{10,}+|xapp-\d-[\w-]{10,}+|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+"
        r"|[sr]k_(?:live|test)_\w{10,}+|whsec_\w{20,}+|sk-(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}+|npm_[A-Za-z0-9]{30,}+"
        r"|pypi-Ag[\w-]{30,}+|hf_[A-Za-z0-9]{30,}+|hv[sb]\.[\w-]{20,}+|SG\.[\w-]{16,64}+\.[\w-]{16,}+|dckr_pat_[\w-]{20,}+"
        r"|eyJ[\w-]{8,4096}+\.[\w-]{8,}+\.[\w-]*+)|hooks\.slack\.com/services/\K[\w/]{16,}+",
        "<SECRET>",
        why="Tokens whose issuer gives them a fixed form: GitHub, GitLab, AWS, Google, Slack, Stripe, JWTs and more.",
        examples={"cloning with gh" + "p_" + _FILLER: "cloning with <SECRET>"},
        near_misses=["installing sk-learn-compatible-estimators"],
    ),
    Rule(
        "authorization",
        rf"(?i:authorization){IS}(?:\[\"?)?(?:(?i:bearer|basic|token|digest"
        rf"|negotiate|ntlm|apikey|aws4-hmac-sha256) +)?+"
        rf"{_PRESENT}\K(?:\w+=[^=\s].*|(?![a-z]+\b(?: |$))[\w.~+/=:-]{{4,}}+)"
        r"|\b(?:Bearer|bearer) \K(?=[a-z]{0,64}[A-Z\d._-][\w.~+/=-])[\w.~+/=-]{8,}+",
        "<SECRET>",
        why="The credential in an Authorization header. The scheme stays.",
        examples={"Authorization: Bearer " + _FILLER: "Authorization: Bearer <SECRET>"},
        near_misses=["Authorization: Bearer None", "authorization: denied", "Bearer authentication failed"],
    ),
    Rule(
        "cookie",
        rf"(?i:cookie){IS}[\w.-]{{1,64}}=\K{_PRESENT}[^\s;\"'\\]{{8,}}+"
        rf"|; [\w.-]{{0,32}}(?i:sess|sid|auth|csrf)[\w.-]{{0,32}}=\K{_PRESENT}[^\s;\"'\\]{{8,}}+",
        "<SECRET>",
        why="A session cookie is as good as a password.",
        examples={"Set-Cookie: sid=" + _FILLER + "; Path=/": "Set-Cookie: sid=<SECRET>; Path=/"},
        near_misses=["Cookie: lang=en"],
    ),
    Rule(
        "url-password",
        rf"://[^\s/:\"']{{0,128}}+:\K{_PRESENT}[^\s/\"']{{1,512}}(?=@[\w\[<])|://\K[A-Za-z0-9_-]{{20,512}}+(?=@)",
        "<SECRET>",
        why="The password in a URL.",
        examples={"postgres://app:" + "a1B2" + "@db/shop": "postgres://app:<SECRET>@db/shop"},
        near_misses=["https://example.com:8443/users/@me"],
    ),
    Rule(
        "argument-secret",
        r"(?:curl [^\n]{0,400}?(?:-u|--user) ?[\"']?[^\s:]++:|(?:mysql\w*|mariadb) [^\n]{0,200}?(?<= )-p[\"']?"
        r"|(?:sshpass|login|login [^\n]{1,200}?) -p [\"']?|redis-cli [^\n]{0,200}?(?<= )-a [\"']?"
        r"|-(?:store|key)pass [\"']?"
        r"|-pass(?:in|out)? pass:|login \S++ password |(?i:identified by) '|::add-mask::|jdbc:oracle:\w+:\w+/)"
        rf"{_PRESENT}\K(?:[^\s@\"']++(?=@)(?<=jdbc:.{{1,120}})|{_QUOTED}|{_BARE})"
        r"|:\K[^\s:@]{1,128}+(?=@(?:tcp|unix)\()",
        "<SECRET>",
        why="A password that is known by where it stands: curl, mysql, docker login, keytool, SQL, .netrc and DSNs.",
        examples={"curl -u admin:" + "a1B2" + " localhost": "curl -u admin:<SECRET> localhost"},
        near_misses=["docker run -p 8080:80 web", "mkdir -p build"],
    ),
    Rule(
        "named-secret",
        rf"{_PASSWORD}{_HOLDS}{_NOT_PROSE}\K{_VALUE}"
        rf"|{_TOKEN}{_HOLDS}{_NOT_PROSE}(?:(?=[^\s\"']{{16}})"
        rf"|(?=[^\s\"']{{6}})(?:(?<!: )|(?=[a-z]*+[^\sa-z])))\K{_VALUE}"
        rf"|--[a-z-]{{0,20}}(?:password|token|secret|api-key) [\"']?+(?![-<]"
        rf"|(?:is|or|and|must|to|option|flag) )\K{_VALUE}",
        "<SECRET>",
        why="The value of a field or option that is named as a password, a token or a key.",
        examples={
            "login password=" + "a1B2" + " user=bob": "login password=<SECRET> user=bob",
            '{"api_key": "' + _FILLER + '"}': '{"api_key": "<SECRET>"}',
        },
        near_misses=[
            "login password=None",
            'password=""',
            "tokens=4096",
            "unexpected token: else",
            "bad password: too short",
        ],
    ),
)
