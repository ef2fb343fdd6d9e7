"""`sign`, `reviews` and `report`, as a script would call them."""

import csv
import json
import os
from contextlib import closing

import pytest

from fmgui.casefiles import load
from fmgui.cli import main
from fmgui.folders import CASES
from fmgui.model.case import Location, Stage
from fmgui.model.notes import LineAnchor, Note
from fmgui.reviews.store import Store
from fmgui.reviews.work import DRAFTS, WorkEdit
from tests.support import BROKEN, RECORDS, fmgui, needs_shared, write_record


@pytest.fixture
def call(capsys):
    def call(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def sign(call):
    def sign(path, verdict="accept", *words):
        return call("sign", path, "--verdict", verdict, "--reviewer", "reviewer-a", "--no-audit", *words)

    return sign


@pytest.fixture
def states(call):
    def states(*words):
        status, out, _ = call("reviews", "--json", *words)
        return status, [line.get("state", "error") for line in map(json.loads, out.splitlines())]

    return states


def test_ci_can_require_a_current_acceptance_of_every_case(call, sign, states, tmp_path):
    one, two = write_record(tmp_path / "a.json"), write_record(tmp_path / "b.json", id="T-2")
    assert sign(one, "accept", "--note", "fine")[0] == 0
    assert states(tmp_path) == (1, ["accepted", "unsigned"])
    assert sign(tmp_path, "accept", "--id", "T-2")[0] == 0
    assert states(tmp_path) == (0, ["accepted", "accepted"])
    assert states(one, tmp_path / "missing.json") == (2, ["accepted", "error"])
    write_record(two, id="T-2", contract="Something else.")
    assert states(tmp_path) == (1, ["accepted", "stale"])
    assert "T-2  stale (contract changed)" in call("reviews", two)[1]
    (entry,) = json.loads(call("reviews", one, "--json")[1])["history"]
    assert (entry["reviewer"], entry["verdict"], entry["note"]) == ("reviewer-a", "accept", "fine")


def test_with_no_path_it_reads_the_store_alone(sign, states, tmp_path):
    assert states() == (0, [])
    sign(path := write_record(tmp_path / "a.json"), "changes")
    assert states() == (1, ["changes"])
    sign(write_record(path, contract="Mended."))
    path.unlink()
    assert states() == (0, ["accepted"])
    assert states("--id", "T-9") == (1, ["unsigned"])


def test_a_case_that_does_not_hold_is_accepted_only_with_a_reason(sign, states, tmp_path):
    path = write_record(tmp_path / "a.json", fixed=BROKEN)
    status, _, said = sign(path)
    assert status == 2 and "written reason" in said and "--note" in said
    assert states(path) == (1, ["unsigned"])
    assert sign(path, "accept", "--note", "known")[0] == 0


def test_draft_notes_are_mentioned_and_included_on_request(sign, tmp_path):
    case = load(Location(path := write_record(tmp_path / "a.json")))
    on_line = Note("wrong sign", line=LineAnchor(Stage.BROKEN, 5, "return n"))
    with closing(Store()) as store:
        store.edit(WorkEdit(case, DRAFTS, added=[Note("drafted"), on_line]))
        assert "2 draft notes from the window stayed out: --with-drafts" in sign(path)[2]
        assert "draft" not in sign(path, "changes", "--with-drafts", "--note", "typed")[2]
        without, including = store.standing(case).history
        assert (without.note, without.notes) == ("", ())
        assert (including.note, including.notes, store.drafts(case)) == ("typed\n\ndrafted", (on_line,), [])


def test_an_accent_in_the_c_locale_is_stored_rightly_or_refused(tmp_path):
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    words = "sign", write_record(tmp_path / "a.json"), "--verdict", "accept", "--no-audit", "--reviewer"
    assert fmgui(*words, "reviewer-é", "--note", "naïve", env=ascii_only).returncode == 0
    refused = fmgui(*words, os.fsdecode("reviewer-é".encode("latin-1")), env=ascii_only)
    assert refused.returncode == 2 and "--reviewer: it is not valid text" in refused.stderr
    with closing(Store()) as store:
        (review,) = (record.entry for record in store.all_records())
    assert (review.reviewer, review.note) == ("reviewer-é", "naïve")


def test_reviews_travel_through_a_file(call, sign, states, tmp_path, monkeypatch):
    one, two = write_record(tmp_path / "a.json"), write_record(tmp_path / "b.json", id="T-2")
    sign(one)
    sign(two)
    assert call("reviews", one, "--export", file := tmp_path / "reviews.jsonl")[0] == 0
    monkeypatch.setenv("FMGUI_HOME", str(tmp_path / "elsewhere"))
    assert states(tmp_path, "--import", file) == (1, ["accepted", "unsigned"])
    assert states(one, "--import", two, "--import", file) == (2, ["error", "accepted"])


def test_a_damaged_store_stops_each_command_with_its_name(call, sign, home, tmp_path):
    (home / "reviews.sqlite3").write_text("not a database, whatever its name says")
    path = write_record(tmp_path / "a.json")
    for status, _, said in (sign(path), call("reviews", path), call("report", path, "-o", tmp_path / "r.md")):
        assert status == 2 and "reviews.sqlite3 is damaged" in said
    assert list(tmp_path.iterdir()) == [path]


def test_a_report_names_a_bad_input_and_covers_the_rest(call, sign, tmp_path):
    sign(path := write_record(tmp_path / "a.json"), "reject", "--note", "=1+1")
    assert call("report", path, tmp_path / "gone.json", "-o", tmp_path / "r.csv", "--no-audit")[0] == 2
    good, bad = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert (good["id"], good["state"], good["note"]) == ("T-1", "rejected", "'=1+1")
    assert "gone.json" in bad["error"]


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("a.md", "r.pdf", "must end in"),
        ("a.md", "nowhere/r.md", "cannot be written"),
        ("a.md", "a.md", "was read from"),
        ("gone.json", "r.md", "no case to report on"),
    ],
)
def test_a_report_that_cannot_be_made_changes_no_file(call, tmp_path, source, target, cause):
    before = (path := write_record(tmp_path / "a.md")).read_text()
    status, _, said = call("report", tmp_path / source, "-o", tmp_path / target, "--no-audit")
    assert status == 2 and cause in said
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == before


def test_an_html_report_has_pictures_and_needs_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    done = fmgui("report", CASES, "--id", "FG-003", "-o", tmp_path / "r.html", "--no-audit", env=bare)
    assert done.returncode == 0, done.stderr
    assert "data:image/svg+xml;base64," in (tmp_path / "r.html").read_text()


@needs_shared
def test_a_real_record_is_signed_with_its_findings_and_what_was_not_seen(call):
    assert call("sign", RECORDS / "FA-12781.txt", "--verdict", "changes", "--reviewer", "reviewer-a")[0] == 0
    with closing(Store()) as store:
        evidence = store.all_records()[0].entry.evidence
    assert [stage.origin for stage in evidence.stages] == ["published", "published", "candidate"]
    assert {"variants-redundant", "wrong-solution-survives"} <= {each.code for each in evidence.findings}
    (unseen,) = [line for line in evidence.not_checked if "withheld" in line]
    assert unseen.startswith("Published repair not seen")
