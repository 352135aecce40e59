import pytest

from logdiff.redact import FINDERS, redact


@pytest.mark.parametrize("finder", FINDERS, ids=lambda finder: finder.name)
def test_a_finder_does_what_its_examples_say(finder):
    for line, expected in finder.examples.items():
        text = f"{line}\n".encode()
        assert redact(text).text.decode() == f"{expected}\n"
        assert finder.name in redact(text).fired
        assert finder.name not in redact(text, disabled=[finder.name]).fired
        assert redact(text, disabled=["secrets"]).text is text
    for line in finder.near_misses:
        text = f"{line}\n".encode()
        assert redact(text).text is text
