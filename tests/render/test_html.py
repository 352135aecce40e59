"""The HTML report, in Chromium."""

import re

import pytest
from playwright.sync_api import Error, expect

import logdiff
from logdiff.report import Change, Note, Occurrence, Place

HOSTILE = "</template></script><img src=x onerror=alert(1)><!-- {{ 7*7 }} &amp; '\""


def steps(count, **replaced):
    return [replaced.get(f"line{n}", f"step {n} is done") for n in range(1, count + 1)]


def three_changes():
    new = steps(600, line50="step 50 is skipped", line550="step 550 is done\nERROR the disk is full")
    return steps(600), new[:299] + new[300:]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_findings_are_ranked_and_changed_words_are_marked(diff, page, scheduler):
    assert diff(*scheduler) == 1
    assert texts(page, "h1") == ["2 changes"]
    assert texts(page, ".finding .kind") == ["added", "changed"]
    assert texts(page, ".finding del, .finding ins") == texts(page, ".word") == ["64", "0 valid"]
    old, new = (page.locator(f".row.changed .{side}").bounding_box() for side in ("old", "new"))
    assert old["y"] == new["y"]
    assert old["x"] < new["x"]


def test_noise_is_dimmed_and_names_its_rule(diff, page, scheduler):
    diff(*scheduler)
    assert texts(page, ".row.added .noise") == ["2026-06-14 19:55:39", "215"]
    page.locator(".row.added .noise").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("iso-timestamp")
    page.locator("h1").hover()
    expect(page.get_by_role("tooltip")).to_be_hidden()


@pytest.mark.parametrize("case", ["celery-worker", "pino-json", "pytest-xdist", "valgrind-memcheck"])
@pytest.mark.parametrize("through", ["command", "api"])
def test_each_line_reads_as_in_the_report_in_both_forms(diff, show, page, root, case, through):
    """The API's report has no masks."""
    logs = [root / "fixtures" / "runs" / case / name for name in ("base1.log", "changed.log")]
    report = logdiff.compare(*logs, context=100)
    page.set_viewport_size({"width": 1400, "height": 20_000})
    diff(*logs, "-U100") if through == "command" else show(report)
    while page.get_by_text("Show all").count():
        page.get_by_text("Show all").first.click()
    lines = [line for hunk in report.hunks for row in hunk.rows for line in (row.old, row.new) if line]
    expect(page.locator(".row code")).to_have_count(len(lines))
    assert texts(page, ".row code") == [line.original for line in lines]
    assert page.locator(".row .noise").count() > 0
    page.get_by_text("Normalized", exact=True).click()
    expect(page.locator(".row code")).to_have_count(len(lines))
    assert texts(page, ".row code") == [line.text for line in lines]


def test_a_change_within_a_masked_value_is_marked(diff, page, tvm):
    diff(tvm / "object-address" / "before.log", tvm / "object-address" / "after.log")
    expect(page.locator(".remark")).to_contain_text("now refers to")
    old, new = texts(page, ".word")
    assert old != new
    diff(["10:00:01 load took 1.52s"], ["11:00:02 load took 0s"])
    assert texts(page, ".word") == ["1.52s", "0s"]


def test_only_the_changed_field_of_a_record_is_marked(diff, page):
    diff(['{"user": "😀", "retries": 3}'], ['{"user": "😀", "retries": 5}'])
    assert texts(page, ".word") == ["3", "5"]
    assert texts(page, ".finding .edits") == ["retries: 3 → 5"]


def test_context_unfolds_as_far_as_the_file_holds_it(diff, page):
    diff(steps(300), steps(300, line200="step 200 is skipped"))
    assert texts(page, ".fold span") == ["196 unchanged lines", "97 unchanged lines"]
    page.get_by_text("↑ 20").click()
    assert texts(page, ".row code")[0] == "step 177 is done"
    page.get_by_text("Show all").first.click()
    assert texts(page, ".row code")[0] == "step 1 is done"
    assert texts(page, "#left-out") == [""]


@pytest.mark.parametrize("context", [0, 3, 10])
def test_a_chosen_context_is_what_the_file_shows_and_holds(diff, page, context):
    diff(steps(300), steps(300, line200="step 200 is skipped"), "-U", context)
    assert page.locator(".row.same").count() == 2 * context
    assert texts(page, ".fold") == [f"{n - context} lines that this file leaves out" for n in (199, 100)]


