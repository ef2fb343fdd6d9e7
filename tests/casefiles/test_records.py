import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import LoadError, from_text, summaries, to_record, with_repair
from fmgui.casefiles.summary import content_key
from fmgui.model.case import Integrity, Origin, Stage
from tests.casefiles.pages import only_case, only_error, saved
from tests.support import FIXED, RECORDS, make_record, needs_shared


def results(**more):
    seen = {"check": "control up", "actual": [1, None], "expected": 2**70, "passed": False}
    return {
        "observations": [seen],
        "passed": False,
        "exit_code": 1,
        "stdout": "{}",
        "elapsed_ms": 1.5,
        **more,
    }


def test_a_members_record_comes_back_from_export_with_every_field(tmp_path):
    record = make_record(
        repair="Drop the sign.",
        harness={"source": "print()"},
        remarks=[{"by": "reviewer-a"}],
        abstract=None,
        provenance={"python": "3.12.1", "seed": 1},
        verification={"broken": results(host="x"), "fixed": results(), "later": {}},
    )
    record["implementations"]["fixed"]["language"] = "python"
    record["verification"]["fixed"]["observations"][0]["weight"] = 2
    case = only_case(saved(tmp_path, json.dumps(record)))
    assert (case.repair_text, case.sources[Stage.FIXED].integrity) == ("Drop the sign.", Integrity.EXACT)
    assert case.sources[Stage.BROKEN].recording.observations[0].expected == 2**70
    assert to_record(case) == record


@pytest.mark.parametrize(
    "dress",
    [
        lambda record: json.dumps(record, indent=2).replace("\n", "\r\n").encode("utf-16"),
        lambda record: json.dumps(record, indent=2, ensure_ascii=False).encode("cp1252"),
        lambda record: json.dumps(record, indent="\xa0\xa0"),
        lambda record: "\ufeff\n" + json.dumps([record]),
        lambda record: json.dumps({"count": 1, "cases": [record]}),
        lambda record: '{"cases": [\n' + json.dumps(record) + "\n]}",
        lambda record: f"# A record\n\n```json\n{json.dumps(record, indent=1)}\n```\n",
        lambda record: f"<html><body><pre>{json.dumps(record)}</pre></body></html>",
    ],
)
def test_json_in_any_dress_is_the_same_record(tmp_path, dress):
    record = make_record(title="Café · 1")
    assert to_record(only_case(saved(tmp_path, dress(record)))) == record


def test_whole_numbers_saved_as_floats_load_the_same(tmp_path):
    text = json.dumps(full_record() | {"id": 17})
    resaved = json.dumps(json.loads(text, parse_int=float))
    (case,), (again,) = from_text(text, "paste"), from_text(resaved, "paste")
    exit_code = again.sources[Stage.BROKEN].recording.exit_code
    assert repr((again.id, again.variant, again.variants, exit_code)) == "('17', 1, (1,), 1)"
    assert again == case


def test_an_array_keeps_what_only_pythons_json_can_hold(tmp_path):
    odd = [float("inf"), 10**400, "\ud800"]
    (case,) = from_text(json.dumps([make_record(odd=odd)]), "paste")
    assert case.extra["odd"] == odd


def test_only_the_broken_program_is_required(tmp_path):
    case = only_case(saved(tmp_path, json.dumps({"implementations": {"broken": "print()\n"}}), "mine.json"))
    assert (case.id, case.variants) == ("mine", (1,))
    assert [source.origin for source in case.sources.values()] == [
        Origin.PUBLISHED,
        Origin.ABSENT,
        Origin.ABSENT,
    ]
    assert case.sources[Stage.BROKEN].integrity is Integrity.UNHASHED


def test_export_neither_launders_an_edit_nor_publishes_a_local_repair():
    record = make_record(fixed=None, member_only={"stages": ["fixed"]})
    record["implementations"]["broken"]["source"] += "# edited\n"
    (case,) = from_text(json.dumps(record), "paste")
    assert case.sources[Stage.BROKEN].integrity is Integrity.MISMATCH
    assert case.sources[Stage.FIXED].origin is Origin.WITHHELD
    assert to_record(with_repair(case, FIXED)) == record


def test_the_programs_own_variant_counts():
    record = make_record()
    record["implementations"] = {
        "broken": record["implementations"]["broken"]["source"].replace("N = 1", "N = 3")
    }
    (case,) = from_text(json.dumps(record), "paste")
    assert case.variant == 3
    assert "N = 3" in case.notices[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"implementations": {"attempt": "x"}}, "implementations.broken.source is missing"),
        ({"implementations": {"broken": {"source": 7}}}, "is not text"),
        ({"implementations": {"broken": {"source": "x", "sha256": "12"}}}, "is not a SHA-256"),
        (
            {"verification": {"broken": {"observations": [{"check": "a"}]}}},
            "verification.broken.observations",
        ),
        ({"id": ["a"]}, "id must be text"),
        ({"fmgui": {"format": 4}}, "newer fmgui"),
        ({"deep": json.loads("[" * 80 + "]" * 80)}, "limit of 64 levels"),
    ],
)
def test_a_damaged_record_names_the_field(tmp_path, change, cause):
    path = saved(tmp_path, json.dumps(make_record() | change))
    error = only_error(path)
    assert (error.path, cause in error.cause) == (str(path), True), error


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["source", "fixed", "a"]), inner)
    ),
    max_leaves=4,
)


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def full_record():
    ours = {"format": 3, "uid": "u", "entry": "solve", "variants": [1], "tolerance": 0.5, "notices": ["x"]}
    return make_record(
        verification={"broken": results()}, member_only={"stages": []}, provenance={}, fmgui=ours
    )


@settings(max_examples=15)
@given(st.lists(junk, min_size=3, max_size=3))
def test_any_value_in_any_field_gives_a_case_or_a_named_error(values):
    for number, (*parents, last) in enumerate(places(full_record())):
        holder = record = full_record()
        for key in parents:
            holder = holder[key]
        holder[last] = values[number % 3]
        try:
            (case,) = from_text(json.dumps(record), "paste")
        except LoadError as error:
            assert error.path == "paste"
        else:
            assert from_text(json.dumps(to_record(case)), "paste")[0].id == case.id


@needs_shared
def test_the_real_records_load_whole_and_survive_export(tmp_path):
    integrities = {}
    for path in sorted(RECORDS.glob("FA-*")):
        case = only_case(path)
        published = [source for source in case.sources.values() if source.present]
        integrities[case.id] = [source.integrity.value for source in published]
        assert case.notices == ()
        assert all(
            (case.title, case.contract, case.root_cause, case.failed_approach, case.limitations, case.digest)
        )
        assert {len(source.recording.observations) for source in published} <= {6, 8}
        exported = saved(tmp_path, json.dumps(to_record(case)), case.id)
        keys = {summary.content_key for one in (path, exported) for summary in summaries(one, named=True)}
        assert keys == {content_key(case)}
    assert integrities == {
        "FA-12781": ["recovered"] * 2,
        "FA-70401": ["recovered"] * 3,
        "FA-70736": ["exact"] * 2,
    }
    assert to_record(only_case(RECORDS / "FA-70736.txt")) == json.loads(
        (RECORDS / "FA-70736.txt").read_bytes()
    )
