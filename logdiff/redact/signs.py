"""Pick out the few lines which may hold a secret. This step alone reads a whole log."""

from __future__ import annotations

from functools import cache

from logdiff.pcre import compiled

LINES_BELOW = 5  # how far under a sign a secret may start
_CACHED_BYTES = 256 * 1024  # so much stays in the processor's cache from one search to the next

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
_IN_A_WORD = r"(?-i:[a-z](?=p))"
_NAME_ENDS = r"[\w-]{0,64}+(?![./\[])"  # so few letters end many a word in a path by chance
_MIXED = r"(?-i:[a-zA-Z]\d|\d[a-zA-Z]{2}|[a-z][A-Z]{2}|[\[<*][MRSs*])"
_VALUE_FOLLOWS = rf"(?:.{{0,96}}?{_MIXED}|\W{{0,8}}$)"
_RANDOM_FOLLOWS = rf".{{0,96}}?(?:(?=[^\s=:]{{10}})[^\s=:]{{0,8}}?{_MIXED}|[\[<*][MRSs*])"
# Words in any case, and what must follow them. The finders see no line that has none of these.
_WORDS = {
    "sig= mnemonic securestring cookie bearer hooks.slack ::add-mask:: signtool kennwort senha contrase": "",
    "pass": r"(?!e(?:[ds]|nger)|ing|iv|(?-i:(?<=\bPASS)(?:: |[] )](?![^\s/_]{0,32}[a-z]\d))))",
    "pw": rf"d?{_WORD_ENDS}(?:(?<!{_IN_A_WORD}pw|{_IN_A_WORD}pwd)|{_NAME_ENDS})",
    "psw psk": rf"(?<!{_IN_A_WORD}ps.)d?{_WORD_ENDS}",
    "secret": r"(?-i:(?<!<SECRET))",
    "token": r"(?!iz|s?\W{1,4}\d{1,5}\b(?![-.]\w))",
    "key": rf"s?{_WORD_ENDS}(?:(?<=[a-z]key|[a-z][-_. ]key)|{_VALUE_FOLLOWS})",
    "cred": rf"(?:ential|s?{_WORD_ENDS})",
    "auth": rf"(?:orization|(?!or){_VALUE_FOLLOWS})",
    "signature jwt otp client_assertion": _VALUE_FOLLOWS,
    "login": rf"(?<!/login){_RANDOM_FOLLOWS}",
    "sig sid session sessionid session_id salt hmac license ticket encrypt": rf"""["']?[=:]{_RANDOM_FOLLOWS}""",
    "code": r"(?:(?<=[?&]code)=|(?<=[ynpse] code)(?::| is) \S{6})",
    "_pat webhook": _WORD_ENDS,
    "webhooks/ telegram.org/bot": r"\d",
    "identified": " (?:by|with) ",
}
# The JIT finds two characters at a fixed distance fifty times as fast as any of many words, if they differ and each is
# one of two that are a bit apart, as a letter's cases are. So each word is entered at the first of these that it has.
# They were picked to be few, and rare in logs.
_ANY_CASE = "pw ps ey j.t y..9 h..k h..c b..r cr o.i tp c..t c..e si a.t pa en"
_EXACT = "G[.] A[IK] h[fv] g[hl] (?:n|o)(?:p|x) (?:p|r).(?:-|/) (?:r|s)k"
_PAIRS = [*(f"(?i){pair}" for pair in _ANY_CASE.split()), *_EXACT.split()]

_OPTION = rf"""(?=[pPuUawk][ "'=]|[pU]\S|[a-zA-Z] \S{{0,32}}?{_MIXED}|-(?:proxy-)?user)"""
_SYNTAX = [
    r"[@%](?:(?<=%)40|(?<=@)(?:tcp\(|unix\(|(?<=:[^\s@]{2,64}@|[^\s@]{64}@)))",
    *(f"{before}-{_OPTION}" for before in " '\""),
    rf"[+$](?<=^.|[Z\]+] .|\+\+) (?=[a-z\[].{{0,400}}?{_MIXED})",  # a command that a shell echoes
    r"[=X](?:(?<=[A-Z]{2}=)|(?<=X)-[\w-]{1,64}+: )"  # a variable or a header
    r"""(?=(?=\S{16})\S{0,32}?[a-z][A-Z\d]|["']?[\[*][MRs*])""",
    r"[\xaf\xbb](?<=\xe5\xaf|パスワ|арол)",  # in the middle of 密, and of other words for a password
]


def signed_lines(text: bytes) -> list[int]:
    """Where each line with a sign starts, in order."""
    starts: set[int] = set()
    done = 0
    while done < len(text):
        end = text.find(b"\n", done + _CACHED_BYTES) + 1 or len(text)
        for search in _searches():
            starts.update(text.rfind(b"\n", 0, sign.start()) + 1 for sign in compiled(search).finditer(text, done, end))
        done = end
    return sorted(starts)


@cache
def _searches() -> list[str]:
    words = [(word, rf"(?i:(?<=\Q{word}\E){follows})") for each, follows in _WORDS.items() for word in each.split()]
    words += ((start, rf"(?-i:(?<=(?<![a-mo-z])\Q{start}\E))[\w.-]{{10}}") for start in " ".join(TOKENS).split())
    endings: dict[str, list[str]] = {}
    for word, check in words:
        pair, found = next((pair, found) for pair in _PAIRS if (found := compiled(pair).search(word.encode())))
        endings.setdefault(pair, []).append(rf"\Q{word[found.end() :]}\E{check}")
    return [f"{search}.*" for search in (*_SYNTAX, *(f"{pair}(?={'|'.join(each)})" for pair, each in endings.items()))]
