"""Addresses in memory. Flags, error codes, hashes and null pointers look alike, and stay."""

from logdiff.mask.rule import Rule, in_group

_HEX = "[0-9a-fA-F]"
_POINTER_NAME = (
    r"(?i:\bat|@|addr|address|ptr|pointer|this|self|handle|buf|buffer|\bpc|\bsp|\bbp|\bip|\bby|ctx|obj|object|instance)"
)

RULES = in_group(
    "addresses",
    Rule(
        "object-address",
        rf"_0x\K(?!0+\b){_HEX}{{6,16}}(?![A-Za-z0-9])",
        "<ADDR>",
        tracks="object",
        why="An address that tells two objects of one name apart. Which object a line refers to still counts.",
        examples={"x = my_name_0x1234abcd + 1": "x = my_name_0x<ADDR> + 1"},
        near_misses=["reg_0x1f"],
    ),
    Rule(
        "pointer",
        rf"0x\K(?<![A-Za-z0-9]0x)(?:0*+(?![fF]+\b|{_HEX}{{1,2}}0+\b|7[fF]+\b){_HEX}{{9,12}}|ffff(?!f{{5}}|{_HEX}{{4}}0{{8}}){_HEX}{{12}}"
        rf"|0{{8,10}}(?!0|[8cC]0|[fF]{{4}}){_HEX}{{6,8}}(?<={_HEX}{{16}}))(?!\w)|\b0000(?!0{{4}})[0-9A-F]{{11}}[08]\b",
        "<ADDR>",
        why="A number in the range where 64-bit systems put code and data.",
        examples={"<Conn object at 0x7f3a1c2b9d90>": "<Conn object at 0x<ADDR>>"},
        near_misses=["ctx=0x0000000000000000", "HRESULT 0x80004005", "hash 0x9e3779b97f4a7c15", "mask 0xffffffffff"],
    ),
    Rule(
        "short-pointer",
        rf"0x\K(?={_HEX}{{6,8}}\b)(?!0+\b|[fF]{{4}}|[8cC]00|{_HEX}{{1,3}}0+\b)"
        rf"(?:(?<={_POINTER_NAME}[ =:]{{0,2}}0x){_HEX}++|(?<=\w\(0x)[0-9a-f]{{6,7}}[08](?=\))"
        rf"|{_HEX}++(?=\?|, 0x{_HEX}{{1,4}}\??\}}))",
        "<ADDR>",
        why="A shorter address needs a sign beside it: `at`, a pointer's name, `Type(0x…)` or a Go frame.",
        examples={"Rewrite(0x9432b18)": "Rewrite(0x<ADDR>)", "ptr=0xb5e004e0": "ptr=0x<ADDR>"},
        near_misses=["flags=0x00240041", "Error(0x80070008)", "crc 0x1c291ca3"],
    ),
    Rule(
        "identity-hash",
        r"@\K(?<=[A-Z][\w$]{0,60}@|;@|<ADDR>@)[0-9a-f]{5,8}(?![\w-]|\.\w)|#(?:Reference|Ref|Port)<\K[\d.]+(?=>)",
        "<ADDR>",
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
