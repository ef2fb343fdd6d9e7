"""Attached work: what leaves with a sign-off, and how it gets into a case folder."""

import json
import os

import pytest

from fmgui.casefiles import discover
from fmgui.casefiles.suggestions import as_suggestion
from fmgui.cli import main
from fmgui.model.case import Stage
from tests.reviews.reviewing import COUNT, FILES, write_folder
from tests.support import ROOT, allowed

RIGHT = COUNT.format("x >= limit")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "case")

    def run(*words):
        capsys.readouterr()
        return main(allowed(*words)), "".join(capsys.readouterr())

    return run


@pytest.fixture
def attach(run, tmp_path):
    def attach(repair=RIGHT, fixtures='check("at the limit", solve([3], 3), 1)\n'):
        (tmp_path / "mine.py").write_text(repair)
        (tmp_path / "more.py").write_text(fixtures)
        words = "--reviewer", "reviewer-a", "--repair", "mine.py", "--fixtures", "more.py", "--no-audit"
        status, said = run("sign", "case", "--verdict", "changes", *words)
        assert status == 0, said
        return said

    return attach


def texts(folder):
    return {name: (folder / name).read_text() for name in FILES}


def test_work_for_an_older_content_needs_force_and_what_it_replaces_is_kept(run, attach, tmp_path):
    attach()
    later = COUNT.format("not x < limit")
    (tmp_path / "case/fixed.py").write_text(later)
    status, said = run("adopt", "case", "--into", "folder")
    assert status == 2 and "fixed line 2" in said and "--force" in said
    assert texts(tmp_path / "case") == {**FILES, "fixed.py": later}
    assert run("adopt", "case", "--into", "folder", "--force")[0] == 0
    assert (tmp_path / "case/fixed.py").read_text() == RIGHT
    assert [copy.read_text() for copy in tmp_path.glob("case/.replaced/*/fixed.py")] == [later]
    assert len(list(discover([tmp_path / "case"]))) == 1


@pytest.mark.parametrize("failing", ["fixed.py", "fixtures.py"])
def test_if_one_file_cannot_be_replaced_neither_is(run, attach, tmp_path, monkeypatch, failing):
    attach()
    real = os.replace

    def replace(source, target):
        if str(source).endswith(".tmp") and os.path.basename(target) == failing:
            raise OSError(28, "No space left on device")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    status, said = run("adopt", "case", "--into", "folder")
    assert status == 2 and "Nothing was changed" in said
    assert texts(tmp_path / "case") == FILES


def test_the_unproven_and_unconfirmed_marks_last_through_signing_use_and_export(run, attach, tmp_path):
    said = attach(as_suggestion(RIGHT), 'check("guess", solve([3], 3), 1, confirmed=False)\n')
    assert "an unproven suggested repair" in said
    assert "gives 1 (unconfirmed)" in run("adopt", "case", "--into", "folder")[1]
    run("sign", "case", "--verdict", "accept", "--reviewer", "reviewer-b", "--no-audit")
    run("reviews", "case", "--export", "reviews.jsonl")
    for path in ("case", "reviews.jsonl"):
        (case,) = discover([tmp_path / path])
        assert case.sources[Stage.FIXED].is_unproven
        assert [fixture.label for fixture in case.fixtures if not fixture.confirmed] == ["guess"]
        run("report", path, "-o", "report.md", "--no-audit")
        report = (tmp_path / "report.md").read_text("utf-8")
        assert "found by search, and is unproven" in report and "it is unconfirmed" in report
    run("export", "case", "-o", "record.json")
    said = run("verify", "record.json")[1]
    assert "suggested repair, which is unproven" in said and "confirmed the expected value of guess" in said


def test_an_export_opens_elsewhere_with_its_reviews_and_nothing_attached_is_used(
    run, attach, tmp_path, monkeypatch
):
    attach()
    run("reviews", "case", "--export", "reviews.jsonl")
    monkeypatch.setenv("FMGUI_HOME", str(tmp_path / "colleague"))
    standing = json.loads(run("reviews", "reviews.jsonl", "--json")[1])
    assert (standing["state"], standing["history"][0]["status"]) == ("changes", "current")
    status, said = run("verify", "reviews.jsonl")
    assert status == 0 and "repair" not in said
    assert "fixed misses 1" in run("adopt", "reviews.jsonl", "--run")[1]
    assert not (tmp_path / "colleague/reviews.sqlite3").exists()

    assert run("adopt", "reviews.jsonl", "--into", "local")[0] == 0
    run("sign", "reviews.jsonl", "--verdict", "accept", "--reviewer", "reviewer-b", "--no-audit")
    run("reviews", "reviews.jsonl", "--export", "reviews.jsonl")
    monkeypatch.setenv("FMGUI_HOME", str(tmp_path / "first"))
    said = run("reviews", "case", "--import", "reviews.jsonl")[1]
    assert "reviewer-b used the work that reviewer-a attached, and accepted" in said
    assert "T-1" in run("list", "case", "--for", "reviewer-a")[1]


def test_an_entry_has_no_fields_for_work_that_is_not_attached(run, tmp_path):
    run("sign", "case", "--verdict", "reject", "--reviewer", "reviewer-a", "--no-audit")
    run("reviews", "case", "--export", "reviews.jsonl")
    assert json.loads((tmp_path / "reviews.jsonl").read_text()).keys().isdisjoint({"proposed", "repair"})


def test_an_export_that_lies_among_cases_does_not_repeat_them(run, attach, tmp_path):
    attach()
    run("reviews", "case", "--export", "reviews.jsonl")
    assert len(run("list", "reviews.jsonl", "--json")[1].splitlines()) == 1
    assert [case.location.path.name for case in discover([tmp_path])] == ["case"]
    assert len(run("list", ".", "--json")[1].splitlines()) == 1
    both = run("list", ".", "reviews.jsonl", "--json")[1].splitlines()
    assert [json.loads(line)["conflict"] for line in both] == [False, False]


def test_an_older_entry_with_a_repair_that_was_not_attached_is_named_before_it_leaves(run):
    said = run(
        "reviews", "--import", ROOT / "tests/reviews/samples/reviews-1.jsonl", "--export", "out.jsonl"
    )[1]
    assert said.index("a local repair that was not attached") < said.index("exported to")
