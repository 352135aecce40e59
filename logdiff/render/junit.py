"""JUnit XML, which CI services show as test results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from logdiff.explain.changes import shortened
from logdiff.mask.visible import visible
from logdiff.render import Style, prose, text
from logdiff.report import Report


class Case(NamedTuple):
    name: str
    outcome: Literal["passed", "failure", "error"]
    message: str = ""
    report: Report | None = None
    seconds: float = 0


def render(report: Report, style: Style) -> Iterator[str]:
    outcome: Literal["passed", "failure"] = "failure" if report.failed else "passed"
    cases = [Case(f"{report.old.name} → {report.new.name}", outcome, _message(report), report)]
    yield suite(cases + [Case(error.partition(": ")[0], "error", error) for error in report.errors])


def _message(report: Report) -> str:
    """CI services list this, and fold the text report away. So it names the top finding too."""
    if not report.changes:
        return prose.verdict(report)
    top = report.changes[0]
    details = [top.section and f"in {top.section}", top.rerun and f"only in {top.rerun}", top.why]
    finding = "; ".join(filter(None, [f"{top.kind} {prose.where(top)}: {shortened(top.summary)}", *details]))
    if top.likely_noise:
        return " ".join([f"{prose.verdict(report)} Likely noise: {finding}.", *report.remarks])
    return f"{prose.verdict(report)} First: {finding}"


def suite(cases: Sequence[Case]) -> str:
    outcomes = [case.outcome for case in cases]
    counts = {"tests": len(cases), "failures": outcomes.count("failure"), "errors": outcomes.count("error")}
    root = ElementTree.Element("testsuites")
    parent = ElementTree.SubElement(root, "testsuite", {key: str(n) for key, n in counts.items()}, name="logdiff")
    for case in cases:
        element = ElementTree.SubElement(
            parent, "testcase", classname="logdiff", name=visible(case.name), time=f"{case.seconds:.3f}"
        )
        if case.outcome == "passed":
            detail = ElementTree.SubElement(element, "system-out")
        else:
            detail = ElementTree.SubElement(element, case.outcome, message=visible(case.message))
        detail.text = "\n".join(text.render(case.report, Style())) if case.report else visible(case.message)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode")
