import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from fractions import Fraction
from itertools import permutations

import pytest

from fmgui.casefiles import discover, load
from fmgui.model.case import Location, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.notes import FixtureAnchor, LineAnchor, Note
from fmgui.model.review import Decision
from fmgui.reviews.standing import stale_changes
from fmgui.reviews.store import Store, StoreError, open_case
from fmgui.reviews.work import DRAFTS, PROPOSED, REPAIRS, WorkEdit
from tests.reviews.reviewing import altered, sign
from tests.support import BROKEN, FIXED, make_case, program, write_record

CASE, EDITED = make_case(), make_case(broken="def solve(n):\n    return 0\n")
ON_FIXTURE = Note("on a fixture", fixture=FixtureAnchor("up", "ab"))
ON_LINE = Note("on a line", line=LineAnchor(Stage.BROKEN, 5, "return n"))


@pytest.fixture
def store():
    with closing(Store()) as opened:
        yield opened


def test_reading_makes_no_file(store, home):
    assert store.standing(CASE).state == "unsigned"
    assert (store.repair(CASE), store.proposed(CASE), store.drafts(CASE)) == (None, [], [])
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("verdicts", "state"),
    [
        (["a accept"], "accepted"),
        (["a changes"], "changes"),
        (["a accept", "a reject"], "rejected"),
        (["a accept", "b accept"], "accepted"),
        (["a accept", "b reject"], "disputed"),
        (["a changes", "b reject"], "disputed"),
        (["a accept", "b reject", "b accept"], "accepted"),
        (["a reject", "A accept"], "accepted"),
    ],
)
def test_each_reviewers_latest_verdict_counts(store, verdicts, state):
    for entry in verdicts:
        sign(store, CASE, entry.split()[1], f"reviewer-{entry[0]}")
    standing = store.standing(CASE)
    assert standing.state == state
    assert [f"{review.reviewer[-1]} {review.verdict}" for review in standing.history] == verdicts


def test_a_sign_off_is_stamped_in_utc(store):
    before = datetime.now(UTC).replace(microsecond=0)
    assert before <= datetime.fromisoformat(sign(store, CASE).time) <= datetime.now(UTC)


def test_a_change_makes_it_stale_and_undoing_that_restores_it(store):
    sign(store, CASE)
    stale = store.standing(EDITED)
    assert stale.state == "stale"
    assert [change.summary for change in stale_changes(stale)] == ["`broken` line 5"]
    assert stale.reviews[-1].content["broken"] == program(BROKEN)
    assert store.standing(CASE).state == "accepted"


def test_two_contents_under_one_id_keep_their_own_verdicts(store):
    sign(store, CASE, "reject")
    sign(store, EDITED, "accept", "reviewer-b")
    old, new = store.standing(CASE), store.standing(EDITED)
    assert (old.state, new.state) == ("rejected", "accepted")
    assert [new.status_of(review) for review in new.history] == ["stale", "current"]


def test_the_same_content_under_another_id_is_not_signed(store):
    sign(store, CASE)
    assert store.standing(replace(CASE, id="T-2")).state == "unsigned"


@pytest.mark.parametrize(("reviewer", "note"), [(" ", "why"), ("reviewer-a", " \n")])
def test_accepting_what_does_not_hold_needs_a_name_and_a_reason(store, reviewer, note):
    with pytest.raises(ValueError, match="needs"):
        sign(store, CASE, "accept", reviewer, note)
    assert store.all_records() == []


def test_a_change_of_mind_wins_over_an_entry_from_a_clock_that_ran_ahead(store):
    first = sign(store, CASE, "reject")
    store.merge([altered(first, time="2999-01-01T00:00:00Z", clock=32_472_144_000_000)])
    sign(store, CASE, "accept")
    assert store.standing(CASE).state == "accepted"


def test_entries_of_the_same_instant_merge_to_one_history_in_any_order(store, tmp_path):
    review = sign(store, CASE)
    records = [altered(review, verdict=verdict) for verdict in Decision]
    standings = []
    for number, order in enumerate(permutations(records)):
        with closing(Store(tmp_path / str(number))) as other:
            other.merge(order)
            standings.append(other.standing(CASE))
    assert all(standing == standings[0] for standing in standings)


