import pytest


@pytest.fixture
def run(pytester):
    return lambda *args: pytester.runpytest_subprocess("-p", "no:cacheprovider", *args)


@pytest.fixture
def goldens(pytester):
    """The text of each golden file after its header, by name."""

    def read():
        paths = pytester.path.glob("__golden__/*/*.golden")
        return {path.stem: path.read_text().partition("\n")[2] for path in paths}

    return read
