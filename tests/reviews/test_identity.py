"""A case keeps its history when it is moved, renamed, edited or cloned, and shares it with no namesake."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from fmgui.casefiles import discover, load
from fmgui.catalog.database import Catalog
from fmgui.catalog.indexing import index
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.catalog.standings import Standings
from fmgui.model.case import Location
from fmgui.model.notes import Note
from fmgui.reviews.store import Store
from fmgui.reviews.work import DRAFTS, REPAIRS, WorkEdit
from fmgui.running import CancelToken
from tests.reviews.reviewing import sign
from tests.support import ROOT, make_case

MEDIAN = {
    "broken.py": "def solve(xs):\n    row = sorted(xs)\n    half = len(xs) // 2\n    return row[half]\n",
    "fixtures.py": "check('odd', solve([3, 1, 2]), 2)\ncheck('even', solve([1, 2]), 1.5)\n",
}
SHOUT = {"broken.py": "def solve(text):\n    return text\n", "fixtures.py": "check('a', solve('a'), 'A')\n"}
SETTINGS = {
    "bare": None,
    "title": 'title = "A bug"',
    "id": 'id = "bug1"',
    "uid": 'id = "bug1"\nuid = "{uid}"',
}


@pytest.fixture
def store():
    with closing(Store()) as opened:
        yield opened


@pytest.fixture(params=SETTINGS)
def make_folder(request, tmp_path):
    def make(client, files):
        folder = tmp_path / "cases" / client / "bug1"
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        if settings := SETTINGS[request.param]:
            (folder / "case.toml").write_text(settings.format(uid=client))
        return folder

    return make


def worked_on(store, folder):
    case = load(Location(folder))
    sign(store, case, "changes", note="private")
    store.edit(WorkEdit(case, REPAIRS, added=["# private"]))
    store.edit(WorkEdit(case, DRAFTS, added=[Note("half")]))


def known_of(store, folder):
    case = load(Location(folder))
    return store.standing(case).state, store.repair(case), store.drafts(case)


def listed_states(store, path):
    with closing(Catalog()) as catalog:
        *_, last = index(catalog, [path], CancelToken())
        standings = Standings(catalog, store).of(CatalogSnapshot(last.entries), CancelToken())
        return {entry.location.path: standing.state for entry, standing in standings if standing.history}


def test_a_namesake_gets_nothing(store, make_folder, tmp_path):
    ours, theirs = make_folder("client-a", MEDIAN), make_folder("client-b", SHOUT)
    worked_on(store, ours)
    assert known_of(store, theirs) == ("unsigned", None, [])
    assert listed_states(store, tmp_path / "cases") == {ours: "changes"}
    sign(store, load(Location(theirs)), "reject")
    assert listed_states(store, tmp_path / "cases") == {ours: "changes", theirs: "rejected"}
    assert [len(store.records(case)) for case in discover([tmp_path / "cases"])] == [1, 1]


def test_the_history_follows_a_move_a_renaming_and_an_edit(store, make_folder, tmp_path):
    folder = make_folder("client-a", MEDIAN)
    worked_on(store, folder)
    for target in (tmp_path / "bug1", tmp_path / "median"):
        folder = folder.rename(target)
        assert known_of(store, folder) == ("changes", "# private", [Note("half")])
        assert listed_states(store, folder) == {folder: "changes"}
    (folder / "broken.py").write_text(MEDIAN["broken.py"].replace("[half]", "[half - 1]"))
    assert known_of(store, folder) == ("stale", "# private", [Note("half")])


def test_a_colleagues_clone_has_the_history_that_they_import(store, make_folder, tmp_path):
    folder = make_folder("client-a", MEDIAN)
    worked_on(store, folder)
    clone = shutil.copytree(folder, tmp_path / "clone" / "bug1")
    with closing(Store(tmp_path / "colleague")) as theirs:
        theirs.merge(store.all_records())
        assert known_of(theirs, clone) == ("changes", None, [])
        (clone / "fixtures.py").write_text(MEDIAN["fixtures.py"] + "check('one', solve([1]), 1)\n")
        assert known_of(theirs, clone) == ("stale", None, [])
        assert listed_states(theirs, clone) == {clone: "stale"}


@pytest.mark.parametrize("make_folder", ["uid"], indirect=True)
def test_a_uid_parts_equal_cases_and_survives_a_rewrite(store, make_folder):
    ours, theirs = make_folder("client-a", MEDIAN), make_folder("client-b", MEDIAN)
    worked_on(store, ours)
    assert known_of(store, theirs) == ("unsigned", None, [])
    for name, text in SHOUT.items():
        (ours / name).write_text(text)
    assert known_of(store, ours) == ("stale", "# private", [Note("half")])


def test_work_from_an_earlier_release_stays_with_the_case_that_was_signed_then(store, tmp_path):
    samples = ROOT / "tests/reviews/samples"
    shutil.copyfile(samples / "store-2.sqlite3", store.path)
    (ours,) = discover([samples / "reviews-1.jsonl"])
    ours, namesake = replace(ours, history=()), make_case(SHOUT["broken.py"], None, None, id=ours.id)
    repair = store.repair(ours)
    assert repair and store.repair(namesake) is None
    sign(store, namesake)
    store.edit(WorkEdit(namesake, REPAIRS, added=["# its own"]))
    assert (store.items(REPAIRS, ours), store.items(REPAIRS, namesake)) == ([repair], ["# its own"])
