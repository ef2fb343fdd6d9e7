"""The faults of a model's other records are wrong versions, and explain its labels."""

import pytest

from tests.audit.samples import audited, found
from tests.support import make_case

PRICE = """\
def solve(count, member):
    price = count * 4
    if count > 20:
        price -= 10
    if member:
        price //= 2
    return price
"""
NO_DISCOUNT = PRICE.replace("price //= 2", "pass")
NO_BULK = PRICE.replace("price -= 10", "pass")
DEARER = PRICE.replace("* 4", "* 5")
CONTRACT = "The price of so many tickets."
SMALL_ORDERS = """\
check('regression: member', solve(2, True), 4)
check('control', solve(3, False), 12)
check('control', solve(0, False), 0)
"""
BULK_ORDER = "check('bulk', solve(30, False), 110)\n"


def record(broken, checks=SMALL_ORDERS, *, fixed=None, id="T-2", contract=CONTRACT, attempt=None):
    return make_case(
        broken, attempt, fixed, checks, id=id, contract=contract, variants=(1,), title=f"Fault {id}"
    )


@pytest.mark.parametrize("repair", [PRICE, None], ids=["published", "no repair"])
def test_a_fault_that_no_fixture_catches_comes_first_with_the_siblings_own_fixture(runner, repair):
    siblings = [record(DEARER), record(NO_BULK, SMALL_ORDERS + BULK_ORDER, id="T-3")]
    audit = audited(runner, record(NO_DISCOUNT, fixed=repair, id="T-1"), siblings=siblings)
    first = audit.findings[0]
    assert (first.code, first.severity, first.sibling) == ("wrong-solution-survives", "warning", "T-3")
    assert first.message.startswith(
        "The sibling T-3's broken (“Fault T-3”) passes all 3 fixtures, yet gives 120"
    )
    assert (first.witness.call.args, first.witness.expected, first.witness.is_settled) == (
        (30, False),
        110,
        True,
    )
    assert [(fault.id, len(fault.caught_on)) for fault in audit.sibling_faults] == [("T-2", 2), ("T-3", 0)]


def test_a_siblings_attempt_is_a_wrong_version_too(runner):
    sibling = record(DEARER, attempt=NO_BULK)
    first = audited(runner, record(NO_DISCOUNT, fixed=PRICE, id="T-1"), siblings=[sibling]).findings[0]
    assert "T-2's attempt" in first.message
    assert (first.witness.call.args[0], first.witness.is_settled) == (21, False)


def test_a_siblings_fixture_that_the_repair_misses_is_no_witness(runner):
    sibling = record(NO_BULK, "check('bulk', solve(30, False), 99)\n")
    first = audited(runner, record(NO_DISCOUNT, fixed=PRICE, id="T-1"), siblings=[sibling]).findings[0]
    assert (first.witness.call.args[0], first.witness.is_settled) == (21, False)


LABELLED = (
    SMALL_ORDERS + "check('regression: bulk', solve(30, False), 110)\ncheck('control', solve(4, True), 8)\n"
)


def test_a_label_that_is_true_of_a_sibling_is_no_finding(runner):
    case = record(NO_DISCOUNT, LABELLED, fixed=PRICE, id="T-1")
    for siblings, notes in (([], 1), ([record(NO_BULK, LABELLED)], 0)):
        audit = audited(runner, case, siblings=siblings)
        assert len(found(audit, "regression-passes")) == len(found(audit, "control-fails")) == notes


@pytest.mark.parametrize(
    ("code", "contract"),
    [
        pytest.param("def solve(a, b):\n    return str(a)\n", CONTRACT, id="the same words"),
        pytest.param(
            "def solve(n, half):\n    return n * (2 if half else 4)\n", "Legs.", id="the same answers"
        ),
        pytest.param("def solve(a, b):\n    while True:\n        pass\n", CONTRACT, id="endless"),
        pytest.param("def solve(:\n", CONTRACT, id="does not compile"),
    ],
)
def test_a_group_of_unrelated_programs_changes_nothing(runner, code, contract):
    case = record(NO_DISCOUNT, LABELLED, fixed=PRICE, id="T-1")
    audit, alone = audited(runner, case, siblings=[record(code, contract=contract)]), audited(runner, case)
    assert (audit.findings, audit.trials) == (alone.findings, alone.trials)
    assert (audit.sibling_faults, audit.unrelated) == ((), ("T-2",))