def test_past_its_size_the_file_holds_what_is_nearest_and_says_so(diff, page, tmp_path):
    old = [f"{line} {'and so on ' * 400}" for line in steps(3000)]
    diff(old, [*old, "the end"])
    assert (tmp_path / "report.html").stat().st_size < 17_000_000
    for query, found in [("step 1500 is", "1 of 1"), ("step 500 is", "0 lines")]:
        page.get_by_label("Search").fill(query)
        expect(page.locator("#matches")).to_have_text(found)
    expect(page.locator("#not-searched")).to_be_in_viewport()
    expect(page.locator("#not-searched")).to_have_text(re.compile(r"leaves out (\S+) old and \1 new lines: far from"))


def test_the_file_holds_blank_lines_and_counts_dropped_ones(diff, page, write):
    write("logdiff.toml", '[[rule]]\nname = "tick"\npattern = "^tick"\naction = "drop"\n')
    diff(["start", "tick", "end"], ["start", "ERROR one", "", "two", "tick", "tick", "end"])
    assert texts(page, ".new code") == ["start", "ERROR one", "", "two", "end"]
    assert texts(page, "#left-out") == ["This file leaves out 1 old and 2 new lines: dropped by rules."]


def test_keys_go_through_the_changes_in_the_order_of_the_log(diff, page):
    page.set_viewport_size({"width": 1400, "height": 400})
    diff(*three_changes())
    for key, position, text in [("j", 1, "skipped"), ("j", 2, "300"), ("n", 3, "disk"), ("j", 1, "skipped")]:
        page.keyboard.press(key)
        assert texts(page, "#position") == [f"{position} of 3"]
        expect(page.locator(".row.current", has_text=text)).to_be_in_viewport()
        expect(page.locator(".finding.current")).to_be_in_viewport()
    page.keyboard.press("k")
    expect(page.locator(".row.current", has_text="disk")).to_be_in_viewport()


def test_a_finding_and_the_overview_lead_to_their_lines(diff, page):
    page.set_viewport_size({"width": 1400, "height": 400})
    diff(*three_changes())
    page.locator(".finding").first.click()
    expect(page.locator(".row.added")).to_be_in_viewport()
    strip, mark = (page.locator(selector).bounding_box() for selector in ("#overview", "#overview .removed"))
    assert (mark["x"] - strip["x"]) / strip["width"] == pytest.approx(0.5, abs=0.01)
    page.locator("#overview .changed").click()
    expect(page.locator(".row.changed")).to_be_in_viewport()


def test_filters_narrow_the_findings_the_diff_and_the_overview(diff, page):
    diff(*three_changes())
    for chip, kinds in [("error", ["added"]), ("removed", []), ("error", ["removed"])]:
        page.locator(f".chip.{chip}").click()
        assert texts(page, ".finding .kind") == kinds
        assert page.locator(".row:not(.same)").count() == page.locator("#overview i").count() == len(kinds)


def test_an_empty_filter_says_so(diff, page):
    diff(*three_changes())
    page.locator(".chip.error").click()
    page.locator(".chip.removed").click()
    expect(page.locator("#findings")).to_contain_text("No finding passes these filters.")
    page.get_by_text("Clear them").click()
    assert page.locator(".finding").count() == 3
    assert page.locator(".chip[aria-pressed=true]").count() == 0


@pytest.mark.parametrize("form", ["Original", "Normalized"])
@pytest.mark.parametrize("query", ["<TIMESTAMP> WARN pool is  fu…", "10:00:07 WARN   pool is fu"])
def test_search_finds_either_form_in_either(diff, page, form, query):
    diff(["2026-01-05 10:00:01 up"], ["2026-01-05 10:00:06 up", "2026-01-05 10:00:07 WARN   pool is full"])
    page.get_by_text(form, exact=True).click()
    page.get_by_label("Search").fill(query)
    expect(page.locator("#matches")).to_have_text("1 of 1")
    assert "".join(texts(page, "mark")).endswith(("10:00:07" if form == "Original" else ">") + " WARN   pool is fu")


def test_search_reaches_folded_lines(diff, page):
    diff(*three_changes())
    page.keyboard.press("/")
    page.keyboard.type("STEP 12")
    expect(page.locator("#matches")).to_have_text("1 of 11")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert texts(page, ".match code") == ["step 120 is done"] * 2
    assert texts(page, ".match mark") == ["step 12"] * 2
    page.get_by_label("Search").fill("(j.*")
    expect(page.locator("#matches")).to_have_text("0 lines")
    page.keyboard.press("Escape")
    assert page.get_by_label("Search").input_value() == ""


