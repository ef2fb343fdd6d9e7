"""Dismissed findings, verdicts that are set aside, approvals and the queue."""

import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import with_repair
from fmgui.model.case import LOCAL_REPAIR
from fmgui.model.findings import Finding, Severity, Witness
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.reviews.dismissals import Findings, dismissal_of, finding_key
from fmgui.reviews.store import Store
from tests.reviews.reviewing import sign
from tests.support import FIXED, make_case

CASE, EDITED = make_case(), make_case(contract="Something else.")
NAMES = "reviewer-a", "reviewer-b", "reviewer-c"
A, B, C = NAMES
BETTER = "def solve(n):\n    return max(n, -n)\n"
ALIKE = Findings("stages-alike", ("0123",))


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


def test_a_finding_stays_dismissed_for_that_content_only(store):
    store.dismiss(CASE, ALIKE, A, "Intended.")
    assert store.standing(CASE).dismissed["0123"].note == "Intended."
    assert (store.standing(EDITED).dismissed, store.standing(EDITED).state) == ({}, "unsigned")
    store.dismiss(CASE, ALIKE, B, "It is not.", undo=True)
    assert store.standing(CASE).dismissed == {} and len(store.standing(CASE).history) == 2


def test_a_dismissal_needs_a_reason(store):
    with pytest.raises(ValueError, match="reason"):
        store.dismiss(CASE, ALIKE, A, " ")
    assert not store.standing(CASE).history


def test_setting_aside_settles_a_dispute_until_that_reviewer_signs_again(store):
    sign(store, CASE, "accept", A)
    store.dismiss(CASE, sign(store, CASE, "reject", B), C, "It was about another case.")
    assert store.standing(CASE).state == "accepted" and store.standing(CASE).needs(B, 1)
    sign(store, CASE, "reject", B)
    assert store.standing(CASE).state == "disputed"


@pytest.mark.parametrize(
    ("attached", "own", "state"),
    [
        (BETTER, BETTER, "look again"),
        (BETTER, FIXED, "disputed"),
        (FIXED, "", "disputed"),
        ("", "#", "disputed"),
    ],
)
def test_only_work_that_was_really_used_turns_a_dispute_into_look_again(store, attached, own, state):
    sign(store, CASE, "changes", A, repair=attached)
    sign(store, with_repair(CASE, own) if own else CASE, "accept", B)
    assert store.standing(CASE).state == state and store.standing(CASE).needs(A, 1)
    sign(store, CASE, "changes", A)
    assert store.standing(CASE).state == "disputed"


def test_a_request_whose_repair_became_the_cases_own_is_asked_to_look_again(store):
    sign(store, CASE, "changes", A, repair=BETTER)
    sign(store, mended := make_case(fixed=BETTER), "accept", B)
    standing = store.standing(mended)
    assert standing.state == "accepted" and standing.look_again.endswith(f"{A}, please look again.")


def test_a_dismissal_covers_no_later_finding_with_its_code(store):
    def finding(argument, answer):
        witness = Witness(Call((argument,)), 1, {LOCAL_REPAIR: Answer(answer)})
        return Finding("repair-counterexample", Severity.ERROR, "It is wrong.", witness=witness)

    store.dismiss(CASE, Findings("repair-counterexample", (finding_key(finding(1, 0)),)), A, "Never occurs.")
    dismissed = store.standing(CASE).dismissed
    covered = [bool(dismissal_of(finding(*shown), dismissed)) for shown in ((1, 0), (2, 0), (1, 5))]
    assert covered == [True, False, False]


def test_approvals_count_different_reviewers(store):
    for name in (A, A.upper()):
        sign(store, CASE, "accept", name)
    standing = store.standing(CASE)
    assert standing.is_approved(1) and not standing.is_approved(2)
    assert standing.needs(B, 2) and not standing.needs(B, 1) and not standing.needs(A, 2)
    sign(store, CASE, "accept", B)
    assert store.standing(CASE).is_approved(2) and store.standing(EDITED).needs(A, 2)


DEEDS = st.tuples(
    st.sampled_from(NAMES),
    st.sampled_from(["accept", "changes", "reject", "dismiss", "restore", "set aside", "import"]),
    st.sampled_from([CASE, EDITED]),
)


def act(stores, name, deed, case):
    store = stores[name]
    if deed == "import":
        store.merge([record for other in stores.values() for record in other.records(case)])
    elif deed in ("dismiss", "restore"):
        store.dismiss(case, ALIKE, name, "why", undo=deed == "restore")
    elif deed == "set aside":
        for vote in store.standing(case).counted[:1]:
            store.dismiss(case, vote, name, "why")
    else:
        sign(store, case, deed, name)


@settings(max_examples=15)
@given(st.lists(DEEDS, min_size=3, max_size=10), st.randoms(use_true_random=False))
def test_merging_gives_the_same_state_in_any_order(deeds, rng):
    with tempfile.TemporaryDirectory() as folder:
        stores = {name: Store(Path(folder, name)) for name in NAMES}
        for deed in deeds:
            act(stores, *deed)
        records = [record for store in stores.values() for record in store.all_records()]
        standings = []
        for store in stores.values():
            with closing(store):
                rng.shuffle(records)
                store.merge(records)
                standings.append([store.standing(case) for case in (CASE, EDITED)])
        assert standings[0] == standings[1] == standings[2]
