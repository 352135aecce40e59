import gzip
import json
import pickle

import pytest

import logdiff
from logdiff.read.log import BLOCK_BYTES
from logdiff.read.source import open_log

STAMP = "2026-06-14T18:36:30.123456Z"


def cri(stream, text, first, last):
    return f"{STAMP} {stream} {'F' if last else 'P'} {text}"


def docker(stream, text, first, last):
    return json.dumps({"log": text + "\n" * last, "stream": stream, "time": STAMP})


def gitlab(stream, text, first, last):
    return f"{STAMP} 01{stream[3].upper()}{' ' if first else '+'}{text}"


def lines_of(source):
    """Each line by its number, without the prefix."""
    text = b"".join(text for _, text in open_log(source).blocks()).decode()
    bare = [line.partition(" ")[2].removeprefix("stdout F ").removeprefix("stderr F ") for line in text.splitlines()]
    return [line.removeprefix("01O ").removeprefix("01E ") for line in bare]


each_format = pytest.mark.parametrize("wrap", [cri, docker, gitlab])


@each_format
@pytest.mark.parametrize(
    "save", [str, str.encode, lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))]
)
def test_pieces_are_joined_within_their_own_stream(wrap, save):
    records = [
        wrap("stdout", "make ", True, False),
        wrap("stderr", "no ", True, False),
        wrap("stdout", "all", False, True),
        wrap("stderr", "rule", False, True),
        wrap("stdout", "cut sho", True, False),
    ]
    assert lines_of(save("\n".join(records) + "\n")) == ["make all", "no rule", "", "", "cut sho"]


@pytest.mark.parametrize("wrap", [cri, gitlab])
@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_a_character_that_is_split_between_pieces(wrap, save, tmp_path):
    records = wrap("stdout", "5 \udce2\udc82", True, False), wrap("stdout", "\udcac due \udcff", False, True)
    (path := tmp_path / "log").write_bytes(save("\n".join(records).encode(errors="surrogateescape")))
    assert lines_of(path) == lines_of(path.read_bytes()) == ["5 € due \\xff", ""]


@pytest.mark.parametrize("wrap", [cri, docker])
@pytest.mark.parametrize("ends", [("\r", "\r"), ("\r\n", "\n")])
def test_other_line_ends(wrap, ends):
    records = wrap("stdout", "make ", True, False), wrap("stdout", "all", False, True)
    assert lines_of("".join(map(str.__add__, records, ends))) == ["make all", ""]


@each_format
def test_pieces_are_joined_across_blocks(wrap, write):
    count = 3 * BLOCK_BYTES // 100
    others = [wrap("stderr", "x" * 70, True, True)] * count
    records = [wrap("stdout", "make ", True, False), *others, wrap("stdout", "all", False, True)]
    assert lines_of(write("log", "\n".join(records))) == ["make all", *["x" * 70] * count, ""]


@each_format
def test_a_line_of_very_many_pieces(wrap):
    records = [wrap("stdout", "ab" * 20, n == 0, n == 99_999) for n in range(100_000)]
    assert lines_of("\n".join(records)) == ["ab" * 2_000_000, *[""] * 99_999]


@each_format
def test_a_piece_that_comes_too_late_is_kept(wrap, monkeypatch):
    monkeypatch.setattr("logdiff.read.containers._MAX_HELD_BYTES", 1000)
    others = [wrap("stderr", "x" * 70, True, True)] * (BLOCK_BYTES // 70)
    lines = lines_of("\n".join([wrap("stdout", "make", True, False), *others, wrap("stdout", "all", False, True)]))
    assert (lines[0], lines[-1]) == ("make", "all")


def test_the_start_of_a_log_decides_whether_it_is_wrapped():
    records = [docker("stdout", "ready", True, True)] * (BLOCK_BYTES // 30)
    assert set(lines_of("\n".join(["==> title", *records]))) == {"title", "ready"}
    plain = "\n".join(["plain"] * 20 + records) + "\n"
    assert b"".join(text for _, text in open_log(plain).blocks()) == plain.encode()


@pytest.mark.parametrize("more", [{}, {"stream": "stdout"}])
def test_a_programs_own_json_keeps_its_fields(more, changes):
    old, new = ([json.dumps({"log": "served\n", "time": STAMP, **more, "status": status})] for status in (200, 500))
    assert changes(old, new) == [("changed", [1], [1])]


def journal(run, **fields):
    record = {
        "__CURSOR": f"s={run * 32};i={run}",
        "__REALTIME_TIMESTAMP": f"17{run}4860261221373",
        "__MONOTONIC_TIMESTAMP": f"{run}8708007",
        "_BOOT_ID": run * 32,
        "_HOSTNAME": "web",
        "_PID": f"{run}84",
        "_UID": "33",
        "INVOCATION_ID": run * 32,
        "SYSLOG_IDENTIFIER": "shop",
        "PRIORITY": "6",
        "MESSAGE": "served",
        "STATUS": "200",
    }
    return [json.dumps(dict(sorted((record | fields).items(), reverse=run == "1")))]


def test_the_journals_bookkeeping_is_no_change(changes):
    assert changes(journal("1"), journal("2")) == []
    assert changes(journal("1"), journal("2", MESSAGE=list(b"\x1b[1mserved\x1b[0m"))) == []


@pytest.mark.parametrize(
    "field", [{"MESSAGE": "refused"}, {"MESSAGE": None}, {"PRIORITY": "3"}, {"STATUS": ["200", "500"]}, {"_UID": "0"}]
)
def test_what_a_program_told_the_journal_counts(field, changes):
    assert changes(journal("1"), journal("2", **field))


def test_a_reboot_counts_and_its_id_does_not(changes):
    def log(run):
        return [f"-- Logs begin at Mon 2026-06-0{run}, end at Tue 2026-06-1{run}. --", "a", f"-- Boot {run * 32} --"]

    assert changes(log("1"), log("2")) == []
    assert changes(["a"], log("2")) == [("added", [], [3])]


def test_overdrawn_lines_are_counted_once_and_leave_no_mark():
    log = open_log("get 1%\rget 100%\nplain\r\nwait |\b/\bok\n")
    for _ in range(2):
        assert list(log.blocks()) == [(1, b"get 100%\nplain\nwait ok\n")]
        assert pickle.loads(pickle.dumps(log)).overdrawn == 2
    assert logdiff.compare(log, "get 100%\nplain\nwait ok\n").old.dropped == 2
