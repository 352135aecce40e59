"""Take the README's pictures anew. Needs logdiff and chromium on PATH, and playwright."""

import html
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
CASE = HERE.parent.parent / "fixtures" / "tvm" / "build-errors"
COMMAND = ["logdiff", "before.log", "after.log"]
TERMINAL = """<style>
body { margin: 0 }
pre { width: max-content; margin: 0; padding: 20px 24px; border-radius: 10px; background: #161920; }
pre { --ink: #e9ebf0; font: 14px/22px "JetBrains Mono", monospace; font-variant-ligatures: none }
pre, span { color: var(--ink) }
.c1 { font-weight: 700 } .c2 { --ink: #8b92a1 } .c31 { --ink: #ff8490 } .c32 { --ink: #4fd397 } .c36 { --ink: #57c9e0 }
.c7 { background: var(--ink); color: #161920 }
</style>"""


def output(*options):
    return subprocess.run([*COMMAND, *options], cwd=CASE, stdout=subprocess.PIPE, encoding="utf-8").stdout


def coloured(match):
    return f'<span class="c{match[1].replace(";", " c")}">{match[2]}</span>'


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1400, "height": 380}, device_scale_factor=1.4, offline=True)

    text = re.sub(r"\x1b\[([\d;]+)m(.*?)\x1b\[0m", coloured, html.escape(output("--color", "always").rstrip()))
    page.set_content(f"{TERMINAL}<pre>$ {' '.join(COMMAND)}\n{text}</pre>")
    page.locator("pre").screenshot(path=HERE / "terminal.png", omit_background=True)

    report = Path(folder, "report.html")
    output("--format", "html", "-o", report)
    page.goto(report.as_uri())
    page.keyboard.press("k")
    page.locator(".row.changed .old .noise").first.hover()
    page.screenshot(path=HERE / "html.png")
