import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from fmgui.casefiles import LoadError, discover, load, to_record
from fmgui.casefiles.summary import content_key
from fmgui.catalog.indexing import index
from fmgui.catalog.scan import is_small
from fmgui.folders import CASES
from fmgui.running import Cancelled, CancelToken
from tests.catalog.helpers import LARGE, ids, numbered, read, reports_of, write_lines
from tests.support import RECORDS, make_record, needs_shared, write_record


@pytest.fixture
def children(monkeypatch):
    """Every process that is started from here on."""
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    return started


def test_only_changed_files_are_read_again(library, later, tmp_path):
    for number in range(1, 5):
        write_record(tmp_path / f"{number}.json", id=f"T-{number}")
    assert read(library, tmp_path)[1].read == 4
    assert read(later, tmp_path)[1].read == 0

    (tmp_path / "1.json").unlink()
    write_record(tmp_path / "2.json", id="T-2", title="Renamed")
    write_record(tmp_path / "5.json", id="T-5")
    snapshot, report = read(later, tmp_path)
    assert report.read == 2
    assert ids(later, snapshot) == ["T-2", "T-3", "T-4", "T-5"]
    assert ids(later, snapshot, "renamed") == ["T-2"]
    assert not snapshot.conflicts
    assert later.catalog.search("") == {entry.number for entry in snapshot}, (
        "nothing is left of what has gone"
    )


def test_a_first_reading_lists_what_the_catalog_then_holds(library, tmp_path):
    write_lines(tmp_path / "b.jsonl", numbered(LARGE)[::-1])
    write_lines(tmp_path / "a.jsonl", [*numbered(12, title="Other"), make_record(id="é-1")])
    listed = reports_of(library, tmp_path)[-1].entries
    assert len(listed) == LARGE + 13
    assert listed == library.catalog.entries([tmp_path])


@pytest.mark.parametrize("odd", [float("nan"), float("inf"), 10**30, "\ud800"], ids=ascii)
def test_a_record_with_a_value_beyond_strict_json_is_listed_and_loads_exactly(library, tmp_path, odd):
    path = write_lines(tmp_path / "all.jsonl", numbered(3, provenance={"odd": odd}))
    snapshot, _ = read(library, path)
    assert [repr(snapshot.load(entry).provenance["odd"]) for entry in snapshot] == [repr(odd)] * 3


def test_a_file_whose_id_has_a_nul_can_be_read_twice(library, tmp_path):
    for title in ("first", "second"):
        write_lines(tmp_path / "all.jsonl", [make_record(id="A\0B"), make_record(title=title)])
        assert len(read(library, tmp_path)[0]) == 2


def test_an_edit_that_keeps_size_and_modification_time_is_seen(library, tmp_path):
    path = write_record(tmp_path / "a.json", title="aaaa")
    read(library, path)
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        write_record(path, title="bbbb")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ids(library, read(library, path)[0], "bbbb") == ["T-1"]


def test_a_file_that_shrinks_loses_its_last_cases(library, later, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(4))
    read(library, path)
    write_lines(path, numbered(2))
    read(library, path)
    assert ids(later, read(later, path)[0]) == ["T-1", "T-2"]


def test_a_case_folder_is_read_again_when_one_of_its_files_changes(library, tmp_path):
    folder = shutil.copytree(min(CASES.glob("*/broken.py")).parent, tmp_path / "case")
    before, report = read(library, folder / "broken.py")
    assert (len(before), report.problems) == (1, [])
    assert read(library, folder)[1].read == 0
    with (folder / "broken.py").open("a") as file:
        file.write("unused = 1\n")
    after, _ = read(library, folder)
    assert len(after) == 1
    assert after.by_key.keys() != before.by_key.keys()


@pytest.mark.parametrize("named", [".", "broken.py"])
def test_bare_programs_beside_their_record_are_listed_as_it_and_load(library, tmp_path, named):
    write_record(tmp_path / "record.json")
    for stage, fields in make_record()["implementations"].items():
        (tmp_path / f"{stage}.py").write_text(fields["source"])
    snapshot, _ = read(library, tmp_path / named)
    assert [snapshot.load(entry).id for entry in snapshot] == ["T-1"]


