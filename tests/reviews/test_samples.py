"""What earlier releases wrote must open whole. Add a sample with each new version; never remake one."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from fmgui.casefiles import discover
from fmgui.casefiles.reviewed.content import content_of
from fmgui.casefiles.reviewed.records import VERSION, attached_fixtures
from fmgui.model.case import Case, Origin, Source, Stage
from fmgui.model.fixture import Call, Comparison, Fixture
from fmgui.model.notes import FixtureAnchor, LineAnchor, Note
from fmgui.reviews.database import SCHEMA_VERSION
from fmgui.reviews.exchange import export_reviews, import_reviews
from fmgui.reviews.store import Store
from fmgui.reviews.work import PROPOSED, WorkEdit
from tests.reviews.reviewing import sign

SAMPLES = Path(__file__).with_name("samples")
# The case as it was signed. Its fingerprint has every kind of part, and must come out the same for ever.
CASE = Case(
    id="SAMPLE-1",
    title="Magnitude keeps its sign",
    contract="Return the non-negative distance of `n` from zero.",
    sources={
        Stage.BROKEN: Source(Origin.PUBLISHED, "def size(n):\n    return n\n"),
        Stage.ATTEMPT: Source(Origin.PUBLISHED, "def size(n):\n    return -n\n"),
        Stage.FIXED: Source(Origin.PUBLISHED, "def size(n):\n    return abs(n)\n"),
    },
    variants=(1, 2),
    entry="size",
    comparison=Comparison(tolerance=0.001, sequences_alike=True),
    fixtures=(Fixture("up", Call((2,)), 2), Fixture("down", Call((), {"n": -0.5}), 0.5, "signs")),
)
REPAIR = "def size(n):\n    return max(n, -n)\n"
FIXTURES = [Fixture("third", Call((Fraction(-1, 3),), {"unit": ("m", b"s")}), {Fraction(1, 3)}, "mine")]
NOTES = (
    Note("Only this one is négative.", fixture=FixtureAnchor("down", "0123456789abcdef")),
    Note("The sign\nis kept here.", line=LineAnchor(Stage.BROKEN, 2, "return n")),
)


def check_reviews(store):
    standing = store.standing(CASE)
    assert standing.state == "disputed"
    assert [
        (each.reviewer, each.verdict, each.note, standing.status_of(each)) for each in standing.history
    ] == [
        ("reviewer-a", "reject", "The contract is vague.", "stale"),
        ("reviewer-a", "changes", "Add zero.", "superseded"),
        ("reviewer-a", "accept", "", "current"),
        ("reviewer-b", "changes", "Zero is still missing.", "current"),
    ]
    assert standing.history[0].evidence.holds is None
    last = standing.history[-1]
    evidence = last.evidence
    assert (last.notes, last.title, last.time[:4]) == (NOTES, CASE.title, "2026")
    assert (evidence.holds, evidence.local_repair, evidence.fmgui) == (True, REPAIR, "0.1.0")
    assert [stage.name for stage in evidence.stages] == ["broken", "attempt", "fixed", "local repair"]
    assert [(row.label, row.cells["broken"].outcome) for row in evidence.grid] == [
        ("up", "passed"),
        ("down", "failed"),
    ]
    assert [(finding.code, finding.witness) for finding in evidence.findings] == [
        ("wrong-solution-survives", "0 → expected 0; mutant: 1")
    ]
    assert evidence.not_checked[-1] == "No oracle fits."


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_sample_store_opens_whole_and_takes_more(version, home):
    path = shutil.copyfile(SAMPLES / f"store-{version}.sqlite3", home / "reviews.sqlite3")
    with closing(sqlite3.connect(path)) as raw:
        tables = raw.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        assert all(raw.execute(f"SELECT 1 FROM {name}").fetchone() for (name,) in tables)
    with closing(Store()) as store:
        check_reviews(store)
        assert store.drafts(CASE) == [Note("Half a thou"), *NOTES]
        assert (store.repair(CASE), store.proposed(CASE)) == (REPAIR, FIXTURES)
        store.edit(WorkEdit(CASE, PROPOSED, removed=[FIXTURES[0]]))
        sign(store, CASE, "accept", "reviewer-b", "Half a thou", NOTES)
        assert (store.standing(CASE).state, store.drafts(CASE), store.proposed(CASE)) == ("accepted", [], [])


def test_an_old_store_is_migrated_by_its_first_write_and_a_backup_is_left(home):
    path = shutil.copyfile(SAMPLES / "store-1.sqlite3", home / "reviews.sqlite3")
    with closing(Store()) as store:
        check_reviews(store)
        assert path.read_bytes() == (SAMPLES / "store-1.sqlite3").read_bytes()
        store.mark_outside_contract(CASE, Call((0,)))
        check_reviews(store)
        assert store.drafts(CASE) == [Note("Half a thou"), *NOTES]
        assert (store.repair(CASE), store.proposed(CASE)) == (REPAIR, FIXTURES)
    assert dump(home / "reviews.version-1.sqlite3") == dump(SAMPLES / "store-1.sqlite3") != dump(path)


def dump(path):
    with closing(sqlite3.connect(path)) as raw:
        return raw.execute("PRAGMA user_version").fetchone(), list(raw.iterdump())


def check_decisions(store):
    """Version 2 of the export: the same sign-offs, then dismissals and work that is handed back."""
    standing = store.standing(CASE)
    assert standing.state == "accepted"
    assert [(each.reviewer, each.caption, standing.status_of(each)) for each in standing.history[4:]] == [
        ("reviewer-a", "Finding wrong-solution-survives dismissed", "current"),
        ("reviewer-a", "Finding fixture-redundant dismissed", "superseded"),
        ("reviewer-b", "Finding fixture-redundant restored", "current"),
        ("reviewer-b", "Changes requested", "dismissed"),
        ("reviewer-c", "Verdict of reviewer-b dismissed", "current"),
    ]
    assert standing.dismissed["wrong-solution-survives"].note == "Zero is outside the contract."
    last = standing.reviews[-1]
    assert (attached_fixtures(last), last.repair, last.evidence.open_findings) == (FIXTURES, REPAIR, [])


def check_discussion(store):
    """Version 3: a uid, a note that is answered, one dismissed finding, and work that was used."""
    (case,) = discover([SAMPLES / "reviews-3.jsonl"])
    standing = store.standing(replace(case, history=()))
    assert (case.id, case.uid, case.root_cause) == ("bug1", "5f0c2a9e", "The sign is kept.")
    assert (standing.state, standing.open_notes) == ("look again", 1)
    assert [discussion.reply_lines for discussion in standing.discussions] == [
        [],
        ["Marked done by reviewer-b: Yours is better."],
    ]
    assert list(standing.dismissed) == ["0123456789abcdef"]
    request = standing.latest_attached()
    assert (request.notes, attached_fixtures(request), request.repair) == (NOTES, FIXTURES, REPAIR)


def test_the_sample_store_of_version_3_has_that_discussion_too(home):
    shutil.copyfile(SAMPLES / "store-3.sqlite3", home / "reviews.sqlite3")
    with closing(Store()) as store:
        check_discussion(store)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_export_opens_as_its_case_with_current_sign_offs(version):
    (case,) = discover([SAMPLES / f"reviews-{version}.jsonl"])
    assert content_of(case) == content_of(CASE)
    with closing(Store()) as store:
        assert store.standing(case).state == {1: "disputed", 2: "accepted"}[version]


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_sample_export_imports_whole_and_exports_unchanged(version, tmp_path):
    sample = SAMPLES / f"reviews-{version}.jsonl"
    with closing(Store()) as store:
        import_reviews(store, sample)
        {1: check_reviews, 2: check_decisions, 3: check_discussion}[version](store)
        export_reviews(tmp_path / "again.jsonl", store.all_records())
    assert (tmp_path / "again.jsonl").read_text() == sample.read_text()
