import shutil

import pytest

from fmgui.audit import audit_case
from fmgui.casefiles import with_repair
from fmgui.running import Cancelled, CancelToken, Runner, RunSettings, verify_case
from tests.audit.samples import MATRICES, WINNER, WINNER_CONTRACT, accusations, audited, case_of, found
from tests.support import make_case

FEE = "def solve(age):\n    return 5 if age < 18 else 9\n"
AGES = [(4,), (40,)]


def trial_named(audit, words):
    return next(trial for trial in audit.trials if words in trial.name)


def test_a_version_that_still_passes_is_named_with_a_witness_and_a_fixture_that_catches_it(runner):
    audit = audited(runner, case_of(FEE, AGES))
    finding, rest = audit.findings
    assert finding.message.startswith("If you change `<` to `<=` in `age < 18`")
    assert (finding.witness.call.args, finding.witness.expected) == ((18,), 9)
    assert not finding.witness.maybe_outside_contract
    assert [other.witness.call.args for other in finding.alike] == [(18,)]
    assert (finding.severity, rest.severity, rest.witness.call.args) == ("warning", "note", (17,))
    assert trial_named(audit, "`5` to `6`").killed_by == ("f0",)
    assert trial_named(audit, "`<` to `>`").killed_by == ("f0", "f1")
    assert [fixture.label for fixture in audit.proposals] == ["18", "17"]
    assert audited(runner, case_of(FEE, AGES + [each.call.args for each in audit.proposals])).findings == ()


def test_a_far_fetched_slip_is_a_warning_only_for_want_of_a_likelier_one(runner):
    [alone] = audited(runner, case_of(FEE, [*AGES, (18,)])).findings
    assert (alone.severity, alone.witness.call.args) == ("warning", (17,))
    code = "def solve(age, days):\n    fee = 5 if age < 18 else 9\n    return fee if days > 300 else 0\n"
    likely, minor = audited(runner, case_of(code, [(4, 400), (18, 900), (70, 301), (9, 2)])).findings
    assert (likely.severity, minor.severity) == ("warning", "note")


def test_an_input_unlike_the_fixtures_grounds_no_warning(runner):
    code = "def solve(xs):\n    return [abs(x) for x in xs]\n"
    [note] = audited(runner, case_of(code, [([1, 5, 2],), ([0, 3],), ([],)])).findings
    assert (note.severity, note.witness.maybe_outside_contract) == ("note", True)
    assert "is negative" in note.message


def test_a_survivor_with_no_witness_is_not_called_wrong(runner):
    audit = audited(runner, case_of("def solve(n):\n    return n if n > 0 else -n\n", [(3,), (-3,), (1,)]))
    trial = trial_named(audit, "`>` to `>=`")
    assert audit.findings == ()
    assert trial.searched > 20
    assert trial.fate == f"no difference found in {trial.searched} inputs"


def test_a_mutant_that_loops_is_killed_by_its_step_budget(runner):
    code = "def solve(n):\n    while n > 1:\n        n -= 2\n    return n\n"
    audit = audited(runner, case_of(code, [(0,), (7,), (2,)]))
    assert trial_named(audit, "`n -= 2` left out").killed_by == ("f1",)


def test_costly_code_gets_the_steps_that_it_needs(runner):
    code = "def solve(n):\n    return sum(1 for _ in range(n))\n"
    assert trial_named(audited(runner, case_of(code, [(9000,), (2,)])), "`1` to `2`").killed_by


def test_the_same_seed_gives_the_same_audit(runner):
    case = case_of(WINNER, MATRICES, WINNER_CONTRACT)
    first = audited(runner, case, seed=7)
    assert first.findings and first.seed == 7
    assert audited(runner, case, seed=7) == first


def test_with_no_repair_the_rules_are_held_against_the_oracle(runner):
    audit = audited(runner, case_of(WINNER, MATRICES, WINNER_CONTRACT, published=False))
    lead = audit.findings[0]
    assert "most wins, None if tied" in lead.message
    assert lead.witness.confirmed and not lead.witness.maybe_outside_contract
    assert all(trial.line is None for trial in audit.trials)
    assert any("there is no repair" in sentence for sentence in audit.not_checked)


