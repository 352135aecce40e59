import difflib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import logdiff

CASES = sorted((Path(__file__).parents[2] / "fixtures" / "runs").iterdir())
GOLDEN = Path("run.golden")
A, B, C = (f"{n}f2b8c1e-9a4d-4e6f-8b1a-2c3d4e5f6a7b" for n in "123")


def record(log, **settings):
    logdiff.check_golden(log, GOLDEN, update=True, **settings)
    return GOLDEN.read_bytes().decode()


def passes(log, **settings):
    try:
        logdiff.check_golden(log, GOLDEN, **settings)
    except AssertionError:
        return False
    return True


def edits(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_golden_file_gives_the_verdicts_of_its_log(case):
    record(case / "base1.log")
    for other in ("base1.log", "base4.log", "changed.log"):
        raw, golden = (logdiff.compare(old, case / other).changes for old in (case / "base1.log", GOLDEN))
        assert sorted(n for change in golden for n in change.new) == sorted(n for change in raw for n in change.new)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_an_update_touches_only_what_was_reported(case):
    before = record(case / "base1.log")
    changes = logdiff.compare(GOLDEN, case / "changed.log").changes
    after = record(case / "changed.log")
    assert passes(case / "changed.log")
    gone = set(before.splitlines()) - set(after.splitlines())
    assert gone <= {before.splitlines()[number - 1] for change in changes for number in change.old}


def test_the_format():
    log = f"18:36:30 [worker-7] open {A} {B} took 0.25s \n\nclose {B} at /home/ann/a in 0ms\x0c\n\n\n"
    assert record(log) == (
        "# logdiff golden 2\n"
        "<TIMESTAMP> [worker-<WORKER#1>] open <UUID#1> <UUID#2> took <DURATION.N>\n\n"
        "close <UUID#2> at <HOME>/a in <DURATION=0>‹U+000C›\n"
    )


@pytest.mark.parametrize(
    "log", ["ready", "ready\n", "up\r\ndown\r\n", "a\x0cb\u2028c\n", "ok ✔\n", "a\rb\n", b"caf\xe9\x00\n", ""]
)
def test_record_then_check_passes(log):
    record(log, allow_empty=True)
    assert passes(log, allow_empty=True)


@pytest.mark.parametrize(
    "save",
    [
        lambda t: t.replace("\n", "\r\n").encode(),
        lambda t: t.replace("\n", "\r").encode(),
        lambda t: t.encode("utf-8-sig"),
        lambda t: t.encode("utf-16"),
        lambda t: t.rstrip().encode(),
    ],
)
def test_a_golden_file_as_an_editor_saves_it_passes_and_is_left_alone(save):
    GOLDEN.write_bytes(saved := save(record(f"café {A}\n")))
    assert passes(f"café {B}\n")
    logdiff.check_golden(f"café {B}\n", GOLDEN, update=True)
    assert GOLDEN.read_bytes() == saved


def test_nothing_is_written_without_the_flag_or_without_a_change(monkeypatch):
    with pytest.raises(AssertionError, match=r"(?s)no golden file.*LOGDIFF_UPDATE=1"):
        logdiff.check_golden("up 18:36:30", GOLDEN)
    assert not os.listdir()
    monkeypatch.setenv("LOGDIFF_UPDATE", "1")
    logdiff.check_golden("up 18:36:30", GOLDEN)
    inode = GOLDEN.stat().st_ino
    logdiff.check_golden("up 19:00:00", GOLDEN)
    assert GOLDEN.stat().st_ino == inode


def test_a_new_object_renumbers_nothing():
    before = record(f"open {A}\nread {B}\nshut {A}\n")
    after = record(f"make {A}\nopen {B}\nread {C}\nsync {B}\nshut {B}\n")
    assert edits(before, after) == ["+ make <UUID#3>", "+ sync <UUID#1>"]
    assert not passes(f"make {A}\nopen {B}\nread {C}\nsync {B}\nshut {C}\n")


def test_interleaving_causes_no_churn():
    before = record("[worker-1] open a\n[worker-2] open b\n[worker-1] shut a\n[worker-2] shut b\n")
    after = record("[worker-1] open b\n[worker-1] sync b\n[worker-1] shut b\n[worker-2] open a\n[worker-2] shut a\n")
    assert edits(before, after) == ["+ [worker-<WORKER#2>] sync b"]


def test_a_wildcard_matches_and_survives_an_update():
    GOLDEN.write_text(record("lease kqzv held\nslots 4\n").replace("kqzv", "<ANY>"))
    assert passes("lease some other name held\nslots 4\n")
    assert not passes("lease kqzv lost\nslots 4\n")
    assert record("lease mwpa held\nslots 5\n").endswith("lease <ANY> held\nslots 5\n")


def test_a_wildcard_takes_no_exact_lines_partner():
    GOLDEN.write_text("# logdiff golden 1\ncc <ANY>\ncc util.c\n")
    assert passes("cc util.c\ncc util.c -O2\n", order="ignore")


def test_a_placeholder_matches_its_kind_when_rules_differ():
    record(f"2026-06-14 18:36:30 a.cc:12 job {A} on 127.0.0.1:51234 took 0.25s\n")
    off = ["timestamps", "positions", "ids", "temporary", "measurements"]
    assert passes(f"2026-07-01 09:00:01 a.cc:19 job {B} on 127.0.0.1:40882 took 1m 3s\n", disable=off)
    assert not passes("2026-07-01 09:00:01 a.cc:19 job None on 127.0.0.1:40882 took 1m 3s\n", disable=off)
    GOLDEN.unlink()
    record("18:36:30 took 0.25s\n", disable=off)
    assert passes("19:00:00 took 1.25s\n")


def test_users_rules_and_golden_files_get_along():
    rules = [{"name": "lease", "pattern": r"lease (\S+)", "identity": True}, {"pattern": "[A-Z]{6,}"}]
    assert "<TIMESTAMP> free lease <LEASE#1>" in record(
        "get lease aa\nget lease bb\n18:36:30 free lease aa\n", rules=rules
    )
    assert passes("get lease cc\nget lease dd\n18:36:31 free lease cc\n", rules=rules)
    assert not passes("get lease cc\nget lease dd\n18:36:31 free lease dd\n", rules=rules)


@pytest.mark.parametrize(
    ("content", "cause"), [("my notes\n", "is no golden file"), ("# logdiff golden 3\nup\n", "upgrade")]
)
def test_a_file_that_is_not_ours_is_never_overwritten(content, cause):
    GOLDEN.write_text(content)
    with pytest.raises(logdiff.LogdiffError, match=cause):
        record("up")
    assert GOLDEN.read_text() == content


def test_a_file_is_not_compared_with_itself():
    record("ok")
    with pytest.raises(logdiff.LogdiffError, match="one file"):
        passes(GOLDEN)


def test_a_failed_write_leaves_the_old_file():
    before = record("checks passed\n")
    script = (
        "import logdiff, resource; logdiff.compare('a', 'b'); resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30));"
        "logdiff.check_golden('checks passed \\u2714\\n' * 9, 'run.golden', update=True)"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert "cannot be written" in done.stderr
    assert (GOLDEN.read_text(), os.listdir()) == (before, ["run.golden"])


def test_killing_an_update_leaves_every_file_old_or_new():
    script = (
        "import logdiff, itertools\n"
        "for n in itertools.count():\n"
        "    logdiff.check_golden(f'round {n // 4 % 2}\\n' * 500, f'{n % 4}.golden', update=True); print(flush=True)"
    )
    for updates in (5, 8, 14):
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
            for _ in range(updates):
                process.stdout.readline()
            process.send_signal(signal.SIGKILL)
        whole = {"# logdiff golden 2\n" + f"round {n}\n" * 500 for n in (0, 1)}
        assert all(Path(f"{n}.golden").read_text() in whole for n in range(4))
