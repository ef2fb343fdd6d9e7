import pytest

from fmgui.compare.values import differences, explain_check
from fmgui.model.fixture import Comparison
from fmgui.model.run import Check, Fault, Outcome


@pytest.mark.parametrize(
    ("actual", "expected", "messages"),
    [
        ([5, 3, 3, -1], [5, 3, 3, 1], ["[3] is -1, not 1"]),
        ((1, 2), [1, 2], ["the answer is a tuple, not a list"]),
        ({"a": [(1,)]}, {"a": [[1]]}, ["['a'][0] is a tuple, not a list"]),
        ([1], [1, 2], ["the answer lacks 2 at [1]"]),
        ([[0, 0], [0, 4]], [[0, 0], [5, 4], [0, 4]], ["the answer lacks [5, 4] at [1]"]),
        ([], [1, 2, 3], ["the answer lacks 1 at [0], 2 at [1] and 1 more"]),
        ([1, 7, 2, 2], [1, 2], ["the answer has an extra 7 at [1]", "the answer has an extra 2 at [3]"]),
        ([3], [1, 2], ["the answer has length 1, not 2", "[0] is 3, not 1"]),
        ({"a": 1}, {"b": 1}, ["['b'] is missing", "['a'] is not expected"]),
        ({1, 2}, {2, 3}, ["the answer lacks [3]", "the answer also has [1]"]),
        ("1", 1, ["the answer is the str '1', not the int 1"]),
        (float("nan"), float("nan"), ["the answer is NaN, which equals nothing, not even NaN"]),
        ("x" * 99 + "a", "x" * 99 + "b", ["the answer has 'a' at character 99, not 'b'"]),
        ("a  b", "a b", ["the answer is 'a␣␣b', not 'a␣b'"]),
        ([1.0], [1], []),
    ],
)
def test_the_wrong_element_is_named(actual, expected, messages):
    assert [found.message for found in differences(actual, expected)] == messages


def test_the_cases_own_tolerance_applies():
    assert [found.path for found in differences((1.001, 2.5), [1.0, 2.0], Comparison(0.01, True))] == [(1,)]


def test_a_miss_is_explained_even_without_a_difference():
    assert "own check failed" in explain_check(Check("a", 1, None, 1, 1, Outcome.FAILED))
    fault = Fault(Outcome.ERROR, "KeyError: 3", line=7)
    assert explain_check(Check("a", 1, None, 1, None, Outcome.ERROR, fault)) == "KeyError: 3 (line 7)"
