"""Browsers, and reports to show in them."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import logdiff
from logdiff.report import Change, Hunk, Line, Row, Source

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only its own build of Firefox."""
    from marionette_driver.marionette import Marionette

    binary, folder = installed("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    driver = Marionette(bin=binary, port=0, headless=True, workspace=str(folder), gecko_log=str(folder / "log"))
    driver.start_session()
    driver.set_window_rect(width=1400, height=900)
    yield driver
    driver.quit()
    driver.cleanup()


@pytest.fixture(scope="module")
def browser():
    chromium = installed("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser):
    """Fails the test if the page throws, breaks its own policy or asks for anything but itself."""
    page = browser.new_page(viewport={"width": 1400, "height": 800}, offline=True)
    page.set_default_timeout(15_000)
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: "/report.html" in request.url or trouble.append(request.url))
    page.trouble = trouble
    yield page
    page.close()
    assert trouble == []


@pytest.fixture
def diff(cli, write, page, tmp_path):
    """Opens what the command writes for two logs, each a path or a list of lines."""

    def open_page(old, new, *options):
        logs = [
            write(name, "\n".join(log) + "\n") if isinstance(log, list) else log
            for name, log in (("old.log", old), ("new.log", new))
        ]
        done = cli("diff", *logs, "--format", "html", "-o", "report.html", *options)
        assert done.err == ""
        page.goto((tmp_path / "report.html").as_uri())
        return done.returncode

    return open_page


@pytest.fixture
def show(write, page):
    return lambda report: page.goto(write("report.html", report.render("html")).as_uri())


@pytest.fixture
def scheduler(tvm):
    return tvm / "build-errors" / "before.log", tvm / "build-errors" / "after.log"


@pytest.fixture
def judged():
    """A report with a confirmed change on line 10, and likely noise on lines 30 and 50."""
    found = {
        10: ("ERROR the pool is exhausted", "error", {"section": "test_checkout", "why": "in none of 3 old runs"}),
        30: ("mail qzk queued", "info", {"likely_noise": True, "why": "a random-looking value differs"}),
        50: ("tea", "info", {"likely_noise": True, "why": "it comes and goes", "rerun": "again.log"}),
    }
    changes, hunks = [], []
    for index, (number, (text, severity, verdict)) in enumerate(found.items()):
        changes.append(Change("added", [], [number], severity, text, [], [text], **verdict))
        before = Line(number - 1 - index, "a step", "a step")
        added = Row("added", None, Line(number, text, text), index)
        hunks.append(Hunk([Row("same", before, before._replace(number=number - 1)), added], before.number - 1))
    return logdiff.Report(Source("old", 57, 0), Source("new", 60, 0), changes, [], hunks)