@pytest.mark.parametrize("statement", ["DELETE FROM reviews", "UPDATE reviews SET clock = 0"])
def test_history_is_append_only(store, statement):
    sign(store, CASE)
    with (
        closing(sqlite3.connect(store.path)) as raw,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        raw.execute(statement)


def test_any_text_comes_back_as_it_went_in(store):
    odd = "'); DROP TABLE reviews; -- \" \\ \0 \ud800 \u2028 ü 🙂"
    case = make_case(id=odd, title=odd, contract=odd)
    review = sign(store, case, reviewer="ü 🙂", note=odd)
    store.edit(WorkEdit(case, REPAIRS, added=[odd + "\r\n"]))
    assert store.briefs().keys() == {odd}
    assert store.standing(case).history == (review,)
    assert store.repair(case) == odd + "\r\n"


def test_signing_uses_up_its_drafts_and_no_others(store):
    store.edit(WorkEdit(CASE, DRAFTS, added=[Note("half")]))
    store.edit(WorkEdit(CASE, DRAFTS, [Note("half")], [Note("whole"), ON_FIXTURE, ON_LINE]))
    assert store.drafts(CASE) == [Note("whole"), ON_FIXTURE, ON_LINE]
    assert sign(store, CASE, note="whole", notes=[ON_LINE]).notes == (ON_LINE,)
    assert store.drafts(CASE) == [ON_FIXTURE]
    store.edit(WorkEdit(CASE, DRAFTS, removed=[ON_FIXTURE]))
    assert store.drafts(CASE) == []


def test_proposed_fixtures_keep_their_types_and_are_kept_once(store):
    rich = Fixture("rich", Call(((1, 2), {3}), {"$type": b"x"}), {1: Fraction(1, 3)}, "mine")
    plain = Fixture("rich", Call((1,)), 1)
    store.edit(WorkEdit(CASE, PROPOSED, added=[rich, plain, rich]))
    assert store.proposed(CASE) == [rich, plain]
    store.edit(WorkEdit(CASE, PROPOSED, removed=[rich]))
    assert store.proposed(CASE) == [plain]


def test_a_repair_can_be_emptied_or_forgotten(store):
    for removed, added, code in (([], [FIXED], FIXED), ([FIXED], [""], ""), ([""], [], None)):
        store.edit(WorkEdit(CASE, REPAIRS, removed, added))
        assert store.repair(CASE) == code


def test_two_edits_of_one_version_both_survive_and_each_goes_on_from_its_own(store):
    for old, new in (("", "start"), ("start", "a"), ("start", "b"), ("a", "aa")):
        store.edit(WorkEdit(CASE, REPAIRS, [old], [new]))
    assert (store.items(REPAIRS, CASE), store.repair(CASE)) == (["b", "aa"], "aa")


def test_confirming_a_fixture_and_marking_an_input_are_remembered(store):
    guess = Fixture("guess", Call((1,)), 1, confirmed=False)
    for fixture in (guess, replace(guess, confirmed=True)):
        store.edit(WorkEdit(CASE, PROPOSED, added=[fixture]))
        assert store.proposed(CASE) == [fixture]
    for call in (Call((1,)), Call((1.0,)), Call((1,))):
        store.mark_outside_contract(CASE, call)
    store.mark_outside_contract(CASE, Call((1,)), outside=False)
    assert [call.key for call in store.outside_contract(CASE)] == [Call((1.0,)).key]


@pytest.mark.parametrize("name", ["Zo\udcc3\udcab", "Zo\ufffd"])
def test_a_garbled_name_is_refused(store, name):
    with pytest.raises(ValueError, match="garbled"):
        sign(store, CASE, reviewer=name)


def write_bare_programs(folder):
    folder.mkdir()
    (folder / "broken.py").write_text(program(BROKEN))
    (folder / "fixed.py").write_text(program(FIXED))


@pytest.mark.parametrize("write", [write_record, write_bare_programs])
def test_everything_follows_a_case_that_is_renamed(store, tmp_path, write):
    write(tmp_path / "old")
    (case,) = discover([tmp_path / "old"])
    fixture = Fixture("mine", Call((1,)), 1)
    sign(store, case, "reject")
    store.edit(WorkEdit(case, DRAFTS, added=[ON_LINE]))
    store.edit(WorkEdit(case, REPAIRS, added=[FIXED]))
    store.edit(WorkEdit(case, PROPOSED, added=[fixture]))
    (moved,) = discover([(tmp_path / "old").rename(tmp_path / "new")])
    assert store.standing(moved).state == "rejected"
    assert (store.drafts(moved), store.repair(moved), store.proposed(moved)) == ([ON_LINE], FIXED, [fixture])
    store.edit(WorkEdit(moved, PROPOSED, removed=[fixture]))
    sign(store, moved, "accept", notes=[ON_LINE])
    assert (store.standing(moved).state, store.drafts(moved), store.proposed(moved)) == ("accepted", [], [])


def test_an_edit_that_the_store_refuses_stays_queued_until_it_is_taken(store):
    store.path.write_bytes(b"not a database, whatever its name says")
    store.queue(WorkEdit(CASE, DRAFTS, added=[Note("first")]))
    store.queue(WorkEdit(CASE, DRAFTS, [Note("first")], [Note("second")]))
    with pytest.raises(StoreError):
        store.flush()
    store.path.unlink()
    assert store.drafts(CASE) == [Note("second")]
    store.flush()
    assert (store.drafts(CASE), store.queued(DRAFTS, CASE)) == ([Note("second")], [])


def test_a_case_opens_with_the_repair_that_was_kept_for_it(tmp_path):
    location = Location(write_record(tmp_path / "a.json", fixed=None))
    with closing(Store()) as store:
        assert open_case(store, location).local_repair is None
        store.edit(WorkEdit(load(location), REPAIRS, added=[FIXED]))
        assert open_case(store, location).local_repair.code == FIXED


def test_a_case_opens_with_ones_own_repair(tmp_path):
    location = Location(write_record(tmp_path / "a.json"))
    with closing(Store()) as store:
        assert open_case(store, location).local_repair is None
        store.edit(WorkEdit(load(location), REPAIRS, added=[FIXED]))
        assert open_case(store, location).local_repair.code == FIXED


def test_a_damaged_store_does_not_stop_a_case_from_opening(tmp_path):
    with closing(Store()) as store:
        store.path.write_bytes(b"not a database" * 500)
        assert open_case(store, Location(write_record(tmp_path / "a.json"))).id == "T-1"
