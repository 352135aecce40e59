import random
import re

import pytest
from markdown_it import MarkdownIt

import logdiff
from logdiff.render import Style, render
from logdiff.report import Change, Note, Occurrence, Place

HOSTILE = ["`", "```", "````", "`" * 300, "~~~", "</details>", "<img src=x>", "@octocat", "/close", "[a](http://b)"]
HOSTILE += ["#12", "**", "|", "\\", "\x1b]0;", "\r", "\u2028", "\u202e", "<!--", "&amp;", " ", "    ", "word"]


def markdown(report, before_after=False):
    return "".join(render(report, "markdown", Style(before_after=before_after)))


def outside_code(text):
    """The prose, tags and links that a Markdown parser finds."""
    tokens = [child for token in MarkdownIt().parse(text) for child in token.children or [token]]
    return " ".join(t.content + str(t.attrs.get("href", "")) for t in tokens if t.type not in ("fence", "code_inline"))


def words(seed, count, letters="abcdefghijklmnop"):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(letters, k=6)) for _ in range(count))


@pytest.fixture
def pair(tvm):
    return tvm / "build-errors/before.log", tvm / "build-errors/after.log"


def test_a_verdict_the_findings_and_the_folded_diff(cli, pair):
    verdict, findings, summary, diff, *_ = cli(*pair, "-f", "markdown").out.split("\n\n")
    assert verdict == "**logdiff: 2 changes in 3 → 4 lines: 1 added, 1 changed.**"
    assert [line.split("`")[-1] for line in findings.splitlines()] == [" · log line 3", " · log line 4"]
    assert summary == "<details><summary>Diff</summary>"
    assert "\n+   3  <TIMESTAMP> [INFO] [task_scheduler.cc:N] Build errors: 64 sample(s)\n" in diff


def test_before_and_after(cli, pair):
    out = cli(*pair, "-f", "markdown", "--before-after", "--raw", "-U0").out
    assert out.partition("\n\n")[2] == (
        "**Before**\n\n```diff\n"
        "- 2026-06-14 18:38:47 [INFO] [task_scheduler.cc:211] Sending 64 sample(s) to runner\n"
        "```\n\n**After**\n\n```diff\n"
        "+ 2026-06-14 19:55:39 [INFO] [task_scheduler.cc:215] Build errors: 64 sample(s)\n"
        "+ 2026-06-14 19:55:39 [INFO] [task_scheduler.cc:217] Sending 0 valid sample(s) to runner\n"
        "```\n"
    )


@pytest.mark.parametrize("before_after", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_log_text_stays_text(seed, before_after):
    chance = random.Random(seed)

    def text():
        return "".join(chance.choices(HOSTILE, k=chance.randint(1, 5)))

    old = [text() for _ in range(30)]
    report = logdiff.compare("\n".join(old), "\n".join(chance.choice([line, line + text(), text()]) for line in old))
    report = report._replace(
        old=report.old._replace(name=text()),
        changes=[
            change._replace(place=Place(text(), 1, text(), True), likely_noise=index > 3)._replace(
                **{field: text() for field in ("file", "event", "section", "why", "rerun")}
            )
            for index, change in enumerate(report.changes)
        ],
        hunks=[hunk._replace(file=text()) for hunk in report.hunks],
        notes=[Note("gap", [1], [1], 1, 9, text(), text())],
        **{field: [text(), text()] for field in ("ignored", "learned", "remarks", "errors")},
    )
    output = markdown(report, before_after)
    prose = outside_code(output)
    assert not re.search(r"@|<img|<!--|/close|#12|http|`|\*\*", prose)
    assert prose.count("<details>") == prose.count("</details>")
    assert not re.search(r"(?m)^/|[\x1b\r\u2028\u202e]|`{20}", output)


def test_secrets_are_redacted_even_in_original_lines():
    secret = "ghp_" + "a1B2" * 9
    report = logdiff.compare("start\n", f"start\nlogin with {secret}\n", raw=True)
    for output in (markdown(report), markdown(report, before_after=True)):
        assert ("login with <SECRET>" in output, secret in output) == (True, False)


@pytest.mark.parametrize(("length", "letters"), [(4, "abcdefghijklmnop"), (150, "𐐀𐐁𐐂𐐃𐐄𐐅")])
def test_a_large_report_fits_and_keeps_what_matters_most(length, letters):
    old = [words(n, length, letters) for n in range(6000 // length)]
    new = [line + f" {words(-n, 1)}" * (n % 2) for n, line in enumerate(old)]
    report = logdiff.compare("\n".join(old), "\n".join([*new, "FATAL: disk full"]))
    output = markdown(report)
    assert 40_000 < len(output.encode()) <= 60_000
    assert re.search(r"(?m)^\+ +\d+  FATAL: disk full$", output)
    assert re.search(r"Cut to fit: [\d,]+ lines of the diff", outside_code(output))
    short = markdown(report, before_after=True)
    assert (len(short.encode()) < 9000, "+ FATAL: disk full" in short, "Cut to fit" in short) == (True, True, True)


def test_a_report_on_folders():
    report = logdiff.compare("mode old\n", "mode new\n")
    others = [Occurrence(f"{name}.log", [1], [1]) for name in "bcdef"]
    report = report._replace(
        changes=[
            report.changes[0]._replace(file="a.log", elsewhere=others),
            Change("removed", [], [], "warning", "only in the old folder", [], [], file="gone.log"),
        ],
        hunks=[report.hunks[0]._replace(file=name) for name in ("a.log", "b.log")],
        notes=[Note("duration", [1], [1], 1, 9, "1 s → 9 s", "slow.log")],
        errors=["core: is binary"],
    )
    output = markdown(report)
    assert "`a.log` log line 1 · also in `b.log`, `c.log`, `d.log` and 2 more files\n" in output
    assert "- `1 s → 9 s` · `slow.log` log line 1\n" in output
    for text in (output, markdown(report, before_after=True)):
        assert "**Removed (warning)** `only in the old folder` · `gone.log`\n" in text
        assert "**Could not be compared**\n\n- `core: is binary`\n" in text
        assert "`b.log`\n\n```diff\n" in text


def test_a_finding_names_its_section_and_its_evidence(judged):
    finding = "1. **Added (error)** `ERROR the pool is exhausted` · in `test_checkout` · log line 10"
    assert f"{finding} · in none of 3 old runs\n\n" in markdown(judged)


@pytest.mark.parametrize("before_after", [False, True])
def test_likely_noise_is_folded_and_last(judged, before_after):
    clear, noise = markdown(judged, before_after).split("<details><summary>Likely noise: 2 findings</summary>")
    assert ("pool is exhausted" in clear, "mail qzk" in clear, "pool is exhausted" in noise) == (True, False, False)
    assert "- **Added** `mail qzk queued` · log line 30 · a random-looking value differs\n" in noise
    assert "log line 50 of `again.log`, the only run that shows it · it comes and goes\n" in noise
    assert ("30  mail qzk queued\n" in noise) != before_after
