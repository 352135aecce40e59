"""A review leaves the active environment as it was, and knows when that has changed."""

import os
import subprocess
import sys
from pathlib import Path

import pip
import pytest

# A build backend that needs nothing from an index.
BACKEND = """\
import zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(f"{folder}/shop-1-py3-none-any.whl", "w") as wheel:
        wheel.write("src/shop.py", "shop.py")
        wheel.writestr("shop-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n")
        wheel.writestr("shop-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("shop-1.dist-info/entry_points.txt", "[console_scripts]\\nshop = shop:main\\n")
        wheel.writestr("shop-1.dist-info/RECORD", "")
    return "shop-1-py3-none-any.whl"
"""
PROJECT = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n"
SHOP = "import library\ndef main(): print('mode {}')\n"


@pytest.fixture
def active(repo, tmp_path, write, monkeypatch):
    """An environment with pip, a library, a script and an old release of the project."""
    repo.branch(
        {"backend.py": BACKEND, "pyproject.toml": PROJECT, "src/shop.py": SHOP.format("old")},
        {"src/shop.py": SHOP.format("new")},
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    site = next(tmp_path.glob("env/lib/python*/site-packages"))
    (site / "pip").symlink_to(Path(pip.__file__).parent)
    write(site / "library.py", "")
    write(site / "shop.py", SHOP.format("released"))
    write(site / "shop-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: shop\nVersion: 0\n")
    write(site / "shop-0.dist-info/RECORD", "shop.py,,\n")
    for name, code in {"pip": "from pip._internal.cli.main import main", "runner": "from shop import main"}.items():
        write(f"env/bin/{name}", f"#!{tmp_path}/env/bin/python\n{code}\nraise SystemExit(main())\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/env/bin{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return site


def content(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize(
    "args",
    [
        ["--setup", "pip install .", "shop; runner; python -c 'import shop; shop.main()'"],
        ["python -m pip -q install . && shop; runner; python -c 'import shop; shop.main()'"],
    ],
)
def test_what_a_run_installs_stays_in_its_copy(active, review, tmp_path, args):
    before = content(tmp_path / "env")
    assert review("--base-runs", "1", "--max-runs", "1", *args).found == ["mode new"] * 3
    assert content(tmp_path / "env") == before


def test_a_set_up_that_installs_nothing_leaves_the_command_in_the_active_environment(active, review, tmp_path):
    check = f"import sys; print(sys.prefix == {str(tmp_path / 'env')!r} or sys.exit(1))"
    assert review("--setup", "true", "python", "-c", check).returncode == 0


def test_kept_runs_are_not_reused_in_other_surroundings(active, review, write):
    def reuses(**env):
        done = review("--keep-logs", "logs", "--reuse", "echo level $LEVEL", env=env)
        assert done.returncode == 0
        return "reusing" in done.err

    assert [reuses(LEVEL="a"), reuses(LEVEL="a", OLDPWD="/"), reuses(LEVEL="b")] == [False, True, False]
    write(active / "library-2.dist-info/METADATA", "")
    assert [reuses(LEVEL="b"), reuses(LEVEL="b")] == [False, True]