def test_a_local_repair_is_mutated_once_it_passes(runner):
    case = case_of(FEE, AGES, published=False)
    assert "where the local repair gives" in audited(runner, with_repair(case, FEE)).findings[0].message
    for code, why in (
        ("def solve(age):\n    return 5\n", "misses 1 fixture"),
        ("def solve(", "local repair"),
    ):
        audit = audited(runner, with_repair(case, code))
        assert (audit.trials, accusations(audit)) == ((), [])
        assert any(why in sentence for sentence in audit.not_checked)


@pytest.mark.parametrize(
    ("checks", "why"),
    [
        (
            "check('a', str(solve(4)), '5')\ncheck('b', solve(20), 9)\n",
            "does not give what its harness reports",
        ),
        ("check('a', solve(4), 5)\ncheck('b', 9, 9)\n", "cannot be run without the harness"),
    ],
)
def test_direct_calls_are_not_trusted_where_the_harness_does_more(runner, checks, why):
    audit = audited(runner, make_case(fixed=FEE, checks=checks, variants=(1,)))
    assert (audit.findings, audit.trials) == ((), ())
    assert any(why in sentence for sentence in audit.not_checked)


def test_a_step_that_the_harness_takes_for_every_check_is_taken_for_new_inputs_too(runner):
    audit = audited(runner, make_case(fixed=FEE, checks="check('a', str(solve(4)), '5')\n", variants=(1,)))
    witness = audit.findings[0].witness
    assert (witness.call.args, witness.expected) == ((18,), "9")


def test_an_exception_that_the_harness_catches_kills_mutants_too(runner):
    code = "def solve(n):\n    if n < 0:\n        raise ValueError(n)\n    return n\n"
    checks = (
        "def tried(n):\n    try:\n        return solve(n)\n    except ValueError:\n        return 'refused'\n"
        "check('low', tried(-1), 'refused')\ncheck('zero', tried(0), 0)\n"
    )
    audit = audited(runner, make_case(fixed=code, checks=checks, variants=(1,)))
    assert found(audit, "wrong-solution-survives") == []
    assert trial_named(audit, "`<` to `>`").killed_by == ("low",)


def test_a_difference_that_needs_earlier_calls_is_no_witness(runner):
    code = "seen = []\ndef solve(n):\n    seen.append(n)\n    return n if len(seen) < 9 else n + 1\n"
    audit = audited(runner, case_of(code, [(3,), (50,)]))
    assert audit.findings == ()
    assert not trial_named(audit, "`+` to `-`").killed_by


def test_with_no_oracle_a_survivor_only_differs_and_the_reviewer_is_asked(runner):
    code = "def solve(xs, limit):\n    return any(x > limit for x in xs)\n"
    audit = audited(runner, case_of(code, [([1, 2], 5), ([1, 2, 9], 3), ([4, 4], 1), ([], 2)]))
    [finding] = audit.findings
    assert "`>` to `>=`" in finding.message and "Which is right?" in finding.message
    assert "wrong" not in finding.message + trial_named(audit, "`>` to `>=`").fate
    assert [each.confirmed for each in (finding.witness, *audit.proposals)] == [False, False]


def test_findings_arrive_before_the_end_and_the_audit_can_be_stopped(runner):
    run = verify_case(runner, make_case(attempt="def solve(n):\n    return n\n"), all_variants=True)
    token, seen = CancelToken(), []
    with pytest.raises(Cancelled):
        audit_case(runner, run, token, progress=lambda audit: (seen.append(audit), token.cancel()))
    [partial] = seen
    assert ([finding.code for finding in partial.findings], partial.complete) == (["stages-alike"], False)


def test_mutants_are_made_by_the_interpreter_that_runs_the_case():
    if not (python := shutil.which("python3.14")):
        pytest.skip("needs python3.14")
    code = FEE.replace("solve(", "solve[T](")
    case = make_case(fixed=code, checks="check('a', solve(4), 5)\ncheck('b', solve(40), 9)\n", variants=(1,))
    with Runner(RunSettings(python=python)) as runner:
        assert trial_named(audited(runner, case), "`<` to `<=`").witness.call.args == (18,)
