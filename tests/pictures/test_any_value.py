"""Values that a program holds, each drawn beside another version of itself."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.pictures import views_of
from fmgui.pictures.any_value import draw_value
from fmgui.pictures.scene import Line, Role, Text
from tests.pictures.oddities import GRAPH, subject


def red_parts(drawn):
    return [mark.part for mark in drawn.scene.marks if mark.ink is Role.BAD and mark.part]


def texts(drawn):
    return {mark.text: mark.at for mark in drawn.scene.marks if isinstance(mark, Text)}


@pytest.mark.parametrize(
    ("value", "other", "view", "red"),
    [
        ([[0, 4], [1, 0]], [[0, 6], [1, 0.0]], "matrix", [("v", 0, 1)]),
        ({"a": {"b": 4}, "b": {"a": 1}}, {"a": {"b": 4}, "b": {"a": 0}}, "matrix", [("v", "b", "a")]),
        ({("a", "b"): 4, ("b", "a"): 1}, {("a", "b"): 5, ("b", "a"): 1}, "matrix", [("v", ("a", "b"))]),
        ([("a", "b"), ("b", "c"), ("c", "a")], [("a", "b"), ("b", "c")], "graph", [("v", 2)]),
        ([(7, "a", "b"), (5, "b", "c")], [(7, "a", "b"), (2, "b", "c")], "graph", [("v", 1)]),
        ({"a": {"b"}, "b": {"a"}}, {"a": {"b"}, "b": set()}, "graph", [("v", "b")]),
        ({"Ash": 3, "Elm": Fraction(1, 3)}, {"Ash": 3, "Elm": 1}, "scores", [("v", "Elm")]),
        ([1, 2, 9, 3], [1, 2, 3], "sequence", [("v", 2)]),
        ([float("nan"), 1], [float("nan"), 2], "sequence", [("v", 1)]),
        ([(0, 2), (2, 5)], [(0, 2), (2, 5)], "matrix", []),
    ],
)
def test_only_what_differs_is_red(value, other, view, red):
    drawn = draw_value("v", value, other)
    assert (drawn.view, red_parts(drawn)) == (view, red)


def test_a_tally_is_exact_and_both_versions_keep_their_rows():
    one, other = {"Elm": Fraction(1, 3), "Ash": 2}, {"Ash": 2, "Fir": 1, "Elm": 1}
    ours, theirs = texts(draw_value("v", one, other)), texts(draw_value("v", other, one))
    assert {"1/3", "absent"} < ours.keys()
    assert [ours[name] for name in other] == [theirs[name] for name in other]


def test_pairs_of_numbers_are_arcs_only_between_the_nodes_of_the_input():
    given_graph = subject([[1, 2, 3], [[10, 1, 2], [11, 2, 3]]], hint=GRAPH)
    picture = views_of(given_graph)[0].draw(given_graph)
    drawn = draw_value("v", [(1, 2)], [(1, 2), (2, 3)], picture)
    assert [mark.dashed for mark in drawn.scene.marks if isinstance(mark, Line)] == [False, True]
    assert draw_value("v", [(1, 7)], [], picture).view == "matrix"


def test_a_large_matrix_is_cut_around_its_difference():
    right = [[0] * 150 for _ in range(150)]
    wrong = [row[:] for row in right]
    wrong[140][99] = 1
    drawn = draw_value("v", wrong, right)
    assert red_parts(drawn) == [("v", 140, 99)]
    assert len(drawn.scene.marks) < 1500


PLAIN = st.sampled_from([0, 1, -2, 2.5, 10**400, float("inf"), None, True, "a", "b", ""])
VALUES = st.recursive(
    PLAIN,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(PLAIN | st.tuples(PLAIN, PLAIN), inner, max_size=3)
        | st.frozensets(PLAIN, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(VALUES, VALUES)
def test_any_two_values_are_drawn_or_declined(value, other):
    drawn, alike = draw_value("v", value, other), draw_value("v", value, value)
    assert drawn is None or drawn.scene.marks
    assert alike is None or not any(mark.ink is Role.BAD for mark in alike.scene.marks)
