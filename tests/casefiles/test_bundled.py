import pytest

from fmgui.casefiles import discover
from fmgui.folders import CASES
from fmgui.model.case import CASE_STAGES
from fmgui.repair import with_candidate
from fmgui.running import verify_case
from tests.support import RECORDS, needs_shared, repaired_record

BUNDLED = list(discover([CASES]))
WITHOUT_REPAIR = ("FG-012", "FG-013", "FG-015")


@pytest.mark.parametrize("case", BUNDLED, ids=lambda case: case.id)
def test_every_bundled_case_is_described_and_holds(runner, case):
    has_repair = case.id not in WITHOUT_REPAIR
    assert (case.notices, case.runnable) == ((), CASE_STAGES if has_repair else CASE_STAGES[:2])
    assert all((case.title, case.contract, case.root_cause, case.failed_approach))
    assert bool(case.repair_text) == has_repair
    assert verify_case(runner, case, all_variants=True).verdict.holds


@pytest.mark.parametrize("name", WITHOUT_REPAIR)
def test_a_bundled_case_without_a_repair_gets_a_candidate(runner, name):
    (case,) = (case for case in BUNDLED if case.id == name)
    assert with_candidate(runner, verify_case(runner, case)).case.candidate


def test_the_first_case_is_first_in_every_order():
    assert min(BUNDLED, key=lambda case: case.id) is BUNDLED[0]
    assert min(BUNDLED, key=lambda case: (case.category, case.id)) is BUNDLED[0]
    assert BUNDLED[0].family == "point-in-polygon"


@needs_shared
def test_the_related_cases_carry_the_records_fixtures_and_give_their_results(runner):
    for record in discover([RECORDS]):
        (ours,) = (case for case in BUNDLED if case.related == record.id)
        results = (
            verify_case(runner, case, all_variants=True) for case in (repaired_record(record.id), ours)
        )
        for theirs, mine in zip(*(result.runs for result in results), strict=True):
            carried = [check for check in mine.checks if check.group == f"from {record.id}"]
            assert [(one.key, one.actual, one.outcome) for one in carried] == [
                (one.key, one.actual, one.outcome) for one in theirs.checks
            ]
