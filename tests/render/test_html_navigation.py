"""Getting about in the HTML report without losing one's place."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def long_report(diff):
    """Twelve changes, 200 lines apart. Lines wrap in one layout and not in the other."""
    old = [f"2026-01-05 10:00:00 step {n} {'goes on and on ' * (n % 8)}" for n in range(1, 2501)]
    new = [f"{line}\nERROR {chr(97 + n // 200) * 9}" if n % 200 == 0 else line for n, line in enumerate(old, 1)]
    diff(old, new)


@pytest.fixture
def folders(diff, write, tmp_path):
    """Five logs with one change in common; the last has one more, and a step that became slower."""
    for number in range(5):
        lines = [f"job {number} step {n}" for n in range(200)]
        new = [*lines[:100], "ERROR no route", *lines[100:]]
        if number == 4:
            lines[10], new[10], new[50] = "link took 1.5s", "link took 40.5s", "job 4 step 50 is skipped"
        write(f"old/{number}.log", "\n".join(lines))
        write(f"new/{number}.log", "\n".join(new))
    diff(tmp_path / "old", tmp_path / "new")


def settle(page):
    """Lets the page draw what has come into sight."""
    page.evaluate("async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame); }")


def expect_at(page, text):
    """The row is current, has the focus, and is neither under the toolbar nor out of the window."""
    settle(page)
    row = page.locator("#diff .current", has_text=text)
    expect(row).to_be_focused()
    top, toolbar = row.bounding_box()["y"], page.locator("#top").bounding_box()
    assert toolbar["y"] + toolbar["height"] - 1 <= top < page.viewport_size["height"] - 20


def test_the_address_opens_where_the_reader_was(long_report, page):
    page.locator(".finding", has_text="lllll").click()
    finding = page.url
    page.reload()
    expect_at(page, "lllll")
    expect(page.locator(".finding.current")).to_be_in_viewport()
    page.get_by_label("Search").fill("step 1234 ")
    page.keyboard.press("Enter")
    page.reload()
    expect_at(page, "step 1234")
    page.goto(finding)
    expect_at(page, "lllll")


@pytest.mark.parametrize("address", ["#finding-0", "#finding-99", "#row-999999", "#other"])
def test_an_address_that_leads_nowhere_opens_at_the_top(long_report, page, address):
    page.goto(page.url + address)
    page.reload()
    page.keyboard.press("j")
    expect_at(page, "bbbbb")


@pytest.mark.parametrize(("key", "change"), [("j", "hhhhh"), ("k", "ggggg")])
def test_steps_go_on_from_a_match(long_report, page, key, change):
    page.keyboard.press("/")
    page.keyboard.type("step 1300")
    page.keyboard.press("Enter")
    expect_at(page, "step 1300")
    page.keyboard.press(key)
    expect_at(page, change)
    assert page.get_by_label("Search").input_value() == "step 1300"


def test_a_finding_keeps_its_place_and_the_focus(long_report, page):
    for change in ("lllll", "ggggg", "ccccc"):
        page.locator(".finding", has_text=change).click()
        for label in ("↑ 20", "Show all"):
            above = "xpath=preceding::div[@class='fold'][1]"
            opener = page.locator(".row.current").locator(above).get_by_text(label)
            opener.click() if label == "↑ 20" else opener.dispatch_event("click")  # by now it may be out of sight
            expect_at(page, change)
        for switch in ("Unified", "Normalized", "Split", "Original"):
            page.get_by_text(switch, exact=True).click()
            expect_at(page, change)


def test_the_keyboard_reaches_a_masked_value_and_its_rule(diff, page, scheduler):
    diff(*scheduler)
    tip = page.get_by_role("tooltip")
    for key in ("j", "Tab"):
        page.keyboard.press(key)
    expect(tip).to_contain_text("2026-06-14 19:55:39 → <TIMESTAMP>")
    page.keyboard.press("Tab")
    expect(tip).to_contain_text("215 → N")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()


def test_a_slower_step_and_another_file_lead_to_their_lines(folders, page):
    page.locator("#timing a").click()
    expect_at(page, "link took 40.5s")
    page.get_by_text("Also in 4 other files").click()
    page.get_by_role("link", name="3.log new:101").click()
    settle(page)
    expect(page.locator(".row:focus")).to_contain_text("ERROR no route")
    expect(page.locator(".row", has_text="job 3 step 99")).to_be_in_viewport()
    expect(page.locator("#current-file")).to_have_text("3.log")


@pytest.mark.parametrize("ending", ["done", "failed"])
def test_a_slower_step_is_shown_though_its_line_is_no_context(diff, page, ending):
    diff(["link took 1.5s", "done"], ["link took 40.5s", ending], "-U0")
    page.locator("#timing a").click()
    expect_at(page, "40.5s")


def test_files_are_listed_named_while_read_and_ended(folders, page):
    listed = [" ".join(text.split()) for text in page.locator("#files li").all_text_contents()]
    assert listed == [*(f"{n}.log 1 change" for n in range(4)), "4.log 2 changes, 1 slower"]
    assert page.locator(".end").all_text_contents() == [f"End of {n}.log in this report" for n in range(5)]
    page.set_viewport_size({"width": 1400, "height": 500})
    page.locator("#files a").nth(2).click()
    expect(page.locator("#current-file")).to_have_text("2.log")
    expect(page.locator("#files [aria-current]")).to_contain_text("2.log")
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#current-file")).to_have_text("0.log")


def test_a_narrow_window_has_a_way_back_to_the_list(long_report, page):
    page.set_viewport_size({"width": 400, "height": 700})
    card = page.locator(".finding", has_text="kkkkk")
    card.click()
    expect_at(page, "kkkkk")
    expect(card).not_to_be_in_viewport()
    page.get_by_role("button", name="Findings").click()
    expect(card).to_be_in_viewport()
    expect(card.locator("button")).to_be_focused()
