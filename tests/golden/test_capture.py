"""The capture sees all that a test writes, under every option of pytest, and disturbs nothing."""

import os
import re
import subprocess
import sys

import pytest

WRITERS = """
import asyncio, ctypes, logging, logging.handlers, multiprocessing, os, queue, subprocess, sys, threading, unittest
from sys import stderr

import loguru, pytest, structlog

WORD = os.environ["WORD"]
log = logging.getLogger("app")
early_write = sys.stdout.write
quiet = logging.getLogger("quiet"); quiet.propagate = False; quiet.addHandler(logging.StreamHandler())

def through_a_queue():
    records = queue.Queue()
    listener = logging.handlers.QueueListener(records, logging.StreamHandler())
    logger = logging.getLogger("queued")
    logger.addHandler(handler := logging.handlers.QueueHandler(records))
    listener.start(); logger.warning(WORD); listener.stop()
    logger.removeHandler(handler)

def in_a(kind):
    worker = kind(target=lambda: (log.info(WORD), print(WORD)))
    worker.start(); worker.join()

async def in_a_task():
    print(WORD)

WRITERS = {
    "logging": lambda: log.info(WORD),
    "extra": lambda: log.info("charged", extra={"unit": WORD, "note": "a b"}),
    "adapter": lambda: logging.LoggerAdapter(log, {}).info(WORD),
    "guarded": lambda: log.isEnabledFor(logging.INFO) and log.info(WORD),
    "unpropagated": lambda: quiet.warning(WORD),
    "queue": through_a_queue,
    "structlog": lambda: structlog.get_logger().info("sent", unit=WORD),
    "loguru": lambda: loguru.logger.info(WORD),
    "print": lambda: print(WORD),
    "bytes": lambda: sys.stdout.buffer.write(WORD.encode() + b"\\n"),
    "early_stream": lambda: print(WORD, file=stderr),
    "early_write": lambda: early_write(WORD + "\\n"),
    "original": lambda: print(WORD, file=sys.__stdout__),
    "descriptor": lambda: os.write(2, WORD.encode() + b"\\n"),
    "c": lambda: ctypes.CDLL(None).puts(WORD.encode()) and ctypes.CDLL(None).fflush(None),
    "child": lambda: os.system(f"echo out; echo {WORD} >&2; echo out"),
    "fork": lambda: in_a(multiprocessing.get_context("fork").Process),
    "thread": lambda: in_a(threading.Thread),
    "task": lambda: asyncio.run(in_a_task()),
}

@pytest.mark.parametrize("writer", WRITERS)
def test_writer(golden_log, writer):
    log.warning("before")
    WRITERS[writer]()
    print("after")
    golden_log.check()

def speak(word):
    log.warning("record"); print(word); os.system(f"echo child {word}"); print(word, file=stderr)

def test_in_subtest(golden_log, subtests):
    with subtests.test():
        speak(WORD)
    golden_log.check()

def test_after_subtest(golden_log, subtests):
    with subtests.test():
        pass
    speak(WORD)
    golden_log.check()

def test_disabled(golden_log, capsys):
    with capsys.disabled():
        speak(WORD)
    golden_log.check()

def test_after_disabled(golden_log, capfd):
    with capfd.disabled():
        pass
    speak(WORD)
    golden_log.check()

def test_asked_for_late(request):
    golden_log = request.getfixturevalue("golden_log")
    speak(WORD)
    golden_log.check()

class TestCase(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def _golden_log(self, golden_log):
        self.golden_log = golden_log

    def test_subtest(self):
        with self.subTest():
            speak(WORD)
        self.golden_log.check()
"""
CASES = 25
OPTIONS = [
    "-s",
    "--capture=sys",
    "--capture=tee-sys -v",
    "-o log_cli=true",
    "-s --log-cli-level=DEBUG --log-level=DEBUG",
    "-n 1",
    "-p no:logging -p no:warnings --setup-show",
]


def test_one_verdict_under_every_capture_option(pytester, run, goldens, monkeypatch, subtests):
    pytester.makepyfile(WRITERS)
    monkeypatch.setenv("WORD", "apples")
    run("--logdiff-update").assert_outcomes(passed=CASES)
    recorded = goldens()
    written = {name.split("-")[1]: text.splitlines()[1:-1] for name, text in recorded.items() if "writer" in name}
    assert written["extra"] == ['INFO app: charged note="a b" unit=apples']
    assert written["queue"] == ["WARNING queued: apples"]
    assert written["child"] == ["out", "apples", "out"]
    assert all(written[name] == ["apples"] for name in ("bytes", "early_stream", "early_write", "original", "c"))
    assert [line[:5] for line in written["fork"] + written["thread"]] == ["[pid ", "[pid ", "[thre", "[thre"]
    spoken = {text for name, text in recorded.items() if "writer" not in name}
    assert spoken == {"WARNING app: record\napples\nchild apples\napples\n"}
    for options in ["--capture=fd", *OPTIONS]:
        for word, outcome in (("apples", "passed"), ("pears", "failed")):
            with subtests.test(options, word=word):
                monkeypatch.setenv("WORD", word)
                run("--tb=short", *options.split()).assert_outcomes(**{outcome: CASES})