def test_a_long_report_is_drawn_only_where_it_is_read(diff, page):
    letters = str.maketrans("0123456789", "abcdefghij")  # so that each line is a finding of its own
    diff(steps(3000), [f"step {n} is done by {n} {str(n).translate(letters)}" for n in range(1, 3001)])
    page.keyboard.press("k")
    expect(page.locator(".row.current", has_text="done by 3000")).to_be_in_viewport()
    expect(page.locator(".finding.current")).to_be_in_viewport()
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    expect(page.locator(".row", has_text="done by 1510")).to_be_attached()
    assert page.locator(".row, .finding").count() < 800


def test_a_very_long_line_shows_its_change_and_opens_on_request(diff, page):
    old, new = (f"{'word ' * 2000}{state}{' word' * 2000}" for state in ("up", "down"))
    diff([old], [new])
    assert texts(page, ".word") == ["up", "down"]
    assert len(texts(page, ".new code")[0]) < 1000
    page.locator(".new .elision").first.click()
    assert texts(page, ".new code") == [new]


def test_slow_steps_are_bars_even_without_changes(diff, page):
    assert diff(["link took 2.0s"], ["link took 20.0s"]) == 0
    assert texts(page, "h1") == ["No changes"]
    old, new = (bar.bounding_box()["width"] for bar in page.locator("#timing rect").all())
    assert new / old == pytest.approx(10, rel=0.05)


def test_the_theme_follows_the_system_and_the_button(diff, page, scheduler):
    def is_dark():
        return page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 128

    diff(*scheduler)
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_label("Light or dark").click()
    assert not is_dark()


