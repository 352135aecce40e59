"""Rules for the fields that vary. Each has the shortest context that keeps it away from fields that do not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from math import ceil, floor, log10

from logdiff.learn.patterns import any_digits, like, literal, template
from logdiff.learn.sites import Site
from logdiff.mask import patterns
from logdiff.mask.rule import Rule, Tolerance

# A further run often lands outside what a few runs showed, but rarely by more than this many times their spread.
_SPREADS = 6
_WHOLE_LINE = 1000
_CONTEXTS = ((1, 0), (1, 1), (2, 2), (4, 3), (_WHOLE_LINE, _WHOLE_LINE))  # words before and after the field
_HEADER = re.compile(r"(?:<[A-Z]+>|\W|\d)*+[\w.-]*+")
_WORD = re.compile(r"(?<![<\w])[^\W\d]\w+")


def field_rules(sites: Sequence[Site], lines: Sequence[str]) -> Iterator[Rule]:
    """`lines` are lines of the first run, whether they vary or not."""
    varying: dict[str, list[Site]] = {}
    for site in sites:
        varying.setdefault(site.text, []).append(site)
    left = list(sites)
    for rule, covered in _header_rules(sites, varying):
        yield rule
        left = [site for site in left if id(site) not in covered]
    for before, after, exact in (*((*context, False) for context in _CONTEXTS), (_WHOLE_LINE, _WHOLE_LINE, True)):
        groups: dict[tuple[str, str, str], list[Site]] = {}
        for site in left:
            groups.setdefault((*_context(site, varying[site.text], before, after, exact), site.kind), []).append(site)
        left = []
        for (start, end, _), group in groups.items():
            rule = _rule(start, end, group)
            if exact or (
                (after or (re.search(r"[=:]\W*$", start) and group[0].kind != "set"))
                and _is_tight(rule, lines, varying)
            ):
                yield rule
            else:
                left += group


def _header_rules(sites: Sequence[Site], varying: dict[str, list[Site]]) -> Iterator[tuple[Rule, set[int]]]:
    """A field that comes before the message belongs to no one message, so three that show it varying speak for all."""
    groups: dict[tuple[str, str], list[Site]] = {}
    for site in sites:
        if (
            site.kind != "set"
            and "<TIMESTAMP>" in site.text[: site.start]
            and _HEADER.fullmatch(site.text, 0, site.start)
        ):
            start, _ = _context(site, varying[site.text], _WHOLE_LINE, 0, exact=False)
            groups.setdefault((start, site.kind), []).append(site)
    for (start, _), group in groups.items():
        ends = {literal(site.text[site.end : site.end + 1]) for site in group}
        if len({template(site.text[site.end :]) for site in group}) >= 3 and len(ends) == 1:
            yield _rule(start, ends.pop(), group), set(map(id, group))


def _context(site: Site, neighbours: list[Site], before: int, after: int, exact: bool) -> tuple[str, str]:
    text = site.text
    others = [other for other in neighbours if other is not site]
    words = [
        word
        for word in _WORD.finditer(text)
        if not any(o.start < word.end() and word.start() < o.end for o in neighbours)
    ]
    starts = [word.start() for word in words if word.start() < site.start]
    ends = [word.end() for word in words if word.end() > site.end]
    start = starts[-before] if len(starts) >= before else 0
    end = (ends[after - 1] if len(ends) >= after else len(text)) if after else site.end

    def pattern(first: int, last: int) -> str:
        pieces = []
        for other in others:
            if first <= other.start and other.end <= last:
                pieces += [fixed(text[first : other.start]), _stand_in(other)]
                first = other.end
        return "".join([*pieces, fixed(text[first:last])])

    fixed = literal if exact else any_digits
    closing = "$" if end == len(text) and after else r"\b" if after else r"(?![\w.])" if site.kind == "text" else ""
    return (r"\b" if start else "^") + pattern(start, site.start), pattern(site.end, end) + closing


def _stand_in(site: Site) -> str:
    if site.kind == "number" and all(map(str.isdigit, site.values)):
        return r"\d+"
    return r"\S+" if all(re.fullmatch(r"\S+", value) for value in site.values) else ".*?"


def _rule(start: str, end: str, sites: list[Site]) -> Rule:
    site = sites[0]
    values = sorted({value for each in sites for value in each.values})
    seen = ", ".join(value if len(value) <= 24 else value[:23] + "…" for value in list(dict.fromkeys(site.values))[:3])
    rule = Rule("", "", "<VAR>", f"varies: {seen}", "vary", examples={site.text: ""})
    if site.kind == "set":
        return rule._replace(pattern=f"{start}(.*?){end}", action="set", why="the items come in any order")
    if site.kind == "number" and _are_codes(site, values):
        return rule._replace(pattern=f"{start}({'|'.join(values)})\\b{end}")
    if site.kind == "number":
        value, tolerance = _number(sites, values)
        return rule._replace(pattern=f"{start}({value}){end}", tolerance=tolerance)
    recurring = sum(len(set(each.values)) < len(each.values) for each in sites) * 2 > len(sites)
    # A few words that keep coming back are a choice, and any other word is news.
    choice = recurring and len(values) <= 8 and not re.search(r"\d", "".join(values))
    value = "|".join(map(literal, sorted(values, key=len, reverse=True))) if choice else like(values)
    return rule._replace(pattern=f"{start}({value}){end}")


def _are_codes(site: Site, values: list[str]) -> bool:
    """Statuses are names, not amounts: one is not near another."""
    named = re.search(r"(?i)(?:status|code|exit|errno|signal|\brc)\W{1,4}$", site.text[: site.start])
    return bool(named) or ("200" in values and set(values) <= {str(status.value) for status in HTTPStatus})


def _number(sites: list[Site], values: list[str]) -> tuple[str, Tolerance | None]:
    """The pattern for a number of this type, and how far it may move. None if it is as good as random."""
    decimals = sum("." in value for value in values)
    pattern = "-?" * any(value[0] == "-" for value in values) + r"\d+"
    pattern += r"\.\d+" if decimals == len(values) else r"(?:\.\d+)?" * bool(decimals)
    pattern += r"(?:[eE][-+]?\d+)?" * any("e" in value.lower() for value in values)
    runs = [[float(value) for value in site.values] for site in sites]
    if any(min(run) <= 0 <= max(run) for run in runs) or any(abs(number) > 1e300 for run in runs for number in run):
        return pattern, Tolerance(_rounded_up(_SPREADS / 2 * min(1e300, max(max(run) - min(run) for run in runs))))
    spread = max((max(run) - min(run)) / min(map(abs, run)) for run in runs)
    lengths = sorted(len(value.lstrip("-")) for value in values)
    if not decimals and lengths[0] >= 3 and len(sites) >= 5 and len(values) == len(runs[0]) == len(set(runs[0])) > 2:
        return r"[1-9]\d+\b", None  # one number on line after line, and another in each run: it names the run
    if not decimals and lengths[0] >= 4 and (spread >= 0.5 or lengths[0] >= 12):
        return pattern.replace(r"\d+", rf"[1-9]\d{{{lengths[0] - 2},{lengths[-1]}}}") + r"\b", None
    # With many lines to go by, the widest spread is already near the widest there is.
    return pattern, Tolerance(_rounded_up(spread * (_SPREADS if len(sites) < 10 else _SPREADS / 2)), relative=True)


def _rounded_up(number: float) -> float:
    if not number:
        return 0
    unit = 10.0 ** (floor(log10(number)) - 1)
    return float(f"{ceil(number / unit) * unit:.2g}")


def _is_tight(rule: Rule, lines: Sequence[str], varying: dict[str, list[Site]]) -> bool:
    """Whether, in each message that the rule touches, what it picks out varied in a fair share of the lines."""
    places: dict[tuple[str, int], list[bool]] = {}
    longest = max(re.findall(r"(?<![\\\w])[A-Za-z_]{2,}(?![^(]*\))", rule.pattern), key=len, default="")
    candidates = [line for line in lines if longest in line]
    for index in patterns.matching_lines(rule, candidates):
        line = candidates[index]
        for nth, (start, end) in enumerate(patterns.spans(rule, line)):
            varied = any(site.start <= end and start <= site.end for site in varying.get(line, ()))
            places.setdefault((template(line), nth), []).append(varied)
    # A hair's breadth of tolerance hides little, so one line of a message is evidence enough.
    share = 0.01 if rule.tolerance and rule.tolerance.relative and rule.tolerance.amount <= 0.05 else 1 / 3
    return bool(places) and all(sum(varied) >= share * len(varied) for varied in places.values())
