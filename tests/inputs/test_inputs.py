import gc
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.inputs import InputPool, input_pool, simplicity
from fmgui.inputs.generator import TypedGenerator
from fmgui.inputs.hints import CodeHints
from fmgui.inputs.shapes import InputPart
from fmgui.model.fixture import Call
from fmgui.running import verify_case
from tests.audit.samples import case_of
from tests.audit.subjects import SUBJECTS


def pool_of(*calls, seed=0, excluded=()):
    return InputPool(TypedGenerator(calls, CodeHints(strings={"lo"}), excluded), seed, 200)


def varied(*calls, seed=0):
    """The inputs that are like the fixtures, and those that shrinking the last of them tries."""
    pool = pool_of(*calls, seed=seed)
    made = list(filter(pool.is_like_fixtures, pool.calls))
    pool.shrink(made[-1], made.extend)
    return made


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_hidden_bug_is_found_and_inputs_like_the_fixtures_are_valid(runner, name):
    code, right, wrong, inputs, valid = SUBJECTS[name]
    pool = input_pool(runner, verify_case(runner, case_of(code, inputs), all_variants=True))
    like = list(filter(pool.is_like_fixtures, pool.calls))
    assert like == pool.calls[: len(like)] == sorted(like, key=simplicity)
    assert 3 * len(like) > len(pool.calls) > 300
    assert valid is None or [call for call in like if not valid(*call.args)] == []

    def first_failing(calls):
        good, bad = (
            runner.call(text, "solve", calls, steps=5000) for text in (code, code.replace(right, wrong))
        )
        return next(
            (call for call, a, b in zip(calls, good, bad, strict=True) if a != b and not a.fault), None
        )

    found = first_failing(pool.calls)
    assert len(pool.shrink(found, first_failing).written("solve")) < 170


SORTED = [Call(([1, 3, 5, 9], 2)), Call(([2, 2, 4, 8, 11], 4)), Call(([0, 7, 8], 0)), Call(([4], 0))]


def test_an_input_that_breaks_what_the_fixtures_keep_says_how():
    pool = pool_of(*SORTED)
    assert pool.departure(Call(([5, 1], 0))) == "`args[0]` is not sorted"
    assert pool.departure(Call(([1, 5], 2))) == "`args[1]` is not below the length of `args[0]`"
    assert pool.departure(Call(([1, 5], 1))) == ""
    assert any("not sorted" in pool.departure(call) for call in pool.calls)


def test_an_input_marked_as_outside_the_contract_rules_out_its_kind():
    pool = pool_of(*SORTED, excluded=[Call(([5, 1], 0))])
    assert all(call.args[0] == sorted(call.args[0]) for call in pool.calls)


def test_an_input_that_breaks_two_things_rules_out_only_the_two_together():
    pool = pool_of(*SORTED, excluded=[Call(([5, -1], 0))])
    seen = {
        ("not sorted" in departure, "`args[0][i]` is negative" in departure)
        for departure in map(pool.departure, pool.calls)
    }
    assert seen == {(False, False), (True, False), (False, True)}


def test_links_that_form_a_cycle_are_doubtful_where_no_fixture_has_one():
    links = [["ab", "bc"], ["ca", "ab", "cb"], ["dc", "ca", "ab", "db"]]
    pool = pool_of(*(Call(([list(link) for link in each],)) for each in links))
    assert "has a cycle" in pool.departure(Call(([["b", "c"], ["a", "b"], ["c", "a"]],)))
    assert "has a cycle" not in pool.departure(Call(([["b", "c"], ["a", "b"], ["a", "c"]],)))


@pytest.mark.parametrize(("name", "are_links"), [("edges", True), ("points", False)])
def test_pairs_of_numbers_have_cycles_only_where_they_are_called_links(name, are_links):
    lists = [[[2, 1], [1, 3]], [[3, 0], [0, 4], [3, 4]], [[5, 1], [1, 2], [2, 0], [5, 0]]]
    pool = pool_of(*(Call((), {name: each}) for each in lists))
    assert ("has a cycle" in pool.departure(Call((), {name: [[1, 2], [2, 3], [3, 1]]}))) == are_links


def test_ruling_out_one_wrong_format_rules_out_the_others():
    times = [Call((text,)) for text in ("10:30", "09:15", "23:59", "00:00")]
    pool = pool_of(*times, excluded=[Call(("10300",))])
    assert pool.calls
    assert all(re.fullmatch(r"\d+:\d+", call.args[0]) for call in pool.calls)


def test_a_caution_says_where_a_fixture_was_too_long_to_compare():
    negative = Call(([-1], 0))
    assert pool_of(*SORTED).departure(negative).endswith("is negative")
    pool = pool_of(*SORTED, Call((list(range(-1000, 0)), 0)))
    assert pool.departure(negative).endswith("is negative (not all fixtures were compared)")


