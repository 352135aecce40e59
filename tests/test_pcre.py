import pcre2
import pytest

from logdiff.pcre import compiled


def test_only_a_line_feed_ends_a_line():
    assert compiled(r"^\w$").findall(b"a\nb\rc\nd\n") == [b"a", b"d"]


@pytest.mark.parametrize(("greed", "found"), [("", b"aaa"), ("?", b"a"), ("+", b"aaa")])
def test_a_bounded_repeat_keeps_its_meaning(greed, found):
    assert compiled(rf"[a-z]{{0,2}}{greed}a").search(b"aaa")[0] == found


def test_a_pattern_runs_where_the_jit_is_denied(monkeypatch):
    def deny(pattern):
        raise pcre2.LibraryError(-48)

    monkeypatch.setattr(pcre2.Pattern, "jit_compile", deny)
    pattern = compiled("no machine code")
    assert not pattern.jit
    assert pattern.search(b"with no machine code").start() == 5
