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
from logdiff.report import Report, View

_CONTEXT = 100  # lines that can be unfolded on each side of a change, unless the user chose a number
_STYLES = ("theme.css", "page.css", "findings.css", "diff.css")
# These become one script, so each may use what those before it define.
_SCRIPTS = ("dom.js", "report.js", "line.js", "folds.js", "diff.js", "findings.js", "overview.js", "controls.js")


def widen(view: View) -> View:
    return view._replace(context=_CONTEXT if view.context == View().context else view.context, masks=True)


def render(report: Report, style: Style) -> Iterator[str]:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_spelled_out
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "check_circular": False}
    css, script = _read(*_STYLES), _read(*_SCRIPTS)
    yield environment.from_string(_read("page.html")).render(
        report=report,
        prose=prose,
        data=page_data(report),
        css=Markup(css),
        css_hash=_hash(css),
        script=Markup(script),
        script_hash=_hash(script),
    )


def _read(*names: str) -> str:
    return "\n".join((files(__name__) / "assets" / name).read_text("utf-8") for name in names)


def _hash(source: str) -> Markup:
    return Markup(f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'")


def _spelled_out(value: object) -> object:
    return visible(value) if type(value) is str else value
