"""A long log is read in pieces, and the cuts must not show."""

import base64
import random
import tracemalloc

import pytest

import logdiff
from logdiff.config import Config
from logdiff.read import log
from logdiff.render import FORMATS
from logdiff.traffic import names, tally

FILLER = [f"INFO served page {n} of the catalogue" for n in range(4000)]


@pytest.fixture
def cut_often(monkeypatch):
    def cut():
        monkeypatch.setattr(log, "BLOCK_BYTES", 1024)
        monkeypatch.setattr(tally, "_EXCERPT_BYTES", 40_000)
        monkeypatch.setattr(tally, "_LEAD_IN_BYTES", 4096)

    return cut


def test_the_changes_are_those_of_the_whole(by_message, service, cut_often):
    logs = service(2000, 0), service(2000, 1, deployed=True)
    whole = by_message(*logs).changes
    cut_often()
    assert by_message(*logs).changes == whole != []


def test_a_secret_that_is_named_in_another_piece_stays_hidden(by_message, cut_often):
    cut_often()
    secret = "".join(["qZr", "Tk", "-vWp", "Lx_", "mNbH", "7c"])
    steady = ["INFO sent with mode=plain"] * 50
    bare = [f"ERROR could not use {secret} today", *[f"INFO sent with mode={secret}"] * 50]
    report = by_message([*steady, *FILLER], [*bare, *steady, *FILLER, f"INFO password={secret}"], raw=True)
    assert {"added", "changed"} <= {change.kind for change in report.changes}
    assert not any(secret[:9] in report.render(format) for format in FORMATS)


@pytest.mark.parametrize("before", range(1060, 1130, 10))
def test_a_private_key_across_a_cut_stays_hidden(by_message, cut_often, before):
    cut_often()
    body = base64.encodebytes(random.Random(1).randbytes(1700)).decode().split()
    begin, end = (f"-----{edge} RSA {'private'.upper()} KEY-----" for edge in ("BEGIN", "END"))
    shown = by_message(FILLER, [*FILLER[:before], begin, *body, end, *FILLER[before:]], raw=True).render("json")
    assert not any(line[:20] in shown for line in body)


def test_memory_does_not_grow_with_the_lines(write, cut_often):
    cut_often()

    def peak(lines):
        path = write("long.log", "".join(f"INFO job {n} took {n % 89}.5ms\n" for n in range(lines)))
        tracemalloc.start()
        logdiff.compare(path, path, by="message")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(100)
    assert peak(20_000) < 1.5 * peak(4000)


def test_names_that_are_blanked_in_a_long_log_hide_nothing_else(by_message, monkeypatch):
    chance = random.Random(1)
    secret = "".join(["qZr", "TkvWp", "LxmNbH"])

    def run(*more):
        forms = ["INFO user {} signed in", "INFO mail queued for {}", "INFO sync owner={} mode=quick", *more]
        return [form.format("".join(chance.choices("abcdefgh", k=9))) for form in forms * 200]

    more = ["INFO mail queued for none", "INFO sync owner={} mode=full", f"INFO user {{}} signed in, password={secret}"]
    logs = run(), run(*more)
    whole = by_message(*logs)
    monkeypatch.setattr(names, "_WORTH_IT_BYTES", 0)
    blanked = by_message(*logs)
    assert names.name_pattern([log.Log("new", "\n".join(logs[0]).encode())], Config()).count("\\K") == 3
    assert [(c.kind, c.new[0]) for c in blanked.changes] == [(c.kind, c.new[0]) for c in whole.changes]
    assert {logs[1][3], logs[1][4]} <= {change.new_text[0] for change in blanked.changes}
    assert secret not in blanked.render("json")


def test_a_dropped_block_stays_dropped_however_long_it_is(monkeypatch):
    monkeypatch.setattr(tally, "_EXCERPT_BYTES", 40_000)
    old = "INFO served a page\n" * 500
    new = "BEGIN\n" + "ERROR a line of a very long dump\n" * 30_000 + f"END\n{old}"
    rules = [{"pattern": "BEGIN", "until": "END", "action": "drop"}]
    assert not logdiff.compare(old, new, by="message", rules=rules).changes
