import textwrap

import pytest

from fmgui.pictures.usage import EACH
from fmgui.pictures.usage.reader import read_usage
from tests.pictures.oddities import subject


def usage(code):
    return read_usage((textwrap.dedent(code),), "solve")


@pytest.mark.parametrize(
    "body",
    [
        "for start, end in x['spans']: pass",
        "return [start for _, (start, end) in enumerate(sorted(x.get('spans')))]",
        "spans = list(x['spans']); start, end = spans[len(spans) // 2]",
        "kept = []; kept.extend(x['spans']); start = kept.pop()[0]",
        "return [first(span) for span in x['spans']]",
        "return list(map(first, x['spans']))",
    ],
)
def test_a_field_is_followed_to_the_name_that_holds_it(body):
    found = usage(f"def first(pair):\n    start, _ = pair\ndef solve(x):\n    {body}")
    assert found.of(0, "spans", EACH, 0).names[0] == "start"
    assert found.of(0, "spans", EACH).has_fields


def test_what_is_compared_summed_and_looked_up_is_told_apart():
    found = usage("""
        def solve(jobs, *, limit):
            load, last = {}, None
            for owner, start, end, cost in jobs:
                if last is None or start > last:
                    load[owner] = load.get(owner, 0) + cost
                last = end
    """)
    uses = [found.of(0, EACH, column) for column in range(4)]
    assert [(bool(use.key_of), use.ordered, use.summed) for use in uses] == [
        (True, False, False),
        (False, True, False),
        (False, True, False),
        (False, False, True),
    ]
    assert found.relates((0, EACH, 1), (0, EACH, 2))
    assert found.of("limit").names == ["limit"]


def test_indices_and_recursion_are_noted():
    found = usage("""
        def solve(xs, tree):
            def size(node):
                return 1 + sum(size(child) for child in node["kids"])
            return xs[lo:hi + 1], xs[at - width], size(tree)
    """)
    assert set(found.of(0).indices) == {"lo", "hi", "at"}
    assert (found.of(0).recursed, found.of(1).recursed) == (False, True)


@pytest.mark.parametrize(
    "code", ["def solve(x): return t'{x", "solve = len", "def solve(x): return " + "-" * 900 + "x"]
)
def test_code_that_cannot_be_read_says_nothing(code):
    assert not usage(code).of(0, EACH).names


def test_loops_nested_past_all_reason_are_given_up_on():
    loops = "".join(f"{' ' * depth}for x in x:\n" for depth in range(1, 41))
    assert usage(f"def solve(x):\n{loops}{' ' * 41}pass").of(0).iterated


@pytest.mark.parametrize(
    ("value", "body", "names"),
    [
        ([[1, 2], [3]], "left, right = x", ["left", "right"]),
        ([[1, 2], [3]], "return [row for row in x]", ["x"]),
        ({"items": [1], "cap": 2}, "return x['items'][: x['cap']]", ["items", "cap"]),
        ({"items": [1], "cap": 2}, "not Python at all", ["items", "cap"]),
        ({"size": 1, "kids": []}, "return x['size'] + sum(map(solve, x['kids']))", ["x"]),
    ],
)
def test_a_bundle_of_arguments_is_opened(value, body, names):
    assert [
        argument.name for argument in subject(value, code=f"def solve(x):\n    {body}").arguments
    ] == names
