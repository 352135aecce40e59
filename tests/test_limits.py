"""Past a stated limit the refusal is clear. Short of one, no input makes the comparison give up."""

import gzip
import zipfile
from pathlib import Path

import pytest

import logdiff

UNITS = [
    *" \t1a.:/\\-=\"'[{(<|,_\r\b",
    "1.",
    "1,",
    "a/",
    "0x",
    '\\"',
    "a=1 ",
    '{"a":',
    "{a, ",
    "<A>",
    "é",
    "\x1b[",
    "password=",
]


@pytest.mark.parametrize("unit", UNITS, ids=repr)
def test_a_hostile_line_hides_no_change(unit):
    line = unit * (100_000 // len(unit))
    assert logdiff.compare(f"x{line} 5ms\nstate up\n", f"x{line} 5ms\nstate down\n").changes


@pytest.mark.parametrize("start", ["I0614 18:36:30.", "rtt 0.", "9/9 [00:04<00:00, 2."])
def test_a_number_with_endless_decimals(start):
    line = start + "1" * 400_000
    assert logdiff.compare(f"{line}\nstate up\n", f"{line}\nstate down\n").changes


def test_a_line_that_is_too_long(monkeypatch):
    monkeypatch.setattr("logdiff.read.log.MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(logdiff.LogdiffError, match="old: has a line longer than 1 MiB"):
        logdiff.compare("a" * (2 << 20), "a")


def test_a_file_that_unpacks_to_too_much(monkeypatch, write, tmp_path):
    monkeypatch.setattr("logdiff.read.source.MAX_DECODED_BYTES", 5 << 20)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(logdiff.LogdiffError, match="holds more than"):
        logdiff.normalize(write("bomb.gz", gzip.compress(b"a\n" * (4 << 20))))
    assert [path.name for path in tmp_path.iterdir()] == ["bomb.gz"]


def test_one_endless_line_is_refused_before_it_is_unpacked(monkeypatch, write):
    monkeypatch.setattr("logdiff.read.source.MAX_LINE_BYTES", 5 << 20)
    with pytest.raises(logdiff.LogdiffError, match="has a line longer than"):
        logdiff.normalize(write("bomb.gz", gzip.compress(b"a" * (8 << 20))))


def test_an_archive_with_too_many_members(monkeypatch):
    monkeypatch.setattr("logdiff.folders.members.MAX_MEMBERS", 2)
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in "abc":
            archive.writestr(name, "")
    with pytest.raises(logdiff.LogdiffError, match="more than 2 files"):
        logdiff.compare(Path("a.zip"), Path("a.zip"))


def test_a_folder_that_cannot_be_written_to(cli, write):
    write("log", "a\n")
    done = cli("log", "log", "-o", "log/report")
    assert (done.returncode, done.err) == (2, "logdiff: log/report: cannot be written: Not a directory\n")
