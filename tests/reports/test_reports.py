import base64
import csv
import io
from contextlib import closing
from dataclasses import replace
from html.parser import HTMLParser

import cmarkgfm
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from fmgui.casefiles.reviewed.content import content_of
from fmgui.model.case import Stage
from fmgui.model.findings import Audit, Finding, Severity
from fmgui.model.notes import LineAnchor, Note
from fmgui.model.review import Decision, Review, Standing
from fmgui.reports import html, markdown, spreadsheet
from fmgui.reports.case_report import DETAILED_CASES, CaseReport, Cover, ReportPicture
from fmgui.reports.writer import PICTURE_BUDGET, ReportWriter
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.standing import standing_of
from fmgui.reviews.store import Store
from fmgui.running import verify_case
from tests.reviews.reviewing import HOSTILE, sign
from tests.support import make_case

AWKWARD = st.lists(
    st.sampled_from(
        [*"\n\r\t ;,\"'=+-@#>|`*_~\\<&[]()!:.1a", "```", "    ", "---", "<b>", "\u202e", "\ud800"]
    ),
    max_size=8,
).map("".join)


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def run(runner):
    return verify_case(runner, make_case(), all_variants=True)


def saying(text, run):
    """A stale, signed case with `text` in every place that a case or a reviewer can fill."""
    case = replace(run.case, id=text, title=text, category=text, contract=text, root_cause=text)
    runs = [
        replace(each, checks=tuple(replace(check, label=text, actual=text) for check in each.checks))
        for each in run.runs
    ]
    audit = Audit(0, (Finding(text, Severity.ERROR, text),), (text,), complete=True)
    evidence = evidence_of(case, replace(run, runs=tuple(runs)), audit)
    notes = (Note(text, line=LineAnchor(Stage.BROKEN, 1, text)),)
    content = {**content_of(case), "broken": content_of(case)["broken"].replace("return n", text)}
    review = Review(
        text, text, "", text, text, "2030-01-02T03:04:05Z", 1, Decision.ACCEPT, notes, evidence, content
    )
    return CaseReport(
        case, evidence, standing_of([review], content_of(case)), pictures=(ReportPicture(text, text),)
    )


def written(writer, *reports, problems=()):
    stream = io.StringIO(newline="")
    writer.write(stream, reports, Cover(problems))
    return stream.getvalue().encode().decode("utf-8-sig")


def as_html(text, run):
    return Parsed(written(html, *[saying(text, run)] * 2, problems=[text]))


def as_markdown(text, run):
    source = written(markdown, saying(text, run), problems=[text])
    return Parsed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))


def test_html_shows_markup_as_text_and_loads_nothing(run):
    page = as_html(HOSTILE, run)
    assert set(page.tags) <= set(as_html("plain", run).tags)
    assert page.text.count(HOSTILE) > 20
    addresses = [value for name, value in page.attributes if name in ("src", "href")]
    image = "data:image/svg+xml;base64," + base64.b64encode(HOSTILE.encode()).decode()
    assert set(addresses) == {"#case-1", "#case-2", image}
    assert not [name for name, _ in page.attributes if name.startswith("on")]


def test_markdown_shows_markup_as_text(run):
    page = as_markdown(HOSTILE, run)
    assert page.tags == as_markdown("plain", run).tags
    assert page.text.count(HOSTILE) > 10


def test_github_makes_no_link_of_an_address(run):
    text = "a@b.example mailto:c@d.example www.e.example https://f.example"
    page = Parsed(cmarkgfm.github_flavored_markdown_to_html(written(markdown, saying(text, run))))
    assert "a" not in page.tags and page.text.count(text) > 10


@given(AWKWARD)
@example("\n# a\n\n- b\n1. c\n===\n```\n    d\n[e]: f")
def test_no_text_adds_an_element_to_markdown(run, text):
    # A note's own lines and paragraphs are kept.
    tags, plain = (
        [tag for tag in as_markdown(each, run).tags if tag not in ("br", "p")] for each in (f"{text}x", "x")
    )
    assert tags == plain


@given(AWKWARD)
@example("=HYPERLINK(1)")
@example("a;=1+1\n@b")
def test_no_cell_is_a_formula_whatever_the_list_separator(run, text):
    table = written(spreadsheet, saying(text, run), problems=[text])
    for separator in ",;\t":
        cells = [
            cell for row in csv.reader(io.StringIO(table, newline=""), delimiter=separator) for cell in row
        ]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_each_format_gives_results_findings_and_what_changed(run):
    report = saying("naïve", run)
    for page in (as_html("naïve", run), as_markdown("naïve", run)):
        for told in (
            "broken 5/10",
            "1 error",
            "Stale",
            "broken line 5",
            "return abs(n)",
            "2030-01-02 03:04 UTC",
        ):
            assert told in page.text
    (row,) = csv.DictReader(io.StringIO(written(spreadsheet, report), newline=""))
    assert (row["id"], row["state"], row["changed"], row["verdict"]) == (
        "naïve",
        "stale",
        "broken line 5",
        "",
    )
    assert (row["broken_passed"], row["fixed_checks"], row["local_repair_checks"]) == ("5", "10", "")
    assert row["findings"] == "error naïve: naïve" and row["not_checked"].endswith("\nnaïve")


def test_a_long_grid_keeps_its_misses(runner):
    checks = "for n in range(200):\n    check(f'row {n}', solve(190 - n), abs(190 - n))\n"
    case = make_case(attempt=None, checks=checks)
    grid = CaseReport(case, evidence_of(case, verify_case(runner, case), None), Standing()).grid
    assert [row.label for row in grid] == [f"row {n}" for n in (*range(51), *range(191, 200))]


def test_a_report_on_many_cases_stays_small_and_keeps_every_sign_off(runner, tmp_path):
    checks = "for n in (1, 2, 3):\n    check('ring', solve([[0, 0], [4, 0], [4, n], [0, 0]]), 4)\n"
    run = verify_case(runner, make_case("def solve(r):\n    return 0\n", None, None, checks))
    runs = [replace(run, case=replace(run.case, id=f"T-{n}")) for n in range(DETAILED_CASES + 20)]
    with closing(Store()) as store:
        sign(store, runs[-1].case, note="the very last")
        svg = "x" * (PICTURE_BUDGET // 8)
        ReportWriter(runner, store, lambda *_: svg).write_runs(tmp_path / "r.html", runs)
    text = (tmp_path / "r.html").read_text()
    counts = [text.count(mark) for mark in ("<article", 'class="grid"', "<img", "the very last")]
    assert counts == [len(runs), DETAILED_CASES, 8, 1]
