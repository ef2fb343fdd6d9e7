"""What the audit takes from the search for a repair, and from the fixtures that the reviewer adds."""

from dataclasses import replace

import pytest

from fmgui.audit import audit_case, with_answers
from fmgui.model.fixture import Call, Fixture
from fmgui.repair import find_candidates, run_candidate
from fmgui.running import verify_case
from tests.audit.samples import MATRICES, WINNER, WINNER_CONTRACT, audited, case_of, found
from tests.repair.helpers import withheld
from tests.support import make_case

FEE = "def solve(age):\n    if age < 10:\n        return 0\n    return age * 2\n"


@pytest.fixture(scope="module")
def searched(runner):
    """A case whose fixtures leave the ages from 6 to 9 open, run with its first suggested repair."""
    case = withheld(FEE, FEE.replace("< 10", "< 5"), None, [[1], [5], [10], [11], [14], [20]])
    run = verify_case(runner, case, all_variants=True)
    search = find_candidates(runner, run)
    return run_candidate(runner, run, search.candidates[0].repair), search


def answered(runner, case, audit, *added, confirmed=True):
    """The codes of the findings that are answered. Each of `added` is a fixture's argument and answer."""
    fixtures = tuple(Fixture("mine", Call((given,)), right, confirmed=confirmed) for given, right in added)
    marked = with_answers(runner, replace(case, added_fixtures=fixtures), audit)
    return [finding.code for finding in marked.findings if finding.answered]


def test_suggested_repairs_that_disagree_are_a_warning_until_a_fixture_decides(runner, searched):
    run, search = searched
    audit = audit_case(runner, run, search=search)
    [finding] = found(audit, "candidates-disagree")
    assert (finding.severity, finding.witness.call) == ("warning", search.undecided[0].call)
    assert not (finding.witness.has_expected or finding.witness.maybe_outside_contract)
    deciding = [(age, 0) for age in range(6, 10)]
    assert "candidates-disagree" in answered(runner, run.case, audit, *deciding)
    assert "candidates-disagree" not in answered(runner, run.case, audit, *deciding, confirmed=False)
    assert "candidates-disagree" not in answered(runner, run.case, audit, (30, 60))


def test_a_program_that_the_search_turned_down_is_a_wrong_version(runner, searched):
    run, search = searched
    first, other, *_ = search.candidates
    audit = audit_case(
        runner, run, search=replace(search, candidates=(first,), undecided=(), rejected=(other,))
    )
    [trial] = [trial for trial in audit.trials if trial.kind == "search"]
    assert other.edit in trial.name and 5 < trial.witness.call.args[0] < 10
    assert any(other.edit in finding.message for finding in found(audit, "wrong-solution-survives"))


def test_what_the_search_made_up_is_not_edited(runner, searched):
    run, search = searched
    plain, knowing = (
        {trial.name for trial in audit_case(runner, run, search=given).trials if trial.kind == "edit"}
        for given in (None, search)
    )
    assert knowing < plain
    assert all("age <" in name for name in plain - knowing)
    assert any("age * 2" in name for name in knowing)


def test_any_added_fixture_that_catches_the_version_answers_its_finding(runner):
    case = case_of("def solve(n):\n    return min(n, 50)\n", [(3,), (20,)])
    audit = audited(runner, case)
    assert audit.findings[0].witness.call.args == (51,)
    assert answered(runner, case, audit, (7, 7)) == []
    assert answered(runner, case, audit, (7, 8)) == []  # the repair misses it too
    assert "wrong-solution-survives" in answered(runner, case, audit, (900, 50))
    assert "wrong-solution-survives" in answered(runner, case, audit, (51, 51))


def test_an_added_fixture_answers_a_wrong_rule(runner):
    case = case_of(WINNER, MATRICES, WINNER_CONTRACT)
    audit = audited(runner, case)
    only_one_win = Fixture("mine", Call(([[0, 4, 4], [4, 0, 4], [4, 9, 0]],)), None)
    first = with_answers(runner, replace(case, added_fixtures=(only_one_win,)), audit).findings[0]
    assert "most wins, None if tied" in first.message and first.answered and not first.is_open


def test_an_added_fixture_that_tells_the_stages_apart_answers_that_they_are_alike(runner):
    case = make_case(attempt="def solve(n):\n    return min(n, 7)\n")
    audit = audited(runner, case)
    assert answered(runner, case, audit, (6, 6)) == []
    assert answered(runner, case, audit, (70, 70)) == ["stages-alike"]
