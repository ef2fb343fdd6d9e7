import pytest

from fmgui.audit import SuppliedCode
from fmgui.audit.problems.contract import NumberBound, stated_bound
from fmgui.casefiles import with_repair
from fmgui.inputs import largest_number
from fmgui.model.findings import Severity
from fmgui.model.fixture import Call
from tests.audit.samples import (
    CONNECTED,
    FACES,
    FACES_CONTRACT,
    GRAPHS,
    IN_FLOATS,
    LOCATE,
    LOCATE_CONTRACT,
    MATRICES,
    MOST_WINS,
    OFF_EDGE,
    POINTS,
    UNTIED,
    WINNER,
    WINNER_CONTRACT,
    accusations,
    audited,
    case_of,
    consulted,
    found,
)
from tests.support import make_case

EDGE_IS_IN = LOCATE.replace("'edge'", "'in'")
EDGE_IS_FALSE = LOCATE.replace("'edge'", "False").replace("'in'", "True").replace("'out'", "False")
HALF_OPEN = LOCATE.replace("return None", "pass")
NAMES_HOLES = LOCATE.replace("else 'out'", "else 'hole' if places[0] else 'out'")
WEAK = WINNER.replace("] > m[", "] >= m[")
TRANSPOSED = WINNER.replace("] > m[", "] < m[")
BY_TWO = WINNER.replace("> m[j][i]", "> m[j][i] + 1")
OUTER = FACES.replace("E - V + C]", "E - V + C + 1]")
OUTER_EACH = FACES.replace("E - V + C]", "E - V + 2 * C]")
NO_LOOPS = FACES.replace("for arc in arcs}", "for arc in arcs if arc[1] != arc[2]}")

# Each has the usual contract's words, the hardest test, unless only its own words can tell it apart.
LOOK_ALIKES = {
    "boundary is inside": (EDGE_IS_IN, POINTS, LOCATE_CONTRACT),
    "boundary is inside, never tested": (EDGE_IS_IN, OFF_EDGE, LOCATE_CONTRACT),
    "boundary is inside, tested once": (EDGE_IS_IN, POINTS[:-2], LOCATE_CONTRACT),
    "strictly inside": (EDGE_IS_FALSE, POINTS, LOCATE_CONTRACT),
    "half-open edges": (HALF_OPEN, POINTS, LOCATE_CONTRACT),
    "half-open edges, never tested": (HALF_OPEN, OFF_EDGE, LOCATE_CONTRACT),
    "a word for holes": (NAMES_HOLES, POINTS, LOCATE_CONTRACT),
    "weak winners": (WEAK, MATRICES, WINNER_CONTRACT),
    "weak winners, tested once": (WEAK, MATRICES[:-1], WINNER_CONTRACT),
    "weak winners, never tested": (WEAK, UNTIED, WINNER_CONTRACT),
    "a margin, never tested": (BY_TWO, UNTIED, "Return who beats every other by at least two votes."),
    "most wins": (MOST_WINS, MATRICES, "Return the one with the most wins, who need not beat every other."),
    "most wins, no contract": (MOST_WINS, MATRICES, ""),
    "rows hold losses": (TRANSPOSED, [*MATRICES, ([[0]],), ([[0] * 3] * 3,)], WINNER_CONTRACT),
    "the outer face": (OUTER, GRAPHS, FACES_CONTRACT),
    "an outer face each": (OUTER_EACH, GRAPHS, FACES_CONTRACT),
    "an outer face each, never tested": (OUTER_EACH, CONNECTED, FACES_CONTRACT),
    "loops left out, never tested": (NO_LOOPS, GRAPHS, FACES_CONTRACT),
}


@pytest.mark.parametrize("name", LOOK_ALIKES)
@pytest.mark.parametrize("published", [True, False], ids=["repaired", "unrepaired"])
def test_a_look_alike_is_not_accused(runner, name, published):
    audit = consulted(runner, case_of(*LOOK_ALIKES[name], published=published))
    assert audit.oracle is not None
    assert accusations(audit) == []


