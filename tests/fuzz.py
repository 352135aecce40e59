"""Fuzz the readers, the config and the golden format. Arguments go to libFuzzer."""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["logdiff"]):
    import logdiff
    import logdiff.golden.assertion
    from logdiff.config import Config, load_config

FOLDER = Path(tempfile.mkdtemp())


def compare(data):
    old, _, new = data.partition(b"\n\n")
    report = logdiff.compare(old, new, baseline=[new[::2]] * (len(data) % 2), config=Config())
    for name in ("text", "side-by-side", "unified", "json", "markdown"):
        report.render(name).encode()
    assert not logdiff.compare(old, old, config=Config()).changes


def config(data):
    (FOLDER / "logdiff.toml").write_bytes(data)
    logdiff.compare("a 1\nb\n", "b\na 2\n", config=load_config(FOLDER / "logdiff.toml"))


def golden(data):
    path = FOLDER / "run.golden"
    path.unlink(missing_ok=True)
    for log in data.split(b"\n\n")[:2]:
        for update in (True, False):
            logdiff.check_golden(log, path, update=update, allow_empty=True, config=Config())


def one_input(data):
    with suppress(logdiff.LogdiffError):
        (compare, config, golden)[data[0] % 3 if data else 0](data[1:])


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
