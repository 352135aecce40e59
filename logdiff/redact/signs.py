"""The pattern that picks out the few lines which may hold a secret. It alone reads a whole log."""

from __future__ import annotations

# Tokens whose issuer gives them a fixed form: how they start, and what follows.
TOKENS = {
    "ghp_ gho_ ghu_ ghs_ ghr_": r"[A-Za-z0-9]{20,}+",
    "github_pat_ whsec_ AGE-SECRET-KEY-1": r"\w{20,}+",
    "glpat- glrt- gldt- glptt- glcbt-": r"[\w.-]{16,}+",
    "xox": r"[abeprs]-[\w-]{10,}+",
    "xapp-": r"\d-[\w-]{10,}+",
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "AIza pypi-Ag": r"[\w-]{30,}+",
    "ya29.": r"[\w.-]{20,}+",
    "sk_ rk_": r"(?:live|test)_\w{10,}+",
    "sk-": r"(?=[\w-]{0,40}[A-Z\d])[\w-]{20,}+",
    "npm_ hf_": r"[A-Za-z0-9]{30,}+",
    "hvs. hvb. dckr_pat_": r"[\w-]{20,}+",
    "SG.": r"[\w-]{16,64}+\.[\w-]{16,}+",
    "eyJ": r"[\w-]{8,4096}+\.[\w-]{8,}+\.[\w-]*+",
}

_WORD_ENDS = r"(?-i:(?![a-z]))"
_VALUE_FOLLOWS = r"(?:.{0,96}?(?-i:[a-zA-Z]\d|[a-z][A-Z]{2}|[\[<*][MRSs*])|\W{0,8}$)"
_COMMANDS = "curl mysql mariadb login mongo redis-cli sqlcmd bcp mosquitto unzip ipmitool ldap openssl smbclient"
# Words in any case, and what must follow them. The finders see no line that has none of these.
_WORDS = {
    "psw psk mnemonic securestring cookie bearer sig= add-mask @tcp( @unix( jdbc:oracle hooks.slack %40": "",
    "pass": r"(?!e[ds]|ing|iv|(?-i:(?<=\bPASS)(?:: |[] )](?![^\s/_]{0,32}[a-z]\d))))",
    "pw": rf"d?{_WORD_ENDS}",
    "secret": r"(?-i:(?<!<SECRET))",
    "token": r"(?!iz|s?\W{1,4}\d{1,5}\b(?![-.]\w))",
    "key": rf"s?{_WORD_ENDS}(?:(?<=[a-z]key|[a-z][-_. ]key)|{_VALUE_FOLLOWS})",
    "cred": rf"(?:ential|s?{_WORD_ENDS})",
    "auth": rf"(?:orization|{_WORD_ENDS}{_VALUE_FOLLOWS})",
    "signature jwt otp _assertion .login= &code= ?code= session= sessionid= session_id= sessid=": _VALUE_FOLLOWS,
    "_pat webhook": _WORD_ENDS,
    "/webhooks/": r"\d",
    "-p": r" ?[^\s/]{0,32}?(?-i:[a-z]\d|[a-z][A-Z])(?<=[ \"']-p.{1,36})",
    "vault cargo": " login",
    "by": r" (?<=identified by )",
    "/bot": r"\d{6}",
    f"{_COMMANDS} signtool nuget": r"\w*+[\"' ].{0,400}?(?<![^ \"'])[-/]-?[upakw]",
}
_RAREST_FIRST = "@%=_JGKIqzxkwupcbvyg"


def _by_rare_letter(words: dict[str, str], boundary: str = "") -> str:
    """The JIT skips quickly to a letter that can start a match, so each word is entered at its rarest letter."""
    branches: dict[str, dict[str, list[str]]] = {}
    for each, follows in words.items():
        for word in each.split():
            _, letter, rest = word.partition(next(filter(word.__contains__, _RAREST_FIRST)))
            branches.setdefault(letter, {}).setdefault(follows, []).append(rf"\Q{rest}\E(?<={boundary}\Q{word}\E)")
    return "|".join(
        f"{letter}(?:" + "|".join(f"(?:{'|'.join(entries)}){follows}" for follows, entries in groups.items()) + ")"
        for letter, groups in branches.items()
    )


_USER_IN_URL = r"@(?<=:\\?/[^\s@]{2,64}@|[^\s@]{64}@)"
_TOKEN_STARTS = _by_rare_letter({" ".join(TOKENS): r"[\w.-]{10}"}, boundary="(?<![a-mo-z])")
SIGN = f"(?i:{_by_rare_letter(_WORDS)})|{_TOKEN_STARTS}|{_USER_IN_URL}"