SWAPPED = LOCATE.replace("solve(point, rings)", "solve(rings, point)")
PACKED = LOCATE.replace("solve(point, rings):", "solve(q):\n    point, rings = q['at'], q['shape']")
NUMBERED = WINNER.replace("return i", "return i + 1").replace("return None", "return 0")
NAMED = FACES.replace("[V, E, C, E - V + C]", "dict(faces=E - V + C, parts=C)")
FORMS = {
    "plain": (LOCATE, POINTS, LOCATE_CONTRACT, {}),
    "other order": (SWAPPED, [args[::-1] for args in POINTS], LOCATE_CONTRACT, {}),
    "keywords": (LOCATE, POINTS, LOCATE_CONTRACT, {"call": "solve(rings={0[1]}, point=tuple({0[0]}))"}),
    "a dict": (PACKED, POINTS, LOCATE_CONTRACT, {"call": "solve(dict(at={0[0]}, shape={0[1]}))"}),
    "boundary is inside": (EDGE_IS_IN, POINTS, "", {}),
    "winner": (WINNER, MATRICES, WINNER_CONTRACT, {}),
    "winner, no repair": (WINNER, MATRICES, WINNER_CONTRACT, {"published": False}),
    "winner from 1": (NUMBERED, MATRICES, WINNER_CONTRACT, {}),
    "weak winners": (WEAK, MATRICES, "Return the first weak Condorcet winner.", {}),
    "faces": (FACES, GRAPHS, FACES_CONTRACT, {}),
    "faces, no repair": (FACES, GRAPHS, FACES_CONTRACT, {"published": False}),
    "faces by name": (NAMED, GRAPHS, FACES_CONTRACT, {}),
    "the outer face": (OUTER, GRAPHS, FACES_CONTRACT, {}),
}


@pytest.mark.parametrize("name", FORMS)
def test_one_wrong_expected_value_among_right_ones_is_disputed(runner, name):
    code, inputs, contract, options = FORMS[name]
    scope = {}
    exec(code, scope)
    right, *others = (eval(options.get("call", "solve(*{!r})").format(args), scope) for args in inputs)
    wrong = next(value for value in others if value != right)
    audit = consulted(runner, case_of(code, inputs, contract, wrong={0: wrong}, **options))
    [finding] = audit.findings
    assert (finding.code, finding.severity, finding.alike) == ("expected-disputed", Severity.ERROR, ())
    assert finding.message.startswith("f0 expects")
    assert finding.witness.expected == right


def test_the_audit_says_where_the_oracle_does_not_speak(runner):
    audit = consulted(runner, case_of(WEAK, UNTIED, WINNER_CONTRACT))
    assert audit.oracle.applied
    assert any("unbeaten but tied" in sentence for sentence in audit.not_checked)


def test_a_wrong_repair_is_refuted_in_the_name_of_its_author(runner):
    published = case_of(MOST_WINS, MATRICES, WINNER_CONTRACT)
    local = with_repair(case_of(WINNER, MATRICES, WINNER_CONTRACT), MOST_WINS)
    for case, who in ((published, "The published repair"), (local, "The local repair")):
        [finding] = found(consulted(runner, case), "repair-counterexample")
        assert finding.severity is Severity.ERROR
        assert finding.message.startswith(who)
        assert finding.witness.call.args == ([[0, 0, 0], [0, 0, 0], [0, 1, 0]],)
        assert finding.witness.expected is None


@pytest.mark.parametrize(
    ("words", "severities"),
    [
        ("", [Severity.ERROR]),
        (" Coordinates are at most 10^12.", [Severity.ERROR]),
        (" Coordinates are at most 1,000,000.", []),
        (" These are small integers.", [Severity.NOTE]),
    ],
)
def test_a_fault_on_large_numbers_counts_as_far_as_the_contract_allows_them(runner, words, severities):
    findings = consulted(runner, case_of(IN_FLOATS, POINTS, LOCATE_CONTRACT + words)).findings
    assert [finding.severity for finding in findings] == severities
    for finding in findings:
        size = largest_number(finding.witness.call)
        assert 2**26 < size <= 2**28
        assert f"{size:,}" in finding.message


