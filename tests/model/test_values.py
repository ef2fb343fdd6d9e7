import json
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fmgui.model.fixture import Comparison
from fmgui.model.values import Opaque, TooLarge, decode, encode, identity, show

leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | st.fractions()
values = st.recursive(
    leaves | st.sets(st.integers()) | st.frozensets(st.text()),
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text() | st.integers(), inner)
    ),
    max_leaves=8,
)


def through_json(value):
    return decode(json.loads(json.dumps(encode(value), allow_nan=False)))


@given(values)
def test_values_survive_strict_json(value):
    assert identity(through_json(value)) == identity(value)


@pytest.mark.parametrize(
    "value", [(1, [2]), {"$type": "set"}, {(1, 2): 3}, Decimal("1.10"), Fraction(1, 3), 2j]
)
def test_types_are_kept(value):
    assert repr(through_json(value)) == repr(value)


def test_huge_integers_survive_and_show():
    assert through_json(7**9000) == 7**9000
    assert show(7**9000) == "<int too long to write out>"


def test_cycles_and_objects_become_opaque():
    ring = [object()]
    ring.append(ring)
    assert through_json(ring) == [Opaque("object", "<object>"), Opaque("cycle", "...")]


def test_a_malformed_tag_is_named():
    with pytest.raises(ValueError, match="malformed tagged value"):
        decode({"$type": "set", "value": [[1]]})


@pytest.mark.parametrize(
    "data",
    [
        {"$type": "fraction", "value": [{"$type": "decimal", "value": "1e999999999"}, 1]},
        {"$type": "set", "value": [n * (2**61 - 1) for n in range(2000)]},
    ],
)
def test_a_tag_that_would_take_hours_to_read_is_refused(data):
    with pytest.raises(ValueError, match="malformed tagged value"):
        decode(data)


def test_a_budget_stops_a_value_that_unfolds_without_end():
    doubled = [1]
    for _ in range(60):
        doubled = [doubled, doubled]
    with pytest.raises(TooLarge):
        encode(doubled, 10_000)


def test_identity_tells_apart_what_python_calls_equal():
    assert len({identity(value) for value in (1, 1.0, True, [1], (1,))}) == 5


def test_comparison_is_strict_unless_loosened():
    assert not Comparison().matches((1, 2), [1, 2])
    assert not Comparison().matches([Decimal("sNaN")], [1])
    assert Comparison(sequences_alike=True).matches({"a": (1, 2)}, {"a": [1, 2]})
    assert Comparison(tolerance=1e-6).matches([0.1 + 0.2], [0.3])
    assert not Comparison(tolerance=1e-6).matches([0.31], [0.3])
    assert not Comparison(tolerance=1e-6).matches(0.3, "0.3")
