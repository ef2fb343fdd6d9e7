import html
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import LoadError, from_text, load, to_record
from fmgui.model.case import Integrity, Origin, Stage
from tests.casefiles.pages import (
    PROGRAMS,
    ROWS,
    TEXTS,
    flattened,
    markdown,
    only_case,
    only_error,
    outcomes,
    page,
    saved,
    web_page,
)
from tests.support import RECORDS, needs_shared

CONTENTS = "ROOT CAUSE\nCase contract\n1 / The failure\n2 / The unsuccessful fix\nVerification & scope\n"
NAVIGATION = f"Home\nBrowse\nXY-6 / Sets / Open access\nAnother case\n{CONTENTS}"

FORMS = {
    "as copied": page(),
    "CRLF": page().replace("\n", "\r\n"),
    "CR": page().replace("\n", "\r"),
    "byte-order mark": page().encode("utf-8-sig"),
    "UTF-16": page().encode("utf-16"),
    "UTF-16 without a mark": page().encode("utf-16-be"),
    "UTF-32": page().encode("utf-32"),
    "Windows-1252": page().encode("cp1252"),
    "no-break spaces": page().replace(" ", "\xa0"),
    "tabs": page().replace("    ", "\t"),
    "trailing spaces": page().replace("\n", "  \n"),
    "double spacing": page().replace("\n", "\n\n"),
    "no blank lines": re.sub("\n+", "\n", page()),
    "flattened": flattened(page()),
    "flattened and glued": re.sub(r"(Exit \d)\n", r"\1", flattened(page())),
    "indents squeezed": re.sub(" +", " ", page()),
    "indented as a whole": "".join(f"    {line}\n" for line in page().split("\n")),
    "quoted": "".join(f"> {line}\n" for line in page().split("\n")),
    "navigation": f"{NAVIGATION}{page()}{NAVIGATION}© The site\n",
    "Markdown": markdown(),
    "inside one fence": f"```text\n{page()}```\n",
    "HTML": web_page(),
    "text in HTML": f"<html><body><pre>{html.escape(page())}</pre></body></html>",
    "cells set apart by spaces": page(cell="   "),
    "a cell a line": page(cell="\n"),
    "everything at once": flattened(markdown()).replace("\n", " \r\n\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_gives_the_same_case(tmp_path, form):
    case = only_case(saved(tmp_path, FORMS[form], "download.bin"))
    assert (case.id, case.category) == ("XY-7", "Number theory")
    assert ["read as Windows-1252" in notice for notice in case.notices] == [True] * (form == "Windows-1252")
    assert {name: getattr(case, name) for name in TEXTS} == TEXTS
    assert (case.recorded_python, case.digest, case.variants) == ("3.12.1", "ab" * 32, (1, 2, 3, 4, 5))
    for stage, source in case.sources.items():
        assert (source.text, source.integrity) == (PROGRAMS[stage], Integrity.RECOVERED)
        assert source.note.startswith("Recovered")
        assert source.recording.rendered
        assert source.recording.exit_code == (stage != "fixed")
        rows = [(one.label, one.actual, one.expected, one.passed) for one in source.recording.observations]
        assert rows == [(*row[:3], row[3] == "Passed") for row in ROWS[stage]]


def test_a_withheld_repair_is_a_normal_state():
    (case,) = from_text(page(programs={stage: PROGRAMS[stage] for stage in ("broken", "attempt")}), "paste")
    assert (case.sources[Stage.FIXED].origin, case.notices, case.location) == (Origin.WITHHELD, (), None)


@pytest.mark.parametrize(
    ("old", "new"),
    [("total > 99", "total > 98"), ("    return n\n", "        return n\n"), ("total = 0", "total  = 0")],
)
def test_a_real_edit_stays_a_mismatch(old, new):
    (case,) = from_text(page().replace(old, new, 1), "paste")
    broken = case.sources[Stage.BROKEN]
    assert (broken.integrity, new in broken.text) == (Integrity.MISMATCH, True)
    assert case.sources[Stage.ATTEMPT].integrity is Integrity.RECOVERED


def test_an_edited_text_without_indentation_says_why_it_cannot_run():
    (case,) = from_text(flattened(page().replace("total > 99", "total > 98", 1)), "paste")
    assert case.sources[Stage.BROKEN].integrity is Integrity.MISMATCH
    assert "lost its indentation" in case.sources[Stage.BROKEN].note


def test_a_truncated_page_shows_what_is_there_and_says_what_is_missing():
    text = page()
    (case,) = from_text(text[: text.index("regression down\t", text.index("2 / The"))], "paste")
    attempt = case.sources[Stage.ATTEMPT]
    assert case.sources[Stage.BROKEN].integrity is Integrity.RECOVERED
    assert (attempt.integrity, attempt.recording) == (Integrity.UNHASHED, None)
    assert case.sources[Stage.FIXED].origin is Origin.ABSENT
    assert "Missing: the fixed stage" in case.notices[0]
    assert "attempt stage is missing, as the text ends in its results" in case.notices[1]


def test_a_page_cut_anywhere_is_refused_or_flagged():
    text = page()
    for end in range(0, len(text) - 2, 23):
        try:
            (case,) = from_text(text[:end], "paste")
        except LoadError as error:
            assert end < 200, error
        else:
            assert "incomplete" in case.notices[0]
            assert to_record(*from_text(json.dumps(to_record(case)), "paste")) == to_record(case)


def test_a_page_without_its_top_goes_by_its_file(tmp_path):
    case = only_case(saved(tmp_path, page().partition("Check digits.")[2], "mine.txt"))
    assert (case.id, case.sources[Stage.FIXED].integrity) == ("mine", Integrity.RECOVERED)
    assert "its id, the contract" in case.notices[0]


def test_an_ambiguous_row_is_left_out_rather_than_guessed():
    (case,) = from_text(
        markdown().replace("| regression down | -1 |", "| regression down | a | b |", 1), "paste"
    )
    assert case.sources[Stage.BROKEN].recording is None
    assert "cannot be told apart" in case.notices[0]


def test_pages_in_one_file_are_cases_of_their_own(tmp_path):
    path = saved(tmp_path, page() + page(id="XY-8"))
    assert outcomes(path) == ["XY-7", "XY-8"]
    first = only_case(saved(tmp_path, page(), "first.txt"))
    assert load(replace(first.location, path=path, item=2)).id == "XY-8"


def test_prose_that_only_mentions_the_headings_is_no_case(tmp_path):
    assert "not a case" in only_error(saved(tmp_path, "# Notes\n\n## Root cause\n\nA typo.\n")).cause


@needs_shared
@pytest.mark.parametrize("name", ["FA-12781.txt", "FA-70401.txt"])
def test_the_real_pages_survive_rough_copying(name):
    text = (RECORDS / name).read_text(encoding="utf-8")
    expected = to_record(*from_text(text, "paste"))
    copies = (flattened(text), text.expandtabs(1), text.replace(" ", "\xa0"), text.replace("\n", " \n\n"))
    for copy in copies:
        assert to_record(*from_text(copy, "paste")) == expected


prose = st.from_regex(r"[A-Z][a-z<>&é_*`|]{1,8}( [a-z0-9<>=é→]{1,8}){2,5}\.", fullmatch=True)


@settings(max_examples=20)
@given(
    st.fixed_dictionaries(dict.fromkeys(TEXTS, prose)),
    st.sampled_from([page, markdown, web_page]),
    st.booleans(),
)
def test_page_to_case_to_export_to_case_loses_nothing(texts, form, withheld):
    programs = {stage: text for stage, text in PROGRAMS.items() if not (withheld and stage == "fixed")}
    (case,) = from_text(form(programs=programs, **texts), "paste")
    (again,) = from_text(json.dumps(to_record(case)), "paste")
    assert {name: getattr(case, name) for name in texts} == texts
    assert replace(again, sources={}, extra={}) == replace(case, sources={})
    for stage, source in case.sources.items():
        exact = replace(source, integrity=Integrity.EXACT, note="") if source.present else source
        assert again.sources[stage] == exact
    assert to_record(again) == to_record(case)