BYSTANDERS = """
import contextlib, io, logging, os, subprocess, sys, pytest
log = logging.getLogger("app")

def test_capfd(golden_log, capfd):
    print("one"); os.system("echo two; echo three >&2"); print("four")
    assert capfd.readouterr() == ("one\\ntwo\\nfour\\n", "three\\n")
    golden_log.check()

def test_capfd_asked_for_late(golden_log, request):
    capfd = request.getfixturevalue("capfd")
    subprocess.run("echo one; echo two >&2", shell=True, stdout=sys.stdout)
    assert capfd.readouterr() == ("one\\n", "two\\n")
    golden_log.check()

def test_capsys(golden_log, capsys):
    log.addHandler(handler := logging.StreamHandler())
    print("one"); log.warning("two")
    log.removeHandler(handler)
    assert capsys.readouterr() == ("one\\n", "two\\n")
    golden_log.check()

def test_levels(golden_log, caplog):
    assert not log.isEnabledFor(logging.DEBUG) and not logging.LoggerAdapter(log).isEnabledFor(logging.DEBUG)
    log.debug("one"); log.info("two"); log.warning("three")
    assert [(record.message, record.funcName) for record in caplog.records] == [("three", "test_levels")]
    caplog.set_level(logging.DEBUG)
    log.debug("four")
    assert caplog.messages == ["three", "four"]
    golden_log.check(level="DEBUG")

def test_picked(golden_log):
    logging.getLogger("app.db").debug("one"); log.info("two"); print("three")
    golden_log.check(level="DEBUG", loggers=["app.db"], name="db")
    golden_log.clear()
    print("later", end="")
    golden_log.check(name="later")

def test_the_programs_own_choices(golden_log):
    with contextlib.redirect_stdout(io.StringIO()):
        print("elsewhere")
    logging.basicConfig(force=True, level=logging.WARNING)
    log.info("one"); log.warning("two")
    golden_log.check()

def test_fork(golden_log, tmp_path):
    if not (child := os.fork()):
        print("wrote", tmp_path.name.rstrip("0"), end="", flush=True)
        os._exit(0)
    os.waitpid(child, 0)
    golden_log.check()

def test_erased(golden_log):
    os.system("echo one; echo two >/dev/stderr")
    if sys.platform == "linux":
        with pytest.raises(pytest.fail.Exception, match="erases"):
            golden_log.check()

def test_nothing_is_left_behind():
    assert type(logging.root.level) is int and logging.root.level == logging.WARNING
    assert logging.Logger.callHandlers.__module__ == "logging"
    assert "write" not in vars(sys.stdout) and "write" not in vars(sys.__stdout__.buffer)
"""


@pytest.mark.parametrize("options", [[], ["-s"]], ids=str)
def test_others_see_what_they_would_without_the_fixture(options, pytester, run, goldens):
    pytester.makepyfile(BYSTANDERS)
    run("--logdiff-update", "-W", "error", *options).assert_outcomes(passed=9)
    recorded = goldens()
    assert re.fullmatch(r"\[pid <.+>\] wrote test_fork\n", recorded.pop("test_fork"))
    assert recorded == {
        "test_capfd": "one\ntwo\nthree\nfour\n",
        "test_capfd_asked_for_late": "one\ntwo\n",
        "test_capsys": "one\nWARNING app: two\n",
        "test_levels": "DEBUG app: one\nINFO app: two\nWARNING app: three\nDEBUG app: four\n",
        "test_picked.db": "DEBUG app.db: one\nthree\n",
        "test_picked.later": "later\n",
        "test_the_programs_own_choices": "WARNING app: two\n",
    }


def test_pytest_still_reports_the_output_of_a_failed_test(pytester, run):
    pytester.makepyfile(
        "import os\ndef test_a(golden_log):\n    print('one'); os.system('echo two >&2'); print('three'); assert False"
    )
    run().stdout.fnmatch_lines(["*Captured stdout*", "one", "three", "*Captured stderr*", "two"], consecutive=True)


POOL = """
import logging, os, threading
from concurrent.futures import ThreadPoolExecutor

def test_pool(golden_log):
    threads = int(os.environ["THREADS"])
    together = threading.Barrier(threads)
    def job(number):
        logging.info("job %d started", number)
        together.wait()
        print("job", number, "done")
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(job, range(3)))
    golden_log.check()
"""


@pytest.mark.parametrize(("recorded", "checked"), ["13", "31"])
def test_how_many_threads_got_work_does_not_matter(recorded, checked, pytester, run, monkeypatch):
    pytester.makepyfile(POOL)
    monkeypatch.setenv("THREADS", recorded)
    run("--logdiff-update")
    monkeypatch.setenv("THREADS", checked)
    run().assert_outcomes(passed=1)


UNITTEST = """
import logging, os, unittest, warnings
from sys import stderr
import logdiff

class Checkout(unittest.TestCase):
    def test_log(self):
        with logdiff.capture_golden("checkout.golden") as capture:
            print("warming up")
            capture.clear()
            logging.getLogger("shop").info("charged", extra={"cents": int(os.environ["CENTS"])})
            with self.subTest():
                print("one", file=stderr)
            warnings.warn("old")
            os.system("echo two")
            self.addCleanup(os.chdir, os.getcwd())
            os.chdir("..")
"""


def test_unittest_has_a_context_manager(write, cli):
    write("test_checkout.py", UNITTEST)

    def status(runner, cents, **more):
        command = [sys.executable, "-m", *runner.split()]
        return subprocess.run(command, env=os.environ | {"CENTS": cents, **more}).returncode

    assert (status("unittest", "1250"), status("unittest", "1250", LOGDIFF_UPDATE="1")) == (1, 0)
    with open("checkout.golden") as golden:
        assert golden.read().partition("\n")[2] == "INFO shop: charged cents=1250\none\ntwo\n"
    assert [status(runner, "1250") for runner in ("unittest -v", "unittest -b", "pytest -v")] == [0, 0, 0]
    assert (status("unittest", "0"), cli("accept", "--all").returncode, status("unittest", "0")) == (1, 0, 0)


def test_a_block_that_raises_records_nothing():
    import logdiff

    with pytest.raises(ZeroDivisionError), logdiff.capture_golden("a.golden", update=True):
        print("half done", print("started"), 1 / 0)
    assert not os.listdir()
