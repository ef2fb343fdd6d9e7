import hashlib
import json
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fmgui.casefiles import discover
from fmgui.casefiles.reviewed.records import RecordError, parse_record
from fmgui.files import FileError
from fmgui.reviews.exchange import MergeCount, export_reviews, import_reviews
from fmgui.reviews.store import Store
from tests.reviews.reviewing import sign
from tests.support import ROOT, make_case, write_record

ONE, TWO = make_case(id="T-1"), make_case(id="T-2")
SAMPLE = (ROOT / "tests/reviews/samples/reviews-1.jsonl").read_text().splitlines()[0]


@pytest.fixture
def exported(tmp_path):
    with closing(Store(tmp_path / "theirs")) as theirs:
        sign(theirs, TWO, "reject", note="naïve\nand \u2028 more")
        sign(theirs, ONE)
        export_reviews(tmp_path / "reviews.jsonl", theirs.all_records())
    return tmp_path / "reviews.jsonl"


@pytest.fixture
def store():
    with closing(Store()) as opened:
        yield opened


def resealed(line, **changes):
    """The line with other fields, and a checksum worked out as docs/formats.md says."""
    fields = {**json.loads(line), **changes}
    del fields["checksum"]
    text = json.dumps(fields, sort_keys=True, separators=(",", ":"))
    return json.dumps({**fields, "checksum": hashlib.sha256(text.encode()).hexdigest()})


def test_importing_merges_and_twice_is_the_same_as_once(store, exported):
    sign(store, TWO, "accept", "reviewer-b")
    assert import_reviews(store, exported) == MergeCount(2, 0)
    standing = store.standing(TWO)
    assert import_reviews(store, exported) == MergeCount(0, 2)
    assert store.standing(TWO) == standing
    assert (standing.state, standing.history[0].note) == ("disputed", "naïve\nand \u2028 more")


def test_a_new_sign_off_is_one_added_line_and_nothing_else_moves(store, exported, tmp_path):
    before = exported.read_bytes().splitlines(keepends=True)
    import_reviews(store, exported)
    sign(store, ONE, "changes")
    export_reviews(tmp_path / "again.jsonl", store.all_records())
    first, added, last = (tmp_path / "again.jsonl").read_bytes().splitlines(keepends=True)
    assert [first, last] == before
    assert added.startswith(b'{"case": "T-1", "reviewer": "reviewer-a", "verdict": "changes"')


def test_exporting_keeps_the_sign_offs_that_only_the_file_has(store, exported):
    before = set(exported.read_text().splitlines())
    sign(store, ONE, "accept", "reviewer-b")
    assert export_reviews(exported, store.records(ONE)) == MergeCount(1, 2)
    assert before < set(exported.read_text().splitlines())


def test_exporting_never_replaces_another_kind_of_file(store, tmp_path):
    sign(store, ONE)
    before = store.path.read_bytes()
    with pytest.raises(FileError, match="left as it is"):
        export_reviews(store.path, store.records(ONE))
    assert store.path.read_bytes() == before
    assert list(store.path.parent.iterdir()) == [store.path]
    with pytest.raises(FileError, match="not an ordinary file"):
        export_reviews(tmp_path, store.records(ONE))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_be_reformatted_shuffled_and_saved_on_windows(store, exported, encoding):
    original = exported.read_bytes()
    lines = [
        json.dumps(json.loads(line), sort_keys=True, ensure_ascii=False) for line in original.splitlines()
    ]
    exported.write_bytes("\r\n\r\n".join([*lines[::-1], lines[0]]).encode(encoding))
    assert [store.standing(case).state for case in discover([exported])] == ["accepted", "rejected"]
    assert import_reviews(store, exported) == MergeCount(2, 0)
    export_reviews(exported, [])
    assert exported.read_bytes() == original


@pytest.mark.parametrize(
    "save",
    [
        lambda entries: json.dumps(entries),
        lambda entries: json.dumps(entries, indent=2),
        lambda entries: "\n".join(json.dumps(entry, indent=2) for entry in entries),
    ],
)
@pytest.mark.parametrize("number", [int, float])
def test_a_file_that_a_json_tool_saved_again_imports_the_same(store, exported, save, number):
    original = exported.read_text()
    exported.write_text(save([json.loads(line, parse_int=number) for line in original.splitlines()]))
    assert [store.standing(case).state for case in discover([exported])] == ["accepted", "rejected"]
    assert import_reviews(store, exported) == MergeCount(2, 0)
    export_reviews(exported, [])
    assert exported.read_text() == original


def test_a_record_that_holds_something_like_an_entry_is_no_export(tmp_path):
    path = write_record(tmp_path / "case.json", provenance={"case": "T-9", "reviewer": "someone"})
    assert [case.id for case in discover([path])] == ["T-1"]


def test_a_bad_item_of_an_array_is_named(store, exported):
    exported.write_text(f"[{SAMPLE}, {{}}]")
    with pytest.raises(FileError, match="item 2: not an fmgui review"):
        import_reviews(store, exported)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line[:200], "not a whole JSON object"),
        (lambda line: "[" * 100_000, "not a whole JSON object"),
        (lambda line: '{"id": "T-1"}', "not an fmgui review"),
        (lambda line: "<<<<<<< HEAD", "a git conflict marker"),
        (lambda line: line.replace('"reject"', '"accept"'), "does not match its checksum"),
        (lambda line: resealed(line, version=4), "review format 4, .*upgrade"),
        (lambda line: resealed(line, version=2, kind="poll"), "a kind of entry .*upgrade"),
        (lambda line: resealed(line, verdict="maybe"), "its field “verdict”"),
        (lambda line: resealed(line, content={"broken": "pass\n"}), "its fingerprint"),
        (lambda line: resealed(line, clock=2**70), "has no valid"),
        (lambda line: resealed(line, time="yesterday"), "has no valid"),
    ],
)
def test_one_bad_line_is_named_and_nothing_is_imported(store, exported, spoil, cause):
    good, bad = exported.read_text().splitlines()
    exported.write_text(f"{good}\n{spoil(bad)}\n")
    with pytest.raises(FileError, match=rf"reviews\.jsonl: line 2: {cause}.*Nothing was imported"):
        import_reviews(store, exported)
    assert store.all_records() == []


def test_a_field_that_a_later_release_adds_is_passed_on(store, exported, tmp_path):
    exported.write_text(resealed(exported.read_text().splitlines()[0], later={"b": 1, "a": [2]}))
    import_reviews(store, exported)
    export_reviews(tmp_path / "again.jsonl", store.records(ONE))
    assert json.loads((tmp_path / "again.jsonl").read_text()) == json.loads(exported.read_text())


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from(sorted(json.loads(SAMPLE).keys() - {"checksum"})), JSON)
def test_any_value_in_any_field_is_read_whole_or_refused_by_name(field, value):
    line = resealed(SAMPLE, **{field: value})
    try:
        record = parse_record(line)
    except RecordError as error:
        assert str(error)
    else:
        assert json.loads(record.line) == json.loads(line)
