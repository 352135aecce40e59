import json
import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import suppress

import pytest


@pytest.fixture(autouse=True)
def _logs(write):
    write("old", "18:36:30 sent 64 rows\n")
    write("rerun", "19:00:01 sent 64 rows\n")
    write("new", "19:53:23 sent 0 rows\n")
    write("long", "".join(f"{word}{'x' * (n % 50)} {n}\n" for n in range(9000) for word in ("a", "b")))


def on_terminal(*args, env=None):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 60))
    output = b""
    with subprocess.Popen(
        ["logdiff", *args], stdout=theirs, env=os.environ | {"TERM": "xterm"} | (env or {})
    ) as process:
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                output += chunk
    os.close(ours)
    return process.returncode, output.decode()


def test_exit_statuses(cli):
    assert [cli("old", other).returncode for other in ("rerun", "new", "absent")] == [0, 1, 2]
    assert cli("old").returncode == cli("old", "new", "--nonsense").returncode == cli().returncode == 2


def test_diff_is_the_default_command(cli):
    module = subprocess.run([sys.executable, "-m", "logdiff", "old", "new"], capture_output=True)
    assert (
        cli("--raw", "old", "new").out
        == cli("diff", "old", "new", "--raw").out
        != cli("old", "new").out
        == module.stdout.decode()
    )


def test_no_changes_says_how_much_was_compared(cli):
    assert cli("old", "rerun").out == "No changes in 1 line.\n"
    assert cli("old", "rerun", "-f", "markdown").out == "**logdiff: No changes in 1 line.**\n"
    assert cli("old", "rerun", "-v").out == "No changes in 1 line. Ignored: timestamps.\n"
    assert "Both sides are the same file" in cli("old", "./old").out


def test_a_crash_is_status_2():
    crash = "import logdiff.comparison as c; c.compare_logs = None; from logdiff.cli import main; main()"
    assert subprocess.run([sys.executable, "-c", crash, "old", "new"], capture_output=True).returncode == 2


def test_a_broken_pipe_is_quiet():
    done = subprocess.run(["bash", "-c", "logdiff old long | head -1; exit ${PIPESTATUS[0]}"], capture_output=True)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_is_neither_same_nor_different():
    os.mkfifo("pipe")
    with subprocess.Popen(["logdiff", "old", "pipe"], stderr=subprocess.PIPE) as process, open("pipe", "w"):
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"logdiff: interrupted\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_status_2(cli):
    assert subprocess.run(["bash", "-c", "logdiff old rerun >/dev/full"], capture_output=True).returncode == 2
    assert "No space left" in cli("old", "rerun", "-o", "/dev/full").err


def test_output_to_a_file_never_replaces_a_log(cli, tmp_path):
    assert cli("old", "new", "-o", "report").returncode == 1
    assert "64 → 0" in (tmp_path / "report").read_text()
    assert cli("old", "new", "-o", "./new").returncode == 2
    assert (tmp_path / "new").read_text() == "19:53:23 sent 0 rows\n"


def test_an_ascii_locale_changes_nothing(cli):
    assert (
        cli("old", "new", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}).out
        == cli("old", "new").out
    )


@pytest.mark.parametrize(
    ("args", "env", "coloured"),
    [
        ([], {}, True),
        ([], {"NO_COLOR": "1"}, False),
        ([], {"NO_COLOR": ""}, True),
        ([], {"TERM": "dumb"}, False),
        (["--color", "always"], {"NO_COLOR": "1"}, True),
        (["--color", "never"], {"FORCE_COLOR": "1"}, False),
    ],
)
def test_colour_on_a_terminal(args, env, coloured):
    assert ("\x1b[" in on_terminal("old", "new", *args, env=env)[1]) == coloured


def test_colour_in_a_pipe(cli):
    assert "\x1b[" not in cli("old", "new").out
    assert "\x1b[" in cli("old", "new", env={"FORCE_COLOR": "1"}).out


def test_only_long_output_is_paged_and_leaving_the_pager_keeps_the_status():
    pager = {"PAGER": "echo paged with $LESS | cat", "LESS": "FRX"}
    assert on_terminal("old", "long", env=pager) == (1, "paged with FRX\r\n")
    assert "paged" not in on_terminal("old", "new", env=pager)[1]
    assert "changes" in on_terminal("old", "long", env={"PAGER": "no-such-pager"})[1]


def test_side_by_side_takes_the_terminals_width():
    assert on_terminal("old", "new", "-f", "side-by-side", "--color", "never")[1].index("│") == 29


def test_explain_names_the_rule_behind_each_mask(cli):
    assert (
        cli("normalize", "--explain", "old").out
        == "1  <TIMESTAMP> sent 64 rows\n     time-of-day: '18:36:30' → '<TIMESTAMP>'\n"
    )


def test_rules_lists_what_is_in_force(cli):
    assert "[task_scheduler.cc:196]  →  [task_scheduler.cc:N]" in cli("rules").out
    assert "file-line" not in cli("rules", "--disable", "positions").out
    assert "leaves: timeout=30s" in cli("rules", "duration").out


def test_quiet_prints_only_the_verdict(cli, write):
    write("old", "pool size 4\n")
    write("new", "pool size 8\n")
    done = cli("-q", "old", "new")
    assert (done.returncode, done.out) == (1, "1 change in 1 line: 1 changed.\n")
    assert cli("-q", "old", "new", "-f", "json").returncode == 2


def test_a_huge_change_is_whole_in_json(cli, write):
    write("old", "start\n")
    write("new", "start\n" + "".join(f"item {n}\n" for n in range(2500)))
    [change] = json.loads(cli("old", "new", "-f", "json").out)["changes"]
    assert (change["new"], change["new_text"][-1]) == (list(range(2, 2502)), "item 2499")
