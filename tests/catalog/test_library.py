import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fmgui.catalog.entry import StoredResult
from fmgui.catalog.library import ListedOrigins
from fmgui.catalog.query import ERROR_OR_WARNING, MY_QUEUE, NOT_AUDITED, Order, Query
from fmgui.catalog.siblings import Siblings
from fmgui.model.review import Decision
from fmgui.running import CancelToken
from tests.catalog.helpers import ids, numbered, read, sign, variants, write_lines
from tests.support import make_case, make_record

RECORDS = [
    make_record(id="FA-70401", title="Vertex rule", category="Shapes", family="ray", evaluation_group="pip"),
    make_record(id="FA-9", title="edge café", category="Shapes", family="edge", evaluation_group="pip"),
    make_record(id="FA-10", title='The "NEAR" tie', category="Ballots", family="tie", root_cause="a >= b"),
    make_record(id="FA-70736", title="多角形の面積", category="", contract="Count bounded faces, NOT holes."),
    make_record(id="FA-11", title="Zed", category="Ballots", fixed=None, member_only={"stages": ["fixed"]}),
]


@pytest.fixture
def snapshot(library, tmp_path):
    return read(library, write_lines(tmp_path / "all.jsonl", RECORDS))[0]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("FA-704", ["FA-70401"]),
        ("fa-70", ["FA-70401", "FA-70736"]),
        ("70736", ["FA-70736"]),
        ("RULE vert", ["FA-70401"]),
        ("vertex -rule", ["FA-70401"]),
        ("vertex - rule", ["FA-70401"]),
        ("vertex faces", []),
        ("bounded", ["FA-70736"]),
        ("NOT", ["FA-70736"]),
        ("vertex OR edge", []),
        ("title:vertex", []),
        ('"near', ["FA-10"]),
        ('"', ["FA-10"]),
        (">=", ["FA-10"]),
        ("*", []),
        ("CAFE", ["FA-9"]),
        ("面積", ["FA-70736"]),
        ("面積 count", ["FA-70736"]),
        ("面積 vertex", []),
    ],
)
def test_search_takes_everything_for_text(library, snapshot, text, found):
    assert ids(library, snapshot, text) == found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.text(st.sampled_from(" \"'()*+-:^{}\\\0\ud800%_aNOT") | st.characters()))
def test_no_text_breaks_a_search_and_more_words_never_find_more(library, snapshot, text):
    ids(library, snapshot, text)
    assert ids(library, snapshot, f"vertex {text}") in ([], ["FA-70401"])


def in_order(library, snapshot, order, reverse=False):
    return [entry.id for entry in library.find(snapshot, Query(order=order, reverse=reverse)).entries]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (Order.ID, ["FA-9", "FA-10", "FA-11", "FA-70401", "FA-70736"]),
        (Order.TITLE, ["FA-9", "FA-10", "FA-70401", "FA-11", "FA-70736"]),
        (Order.CATEGORY, ["FA-10", "FA-11", "FA-9", "FA-70401", "FA-70736"]),
    ],
)
def test_orders(library, snapshot, order, expected):
    assert in_order(library, snapshot, order) == expected
    assert in_order(library, snapshot, order, reverse=True) == expected[::-1]


def test_a_filter_combines_with_a_search(library, snapshot):
    assert ids(library, snapshot, category="Ballots") == ["FA-10", "FA-11"]
    assert ids(library, snapshot, "vertex", category="Ballots") == []


def test_siblings_share_a_family_or_a_group_and_an_unknown_one_joins_nothing(library, snapshot):
    ray, tie = (snapshot.by_id[name] for name in ("FA-70401", "FA-10"))
    assert ids(library, snapshot, siblings_of=ray) == ["FA-9", "FA-70401"]
    assert ids(library, snapshot, siblings_of=tie) == ["FA-10"]


def test_a_pasted_case_is_listed_and_found_like_any_other(library, snapshot):
    pasted = make_case(id="P-1", title="From the clipboard")
    snapshot = library.snapshot(list(snapshot), [pasted])
    assert list(ListedOrigins(library.find(snapshot, Query("clipboard")))) == [pasted]
    assert len(ListedOrigins(library.find(snapshot, Query()))) == len(RECORDS) + 1


