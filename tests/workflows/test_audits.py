import json
import os
import pickle
import zlib
from collections import deque
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from fmgui.casefiles import from_text, with_repair
from fmgui.catalog import results
from fmgui.catalog.pickling import from_bytes, to_bytes
from fmgui.catalog.query import NOT_AUDITED, Query, Verified
from fmgui.catalog.siblings import Siblings
from fmgui.model.case import Origin, Stage
from fmgui.model.findings import Witness
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.model.values import Opaque, instance_type
from fmgui.reviews.work import REPAIRS, WorkEdit
from fmgui.running import Cancelled, CancelToken, verify_case
from fmgui.workflows import audits
from fmgui.workflows.audit_many import audit_many
from fmgui.workflows.audits import AuditOptions, StoredAudits
from fmgui.workflows.batch import audit_all
from tests.catalog.helpers import ids, needing_a_sibling, read, variants, write_lines
from tests.support import BROKEN, FIXED, make_case, make_record

# One edit from its repair, which is withheld.
OFF_BY_ONE = {
    "broken": "def solve(n):\n    return n if n > 0 else 1 - n\n",
    "attempt": "def solve(n):\n    return n if n > 0 else 2 - n\n",
    "fixed": None,
}


@pytest.fixture
def calls(monkeypatch):
    """The id of each case that is really searched, and of each that is really audited."""
    made = {"find_candidates": [], "audit_case": []}
    for name, seen in made.items():

        def counting(runner, run, *args, real=getattr(audits, name), seen=seen, **options):  # noqa: B008
            seen.append(run.case.id)
            return real(runner, run, *args, **options)

        monkeypatch.setattr(audits, name, counting)
    return made


def audit(library, path, runner, report=lambda _: None, token=None):
    snapshot, _ = read(library, path)
    return snapshot, audit_all(
        library, library.find(snapshot, Query()), runner, token or CancelToken(), report
    )


def test_variants_share_one_search_and_one_audit_but_each_has_its_own_verdict(
    library, later, runner, tmp_path, calls
):
    records = variants(5, **OFF_BY_ONE)
    records[3]["implementations"]["broken"]["sha256"] = "0" * 64
    path = write_lines(tmp_path / "all.jsonl", records)
    snapshot, outcome = audit(library, path, runner)
    assert (outcome.done, calls) == (5, {"find_candidates": ["T-1"], "audit_case": ["T-1"]})
    assert ids(library, snapshot, verified=Verified.FAILS) == ["T-4"]
    assert ids(library, snapshot, finding=NOT_AUDITED) == []
    assert audit(later, path, runner)[1].done == 0

    case = snapshot.load(snapshot.by_id["T-3"])
    run, found = StoredAudits(later.catalog, runner).audit(verify_case(runner, case, all_variants=True))
    assert (found.complete, len(calls["audit_case"]), len(calls["find_candidates"])) == (True, 1, 1)
    assert run.case.lineup[Stage.FIXED].origin is Origin.CANDIDATE
    assert [each.checks[0].actual for each in run.of(Stage.FIXED)] == [1, 2, 3, 4, 5]


def test_each_variant_gets_the_verdict_that_it_would_get_alone(library, runner):
    def recorded(actual):
        seen = [{"check": "negative", "actual": actual, "expected": 3, "passed": False}]
        return {"broken": {"exit_code": 1, "observations": seen}}

    # The attempt passes where N is 3.
    records = variants(3, attempt="def solve(n):\n    return 3\n", checks="check('negative', solve(-N), N)\n")
    records[0]["verification"] = recorded(99)
    cases = [from_text(json.dumps(record), "pasted")[0] for record in records]
    verdicts = [done.verdict for done in audit_many(StoredAudits(library.catalog, runner), cases)]
    assert verdicts == [verify_case(runner, case, all_variants=True).verdict for case in cases]
    assert ["replay" in " ".join(each.reasons) for each in verdicts] == [True, False, False]
    assert all("In variant 3" in " ".join(each.reasons) for each in verdicts)


def test_a_resumed_audit_runs_no_case_code(library, runner, monkeypatch):
    cases = [from_text(json.dumps(record), "pasted")[0] for record in variants(2, **OFF_BY_ONE)]

    def audited():
        return list(audit_many(StoredAudits(library.catalog, runner), cases))

    first = audited()
    for name in ("run_stage", "run_job", "call"):
        monkeypatch.setattr(runner, name, None)
    assert audited() == first


