import gzip
import json
import zipfile
from types import SimpleNamespace

import pytest

from fmgui.casefiles import load
from fmgui.casefiles.summary import content_key
from fmgui.catalog.query import Query, Verified
from fmgui.catalog.results import result_of
from fmgui.running import Cancelled, CancelToken, Runner, RunSettings, verify_case
from fmgui.workflows.batch import verify_all
from tests.catalog.helpers import ids, numbered, read, write_lines
from tests.support import BROKEN, make_record, write_record


def verify(library, snapshot, runner, text=""):
    outcome = verify_all(library, library.find(snapshot, Query(text)), runner, CancelToken(), lambda _: None)
    holding = len(ids(library, snapshot, verified=Verified.HOLDS))
    return SimpleNamespace(verified=outcome.done, holding=holding, problems=outcome.problems)


def save_run(library, snapshot, run, runner):
    library.results.save({content_key(run.case): result_of(run.case, run.verdict, runner)})
    library.results.confirm(snapshot, snapshot, library.store, CancelToken())


def test_results_are_real_and_remembered(library, later, runner, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", [*numbered(2), make_record(id="T-3", fixed=BROKEN)])
    outcome = verify(library, read(library, path)[0], runner)
    assert (outcome.verified, outcome.holding) == (3, 2)

    snapshot, _ = read(later, path)
    assert ids(later, snapshot, verified=Verified.HOLDS) == ["T-1", "T-2"]
    assert "fixed" in later.results.get(snapshot.by_id["T-3"]).reason
    assert verify(later, snapshot, runner).verified == 0
    with Runner(RunSettings(timeout=9)) as more_patient:
        assert verify(later, snapshot, more_patient).verified == 3


def test_it_starts_with_the_listed_cases_and_resumes_where_it_stopped(library, later, runner, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(9))
    snapshot, token = read(library, path)[0], CancelToken()
    with pytest.raises(Cancelled):
        listing = library.find(snapshot, Query("T-7"))
        verify_all(library, listing, runner, token, lambda progress: progress.left < 9 and token.cancel())
    snapshot, _ = read(later, path)
    assert ids(later, snapshot, verified=Verified.HOLDS) == ["T-7"]
    assert verify(later, snapshot, runner).verified == 8


def test_a_result_follows_a_case_that_moves(library, later, runner, tmp_path):
    path = write_record(tmp_path / "a.json")
    verify(library, read(library, path)[0], runner)
    snapshot, _ = read(later, path.rename(tmp_path / "b.json"))
    outcome = verify(later, snapshot, runner)
    assert (outcome.verified, outcome.holding) == (0, 1)


def with_wrong_hash(record):
    record["implementations"]["broken"]["sha256"] = "0" * 64
    return record


def with_wrong_recording(record):
    seen = {"check": "control up", "actual": 5, "expected": 5, "passed": True}
    return record | {"verification": {"broken": {"exit_code": 0, "observations": [seen]}}}


@pytest.mark.parametrize(
    "spoil", [with_wrong_hash, with_wrong_recording, lambda _: make_record(fixed=BROKEN)]
)
def test_a_verdict_is_never_reused_for_changed_content(library, later, runner, tmp_path, spoil):
    path = write_record(tmp_path / "a.json")
    assert verify(library, read(library, path)[0], runner).holding == 1
    path.write_text(json.dumps(spoil(make_record())))
    snapshot, _ = read(later, path)
    later.results.confirm(snapshot, snapshot, later.store, CancelToken())
    assert ids(later, snapshot, verified=Verified.NOT_YET) == ["T-1"]
    outcome = verify(later, snapshot, runner)
    assert (outcome.verified, outcome.holding) == (1, 0)


def test_the_open_cases_result_counts_only_while_its_file_still_says_the_same(library, runner, tmp_path):
    path = write_record(tmp_path / "a.json")
    snapshot, _ = read(library, path)
    run = verify_case(runner, load(snapshot.origin(snapshot.by_id["T-1"])))
    save_run(library, snapshot, run, runner)
    assert library.results.get(snapshot.by_id["T-1"]).holds

    path.write_text(json.dumps(with_wrong_recording(make_record())))
    snapshot, _ = read(library, path)
    save_run(library, snapshot, run, runner)
    assert ids(library, snapshot, verified=Verified.NOT_YET) == ["T-1"]


def test_a_run_on_all_variants_is_not_undone_by_one_on_its_own(library, runner, tmp_path):
    wrong_later = "def solve(n):\n    return min(abs(n), 3)\n"
    snapshot, _ = read(library, write_record(tmp_path / "a.json", fixed=wrong_later))
    run = verify_case(runner, load(snapshot.origin(snapshot.by_id["T-1"])), all_variants=True)
    verify_all(
        library,
        library.find(snapshot, Query()),
        runner,
        CancelToken(),
        lambda progress: not progress.left or save_run(library, snapshot, run, runner),
    )
    assert ids(library, snapshot, verified=Verified.FAILS) == ["T-1"]
    assert verify_case(runner, run.case).verdict.holds


def test_a_file_that_has_gone_does_not_stop_the_rest(library, runner, tmp_path):
    gone = write_record(tmp_path / "a.json")
    write_record(tmp_path / "b.json", id="T-2")
    snapshot, _ = read(library, tmp_path)
    gone.unlink()
    outcome = verify(library, snapshot, runner)
    assert (outcome.holding, [problem.path for problem in outcome.problems]) == (1, [str(gone)])


def as_gzip(path, records):
    path.write_bytes(gzip.compress(write_lines(path, records).read_bytes()))


def as_zip(path, records):
    with zipfile.ZipFile(path, "w") as archive:
        for record in records:
            archive.writestr(f"{record['id']}.json", json.dumps(record))


def as_array(path, records):
    path.write_text(json.dumps(records))


@pytest.mark.parametrize("write", [as_gzip, as_zip, as_array])
def test_a_packed_file_is_read_once_and_not_once_a_case(library, tmp_path, monkeypatch, write):
    write(tmp_path / "pack", numbered(30))
    snapshot, _ = read(library, tmp_path)
    wanted = list(snapshot)[5:]
    monkeypatch.setattr("fmgui.catalog.snapshot.load", pytest.fail)
    loaded = dict(snapshot.load_many(wanted, CancelToken()))
    assert [loaded[entry].id for entry in wanted] == [entry.id for entry in wanted]


def test_a_pass_on_one_variant_never_replaces_a_stored_failure_on_all(library, later, runner, tmp_path):
    path = write_record(tmp_path / "a.json", fixed="def solve(n):\n    return min(abs(n), 3)\n")
    snapshot, _ = read(library, path)
    case = load(snapshot.origin(snapshot.by_id["T-1"]))
    later.results.read()  # as a window that was open before the failure was stored
    save_run(library, snapshot, verify_case(runner, case, all_variants=True), runner)
    for window in (library, later):
        save_run(window, snapshot, verify_case(runner, case), runner)
        [stored] = window.catalog.results().values()
        assert not stored.holds and "In variants 4, 5" in stored.reason
    assert ids(library, snapshot, verified=Verified.FAILS) == ["T-1"]
