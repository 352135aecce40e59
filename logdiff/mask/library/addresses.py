"""Addresses in memory. Flags, error codes, hashes and null pointers look alike, and stay."""

from __future__ import annotations

import re

from logdiff.mask.library.fragments import AFTER_CLOCK
from logdiff.mask.rule import Kind, Rule, Site, in_group

_HEX = "[0-9a-fA-F]"
_POINTER_NAME = (
    r"(?i:\bat|@|addr|address|ptr|pointer|this|self|handle|buf|buffer|\b(?:pc|sp|bp|ip|by)|ctx|obj|object|instance)"
)

_is_null = re.compile(r"0x0+").fullmatch
# Masks, limits and error codes end in zeros or start with ones.
_is_pattern = re.compile(r"(?i)0x0*(?:[0-9a-f]{0,3}0*|7?f+|ffff[0-9a-f]{4}|[8c]00[0-9a-f]{5})").fullmatch
_is_in_range = re.compile(r"(?i)0x(?:0*[0-9a-f]{9,12}|0{8,10}[0-9a-f]{6,8}|ffff(?!f{5})[0-9a-f]{12})").fullmatch


def _is_no_address(text: str) -> bool:
    return not _is_in_range(text) or bool(_is_pattern(text))


def _thread_or_address(site: Site) -> Kind | bool:
    return "thread" if site.precedes(r"\]") and site.follows(rf"{AFTER_CLOCK} ?\[") else True


def _has_a_sign(site: Site) -> bool:
    in_call = site.follows(r"\w\(") and site.after.startswith(")")
    in_go_frame = site.precedes(r"\?|, 0x[0-9a-f]{1,4}\??\}")
    return bool(site.follows(rf"{_POINTER_NAME}[ =:]{{0,2}}") or in_call or in_go_frame)


RULES = in_group(
    "addresses",
    Rule(
        "object-address",
        rf"_\K\dx{_HEX}{{6,16}}(?![A-Za-z0-9])",
        "0x<ADDR>",
        "object",
        unless=_is_null,
        why="An address that tells two objects of one name apart. Which object a line refers to still counts.",
        examples={"x = my_name_0x1234abcd + 1": "x = my_name_0x<ADDR> + 1"},
        near_misses=["reg_0x1f"],
    ),
    Rule(
        "pointer",
        rf"\dx(?<![A-Za-z0-9]..){_HEX}{{9,16}}(?!\w)",
        "0x<ADDR>",
        decide=_thread_or_address,
        unless=_is_no_address,
        why="A number in the range where 64-bit systems put code and data. In a header's brackets it is the thread.",
        examples={"<Conn object at 0x7f3a1c2b9d90>": "<Conn object at 0x<ADDR>>"},
        near_misses=["ctx=0x0000000000000000", "HRESULT 0x80004005", "hash 0x9e3779b97f4a7c15", "mask 0xffffffffff"],
    ),
    Rule(
        "bare-pointer",
        r"\b\d{4}[0-9A-F]{12}\b",
        "<ADDR>",
        family="pointer",
        decide=lambda site: not site.value.isdigit(),
        unless=lambda text: not re.fullmatch(r"0000(?!0000)\w+[08]", text),
        why="A pointer as Windows prints it.",
        examples={"freed 000001F3A1C2B9D0": "freed <ADDR>"},
        near_misses=["hash 9E3779B97F4A7C15"],
    ),
    Rule(
        "short-pointer",
        rf"\dx(?<![A-Za-z0-9]..){_HEX}{{6,8}}\b",
        "0x<ADDR>",
        decide=_has_a_sign,
        unless=_is_pattern,
        why="A shorter address needs a sign beside it: `at`, a pointer's name, `Type(0x…)` or a Go frame.",
        examples={"Rewrite(0x9432b18)": "Rewrite(0x<ADDR>)", "ptr=0xb5e004e0": "ptr=0x<ADDR>"},
        near_misses=["flags=0x00240041", "Error(0x80070008)", "crc 0x1c291ca3"],
    ),
    Rule(
        "identity-hash",
        r"@\K[0-9a-f]{5,8}(?![\w-]|\.\w)|#(?:Reference|Ref|Port)<\K[\d.]+(?=>)",
        "<ADDR>",
        decide=lambda site: site.follows(r"(?:[A-Z][\w$]*|;|/0x\w+|>)@|<"),
        why="What the JVM prints for an object without a `toString`, and Erlang for a reference.",
        examples={"cart=shop.Cart@1b6d3586": "cart=shop.Cart@<ADDR>"},
        near_misses=["actions/checkout@a81bbbf", "mail Ann@decade.org"],
    ),
    Rule(
        "lambda-number",
        r"\$\$Lambda\$\K\d+",
        "N",
        why="The JVM numbers lambdas in the order in which it happens to load them.",
        examples={"Job$$Lambda$32/run": "Job$$Lambda$N/run"},
        near_misses=["Job$1.run"],
    ),
)
