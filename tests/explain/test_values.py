"""A trace holds each variable's value at each step, and not only its text."""

from fractions import Fraction

from fmgui.model.trace import UNKNOWN, value_of
from tests.explain.helpers import explained, traced


def values_of(trace, name):
    texts = dict.fromkeys(step.variables[name] for step in trace.steps if name in step.variables)
    return [value_of(text) for text in texts]


def test_a_container_is_kept_as_each_step_left_it(runner):
    code = """
from collections import Counter
from fractions import Fraction
def solve(names):
    tally = Counter()
    for name in names:
        tally[name, 1] += Fraction(1, 3)
    return len(tally)
"""
    third = Fraction(1, 3)
    assert values_of(traced(runner, code, ["a", "a"]), "tally") == [
        {},
        {("a", 1): third},
        {("a", 1): 2 * third},
    ]


def test_taking_a_value_runs_none_of_the_cases_code(runner):
    code = """
calls = []
class Sly(list):
    def __iter__(self):
        calls.append("iter")
        return super().__iter__()
class Box:
    def __repr__(self):
        calls.append("repr")
        return "box"
def solve(n):
    box = Box()
    box.held = Sly([n, iter([1])])
    return calls
"""
    trace = traced(runner, code, 7)
    assert trace.answer.value == []
    assert repr(values_of(trace, "box")[-1]) == "Box(held=[7, <list_iterator>])"


def test_a_large_or_endless_value_has_only_its_text(runner):
    code = "def solve(n):\n    many = list(range(n))\n    ring = []\n    ring.append(ring)\n    return n\n"
    last = traced(runner, code, 5000).steps[-1].variables
    assert value_of(last["many"]) is value_of(last["ring"]) is UNKNOWN
    assert last["many"].startswith("[0, 1, 2")


def test_long_values_that_differ_only_at_the_end_are_told_apart(runner):
    code = "def solve(n):\n    row = [0] * n\n    row[{}] = 1\n    return row.index(1)\n"
    found = explained(runner, code.format("-2"), code.format("-1"), 150).divergence
    assert found.variable == "row"
    assert [value_of(text).index(1) for text in found.values] == [148, 149]
