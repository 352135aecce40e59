import pytest


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("pyproject.toml", "[logdiff]\norder = 'strict'\n", "must be written as [tool.logdiff]"),
        ("logdiff.toml", "order = 'strict'\n[[tool.logdiff.rule]]\npattern = 'a'\n", "order lies outside"),
    ],
)
def test_a_setting_in_the_wrong_table_is_not_passed_over(name, text, advice, cli, write):
    write(name, text)
    done = cli("normalize", write("log", "a\n"))
    assert (done.returncode, advice in done.err) == (2, True)
