"""One page that works offline. The log's text reaches it as JSON, from which its script draws what is in sight."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files

import jinja2
from markupsafe import Markup

from logdiff.mask.visible import visible
from logdiff.render import Style, prose
from logdiff.render.html.data import page_data
from logdiff.render.html.layout import Layout
from logdiff.report import Report, View

_SPARE_BYTES = 8_000_000
_ROWS = 20_000  # more than other formats show, as the page draws only what is in sight
_STYLES = ("theme.css", "page.css", "findings.css", "diff.css")
# These become one script, so each may use what those before it define.
_SCRIPTS = (
    *("dom.js", "report.js", "line.js", "tip.js", "folds.js", "diff.js", "copy.js", "findings.js", "overview.js"),
    *("navigation.js", "search.js", "controls.js"),
)


def widen(view: View) -> View:
    """A user who chose a context gets just that."""
    spare = _SPARE_BYTES if view.context is None else 0
    return view._replace(spare=spare, masks=True, rows=view.rows and max(view.rows, _ROWS))


def render(report: Report, style: Style) -> Iterator[str]:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_spelled_out
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "check_circular": False}
    css, script = _read(*_STYLES), _read(*_SCRIPTS)
    layout = Layout(report)
    yield environment.from_string(_read("page.html")).render(
        report=report,
        prose=prose,
        clear=report.clear_changes,
        noise=report.likely_noise,
        layout=layout,
        left_out=_left_out(report, layout),
        data=page_data(report, layout),
        css=Markup(css),
        css_hash=_hash(css),
        script=Markup(script),
        script_hash=_hash(script),
    )


def _left_out(report: Report, layout: Layout) -> str:
    old = report.old.lines - len([row for row in layout.rows if row.old])
    new = report.new.lines - len([row for row in layout.rows if row.new])
    if old <= 0 and new <= 0:
        return ""
    reasons = ["far from the changes that it shows"] * (old > report.old.dropped or new > report.new.dropped)
    reasons += ["dropped by rules"] * bool(report.old.dropped or report.new.dropped)
    return (
        f"This file leaves out {max(old, 0):,} old and {prose.count(max(new, 0), 'new line')}: {' or '.join(reasons)}."
    )


def _read(*names: str) -> str:
    return "\n".join((files(__name__) / "assets" / name).read_text("utf-8") for name in names)


def _hash(source: str) -> Markup:
    return Markup(f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'")


def _spelled_out(value: object) -> object:
    return visible(value) if type(value) is str else value
