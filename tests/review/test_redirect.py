"""However the command finds its code, the base run gets the base's, or there is no verdict."""

import json
import os
import subprocess
import sys

import pytest

# How setuptools makes a flat layout editable.
FINDER = """\
import sys
from importlib.util import spec_from_file_location
class Finder:
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, {init!r}) if name == "shop" else None
sys.meta_path.append(Finder)
"""


@pytest.fixture(autouse=True)
def _project(repo):
    base = {
        ".gitignore": ".venv\n__pycache__\n",
        "src/shop/__init__.py": "from shop import mode\n",
        "src/shop/mode.py": "print('mode old')\n",
        "bin/tool": "#!/bin/sh\necho mode old\n",
    }
    repo.branch(base, {"src/shop/mode.py": "print('mode new')\n", "bin/tool": "#!/bin/sh\necho mode new\n"})


@pytest.fixture
def site(repo, monkeypatch):
    """The packages of an active virtual environment inside the working tree."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", ".venv"], check=True)
    monkeypatch.setenv("PATH", f"{repo.path}/.venv/bin{os.pathsep}{os.environ['PATH']}")
    return next(repo.path.glob(".venv/lib/python*/site-packages"))


@pytest.mark.parametrize("python", ["python", ".venv/bin/python"])
@pytest.mark.parametrize("kind", ["path", "finder"])
def test_an_editable_install(repo, review, site, kind, python):
    (site / "finder.py").write_text(FINDER.format(init=f"{repo.path}/src/shop/__init__.py"))
    (site / "shop.pth").write_text(f"{repo.path}/src\n" if kind == "path" else "import finder\n")
    assert review(python, "-c", "import shop").found == ["mode new"]
    assert not list(repo.path.glob("src/**/__pycache__"))


def test_a_module_that_the_branch_adds_is_absent_from_the_base(repo, review, write):
    repo.write({"src/extra.py": "print('extra')\n"})
    script = write("script.py", f"import sys\nsys.path.append({str(repo.path / 'src')!r})\nimport extra\n")
    assert "The exit status went from 1 to 0." in review("python", script).report["remarks"]


@pytest.mark.parametrize("entry", ["src", "{tree}/src", "/absent:{tree}/src/", "{link}/src"])
def test_pythonpath(repo, review, tmp_path, entry):
    (tmp_path / "link").symlink_to(repo.path)
    env = {"PYTHONPATH": entry.format(tree=repo.path, link=tmp_path / "link")}
    assert review("python", "-c", "import shop", env=env).found == ["mode new"]


def test_another_sitecustomize_still_runs(review, write):
    env = {"PYTHONPATH": str(write("custom/sitecustomize.py", "import builtins\nbuiltins.custom = 1\n").parent)}
    assert review("python", "-c", "print(custom)", env=env).returncode == 0


def test_other_ways_into_the_working_tree(repo, review, tmp_path):
    tool = repo.path / "bin/tool"
    (tmp_path / "links").mkdir()
    (tmp_path / "links/tool").symlink_to(tool)
    (repo.path / "link").symlink_to(tool)
    assert review(tool).found == review(f"sh '{tool}' | cat").found == ["mode new"]
    assert review("$TOOL", env={"TOOL": str(tool)}).found == review("--copy", "link", "./link").found == ["mode new"]
    for folder in (tool.parent, tmp_path / "links"):
        assert review("tool", env={"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}).found == ["mode new"]


@pytest.mark.parametrize("command", ["python -I -B -c 'import shop'", "PYTHONPATH=. python -B -c 'import shop'"])
def test_no_verdict_if_python_cannot_be_redirected(repo, review, site, command):
    (site / "shop.pth").write_text(f"{repo.path}/src\n")
    done = review(command)
    assert (done.returncode, "shop.pth points Python at the working tree" in done.err) == (2, True)
    assert review("--allow", "leak", command).returncode == 0


@pytest.mark.parametrize("program", ["Scripts/shop", "shop"])
def test_an_editable_install_is_seen_in_the_layouts_of_windows(repo, review, write, program):
    write("env/Lib/site-packages/shop.pth", f"{repo.path}/src\n")
    (script := write(f"env/{program}", "#!/bin/sh\necho ok\n")).chmod(0o755)
    assert "shop.pth points Python at the working tree" in review(script).err


def test_no_verdict_if_the_working_tree_was_installed(repo, review, site):
    (site / "shop.py").write_text("print('mode new')\n")
    (site / "shop-1.dist-info").mkdir()
    (site / "shop-1.dist-info/METADATA").write_text("Name: shop\n")
    (site / "shop-1.dist-info/RECORD").write_text("shop.py,,\n")
    (site / "shop-1.dist-info/direct_url.json").write_text(json.dumps({"url": repo.path.as_uri(), "dir_info": {}}))
    done = review("python", "-c", "import shop")
    assert (done.returncode, "imported shop, which was installed from the working tree" in done.err) == (2, True)
    assert review("python", "-c", "print('unrelated')").returncode == 0


def test_no_verdict_if_the_bases_log_names_the_working_tree(repo, review, write):
    done = review("sh", write("script", f"cd {repo.path} && pwd && bin/tool\n"))
    assert (done.returncode, "its log names the working tree" in done.err) == (2, True)
