"""The docs' examples are run, so that they cannot go stale."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from logdiff.cli import cli as group
from logdiff.config import load_config

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    found = [
        (page, text)
        for page in PAGES
        for text in re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))
    ]
    return pytest.mark.parametrize("block", [text for _, text in found], ids=[page.stem for page, _ in found])


@blocks("console")
def test_a_session_prints_what_the_page_shows(block):
    os.symlink(ROOT / "fixtures", "fixtures")
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, shown = step.partition("\n")
        assert subprocess.run(command, shell=True, capture_output=True).stdout.decode() == shown


@blocks("toml")
def test_config_loads(block, write):
    config = load_config(write("logdiff.toml", block))
    assert config.user_rules or config.checks


@blocks("python")
def test_python_runs(block, write):
    write("test_example.py", block)
    if "def test_" not in block:
        assert subprocess.run([sys.executable, "test_example.py"]).returncode == 0
        return
    command = [sys.executable, "-m", "pytest", "-q"]
    steps = [(command, {}), ([*command, "--logdiff-update"], {"LOGDIFF_UPDATE": "1"}), (command, {})]
    assert [subprocess.run(step, env=os.environ | env).returncode for step, env in steps] == [1, 0, 0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", group.list_commands(None))
def test_each_command_has_an_example_in_its_help(name, cli):
    assert re.search(rf"(?s)Examples?:.*logdiff {'' if name == 'diff' else name}", cli(name, "--help").out)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("logdiff norm", "normalize"), ("logdiff diff --base", "--baseline"), ("logdiff a b --form", "--format")],
)
def test_shell_completion(typed, offered, cli):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert offered in cli(env={"_LOGDIFF_COMPLETE": "bash_complete", **words}).out