def test_a_folder_does_not_take_in_one_whose_name_begins_like_it(library, tmp_path):
    for name in ("set", "set-2"):
        (tmp_path / name).mkdir()
        write_record(tmp_path / name / "a.json", id=name)
    read(library, tmp_path)
    assert ids(library, read(library, tmp_path / "set")[0]) == ["set"]
    assert read(library, tmp_path)[1].read == 0


def test_problems_name_their_place_are_remembered_and_end_when_mended(library, later, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(3))
    path.write_text(path.read_text().replace('"T-2",', '"T-2",,'))
    for each in (library, later):
        snapshot, report = read(each, tmp_path)
        assert ids(each, snapshot) == ["T-1", "T-3"]
        assert [problem.path for problem in report.problems] == [f"{path}:2"]
    write_lines(path, numbered(3))
    assert read(library, tmp_path)[1].problems == []


def test_a_file_that_is_no_case_is_a_problem_only_when_named(library, tmp_path):
    write_record(tmp_path / "a.json")
    notes = tmp_path / "notes.txt"
    notes.write_text("milk, eggs")
    for _ in range(2):
        assert read(library, tmp_path)[1].problems == []
        assert [problem.path for problem in read(library, notes)[1].problems] == [str(notes)]


def test_an_empty_folder_and_a_missing_file_each_get_one_message(library, tmp_path):
    (tmp_path / "empty").mkdir()
    _, report = read(library, tmp_path / "empty", tmp_path / "missing.json")
    assert {problem.path: problem.cause for problem in report.problems} == {
        str(tmp_path / "empty"): "there is no case in this folder",
        str(tmp_path / "missing.json"): "no such file or directory",
    }


def test_one_case_twice_is_one_entry_and_two_contents_are_both_flagged(library, tmp_path):
    write_record(tmp_path / "a.json")
    (tmp_path / "b.json").write_text(json.dumps(make_record(), indent=2))
    write_record(tmp_path / "c.json", id="T-2")
    write_record(tmp_path / "d.json", id="T-2", contract="Something else.")
    snapshot, _ = read(library, tmp_path, tmp_path / "a.json")
    assert ids(library, snapshot) == ["T-1", "T-2", "T-2"]
    assert snapshot.conflicts == {"T-2"}


def test_copies_that_differ_only_in_a_recorded_value_are_both_flagged(library, tmp_path):
    for actual in (1, 2):
        seen = {"check": "a", "actual": actual, "expected": 0, "passed": False}
        write_record(tmp_path / f"{actual}.json", verification={"broken": {"observations": [seen]}})
    snapshot, _ = read(library, tmp_path)
    assert (ids(library, snapshot), snapshot.conflicts) == (["T-1", "T-1"], {"T-1"})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_and_text_come_back_and_load(library, later, tmp_path):
    write_record(tmp_path / os.fsdecode(b"caf\xe9 %_'.json"), id="T-\ud800", title="nul \0 here")
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        archive.writestr("née/b.json", json.dumps(make_record(id="T-2")))
    read(library, tmp_path)
    snapshot, report = read(later, tmp_path)
    assert (report.read, report.problems, len(snapshot)) == (0, [], 2)
    assert all(content_key(snapshot.load(entry)) == entry.key for entry in snapshot)


@needs_shared
def test_a_page_and_its_record_are_one_entry_that_knows_its_family(library, tmp_path):
    page = shutil.copy(RECORDS / "FA-70401.txt", tmp_path / "a.txt")
    (case,) = discover([page])
    (tmp_path / "b.json").write_text(json.dumps(to_record(case) | {"family": "rays"}))
    snapshot, _ = read(library, tmp_path)
    assert [entry.family for entry in snapshot] == ["rays"]


def test_a_small_set_starts_no_process(library, children):
    assert len(read(library, CASES)[0]) == len(list(discover([CASES])))
    assert not children


