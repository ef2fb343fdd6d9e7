"""Dismissed findings, verdicts that are set aside, approvals and the queue."""

import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.reviews.dismissals import Findings
from fmgui.reviews.store import Store
from tests.reviews.reviewing import sign
from tests.support import make_case

CASE, EDITED = make_case(), make_case(contract="Something else.")
NAMES = "reviewer-a", "reviewer-b", "reviewer-c"
A, B, C = NAMES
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
