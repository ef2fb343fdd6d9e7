"""Arguments by the names that the code gives them."""

import pytest

from fmgui.casefiles.arguments import label_for, named_arguments
from fmgui.model.fixture import Call
from tests.support import make_case


@pytest.mark.parametrize(
    ("code", "call", "named"),
    [
        ("def solve(a, b=0): pass", Call((1,), {"b": 2}), {"a": 1, "b": 2}),
        ("def solve(x):\n ring, point = x", Call(([[1], 2],)), {"ring": [1], "point": 2}),
        ("def solve(x):\n ring, (u, v) = x", Call(([[1], [2, 3]],)), {"ring": [1], "(u, v)": [2, 3]}),
        ("def solve(x):\n a, b = x[0], x[1]", Call(([1, 2],)), {"a": 1, "b": 2}),
        ("def solve(x):\n seats = x['n']", Call(({"n": 1, "k": 2},)), {"seats": 1, "x['k']": 2}),
        ("def solve(x):\n return x['n'] + 1", Call(({"n": 1, "k": 2},)), {"x['n']": 1, "x['k']": 2}),
        ("def solve(x):\n return x['n'] + len(x)", Call(({"n": 1},)), {"x": {"n": 1}}),
        # These would hide a part of the input, or name what the code never held.
        ("def solve(x):\n first = x[0]", Call(([1, 2],)), {"x": [1, 2]}),
        ("def solve(x):\n first, *rest = x", Call(([1, 2],)), {"x": [1, 2]}),
        ("def solve(x):\n a, b = x", Call(([1, 2, 3],)), {"x": [1, 2, 3]}),
        ("def solve(x):\n x = sorted(x)\n low, high = x", Call(([2, 1],)), {"x": [2, 1]}),
        ("def solve(a, *more): pass", Call((1, 2)), {"a": 1, "argument 2": 2}),
        ("solve = len", Call(([1],)), {"argument 1": [1]}),
    ],
)
def test_arguments_are_named_as_the_code_names_them(code, call, named):
    assert named_arguments(make_case(code + "\n", None, None), call) == list(named.items())


def test_a_new_fixture_is_named_for_its_input():
    case = make_case("def solve(x):\n    seats, votes = x\n")
    assert label_for(case, Call(([3, [5, 5]],))) == "seats=3, votes=[5, 5]"
    assert label_for(case, Call(([3, [1000] * 90],))) == "seats=3, votes=[1000, 1000, 1000, 1000, 1000…"
