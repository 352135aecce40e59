import bz2
import gzip
import lzma
import os
import random
import subprocess

import pytest
from xopen import xopen

import logdiff

TEXT = "2026-06-14 18:36:30 café open\nstep 2\n"
CLEAN = "<TIMESTAMP> café open\nstep 2\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", " \t\n").encode(),
        TEXT.replace("é", "e\u0301").encode(),
        TEXT.replace(" ", "\xa0").encode(),
        TEXT.replace("open", "\x1b[1;32mopen\x1b[0m").encode(),
        TEXT.replace("open", "\x1b]8;;file:///a\x1b\\open\x1b]8;;\x1b\\").encode(),
        TEXT.rstrip().encode(),
        bytes(5000) + TEXT.encode(),
        gzip.compress(TEXT.encode()),
        gzip.compress(TEXT.encode("utf-16")),
        bz2.compress(TEXT.encode()),
        lzma.compress(TEXT.encode()),
    ],
    ids=range(17),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content, write):
    assert logdiff.normalize(write("run", content)) == CLEAN


def test_zstd(tmp_path):
    with xopen(tmp_path / "run.zst", "wt") as file:
        file.write(TEXT)
    assert logdiff.normalize(tmp_path / "run.zst") == CLEAN


def test_another_encoding(cli, write):
    assert cli("normalize", "--encoding", "latin1", write("run", TEXT.encode("latin1"))).out == CLEAN
    assert "unknown encoding" in cli("normalize", "--encoding", "klingon", "run").err


def test_undecodable_bytes_stay_distinct(changes):
    assert changes(b"ok\nname caf\xe9\n", b"ok\nname caf\xe9\n") == []
    assert changes(b"ok\nname caf\xe9\n", b"ok\nname caf\xe8\n") == [("changed", [2], [2])]


def test_only_a_line_feed_ends_a_line(changes):
    assert changes("a\x0cb\u2028c\x00\nexit 0\n", "a\x0cb\u2028c\x00\nexit 1\n") == [("changed", [2], [2])]


def test_stdin_pipes_and_process_substitution(cli, write):
    write("old", TEXT)
    assert cli("old", "-", stdin=gzip.compress(TEXT.encode())).returncode == 0
    assert subprocess.run(["bash", "-c", "logdiff <(cat old) <(gzip <old)"]).returncode == 0
    assert subprocess.run(["bash", "-c", "logdiff <(cat old) <(echo other)"]).returncode == 1
    assert cli("-", "-").returncode == 2


def test_a_long_pipe_leaves_no_temporary_file(cli, write, tmp_path):
    text = b"".join(b"item %d stored\n" % n for n in range(400_000))
    (tmp_path / "temp").mkdir()
    done = cli("-", write("new", text), stdin=text, env={"TMPDIR": str(tmp_path / "temp")})
    assert done.out.startswith("No changes in 400,000 lines")
    assert not os.listdir(tmp_path / "temp")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (random.Random(1).randbytes(3000), "binary"),
        (b"\x7fELF\x02\x01\x01" + bytes(200), "binary"),
        (TEXT.encode("utf-16-le"), "--encoding utf-16le"),
        (gzip.compress(TEXT.encode() * 99)[:-20], "cannot be read to its end"),
        (lzma.compress(TEXT.encode() * 99)[:-20], "cannot be read to its end"),
    ],
    ids=range(6),
)
def test_bad_input_gets_one_line_and_status_2(content, cause, cli, write):
    if content:
        write("bad", content)
    done = cli(write("good", TEXT), "bad")
    assert (done.returncode, done.out, done.err.count("\n")) == (2, "", 1)
    assert done.err.startswith("logdiff: bad: ")
    assert cause in done.err
