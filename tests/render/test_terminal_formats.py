import json
import subprocess
import unicodedata
from string import ascii_lowercase

import pytest

import logdiff
from logdiff.render import Style, render


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("mode fast", "mode\u200b fast", "‹U+200B›"),
        ("mode fast", "mode f\u0430st", "U+0061 → U+0430"),
        ("mode fast", "mode\tfast", "· → ⇥"),
        ("mode fast", "mode fast\x07", "‹U+0007›"),
    ],
)
@pytest.mark.parametrize("name", ["text", "side-by-side"])
def test_two_lines_never_differ_while_looking_the_same(old, new, shown, name):
    assert shown in logdiff.compare(old, new).render(name)


@pytest.mark.parametrize("name", ["text", "side-by-side", "unified", "json"])
def test_a_log_cannot_drive_the_terminal(name):
    report = logdiff.compare("a", "a\n\x1bc \x9b31m \u202e \x1bP+q")
    assert not set("".join(render(report, name, Style(terminal=True)))) & set("\x1b\x9b\u202e")


def test_changed_words_are_marked():
    text = "".join(render(logdiff.compare("sent 64 rows", "sent 0 valid rows"), "text", Style(colour=True)))
    assert "\x1b[1;7;31m64\x1b[0m" in text
    assert "\x1b[1;7;32m0 valid\x1b[0m" in text


def test_side_by_side_fits_the_width_and_cuts_nothing_off():
    report = logdiff.compare("日本語 " * 20 + "x" * 90 + " old", "日本語 " * 20 + "x" * 90 + " new")
    lines = [line.rstrip("\n") for line in render(report, "side-by-side", Style(width=80)) if "│" in line]
    widths = [
        [sum(1 + (unicodedata.east_asian_width(c) == "W") for c in part) for part in line.split("│")] for line in lines
    ]
    assert {left for left, _ in widths} == {39}
    assert max(map(sum, widths)) < 80
    assert "".join(lines).count("x") == 180


def test_a_change_in_a_huge_line_is_shown_without_the_rest():
    text = str(logdiff.compare(*(f"{'a b ' * 100_000}{word} {'c d ' * 100_000}" for word in ("red", "blue"))))
    assert "red → blue" in text
    assert len(text) < 3000


def test_unified_ranges_follow_gnu_diff(write):
    for old, new in [
        ("", "a\n"),
        ("a\n", ""),
        ("a\n", "b\n"),
        ("".join(f"{n}\n" for n in range(20)), "".join(f"{n}\n" for n in range(20) if n not in (2, 9, 17))),
    ]:
        gnu = subprocess.run(
            ["diff", "-u", write("old", old), write("new", new)], capture_output=True, text=True
        ).stdout
        assert logdiff.compare(old, new).render("unified").splitlines()[2:] == gnu.splitlines()[2:]


def test_json_has_its_fixed_keys():
    data = json.loads(logdiff.compare("took 1s ok 1\n", "took 9s ok 2\n", raw=True).render("json"))
    assert (data["version"], data["notes"]) == (1, [])
    assert (
        data["changes"][0].items() >= {"kind": "changed", "old": [1], "new": [1], "new_text": ["took 9s ok 2"]}.items()
    )


def wide_report():
    def log(size):
        return "".join(f"{name} {size * (n % 8 == 0)} {'word ' * 50}\n" for n, name in enumerate(ascii_lowercase[:17]))

    return logdiff.compare(log(4), log(8))


def test_a_report_whose_lines_wrap_past_a_screen_opens_with_its_top_findings():
    assert next(render(wide_report(), "text", Style(width=80))) == "Top findings\n"
    assert next(render(wide_report(), "text", Style(width=400))) != "Top findings\n"


def test_a_terminal_gets_changed_lines_whole_and_context_cut_to_its_width():
    lines = list(render(wide_report(), "text", Style(width=80, terminal=True)))
    assert {line[0] for line in lines if len(line) > 81} == {"-", "+"}
