"""The HTML report: one file that loads nothing and runs nothing."""

import base64
from collections.abc import Iterable
from typing import TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from fmgui import __version__
from fmgui.folders import RESOURCES
from fmgui.model.prose import code_spans, counted, visible
from fmgui.reports.case_report import DETAILED_CASES, CaseReport, Cover, state_counts, summarise
from fmgui.reports.diffs import unified
from fmgui.reviews.standing import stale_changes
from fmgui.workflows.attached import fixture_lines


def write(stream: TextIO, reports: Iterable[CaseReport], cover: Cover) -> None:
    templates = _templates()
    summaries, sections = [], []
    for number, report in enumerate(reports, 1):
        summaries.append(summarise(report))
        sections.append(Markup(templates.get_template("case.html").render(report=report, number=number)))
    page = templates.get_template("page.html").generate(
        summaries=summaries,
        states=state_counts(summaries),
        sections=sections,
        cover=cover,
        version=__version__,
        detailed_cases=DETAILED_CASES,
    )
    stream.writelines(page)


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(value),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        code_spans=code_spans,
        stale_changes=stale_changes,
        fixture_lines=fixture_lines,
        counted=counted,
        unified=unified,
        image=_image,
    )
    return templates


def _image(svg: str) -> str:
    """As an image rather than inline, where a picture's text could never run a script or style the page."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode("utf-8", "replace")).decode()
