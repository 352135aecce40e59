import json

import pytest

from logdiff.render import FORMATS


@pytest.fixture
def deploy(write, service):
    return write("old/app.log", service(2000, 0)), write("new/app.log", service(2000, 1, deployed=True))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format(cli, deploy, format):
    done = cli(*deploy, "--by", "message", "--format", format)
    assert (done.returncode, done.err) == (1, "")
    assert "is locked" in done.out


def test_folders_and_the_config_key(cli, deploy, write):
    write("logdiff.toml", 'by = "message"\n')
    report = json.loads(cli("old", "new", "--format", "json").out)
    assert [change["file"] for change in report["changes"]] == ["app.log"] * 5
    assert [(note["kind"], note["file"]) for note in report["notes"]] == [("median", "app.log")]


def test_a_golden_file_is_compared_by_line(cli, write):
    write("logdiff.toml", 'by = "message"\n')
    assert cli(write("a.golden", "# logdiff golden 1\nretries 3\n"), write("a.log", "retries 4\n")).returncode == 1


def test_a_line_diff_of_different_traffic_points_here(cli, deploy, tvm):
    assert "--by message" in cli(*deploy).out
    reworded = deploy[0].read_text().replace("INFO", "NOTICE")
    assert "--by message" not in cli(deploy[0], "-", stdin=reworded.encode()).out
    assert "--by message" not in cli(tvm / "build-errors/before.log", tvm / "build-errors/after.log").out