LOW_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const grounds = (node) => (node ? [...grounds(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const hasText = (node) => node.matches(".gutter") || [...node.childNodes].some((child) => child.data?.trim());
  return [...document.body.querySelectorAll("*")].filter((n) => hasText(n) && n.checkVisibility()).flatMap((node) => {
    const ratio = luminance(grounds(node)) / luminance([getComputedStyle(node).color]);
    return Math.max(ratio, 1 / ratio) < 4.5 ? [[node.className, node.textContent, ratio]] : [];
  });
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_text_has_enough_contrast(diff, show, page, judged, theme):
    page.emulate_media(color_scheme=theme)
    old = ["first", *steps(9), "size 3", "gone", "link took 1.5s", "WARNING again", "last"]
    new = [*steps(9), "first", "size 4", "link took 30.5s", *["WARNING again"] * 3, "last", "ERROR new"]
    diff(*([f"2026-01-05 10:00:{n:02} {line}" for n, line in enumerate(log)] for log in (old, new)))
    page.locator(".finding").first.click()
    assert {"added", "removed", "changed", "moved", "repeated"} == set(texts(page, ".finding .kind"))
    assert page.evaluate(LOW_CONTRAST) == []
    show(judged)
    page.get_by_role("button", name="Likely noise").click()
    assert page.evaluate(LOW_CONTRAST) == []


def test_a_finding_names_its_section_and_its_evidence(show, page, judged):
    show(judged)
    assert texts(page, ".finding .section, .finding .why") == ["test_checkout", "in none of 3 old runs"]


def test_likely_noise_is_folded_and_last(show, page, judged):
    show(judged)
    assert texts(page, "h1, #and-noise, #position") == ["1 change", "and 2 that are likely noise", "1 change"]
    assert texts(page, ".row.added code") == ["ERROR the pool is exhausted"]
    expect(page.locator(".fold").last).to_contain_text("2 with likely noise")
    page.get_by_role("button", name="Likely noise 2").click()
    assert texts(page, ".why")[1:] == ["a random-looking value differs", "it comes and goes; only in again.log"]
    assert texts(page, ".row .doubt") == ["likely noise", "likely noise", "only in again.log"]
    page.locator(".finding").last.click()
    page.reload()
    expect(page.locator(".row.current", has_text="tea")).to_be_in_viewport()
    expect(page.locator(".finding.current")).to_be_in_viewport()


def test_likely_noise_alone_is_unfolded(show, page, judged):
    show(judged._replace(changes=[change._replace(likely_noise=True) for change in judged.changes]))
    assert texts(page, "h1") == ["Only likely noise"]
    assert page.locator(".row.added").count() == 3


def test_findings_about_messages_need_no_lines(show, page, judged):
    more = Change("repeated", [3], [4, 9], "warning", "12 → 84 times: slow query _", [], [], why="7 times as frequent")
    show(judged._replace(changes=[more], hunks=[]))
    page.locator(".finding", has_text="7 times as frequent").click()
    expect(page.locator(".notice.current")).to_contain_text("12 → 84 times: slow query _")


def test_a_narrow_window_gets_one_column(diff, page, scheduler):
    page.set_viewport_size({"width": 360, "height": 700})
    diff(*scheduler)
    old, new = (page.locator(f".row.changed .{side}").bounding_box() for side in ("old", "new"))
    assert old["y"] < new["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("url", "linked"),
    [
        ("https://git.example/tvm/blob/1f/src/a.cc#L215", True),
        ("", False),
        ("javascript:alert(1)//https://git.example/", False),
        ("file:///src/a.cc", False),
        ("https://user:" + "hunter2@git.example/a.cc", False),
    ],
    ids=range(5),
)
def test_a_place_links_to_the_web_only(show, page, scheduler, url, linked):
    report = logdiff.compare(*scheduler)
    for index, touched in enumerate([True, False]):
        report.changes[index] = report.changes[index]._replace(place=Place("src/a.cc", 215, url, touched))
    show(report)
    assert texts(page, ".place") == ["src/a.cc:215touched by this change", "src/a.cc:215"]
    assert [link.get_attribute("href") for link in page.locator("a").all()] == [url] * 2 * linked
    assert "hunter2" not in report.render("html")


def in_folder(report, file, error):
    """The report as if it were of folders, with a file that only the old one has."""
    first = report.changes[0]._replace(file=file, elsewhere=[Occurrence(f"other/{file}", [], [7])])
    return report._replace(
        changes=[first, Change("removed", [], [], "warning", "only in old", [], [], file=f"gone/{file}")],
        hunks=[hunk._replace(file=file) for hunk in report.hunks],
        notes=[Note("duration", [1], [1], 0, 9, "0s → 9s: link", file)],
        errors=[error],
    )


def test_a_report_of_folders(show, page):
    report = in_folder(logdiff.compare("a\n", "a\nb\n"), "build.log", "core.log: is not text")
    show(report)
    assert texts(page, ".file") == ["build.log", "other/build.log", "gone/build.log"]
    assert texts(page, ".where") == ["build.log new:2", "gone/build.log"]
    assert texts(page, ".elsewhere li") == ["other/build.log new:7"]
    assert texts(page, "#errors li") == ["core.log: is not text"]
    expect(page.locator("#timing figcaption")).to_contain_text("build.log new:1")
    page.keyboard.press("k")
    expect(page.locator(".notice.current")).to_contain_text("only in old")
    show(report._replace(changes=[], hunks=[]))
    assert texts(page, "h1") == ["Incomplete"]


def test_log_text_stays_text(show, page):
    report = in_folder(logdiff.compare("a\n", f"a\n{HOSTILE}\u202e\n"), HOSTILE, f"{HOSTILE}\u202e")
    show(report._replace(old=report.old._replace(name=HOSTILE), remarks=[HOSTILE], learned=[HOSTILE]))
    assert texts(page, ".row.added code") == texts(page, "#errors li") == [f"{HOSTILE}‹U+202E›"]
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 1


def test_the_policy_refuses_other_styles_and_scripts(diff, page, scheduler):
    diff(*scheduler)
    with pytest.raises(Error, match="Content Security Policy"):
        page.add_style_tag(content="h1 { display: none }")
    with pytest.raises(Error, match="TrustedScript"):
        page.add_script_tag(content="document.title = 'taken'")
    expect(page.locator("h1")).to_be_visible()
    page.trouble.clear()


def test_the_file_holds_no_secret(cli, write):
    value, key = "Zq9" + "xK2m" * 9, "RSA PRIVATE" + " KEY"
    folded = [f"password={value}", f"-----BEGIN {key}-----", value, f"-----END {key}-----", *steps(20)]
    old, new = (
        write(state, "\n".join([*folded, f"token={value} is {state}", f"password={value} took {seconds}s"]))
        for state, seconds in (("valid", 1.5), ("refused", 90.5))
    )
    html = cli("diff", old, new, "--format", "html", "--raw").out
    assert "step 1 is done" in html
    assert "xK2m" not in html
