"""The Markdown report: the HTML report without its pictures, for a pull request or a wiki."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from fmgui import __version__
from fmgui.model.evidence import GridCell
from fmgui.model.prose import counted, visible
from fmgui.model.review import Review, Standing
from fmgui.reports.case_report import DETAILED_CASES, CaseReport, CaseSummary, Cover, state_counts, summarise
from fmgui.reports.diffs import DiffLine, unified
from fmgui.reviews.standing import stale_changes
from fmgui.workflows.attached import fixture_lines

# Inline markup, what GitHub makes into links, emoji and maths, and what starts a block.
_MARKUP = re.compile(r"[\\`*_\[\]|~#${}]|:(?=\S)|(?<=www)\.|^[-+=:]", re.IGNORECASE)
# GitHub finds e-mail addresses, mentions and issue numbers after it has read the backslashes.
_GITHUB_LINK = re.compile(r"@|#(?=\d)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def write(stream: TextIO, reports: Iterable[CaseReport], cover: Cover) -> None:
    summaries, sections = [], []
    for report in reports:
        summaries.append(summarise(report))
        sections.append("\n\n".join(_case(report)))
    stream.write("\n\n".join([*_front(summaries, cover), *sections]) + "\n")


def _text(text: object) -> str:
    """One line that reads as it was written, wherever it is put."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(visible(text).split()))
    return _GITHUB_LINK.sub(r"\g<0><!-- -->", html.escape(_NUMBERED.sub(r"\1\\\2", escaped), quote=False))


def _quote(text: str) -> str:
    return "  \n".join(f"> {_text(line)}" for line in text.strip().splitlines())


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [map(_text, heads), ["---"] * len(heads), *(map(_text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _diff(lines: Iterable[DiffLine]) -> str:
    body = "\n".join(f"{line.sign} {visible(line.text)}" for line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}diff\n{body}\n{fence}"


def _front(summaries: Sequence[CaseSummary], cover: Cover) -> Iterator[str]:
    yield "# Review report"
    states = "".join(f" {state.caption}: {number}." for state, number in state_counts(summaries).items())
    holding = sum(summary.holds for summary in summaries)
    yield f"{counted(len(summaries), 'case')}. Reproducing: {holding}.{states}"
    yield f"Run on {cover.made} by fmgui {__version__}. A reviewer's name is a claim, not a proven identity."
    if cover.problems:
        yield "**Left out, because they could not be read:**"
        yield _bullets(cover.problems)
    yield _table(
        ("Case", "Title", "Reproduces", "Fixtures passed", "Findings", "Review", "Signed by"),
        map(_line, summaries),
    )
    if len(summaries) > DETAILED_CASES:
        yield f"Grids and code are given for the first {DETAILED_CASES} cases."


def _line(case: CaseSummary) -> Sequence[str]:
    holds = "yes" if case.holds else "no"
    return (
        case.id,
        case.title,
        holds,
        ", ".join(case.tallies),
        ", ".join(case.findings),
        case.state.caption,
        case.reviewers,
    )


def _case(report: CaseReport) -> Iterator[str]:
    evidence = report.evidence
    yield f"## {_text(f'{report.case.id} {report.case.title}')}"
    yield from (f"**{name}.** {_text(text)}" for name, text in report.prose if report.detailed)
    if report.explanation:
        lines = report.explanation.replace("`", "").split("\n")
        yield "**Why it fails.** " + "\\\n".join(map(_text, lines))
    yield from _history(report.standing)
    yield "### Checklist"
    items = ((item.mark.symbol, item.topic, item.text) for item in evidence.checklist)
    yield _table(("", "Check", "Result"), items)
    if evidence.findings:
        yield "### Findings"
        found = []
        for finding in evidence.findings:
            found.append(
                (finding.level, finding.code, f"{finding.message} {finding.dismissed}", finding.witness)
            )
            found += [("", "", "Likewise", witness) for witness in finding.alike if report.detailed]
        yield _table(("Severity", "Code", "Finding", "Example"), found)
    if evidence.not_checked:
        yield "### Not checked"
        yield _bullets(evidence.not_checked)
    if report.detailed:
        yield from _details(report)


def _history(standing: Standing) -> Iterator[str]:
    yield f"### Review: {standing.state.caption}"
    if standing.look_again:
        yield _text(standing.look_again)
    for entry in reversed(standing.history):
        status = standing.status_of(entry)
        yield f"**{_text(entry.caption)}** by {_text(entry.reviewer)}, {entry.when} ({status})"
        yield from map(_quote, standing.remarks_of(entry))
        if isinstance(entry, Review):
            yield from _sign_off_details(entry)
    for change in stale_changes(standing):
        yield f"**Since it was signed: {_text(change.summary.replace('`', ''))}**"
        if change.details:
            yield _bullets(change.details)
        if change.before != change.after:
            yield _diff(unified(change.before, change.after))


def _sign_off_details(review: Review) -> Iterator[str]:
    if review.attached:
        yield f"Attaches {review.attached}:"
    if review.proposed:
        yield _bullets(fixture_lines(review))
    if review.repair:
        yield _diff(unified("", review.repair))
    if review.evidence.not_checked:
        yield f"Not checked at the time: {_text(' '.join(review.evidence.not_checked))}"


def _details(report: CaseReport) -> Iterator[str]:
    names = [stage.name for stage in report.stages]
    if grid := report.grid:
        yield "### Results"
        rows = (
            [row.label, " ".join(map(str, row.variants)) or "added", row.expected]
            + [_cell(row.cells.get(name)) for name in names]
            for row in grid
        )
        yield _table(("Fixture", "Variants", "Expected", *(stage.title for stage in report.stages)), rows)
    if left_out := len(report.evidence.grid) - len(grid):
        yield f"And {counted(left_out, 'more fixture')}."
    for title, lines in report.diffs():
        yield f"### {title}"
        yield _diff(lines)
    yield "### Sources"
    stages = ((stage.name, stage.provenance, stage.integrity, stage.sha256 or "") for stage in report.stages)
    yield _table(("Stage", "Origin", "Integrity", "SHA-256"), stages)
    yield f"Fingerprint {report.standing.fingerprint}. Run on Python {_text(report.evidence.python)}."


def _cell(cell: GridCell | None) -> str:
    return f"{cell.mark} {cell.actual}" if cell else "–"
