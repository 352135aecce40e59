"""Imports point one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "logdiff"
LAYERS = [
    *("errors", "pcre", "files", "read", "run", "redact"),
    *("mask", "config", "redaction", "report", "align", "judge", "learn", "explain", "traffic"),
    *("comparison", "folders", "render", "api", "post", "golden", "review", "ci"),
    *("pytest_plugin", "cli", "__main__", "__init__"),
]


def layer(module):
    return module.split(".")[1] if "." in module else None


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_module_imports_only_from_earlier_layers(path):
    own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    used = {layer(module) for module in modules if module.startswith("logdiff.")}
    assert used <= set(LAYERS[: LAYERS.index(own) + 1])


def test_a_plain_diff_loads_no_heavy_library(tvm):
    code = "import sys; from logdiff.cli import run; run(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    pair = [tvm / "build-errors" / name for name in ("before.log", "after.log")]
    loaded = subprocess.run([sys.executable, "-c", code, *pair], capture_output=True, text=True).stderr.split()
    assert "rapidfuzz" in loaded
    assert not {"deepdiff", "distributed", "jinja2", "pytest", "regex", "requests", "xopen"}.intersection(loaded)
