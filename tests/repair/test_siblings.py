import pytest

from tests.repair.helpers import search, solver, withheld
from tests.support import make_case

# Nothing but a sibling could supply the checksum's line.
CHECKSUM = """\
def solve(digits):
    total = 0
    for place, digit in enumerate(digits):
        total += (digit * 7 + place * place) % 11
        total = total % 97
    return total + 1
"""
STEP = "(digit * 7 + place * place) % 11"
DIGITS = [[[]], [[4]], [[1, 2, 3]], [[9, 9, 0, 5]], [[3] * 30], [[8, 1, 6, 2, 7]]]

FEE = "def solve(age):\n    if age < 10:\n        return 0\n    return age * 2\n"
AGES = [[1], [5], [10], [11], [14], [20]]


def checksum_case(old=STEP, new="digit", **fields):
    return withheld(CHECKSUM, CHECKSUM.replace(old, new), None, DIGITS, contract="A checksum.", **fields)


def fee_case():
    """Its fixtures leave the ages from 6 to 9 open."""
    return withheld(FEE, FEE.replace("< 10", "< 5"), None, AGES, contract="A fee.")


def other_fee(right, ages, contract="A fee.", id="T-2"):
    return withheld(right, "def solve(years):\n    pass\n", None, ages, contract=contract, id=id)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("total + 1", "total", id="elsewhere"),
        pytest.param("% 97", "% 79", id="on the next line"),
        pytest.param("total += (", "total -= (", id="on the same line"),
    ],
)
def test_a_sibling_lends_the_code_that_its_own_fault_left_alone(runner, old, new):
    [first, *_] = search(runner, checksum_case(), siblings=[checksum_case(old, new, id="T-2")]).candidates
    assert (first.repair.code, first.sibling, first.made_up) == (CHECKSUM, "T-2", ())
    assert first.edit.endswith("as in its sibling T-2")


def test_a_siblings_published_repair_is_tried(runner):
    right = "def solve(n):\n    return bin(n).count('1')\n"
    case = withheld(right, "def solve(n):\n    return [n]\n", None, [[0], [7], [12], [255]])
    [candidate] = search(runner, case, siblings=[make_case(fixed=right, id="T-2")]).candidates
    assert (candidate.repair.code, candidate.sibling) == (right, "T-2")


def test_a_candidate_passes_the_fixtures_of_a_sibling_with_the_same_contract(runner):
    result = search(runner, fee_case(), siblings=[other_fee(FEE, [[7], [8], [9]])])
    assert {solver(candidate.repair.code)(9) for candidate in result.candidates} == {0}
    assert 18 in {solver(rejected.repair.code)(9) for rejected in result.rejected}


def test_no_candidate_is_better_than_one_that_a_sibling_refutes(runner):
    sibling = other_fee(
        FEE.replace("age * 2", "age * 2 if age < 60 else str(age)[::-1]"), [[1], [11], [70], [14], [91]]
    )
    result = search(runner, fee_case(), siblings=[sibling])
    assert not result.candidates
    assert "fails “#2” of T-2" in result.why_none


@pytest.mark.parametrize(
    "siblings",
    [
        pytest.param(
            [other_fee(FEE.replace("* 2", "* 3"), [[9], [30]], "Another fee.")], id="other contract"
        ),
        pytest.param([other_fee(FEE.replace("* 2", "* 3"), [[9], [11]])], id="contradicts the case"),
        pytest.param(
            [other_fee(FEE, [[9]]), other_fee(FEE.replace("return 0", "return 1"), [[9]], id="T-3")],
            id="contradict each other",
        ),
        pytest.param(
            [other_fee("def solve(s):\n    return s * 3\n", [["a"], ["b"], ["cd"]])], id="unrelated"
        ),
        pytest.param(
            [make_case("def solve(:\n", None, None, id="T-2", contract="A fee.")], id="does not run"
        ),
        pytest.param(
            [make_case("def solve(n):\n    while True: n += 1\n", None, None, id="T-2", contract="A fee.")],
            id="never returns",
        ),
    ],
)
def test_siblings_that_have_nothing_to_tell_change_nothing(runner, siblings):
    alone = search(runner, fee_case(), ask=False).candidates
    assert search(runner, fee_case(), siblings=siblings, ask=False).candidates == alone


def test_only_what_the_search_wrote_counts_as_made_up(runner):
    code = "def solve(a, b):\n    return 2 * a + {}\n".format
    case = withheld(code("abs(b - a)"), code("(b - a)"), None, [[1, 6], [8, 3], [3, 3], [9, 0]])
    first = search(runner, case).candidates[0]
    text = first.repair.source.text
    assert first.alters_made_up_part(text.replace("abs(", "int("))
    assert not first.alters_made_up_part(text.replace("2 * a", "3 * a"))
