"""Selecting lines of the HTML report with the mouse and copying them, in Chromium and in Firefox."""

import pytest

LONG = "ERROR " + "a long story " * 400 + "ends"
OLD = [f"step {n} is done" for n in range(1, 41)]
NEW = [*OLD[:4], "step 5 is skipped", LONG, *OLD[5:29], *OLD[30:]]

# Where a line's text starts or ends in the window.
EDGE = """(side, text, end) => {
  const code = [...document.querySelectorAll(`.${side} code`)].find((code) => code.textContent.startsWith(text));
  const box = [...code.getClientRects()].at(end ? -1 : 0);
  return [Math.round(end ? box.right + 2 : box.left + 1), Math.round(box.top + box.height / 2)];
}"""
PASTE_HERE = "() => document.body.appendChild(document.createElement('textarea')).focus()"
PASTED = "() => document.querySelector('textarea').value"


class Chromium:
    def __init__(self, page):
        self.page, self.open = page, page.goto

    def run(self, function, *arguments):
        return self.page.evaluate(f"(all) => ({function})(...all)", list(arguments))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def control(self, key):
        self.page.keyboard.press(f"ControlOrMeta+{key}")


class Firefox:
    def __init__(self, driver):
        self.driver, self.open = driver, driver.navigate

    def run(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", arguments)

    def drag(self, start, end):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(*end, duration=100).pointer_up().perform()

    def control(self, key):
        from marionette_driver.keys import Keys

        modifier = Keys.META if self.driver.session_capabilities["platformName"] == "mac" else Keys.CONTROL
        self.driver.actions.sequence("key", "keys").key_down(modifier).send_keys(key).key_up(modifier).perform()


@pytest.fixture(params=["chromium", "firefox"])
def reader(request, cli, write, tmp_path):
    get = request.getfixturevalue
    reader = Chromium(get("page")) if request.param == "chromium" else Firefox(get("firefox"))

    def show(old, new):
        cli(write("old.log", "\n".join(old)), write("new.log", "\n".join(new)), "-f", "html", "-o", "report.html")
        reader.open((tmp_path / "report.html").as_uri())

    reader.show = show
    return reader


def select(reader, start, end):
    reader.drag(reader.run(EDGE, *start, False), reader.run(EDGE, *end, True))


def copied(reader):
    reader.control("c")
    reader.run(PASTE_HERE)
    reader.control("v")
    return reader.run(PASTED).split("\n")


def test_only_the_lines_of_one_log_are_copied_and_whole(reader):
    reader.show(OLD, NEW)
    select(reader, ("new", "step 4 "), ("new", "step 31 "))
    assert "step 5 is done" not in reader.run("() => getSelection().toString()")
    assert copied(reader) == [*NEW[3:9], *OLD[26:29], OLD[30]]


def test_the_side_is_the_one_where_the_selection_began(reader):
    reader.show(OLD, NEW)
    select(reader, ("new", "step 2 "), ("new", "step 3 "))
    select(reader, ("old", "step 4 "), ("old", "step 6 "))
    assert copied(reader) == OLD[3:6]


def test_a_part_of_a_line_is_copied_as_selected(reader):
    reader.show(OLD, NEW)
    reader.drag(reader.run(EDGE, "new", "step 4 ", True), reader.run(EDGE, "new", "step 5 ", True))
    assert copied(reader) == ["", "step 5 is skipped"]


def test_one_column_copies_what_it_shows(reader):
    reader.show(OLD, NEW)
    reader.run("() => document.querySelector('[value=unified]').click()")
    select(reader, ("new", "step 4 "), ("new", "step 6 "))
    assert copied(reader) == [OLD[3], OLD[4], NEW[4], LONG, OLD[5]]


def test_lines_that_were_never_in_sight_are_copied_too(reader):
    new = ["start", "Traceback (most recent call last):", *(f"  frame {'ab'[n % 2] * (n % 70)}{n}" for n in range(600))]
    reader.show(["start"], new)
    select(reader, ("new", "start"), ("new", "start"))
    reader.control("a")
    assert copied(reader) == new