def test_an_input_ruled_out_for_no_known_reason_makes_its_like_doubtful():
    fixtures = [Call((hour,)) for hour in (9, 12, 17, 14)]
    assert pool_of(*fixtures).is_like_fixtures(Call((2,)))
    pool = pool_of(*fixtures, excluded=[Call((1,))])
    assert pool.departure(Call((2,))).endswith("is below 9")
    assert pool.is_like_fixtures(Call((30,)))
    assert pool.calls[0].args[0] >= 9
    assert any(call.args[0] < 9 for call in pool.calls)


def test_a_text_that_lacks_the_signs_of_every_fixture_is_doubtful():
    pool = pool_of(*(Call((text,)) for text in ("a@b.org", "jo.e@mail.co.uk", "x1@y", "k@9.de")))
    assert pool.departure(Call(("ab",))).endswith("does not have 1 of '@'")
    assert pool.is_like_fixtures(Call(("b@a",)))


def test_making_inputs_leaves_no_cyclic_garbage():
    pool = pool_of(*SORTED)
    gc.collect()
    assert pool.calls
    assert not any(type(each) is InputPart for each in gc.get_objects())


def test_shrinking_takes_out_rows_with_their_columns():
    pool = pool_of(Call(([[0, 2], [1, 0]],)), Call(([[0, 1, 4], [3, 0, 2], [0, 5, 0]],)))
    large = Call(([[0 if i == j else 10 * i + j for j in range(7)] for i in range(7)],))
    small = pool.shrink(large, lambda calls: next((each for each in calls if "53" in each.key), None))
    assert small.args in (([[0, 0], [53, 0]],), ([[0, 53], [0, 0]],))


def test_a_huge_fixture_gives_small_inputs_and_can_be_shrunk():
    huge = Call((list(range(5000)),))
    pool = pool_of(huge)
    assert pool.calls and max(len(call.key) for call in pool.calls) < 500
    assert pool.shrink(huge, lambda calls: next((c for c in calls if 4321 in c.args[0]), None)).args == (
        [4321],
    )


def test_rings_stay_closed_and_points_stay_pairs():
    rings = [[(0, 0), (4, 0), (0, 3), (0, 0)], [(1, 1), (5, 1), (5, 5), (1, 5), (1, 1)]]
    calls = varied(*(Call((ring,)) for ring in rings))
    assert len({len(call.args[0]) for call in calls}) > 2
    for call in calls:
        [ring] = call.args
        assert ring[0] == ring[-1]
        assert all(type(point) is tuple and len(point) == 2 for point in ring)


def test_matrices_stay_square_with_a_zero_diagonal():
    calls = varied(Call(([[0, 2], [1, 0]],)), Call(([[0, 1, 4], [3, 0, 2], [0, 5, 0]],)))
    assert len(calls) > 50
    for call in calls:
        [matrix] = call.args
        assert all(len(row) == len(matrix) and row[place] == 0 for place, row in enumerate(matrix))


def test_distances_stay_symmetric():
    calls = varied(Call(([[0, 2], [2, 0]],)), Call(([[0, 1, 4], [1, 0, 2], [4, 2, 0]],)))
    assert len(calls) > 30
    assert all(call.args[0] == [list(row) for row in zip(*call.args[0], strict=True)] for call in calls)


def test_sorted_lists_stay_sorted_and_commands_stay_spelt():
    lists = [[1, 3, 5, 9], [2, 2, 4, 8, 11], [0, 7, 8], [4]]
    calls = varied(
        *(Call((items,), {"mode": mode}) for items, mode in zip(lists, ["lo", "hi"] * 2, strict=True))
    )
    assert all(call.args[0] == sorted(call.args[0]) for call in calls)
    assert {call.kwargs["mode"] for call in calls} == {"lo", "hi"}


def test_the_seed_decides_the_inputs():
    calls = Call(("some words", 3)), Call(("other text here", 12))
    assert varied(*calls) == varied(*calls) != varied(*calls, seed=1)


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.binary(max_size=2)
VALUES = st.recursive(
    LEAVES | st.frozensets(st.integers(), max_size=2) | st.just(10**400),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=1) | st.integers(0, 1), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(max_examples=120)
@given(st.lists(st.lists(VALUES, max_size=2), min_size=1, max_size=3))
def test_any_fixtures_can_be_varied_and_shrunk(arguments):
    calls = [Call(tuple(args)) for args in arguments]
    pool = InputPool(TypedGenerator(calls, CodeHints(numbers=[10])), 0, 12)
    for call in [*calls, *pool.calls[-1:]]:
        tried = []
        assert pool.shrink(call, tried.extend) is call
        assert all(len(each.args) == len(call.args) and simplicity(each) < simplicity(call) for each in tried)
