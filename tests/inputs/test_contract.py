"""Generated and shrunk inputs keep what the fixtures and the contract show, and no more than that."""

from itertools import pairwise

import pytest
from shapely import LinearRing, Polygon

from fmgui.inputs import InputPool, input_pool
from fmgui.inputs.contract import Contract
from fmgui.inputs.generator import TypedGenerator
from fmgui.inputs.hints import CodeHints
from fmgui.model.fixture import Call
from fmgui.model.values import typed
from fmgui.running import verify_case
from tests.audit.samples import case_of


def pool_of(names, inputs, contract=""):
    hints = CodeHints(names=dict(enumerate(names.split())))
    return InputPool(TypedGenerator(list(map(Call, inputs)), hints, (), contract), 0, 150)


def usual_inputs(names, inputs, contract=""):
    """Those that are like the fixtures, and all that shrinking the first fixture tries."""
    pool = pool_of(names, inputs, contract)
    calls = list(filter(pool.is_like_fixtures, pool.calls))
    assert len(calls) > 40
    pool.shrink(Call(inputs[0]), calls.extend)
    return [call.args for call in calls]


def square(left, low, size):
    return [[left, low], [left + size, low], [left + size, low + size], [left, low + size], [left, low]]


def test_one_closed_ring_is_enough_to_keep_rings_closed_and_simple():
    ring = [[6100.5, 900.25], [6103.0, 900.5], [6104.5, 903.0], [6101.0, 902.75], [6100.5, 900.25]]
    for (made,) in usual_inputs("ring", [(ring,)]):
        assert made[0] == made[-1] and LinearRing(made).is_simple and Polygon(made).area > 0


@pytest.mark.parametrize("kind", ["convex", "rectilinear", "clockwise", "triangle"])
def test_a_kind_of_ring_that_the_contract_names_is_kept(kind):
    ring = [[0, 0], [0, 4], [3, 0], [0, 0]] if kind == "triangle" else square(0, 0, 4)[::-1]
    for call in pool_of("ring", [(ring,)], f"The ring is {kind}.").calls:
        made = Polygon(call.args[0])
        kept = {
            "convex": made.convex_hull.area == made.area,
            "rectilinear": all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(call.args[0])),
            "clockwise": not made.exterior.is_ccw,
            "triangle": len(set(made.exterior.coords)) == 3,
        }
        assert kept[kind]


def test_holes_stay_inside_their_shell_and_apart():
    inputs = [([square(0, 0, 9), square(1, 1, 2), square(5, 5, 2)],), ([square(0, 0, 6), square(2, 2, 1)],)]
    made = usual_inputs("rings", inputs)
    assert all(Polygon(shell, holes).is_valid for ((shell, *holes),) in made)
    assert {len(rings) for (rings,) in made} >= {1, 2, 3}


def test_parcels_do_not_overlap():
    inputs = [([square(0, 0, 2), square(2, 0, 2)],), ([square(0, 0, 3), square(5, 5, 1), square(0, 3, 3)],)]
    for (rings,) in usual_inputs("rings", inputs):
        shapes = list(map(Polygon, rings))
        assert not any(a.intersection(b).area for index, a in enumerate(shapes) for b in shapes[:index])


def test_ballots_name_only_candidates_and_each_once():
    inputs = [(["Ann", "Bo", "Cy"], [["Bo", "Ann"], ["Cy"], ["Ann", "Cy", "Bo"]])]
    for candidates, ballots in usual_inputs("candidates ballots", inputs):
        assert all(len(set(ballot)) == len(ballot) and set(ballot) <= set(candidates) for ballot in ballots)


def test_a_ballot_that_is_a_text_is_a_ranking_too():
    inputs = [("PQR", ["P>Q>R", "R>P"]), ("PQ", ["Q>P", "Q"])]
    for candidates, ballots in usual_inputs("candidates ballots", inputs):
        for names in (ballot.split(">") for ballot in ballots):
            assert len(set(names)) == len(names) and set(names) <= set(candidates)


