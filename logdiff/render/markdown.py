"""The report for a pull request: a verdict, the top findings, then folded detail, and likely noise last."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from logdiff.render import Style, markdown_diff, prose
from logdiff.render.markdown_text import code, diff_block, diff_line, link, sentence, size
from logdiff.render.rows import with_noise_folded
from logdiff.report import Change, Hunk, Report

MAX_BYTES = 60_000  # a GitHub comment holds 65,536 characters; job summaries and GitLab hold more
_LISTED = 5
_OTHER_FILES = 3
_MORE_FINDINGS_BYTES = 10_000
_FRAME_BYTES = 500  # the tags around the diff, and the sentence on what was cut
_SHORT_ROWS, _SHORT_BYTES = 20, 4000


def render(report: Report, style: Style) -> Iterator[str]:
    head = [f"**logdiff: {prose.verdict(report)}**", ""]
    head += _listed("Could not be compared", list(map(code, report.errors)))
    if style.before_after:
        yield from [*head, *_before_and_after(with_noise_folded(report)), *_remarks(report), *_noise(report, [])][:-1]
        return
    head += [*_findings(report), *_remarks(report), *_notes(report)]
    if not report.changes and not style.verbose:
        yield from head[:-1]
        return
    examples, _ = markdown_diff.blocks(_only_noise(report), markdown_diff.numbered, _SHORT_BYTES, _SHORT_ROWS)
    foot = [*_noise(report, examples), *_learned(report), _footer(report)]
    yield from [*head, *_diff(with_noise_folded(report), MAX_BYTES - size(head + foot) - _FRAME_BYTES), *foot]


def _only_noise(report: Report) -> Report:
    """With the hunks that hold nothing else."""

    def is_noise(hunk: Hunk) -> bool:
        return all(report.changes[row.change].likely_noise for row in hunk.rows if row.change is not None)

    return report._replace(hunks=[hunk for hunk in report.hunks if is_noise(hunk)])


def _findings(report: Report) -> Iterator[str]:
    clear = report.clear_changes
    top, rest = clear[: prose.TOP_FINDINGS], clear[prose.TOP_FINDINGS :]
    for number, change in enumerate(top, 1):
        yield f"{number}. {_finding(change)}"
        if number == 1 and change.details:  # the diff is folded
            yield from (f"   {line}" for line in diff_block([diff_line("+", text) for text in change.details])[:-1])
    yield from [""] * bool(top)
    lines: list[str] = []
    for number, change in enumerate(rest, len(top) + 1):
        if size(lines) > _MORE_FINDINGS_BYTES:
            lines += ["", f"Cut to fit: {prose.count(len(rest) - len(lines), 'more finding')}."]
            break
        lines.append(f"{number}. {_finding(change)}")
    yield from _folded(prose.count(len(rest), "more finding"), [*lines, ""] if lines else [])


def _finding(change: Change) -> str:
    label = prose.label(change)
    parts = [f"**{change.kind.capitalize()}{f' ({label})' * bool(label)}** {code(change.summary)}", prose.size(change)]
    if prose.section(change):
        parts.append(f"in {code(change.section)}")
    if change.event and not (change.section and change.section in change.event):
        parts.append(f"under {code(change.event)}")
    if place := change.place:
        parts.append(link(f"{place.path}:{place.line}", place.url) + " (touched by this change)" * place.touched)
    parts.append(_where(change.file, change.old, change.new))
    if change.rerun:
        parts[-1] += f" of {code(change.rerun)}, the only run that shows it"
    if change.elsewhere:
        files = [code(other.file) for other in change.elsewhere[:_OTHER_FILES]]
        more = len(change.elsewhere) - len(files)
        parts.append(f"also in {', '.join(files)}" + f" and {prose.count(more, 'more file')}" * bool(more))
    return " · ".join(filter(None, [*parts, sentence(change.why)]))


def _noise(report: Report, examples: list[str]) -> list[str]:
    noise = report.likely_noise
    lines = [*_bullets(list(map(_finding, noise)), _LISTED), *examples]
    return _folded(f"Likely noise: {prose.count(len(noise), 'finding')}", lines) if noise else []


def _where(file: str, old: Sequence[int], new: Sequence[int]) -> str:
    line = f"log line {new[0]}" if new else f"old log line {old[0]}" if old else ""
    return " ".join(filter(None, [file and code(file), line]))


def _remarks(report: Report) -> list[str]:
    return _listed("Note", list(map(sentence, report.remarks)), 2 * _LISTED)


def _notes(report: Report) -> list[str]:
    notes = [f"{code(n.summary)} · {_where(n.file, n.old, n.new[-1:])}" for n in report.notes]
    return _listed(prose.notes_title(report.notes), notes)


def _learned(report: Report) -> list[str]:
    title = f"Learned from the reruns: {prose.count(len(report.learned), 'rule')}"
    return _folded(title, _bullets(list(map(code, report.learned)), _LISTED))


def _footer(report: Report) -> str:
    return f"Compared {code(report.old.name)} with {code(report.new.name)}. {sentence(prose.ignored(report))}".rstrip()


def _diff(report: Report, room: int) -> list[str]:
    lines, cut = markdown_diff.blocks(report, markdown_diff.numbered, room)
    notice = f"Cut to fit: {prose.count(cut, 'line')} of the diff. The text and HTML formats show all of it."
    return _folded("Diff", lines) + [notice, ""] * bool(cut)


def _before_and_after(report: Report) -> Iterator[str]:
    sides = (
        {"Before": markdown_diff.before, "After": markdown_diff.after}
        if any(change.old or change.new for change in report.clear_changes)
        else {}
    )
    for title, layout in sides.items():
        lines, cut = markdown_diff.blocks(report, layout, _SHORT_BYTES, _SHORT_ROWS)
        yield from [f"**{title}**", "", *(lines or ["Nothing.", ""] * (not cut))]
        yield from [f"Cut to fit: {prose.count(cut, 'line')}.", ""] * bool(cut)
    yield from _listed("Whole files", [_finding(c) for c in report.changes if not c.old and not c.new])


def _listed(title: str, items: list[str], limit: int = _LISTED) -> list[str]:
    return [f"**{title}**", "", *_bullets(items, limit)] if items else []


def _bullets(items: list[str], limit: int) -> list[str]:
    shown = items[:limit] + [f"and {len(items) - limit:,} more"] * (len(items) > limit)
    return [*(f"- {item}" for item in shown), ""] if items else []


def _folded(title: str, lines: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", "", *lines, "</details>", ""] if lines else []
