"""What a GitHub Actions runner would make of logdiff's output."""

import json
import os
import re
import subprocess

import pytest

from logdiff.render import FORMATS

ACTIONS = {"GITHUB_ACTIONS": "true"}


@pytest.fixture(autouse=True)
def _logs(write):
    write("old", "start\n::debug::the cache is warm\nend\n")
    write("new", "start\n::error::the cache is warm\nend\n  ::add-mask::end\nsee ##[error]this\n")


def obeyed(*args):
    done = subprocess.run(
        ["logdiff", *args], env=os.environ | ACTIONS, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert done.returncode < 2
    output = done.stdout.decode()
    assert "this" in output
    live = re.sub(r"(?ms)^::stop-commands::(\w{32})$.*?^::\1::$", "", output)
    return [line for line in live.splitlines() if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_gives_commands(name):
    assert obeyed("old", "new", "--format", name) == []


def test_nor_does_normalize():
    assert obeyed("normalize", "new") == obeyed("normalize", "--explain", "new") == []


@pytest.mark.parametrize("args", [["normalize", "new"], ["old", "new", "-f", "unified"]])
def test_a_program_gets_the_exact_text(cli, args):
    assert cli(*args, env=ACTIONS).out == cli(*args).out


def test_a_program_gets_the_same_json(cli):
    assert json.loads(cli("old", "new", "-f", "json", env=ACTIONS).out) == json.loads(cli("old", "new", "-fjson").out)


def test_a_file_gets_the_exact_text(cli, tmp_path):
    subprocess.run("logdiff old new >report", shell=True, env=os.environ | ACTIONS)
    assert (tmp_path / "report").read_text() == cli("old", "new").out
