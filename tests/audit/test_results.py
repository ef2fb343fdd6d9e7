from dataclasses import replace

import pytest

from fmgui.casefiles import with_repair
from fmgui.model.case import Stage
from tests.audit.samples import WINNER, accusations, audited, found
from tests.support import ATTEMPT, BROKEN, CHECKS, make_case


def with_attempt(code, checks):
    """A case whose `attempt` has a harness of its own."""
    case = make_case(variants=(1,))
    attempt = make_case(attempt=code, checks=checks).sources[Stage.ATTEMPT]
    return replace(case, sources={**case.sources, Stage.ATTEMPT: attempt})


def test_a_sound_case_has_no_findings(runner):
    audit = audited(runner, make_case())
    assert (audit.findings, audit.complete) == ((), True)


def test_stages_that_never_differ_are_searched_for_a_difference(runner):
    [same] = audited(runner, make_case(attempt="def solve(n):\n    return n + 0\n")).findings
    assert (same.code, same.witness) == ("stages-alike", None)
    assert "No difference found in" in same.message
    [apart] = audited(runner, make_case(attempt="def solve(n):\n    return min(n, 7)\n")).findings
    assert (apart.witness.call.args, apart.witness.has_expected) == ((8,), False)


def test_labels_are_held_against_what_broken_does(runner):
    checks = "check('Control #1', solve(-1), 1)\ncheck('regression: up', solve(2), 2)\n"
    control, regression = audited(runner, make_case(checks=checks, variants=(1,))).findings
    assert (control.severity, regression.severity) == ("note", "note")
    assert (control.code, control.witness.call.args) == ("control-fails", (-1,))
    assert (regression.code, regression.witness.call.args) == ("regression-passes", (2,))


def test_a_label_about_control_is_no_control(runner):
    checks = "check('control codes', solve(-1), 1)\ncheck('controller', solve(-2), 2)\n"
    assert found(audited(runner, make_case(checks=checks, variants=(1,))), "control-fails") == []


def test_variants_that_add_no_input_are_named(runner):
    [finding] = audited(runner, make_case(checks=CHECKS.replace("N", "min(N, 3)"))).findings
    assert finding.code == "variants-redundant"
    assert finding.message.startswith("Variants 4, 5 add")


def test_scaled_matrices_are_the_same_input(runner):
    inputs = ["[[0, N], [0, 0]]", "[[0, N, N], [N, 0, N], [N + 1, N + 1, 0]]"]
    case = make_case(
        "def solve(m):\n    return 0\n",
        None,
        WINNER,
        f"check('a', solve({inputs[0]}), 0)\ncheck('b', solve({inputs[1]}), 2)\n",
        category="Voting",
    )
    [finding] = found(audited(runner, case), "variants-redundant")
    assert "win/tie/loss" in finding.message


@pytest.mark.parametrize(
    "checks",
    [
        CHECKS + "check('more', solve(7), 7)\n",
        CHECKS.splitlines(keepends=True)[0],
        CHECKS.replace("solve(-N), N", "solve(-N), 9"),
        CHECKS.replace("solve(-N)", "solve(-9)"),
    ],
)
def test_stages_with_other_fixtures_are_an_error(runner, checks):
    [finding] = found(audited(runner, with_attempt(ATTEMPT, checks)), "fixtures-differ")
    assert finding.severity == "error"


@pytest.mark.parametrize(
    ("code", "checks"),
    [
        ("import os\ndef solve(n):\n    return os._exit(3) if n < 0 else 0\n", CHECKS + "pass\n"),
        ("def solve(n):\n    return 1 // (n + 1)\n", CHECKS + "pass\n"),
        ("def solve(n:\n", CHECKS + "pass\n"),
        (ATTEMPT, CHECKS.replace("solve(N)", "-N")),
        (ATTEMPT, "".join(reversed(CHECKS.splitlines(keepends=True)))),
    ],
    ids=["dies", "raises", "does not compile", "input not captured", "another order"],
)
def test_fixtures_do_not_differ_for_want_of_results(runner, code, checks):
    assert accusations(audited(runner, with_attempt(code, checks))) == []


def test_an_input_made_from_an_answer_is_the_same_fixture(runner):
    case = make_case(checks="check('twice', solve(solve(-N)), solve(N))\n", variants=(1,))
    assert accusations(audited(runner, case)) == []


@pytest.mark.parametrize(
    ("value", "words"),
    [("os.urandom(8).hex()", "from one run to the next"), ("list(set('abcdefgh'))", "with the hash seed")],
)
def test_results_that_change_are_an_error(runner, value, words):
    code = f"import os\ndef solve(n):\n    return {value}\n"
    [finding] = found(audited(runner, make_case(code, variants=(1,))), "nondeterministic")
    assert words in finding.message
    first, second = finding.witness.answers.values()
    assert first != second
    [local] = found(audited(runner, with_repair(make_case(variants=(1,)), code)), "nondeterministic")
    assert "the local repair" in local.message


def test_a_set_is_the_same_in_any_order(runner):
    code = BROKEN.replace("return n", "return set('abcdefgh')")
    assert accusations(audited(runner, make_case(code, variants=(1,)))) == []
