import runpy

import pytest

import logdiff


@pytest.fixture
def service(root):
    """The benchmark's generator, as text."""
    lines = runpy.run_path(str(root / "benchmarks" / "traffic.py"))["service"]
    return lambda *args, **options: "".join(line + "\n" for line in lines(*args, **options))


@pytest.fixture
def by_message():
    """Compares logs that are given as text or as lists of lines."""

    def text(log):
        return log if isinstance(log, str) else "".join(line + "\n" for line in log)

    def compare(old, new, baseline=(), reruns=(), **settings):
        more = {"baseline": list(map(text, baseline)), "reruns": list(map(text, reruns))}
        return logdiff.compare(text(old), text(new), by="message", **more, **settings)

    return compare
