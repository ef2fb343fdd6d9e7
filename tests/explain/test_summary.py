"""The three lines of an explanation, from real runs."""

import pytest

from fmgui.compare.grid import build_rows
from fmgui.explain.explanation import explain
from fmgui.running import verify_case
from tests.explain.helpers import explained
from tests.explain.programs import FAULTS, Fault
from tests.support import make_case


def lines_of(runner, code, *args):
    """`code` marks its edit as «broken|repaired»."""
    fault = Fault(code, args, "", ("", ""), None)
    return explained(runner, fault.side(0), fault.side(1), *args).summary.split("\n")


def test_the_lines_are_the_place_the_cause_and_the_result(runner):
    code = """
def solve(marks):
    passed = []
    for name, mark in marks:
        best = «len(marks)|max(m for _, m in marks)»
        if 2 * mark > best:
            passed.append(name)
    return {"passed": passed, "sat": len(marks)}
"""
    assert lines_of(runner, code, [["Al", 9], ["Bo", 3]]) == [
        "Line 7, 2nd iteration (`name = 'Bo', mark = 3`)",
        "broken uses `len(marks)` = 2; the repair uses `max(m for _, m in marks)` = 9.",
        "So \"passed\" has an extra 'Bo' at [1].",
    ]


@pytest.mark.parametrize("name", FAULTS)
def test_every_kind_of_fault_takes_three_lines(runner, name):
    place, _, result = lines_of(runner, FAULTS[name].code, *FAULTS[name].args)
    assert place.startswith(f"Line {FAULTS[name].line}")
    assert result.startswith("So ")


def test_an_index_is_quoted_with_what_it_indexes(runner):
    code = """
def solve(rows):
    dp = {(i, j): cell for i, row in enumerate(rows) for j, cell in enumerate(row)}
    i = j = 1
    return 1 + dp[«i - 1, j|i, j - 1»]
"""
    cause = "broken uses `dp[i - 1, j]` = dp[0, 1] = 5; the repair uses `dp[i, j - 1]` = dp[1, 0] = 6."
    assert lines_of(runner, code, [[4, 5], [6, 7]])[1] == cause


def test_equal_numbers_of_two_types_are_not_blamed(runner):
    code = "def solve(sizes):\n    halves = [size «//|/» 2 for size in sizes]\n    return sum(halves)\n"
    assert "= 5 // 2 = 2; the repair uses `size / 2` = 5 / 2 = 2.5" in lines_of(runner, code, [0, 4, 5])[1]


def test_a_type_is_blamed_where_nothing_else_differs(runner):
    code = "def solve(items):\n    middle = len(items) «/|//» 2\n    return items[middle]\n"
    place, cause, result = lines_of(runner, code, [7, 8])
    assert (place, "= 1.0;" in cause, "TypeError" in result) == ("Line 5", True, True)


@pytest.mark.parametrize(
    ("body", "item"),
    [
        ("return max(sizes, key=lambda n: n % «5|7»)", 13),
        ("return sorted(sizes, key=lambda n: n % «5|7»)", 8),
        ("sizes.sort(key=lambda n: n % «5|7»)\n    return sizes", 8),
    ],
)
def test_of_a_key_the_call_that_decides_is_named(runner, body, item):
    assert lines_of(runner, f"def solve(sizes):\n    {body}\n", [11, 9, 13, 8])[0].endswith(f"(`n = {item}`)")


def test_an_attribute_is_named_and_not_all_that_holds_it(runner):
    code = (
        "class Pile:\n    weight = 2\n"
        "def solve(share):\n    piles = [Pile()]\n    for pile in piles:\n        pile.weight «=|*=» share\n"
        "    return piles[0].weight\n"
    )
    assert lines_of(runner, code, 3)[1] == (
        "broken runs `pile.weight = share`, leaving `pile.weight` = 3; "
        "the repair runs `pile.weight *= share`, leaving 6."
    )


def test_swapped_arguments_are_named(runner):
    fault = FAULTS["arguments in the wrong order"]
    assert lines_of(runner, fault.code, *fault.args)[1] == (
        "broken swaps the arguments `a % b` = 4 and `b` = 8 in `solve(a % b, b)`; "
        "the repair has `solve(b, a % b)`."
    )


@pytest.mark.parametrize(
    ("written", "name"), [("no\u200b one", "U+200B ZERO WIDTH SPACE"), ("no\xa0one", "U+00A0 NO-BREAK SPACE")]
)
def test_an_invisible_character_is_named_and_shown(runner, written, name):
    cause = lines_of(runner, f"def solve(who):\n    return who == '«{written}|no one»'\n", "no one")[1]
    assert cause.startswith(f"broken has an invisible character, {name}, in `who == {written!a}`")


@pytest.mark.parametrize(
    ("broken", "fixed", "line", "name"),
    [
        ("def solve(n, got=[]):\n", "def solve(n):\n    got = []\n", 4, "got"),
        ("got = []\ndef solve(n):\n", "def solve(n):\n    got = []\n", 6, "got"),
    ],
    ids=["default", "global"],
)
def test_what_an_earlier_call_left_behind_is_named(runner, broken, fixed, line, name):
    body = "    got.append(n)\n    return sum(got)\n"
    case = make_case(broken + body, None, fixed + body, "check('a', solve(3), 3)\ncheck('b', solve(4), 4)\n")
    assert explain(runner, case, build_rows(verify_case(runner, case).runs)[1]).summary.split("\n") == [
        f"Line {line}",
        f"broken finds `{name}` = [3], left by an earlier call; on a first call it is [].",
        "So the answer is 7, not 4.",
    ]


def test_an_outer_loop_that_goes_on_is_not_called_extra(runner):
    code = """
def solve(items):
    for i in range(len(items)):
        for j in range(i + 1, len(items)« - 1|»):
            if items[i] == items[j]:
                return True
    return False
"""
    place, cause, _ = lines_of(runner, code, [1, 2, 3, 2])
    assert place.startswith("Line 6, 2nd iteration of the inner loop")
    assert cause.startswith("broken loops over `range(i + 1, len(items) - 1)`, which has ended")


def test_a_missing_guard_is_named_where_it_would_have_held_the_code_back(runner):
    code = """
def solve(rows):
    total = 0
    for row in rows:
«        total += row[1]|        if len(row) > 1:
            total += row[1]»
    return total
"""
    place, cause, _ = lines_of(runner, code, [[1, 2], [3], [4, 5]])
    assert (place, "(1 > 1) is False" in cause) == ("Line 7, 2nd iteration (`row = [3]`)", True)


def test_loops_that_are_nested_in_another_order_are_named(runner):
    code = """
def solve(n):
    cells = []
    for «row|column» in range(n):
        for «column|row» in range(n):
            cells.append(row * n + column)
    return cells * 5
"""
    place, cause, result = lines_of(runner, code, 2)
    assert place.startswith("Line 6") and "for row in range(n)" in cause
    assert result == "So the answer has the right items in another order, from [1] on."


def test_one_edit_in_a_comprehension_is_not_another_program(runner):
    code = "def solve(pairs):\n    return len({«(a, b)|frozenset([a, b])» for a, b in pairs})\n"
    assert lines_of(runner, code, [[1, 2], [2, 1]])[1].startswith("broken uses `(a, b)` = (1, 2)")


def test_a_long_value_is_cut_around_its_difference(runner):
    code = "def solve(n):\n    seen = list(range(100, 160))\n    seen[50] «+|-»= n\n    return seen\n"
    cause = lines_of(runner, code, 77)[1]
    assert "149, 227, 151" in cause and "149, 73, 151" in cause
