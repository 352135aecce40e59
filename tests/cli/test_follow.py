import base64
import random
import subprocess
import threading

import pytest


@pytest.fixture
def tell():
    """Writes a line to `normalize --follow`, and gives the next line that comes back."""
    command = ["logdiff", "normalize", "--follow"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:

        def tell(line):
            print(line, file=process.stdin)
            answer = process.stdout.readline()
            assert answer
            return answer

        watchdog = threading.Timer(20, process.kill)
        watchdog.start()
        yield tell
        watchdog.cancel()


def test_each_line_is_written_before_the_next_comes(tell):
    assert tell("2026-06-14 18:36:30 \x1b[32mready\x1b[0m") == "<TIMESTAMP> ready\n"
    assert tell("served in 3.1ms") == "served in <DURATION>\n"


def test_a_secret_is_still_known_on_a_later_line(tell):
    secret = "".join(["Zq7", "madeUp", "9xK2w", "Lm4Tt8"])
    assert secret not in tell(f"password={secret}")
    assert secret not in tell(f"login with {secret} refused")


@pytest.mark.parametrize("length", [150, 200])
def test_a_private_key_does_not_leak_line_by_line(length, tell):
    body = base64.encodebytes(random.Random(1).randbytes(length * 2 - 10)).decode().split()
    marker = "-----{} " + "PRIVATE KEY-----"
    shown = tell(marker.format("BEGIN"))
    # The key's lines are dropped, so another line has to follow each for something to come back.
    shown += "".join(tell(f"{line}\nstill alive") for line in body)
    assert not [line for line in body if line in shown]


def test_a_file_is_read_to_its_unfinished_last_line(cli, write):
    write("run.log", "a took 3.1ms\n\nb")
    assert cli("normalize", "--follow", "run.log").out == "a took <DURATION>\n\nb\n"


@pytest.mark.parametrize("more", [["--golden"], ["a", "b"], ["-o", "out"], ["missing"], ["--encoding", "nope"]])
def test_what_cannot_be_followed_is_trouble(more, cli):
    done = cli("normalize", "--follow", *more)
    assert (done.returncode, "Traceback" in done.err) == (2, False)


def test_a_secret_that_lies_across_two_records_of_a_container_does_not_leak(tell):
    first, second = "Zq7" + "madeUp", "9xK2w" + "Lm4Tt8"
    record = "2026-06-14T18:36:30.5Z stdout {} {}".format
    assert tell(f"{record('F', 'ready')}\n{record('P', f'password={first}')}") == "ready\n"
    assert tell(record("F", second)) == "password=<SECRET>\n"