def test_a_large_file_is_read_by_children_and_shows_rows_before_its_end(library, later, tmp_path, children):
    path = write_lines(tmp_path / "all.jsonl", numbered(LARGE))
    assert not is_small([path])
    reports = reports_of(library, path)
    assert 0 < len(reports[0].entries) < len(reports[-1].entries) == LARGE
    assert [report.fraction for report in reports] == sorted(report.fraction for report in reports)
    assert [child.poll() is None for child in children] == [False, False]

    again = reports_of(later, path)
    assert (len(again[0].entries), again[-1].read) == (LARGE, 0)
    snapshot = later.snapshot(again[0].entries)
    assert load(snapshot.origin(snapshot.by_id["T-777"])).id == "T-777"


def test_cancelling_ends_the_child_and_the_next_index_finishes_the_work(library, tmp_path, children):
    for record in numbered(LARGE):
        (tmp_path / f"{record['id']}.json").write_text(json.dumps(record))
    token = CancelToken()
    reports = index(library.catalog, [tmp_path], token)
    first = next(reports)
    token.cancel()
    with pytest.raises(Cancelled):
        next(reports)
    assert [child.poll() is None for child in children] == [False, False]
    snapshot, report = read(library, tmp_path)
    assert len(snapshot) == LARGE
    assert report.read == LARGE - first.read


def test_readers_that_share_a_folder_miss_no_change(library, later, tmp_path):
    for record in numbered(400):
        (tmp_path / f"{record['id']}.json").write_text(json.dumps(record))
    assert read(library, tmp_path)[1].read == 400
    for number in range(1, 21):
        (tmp_path / f"T-{number}.json").unlink()
        write_record(tmp_path / f"T-{number + 20}.json", id=f"T-{number + 20}", title="Renamed")
    snapshot, report = read(later, tmp_path)
    assert (len(snapshot), report.read, len(ids(later, snapshot, "renamed"))) == (380, 20, 20)


def test_a_reader_that_dies_is_reported_and_its_file_is_not_taken_for_read(library, tmp_path, children):
    path = write_lines(tmp_path / "all.jsonl", numbered(4 * LARGE))  # more than fits in the pipe
    reports = index(library.catalog, [path], CancelToken())
    next(reports)
    children[0].kill()
    *_, last = reports
    assert "ended early" in last.problems[0].cause
    assert len(read(library, path)[0]) == 4 * LARGE


def test_the_reader_imports_nothing_from_the_folder_that_it_is_run_in(library, tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit('a download was run')")
    monkeypatch.chdir(tmp_path)
    path = write_lines(tmp_path / "all.jsonl", numbered(LARGE))
    assert read(library, path)[1].problems == []


def test_two_windows_index_the_same_file_at_once(library, later, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(LARGE))
    with ThreadPoolExecutor() as threads:
        one, other = (snapshot for snapshot, _ in threads.map(read, (library, later), (path, path)))
    assert len(one) == len(other) == len(library.catalog.entries([path])) == LARGE
    assert ids(library, one, "T-1200") == ids(later, other, "T-1200") == ["T-1200"]


def test_two_readers_of_one_file_give_what_one_does(library, children, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(LARGE))
    assert len(read(library, path)[0]) == LARGE
    assert len(children) == 2

    lines = path.read_text().splitlines(keepends=True)[: LARGE - 20]
    lines[9], lines[69], lines[119], lines[199] = "[1]\n", lines[69][:400] + "\n", "{}\n", "\n"
    path.write_text("".join(lines))
    snapshot, report = read(library, path)
    alone = list(discover([path]))
    assert [entry.id for entry in snapshot] == [item.id for item in alone if not isinstance(item, LoadError)]
    assert list(map(str, report.problems)) == [str(item) for item in alone if isinstance(item, LoadError)]
    assert len(report.problems) == 3
    assert snapshot.load(snapshot.by_id["T-777"]).id == "T-777"
    assert read(library, path)[1].read == 0