def test_an_index_stays_in_range_from_one_fixture():
    made = usual_inputs("values picks", [([7, 9, 4, 8], [3, 1])], "picks are indices into values.")
    assert all(0 <= pick < len(values) for values, picks in made for pick in picks)


def test_stated_ranges_are_kept_by_every_input():
    contract = "Given marks from 2 to 6 and at least two judges. Passes if the mean is over bar percent."
    pool = pool_of("marks judges bar", [([3, 5], ["a", "b"], 50), ([4], ["a", "b", "c"], 60)], contract)
    assert {mark for call in pool.calls for mark in call.args[0]} == {2, 3, 4, 5, 6}
    assert max(call.args[2] for call in pool.calls) <= 100
    assert "fewer than 2" in pool.departure(Call(([3], ["a"], 50)))


def test_a_stated_range_that_a_fixture_breaks_is_misread():
    assert pool_of("n", [(3,), (40,)], "n is at most 10.").is_like_fixtures(Call((25,)))


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("seats >= 1", [(">=", 1)]),
        ("0 <= seats", [(">=", 0)]),
        ("Between one and 9 seats.", [(">=", 1), ("<=", 9)]),
        ("A positive number of seats.", [(">", 0)]),
        ("If seats > 3, halve them.", []),
        ("Return at most 5 seats.", []),
    ],
)
def test_limits_are_read_only_where_they_bind_the_input(text, limits):
    read = Contract(text).limits({"seat"})
    assert [(limit.relation, limit.bound) for limit in read] == limits


def test_a_total_that_is_to_be_positive_is():
    made = usual_inputs("votes", [([4, 0, 7],), ([0, 2],)], "Votes, with a positive total.")
    assert all(sum(votes) > 0 for (votes,) in made)


def test_a_projects_arrays_and_shapes_are_varied_and_keep_their_types():
    array, shape = typed("array float64", list), typed("shapely", dict)
    polygon = shape(type="Polygon", coordinates=(tuple(map(tuple, square(0.0, 0.0, 4.0))),))
    made = usual_inputs("heights area", [(array([[1.0, 2.5], [0.5, 3.0]]), polygon)])
    for heights, area in made:
        assert (type(heights), type(area), area["type"]) == (array, shape, "Polygon")
        assert len(set(map(len, heights))) == 1 and Polygon(area["coordinates"][0]).is_valid
    assert all(len({repr(arguments[place]) for arguments in made}) > 10 for place in (0, 1))


def test_that_every_fixture_has_two_spans_is_no_rule(runner):
    code = "def solve(spans):\n    return max(end - start for start, end in spans)\n"
    inputs = [([[1, 3], [2, 6]],), ([[0, 2], [5, 7]],), ([[4, 9], [1, 2]],)]
    pool = input_pool(runner, verify_case(runner, case_of(code, inputs), all_variants=True), count=150)
    made = [call.args[0] for call in pool.calls if pool.is_like_fixtures(call)]
    assert {len(spans) for spans in made} >= {1, 2, 3}
    assert all(start <= end for spans in made for start, end in spans)


def test_that_one_argument_is_always_the_smaller_is_no_rule():
    inputs = [(10, 2), (3, 1), (8, 5), (6, 4)]
    assert all(pool_of("capacity rate", inputs).is_like_fixtures(Call(other)) for other in [(2, 7), (4, 4)])
    assert not pool_of("capacity rate", inputs, "rate <= capacity").is_like_fixtures(Call((2, 7)))
    assert not pool_of("high low", inputs).is_like_fixtures(Call((2, 7)))
    assert not pool_of("n k", [*inputs, (5, 5)]).is_like_fixtures(Call((2, 7)))


def test_that_a_few_large_numbers_differ_is_no_rule():
    assert pool_of("xs", [([70, 12, 340],), ([55, 9],), ([81, 600, 33],)]).is_like_fixtures(Call(([9, 9],)))
    crowded = [([4, 1, 3, 6],), ([2, 5, 1, 4, 6],), ([6, 3, 2],)]
    assert pool_of("xs", crowded).departure(Call(([3, 3],))) == "`xs` has repeats"