def test_review_states_sort_and_go_stale(library, store, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(4))
    snapshot, _ = read(library, path)
    for name in ("T-1", "T-2", "T-3"):
        sign(store, snapshot, name)
    sign(store, snapshot, "T-2", Decision.REJECT, "reviewer-b")
    write_lines(path, [*numbered(2), *numbered(4, contract="Reworded.")[2:]])
    snapshot, _ = read(library, path)
    library.reviewer = "reviewer-a"
    library.read_reviews(snapshot, CancelToken())

    listing = library.find(snapshot, Query())
    assert [listing.marks[entry.number].review for entry in snapshot] == [
        "accepted",
        "disputed",
        "stale",
        "unsigned",
    ]
    assert in_order(library, snapshot, Order.REVIEW) == ["T-3", "T-2", "T-4", "T-1"]
    assert {"T-1", "T-3", "T-4"}.intersection(ids(library, snapshot, needs_me=True)) == {"T-3", "T-4"}


def test_the_queue_is_the_reviewers_own_and_no_case_is_loaded_twice_for_it(
    library, later, store, tmp_path, monkeypatch
):
    path = write_lines(tmp_path / "all.jsonl", numbered(2))
    snapshot, _ = read(library, path)
    sign(store, snapshot, "T-1")
    library.read_reviews(snapshot, CancelToken())
    monkeypatch.setattr("fmgui.catalog.snapshot.load", pytest.fail)
    queues = []
    for later.reviewer, later.approvals in (("reviewer-a", 2), ("reviewer-b", 2), ("reviewer-b", 1)):
        later.read_reviews(snapshot, CancelToken())
        queues.append(ids(later, snapshot, needs_me=True))
    assert queues == [["T-2"], ["T-1", "T-2"], ["T-2"]]


def queue_after_signing(library, store, snapshot, name, order=Order.ID):
    sign(store, snapshot, name)
    library.reviewer = "reviewer-a"
    library.read_reviews(snapshot, CancelToken())
    listing = library.find(snapshot, Query(only=MY_QUEUE, order=order))
    entry = library.next_in_queue(listing, snapshot.by_id[name])
    return entry and entry.id


def test_the_queue_goes_round_from_a_case_that_has_left_the_list(library, store, tmp_path):
    snapshot, _ = read(library, write_lines(tmp_path / "all.jsonl", numbered(4)))
    opened = [queue_after_signing(library, store, snapshot, name) for name in ("T-3", "T-2", "T-4", "T-1")]
    assert opened == ["T-4", "T-4", "T-1", None]


@pytest.fixture
def audited(library, tmp_path):
    """T-1 is clean, T-2 to T-5 are worse and worse, and T-6 is not audited."""
    snapshot, _ = read(library, write_lines(tmp_path / "all.jsonl", numbered(6)))
    findings = ["note:n", "warning:w", "warning:v warning:w", "error:e", ""]
    for entry, found in zip(snapshot, findings, strict=False):
        result = StoredResult(entry.id != "T-5", "", "", "basis", entry.stamp, "", "release", found)
        library.results.save({entry.key: result})
    return snapshot


def test_worst_first_is_by_verdict_then_errors_then_warnings(library, audited):
    assert in_order(library, audited, Order.WORST) == ["T-5", "T-4", "T-3", "T-2", "T-1", "T-6"]
    assert in_order(library, audited, Order.FINDINGS) == ["T-4", "T-3", "T-2", "T-1", "T-5", "T-6"]


def test_worst_first_makes_the_queue_start_from_the_top(library, store, audited):
    opened = [
        queue_after_signing(library, store, audited, name, order=Order.WORST) for name in ("T-2", "T-5")
    ]
    assert opened == ["T-5", "T-4"]


@pytest.mark.parametrize(
    ("finding", "found"),
    [(ERROR_OR_WARNING, ["T-2", "T-3", "T-4"]), ("v", ["T-3"]), (NOT_AUDITED, ["T-6"])],
)
def test_a_filter_by_severity_or_code(library, audited, finding, found):
    assert ids(library, audited, finding=finding) == found


def test_variants_differ_only_in_n_and_are_one_sibling(library, tmp_path):
    other = {"broken": "def solve(n):\n    return 0\n", "family": "other"}
    records = [
        *variants(3, fixed=None, family="signs", evaluation_group="g", member_only={"stages": ["fixed"]}),
        make_record(
            id="T-reworded",
            fixed=None,
            family="signs",
            member_only={"stages": ["fixed"]},
            contract="Another contract.",
        ),
        *variants(2, "S", evaluation_group="g", **other),
        make_record(id="U-1", family="unrelated"),
    ]
    snapshot, _ = read(library, write_lines(tmp_path / "all.jsonl", records))
    case = snapshot.load(snapshot.by_id["T-2"])
    assert [each.id for each in snapshot.load_variants(case, CancelToken())] == ["T-1", "T-3"]
    assert [sibling.id for sibling in Siblings(snapshot).of(case)] == ["S-2", "T-reworded"]