def test_audit_all_tries_the_repair_that_a_sibling_publishes(library, runner, tmp_path):
    snapshot, _ = audit(library, write_lines(tmp_path / "all.jsonl", needing_a_sibling()), runner)
    case = snapshot.load(snapshot.by_id["T-1"])
    candidate, found = StoredAudits(library.catalog, runner, siblings_of=Siblings(snapshot).of).find(case)
    assert "the repair that S-1 publishes" in candidate.source.note
    assert found.reference is Origin.CANDIDATE
    assert StoredAudits(library.catalog, runner).find(case) is None


def test_a_stopped_run_resumes_without_auditing_a_finished_case_again(
    library, later, runner, tmp_path, calls
):
    records = [make_record(id=f"T-{n}", contract=f"Return the distance from zero ({n}).") for n in range(3)]
    path, token = write_lines(tmp_path / "all.jsonl", records), CancelToken()
    with pytest.raises(Cancelled):
        audit(library, path, runner, lambda progress: progress.left < 3 and token.cancel(), token)
    calls["audit_case"].clear()
    snapshot, outcome = audit(later, path, runner)
    assert outcome.done < 3
    assert "T-0" not in calls["audit_case"]
    assert ids(later, snapshot, finding=NOT_AUDITED) == []


def test_a_stored_audit_is_the_same_and_is_found_only_for_what_it_was_made_of(library, runner, monkeypatch):
    case, stored = make_case(), StoredAudits(library.catalog, runner)
    _, made = stored.audit(verify_case(runner, case, all_variants=True))
    assert made.trials
    assert StoredAudits(library.catalog, runner).find(case) == (None, made)
    for changed in (make_case(contract="Other."), make_case(attempt=BROKEN), with_repair(case, FIXED)):
        assert stored.find(changed) is None
    for options in (AuditOptions(seed=1), AuditOptions(oracle=False)):
        assert StoredAudits(library.catalog, runner, options).find(case) is None
    assert StoredAudits(library.catalog, runner, reuse=False).find(case) is None
    monkeypatch.setattr(audits, "release_digest", lambda: "another")
    assert StoredAudits(library.catalog, runner).find(case) is None


@pytest.mark.parametrize("change", ["nothing but the file", "case", "local repair", "fmgui"])
def test_listed_findings_lapse(library, later, store, runner, tmp_path, monkeypatch, change):
    path = write_lines(tmp_path / "all.jsonl", [make_record()])
    snapshot, _ = audit(library, path, runner)
    if change == "local repair":
        store.edit(WorkEdit(snapshot.load(snapshot.by_id["T-1"]), REPAIRS, added=[FIXED]))
    elif change == "fmgui":
        monkeypatch.setattr(results, "release_digest", lambda: "another")
    else:
        path.write_text(
            json.dumps(make_record(attempt=BROKEN) if change == "case" else make_record(), indent=1)
        )
    snapshot, _ = read(later, path)
    later.results.confirm(snapshot, snapshot, store, CancelToken())
    assert ids(later, snapshot, finding=NOT_AUDITED) == ([] if change == "nothing but the file" else ["T-1"])


def test_a_fault_in_one_audit_does_not_stop_the_rest(library, runner, tmp_path, monkeypatch):
    def faulty(runner, run, *args, real=audits.audit_case, **options):
        return 1 / 0 if run.case.id == "T-1" else real(runner, run, *args, **options)

    monkeypatch.setattr(audits, "audit_case", faulty)
    path = write_lines(tmp_path / "all.jsonl", [make_record(), make_record(id="T-2", contract="Other.")])
    snapshot, outcome = audit(library, path, runner)
    assert ids(library, snapshot, finding=NOT_AUDITED) == ["T-1"]
    assert "a fault in fmgui" in outcome.problems[0].cause


def test_a_witness_keeps_values_of_every_kind():
    span = instance_type("Span")({"start": date(2020, 2, 29), "parts": deque([Fraction(1, 3)])})
    values = [span, {instance_type("Pair", ("a", "b"))((1, 2j))}, Opaque("lock", "<lock>")]
    witness = Witness(Call(tuple(values)), Decimal("1.10"), {"broken": Answer(values)})
    kept = from_bytes(to_bytes(witness))
    assert (kept, repr(kept)) == (witness, repr(witness))


def test_a_stored_audit_cannot_run_code(library, runner, tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    case, stored = make_case(), StoredAudits(library.catalog, runner)
    library.catalog.store(stored._audit_key(case, None, None), zlib.compress(pickle.dumps(Planted())))
    assert stored.find(case) is None
    assert not (tmp_path / "ran").exists()