def test_a_look_alike_is_not_tried_on_large_numbers(runner):
    audit = consulted(
        runner, case_of(IN_FLOATS, POINTS, f"{LOCATE_CONTRACT} Points are longitude, latitude.")
    )
    assert (audit.oracle.applied, audit.findings) == (True, ())


@pytest.mark.parametrize(
    ("contract", "bound"),
    [
        ("A cross product of 0, within the bounding box.", NumberBound()),
        ("Numbers lie in [-500, 500].", NumberBound(500)),
        ("Each is a 32-bit integer.", NumberBound(2**31)),
        ("Up to 2 million voters.", NumberBound(2_000_000)),
        ("|x| <= 1e4.", NumberBound(10_000)),
        ("There are at most 3 rings.", NumberBound()),
        ("Rings have integer coordinates and at most 50 vertices.", NumberBound()),
        ("The number of rings is at most 50.", NumberBound()),
        ("Values are below 3.", NumberBound(vague=True)),
    ],
)
def test_a_bound_is_read_from_the_contract(contract, bound):
    assert stated_bound(make_case(contract=contract), [Call(([12, 5],))], "voters|coordinates") == bound


def test_inputs_keep_to_a_winding_that_the_contract_sets(runner):
    code = LOCATE.replace(
        "    if None in places:",
        "    if sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(rings[0], rings[0][1:])) < 0:\n"
        "        raise ValueError('clockwise')\n"
        "    if None in places:",
    )
    [refusal] = consulted(runner, case_of(code, POINTS, LOCATE_CONTRACT)).findings
    assert (refusal.code, refusal.severity) == ("repair-counterexample", Severity.NOTE)
    wound = f"{LOCATE_CONTRACT} The outer ring runs counter-clockwise."
    assert accusations(consulted(runner, case_of(code, POINTS, wound))) == []


HARMLESS = (
    " A ring has at most 50 vertices. The diagonal is ignored. The margin does not matter, nor any distance."
    " Nothing is printed, except in tests."
)


@pytest.mark.parametrize(
    ("code", "inputs", "contract", "published"),
    [
        (IN_FLOATS, POINTS, LOCATE_CONTRACT, True),
        (MOST_WINS, MATRICES, WINNER_CONTRACT + " Counts are at most 1000.", True),
        (WINNER, MATRICES, WINNER_CONTRACT, False),
    ],
    ids=["large numbers", "a wrong repair", "no repair"],
)
def test_harmless_sentences_change_no_finding(runner, code, inputs, contract, published):
    plain, wordy = (
        consulted(runner, case_of(code, inputs, words, published=published))
        for words in (contract, contract + HARMLESS)
    )
    assert plain.oracle.applied
    assert wordy == plain
    assert [finding.severity for finding in plain.findings] == ([Severity.ERROR] if published else [])


def test_an_oracle_applies_by_behaviour_whatever_the_contract_says(runner):
    case = case_of(WINNER, MATRICES, "Gibt den Sieger an.", published=False)
    assert consulted(runner, case).oracle.applied


def test_the_oracle_can_be_switched_off(runner):
    audit = consulted(runner, case_of(MOST_WINS, MATRICES, WINNER_CONTRACT, wrong={0: 2}), oracle=False)
    assert (audit.findings, audit.oracle.applied) == ((), False)
    assert any("switched it off" in sentence for sentence in audit.not_checked)


def test_the_reviewers_oracle_serves_any_case_and_may_abstain(runner):
    oracle = "def solve(n):\n    assert n != 1\n    return 0 if n > 5 or n == -2 else abs(n)\n"
    audit = audited(runner, make_case(), oracle=SuppliedCode("truth.py", oracle))
    disputed, refuted = audit.findings
    assert (disputed.code, disputed.witness.call.args) == ("expected-disputed", (-2,))
    assert (refuted.code, refuted.severity) == ("repair-counterexample", Severity.WARNING)
    assert (refuted.witness.call.args, refuted.witness.maybe_outside_contract) == ((6,), False)
    assert any("cannot judge: control up (N=1)" in sentence for sentence in audit.not_checked)
