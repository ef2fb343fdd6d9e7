import pytest

from fmgui.worker.editing.code import Code
from fmgui.worker.repair.oddities import Oddness
from fmgui.worker.repair.simplify import simplified
from fmgui.worker.repair.trials import Example
from tests.repair.helpers import search, withheld


def function(body):
    return "def solve(xs, n):\n    " + body.replace("\n", "\n    ") + "\n"


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("return ' I'[::-1]", "return 'I '"),
        ("return [] + [n]", "return [n]"),
        ("return True and not n", "return not n"),
        ("return (n + 1) - 1", "return n"),
        ("return n + (-len(xs))", "return n - len(xs)"),
        ("return not (n + 1 < 3)", "return n + 1 >= 3"),
        ("return max(0, min(1, max(0.0, xs)))", "return max(0.0, min(1, xs))"),
        ("return sorted(set(sorted(xs)))", "return sorted(set(xs))"),
        ("return (n or xs) or 2", "return n or xs or 2"),
        ("if True:\n    n += 1\n    xs += [n]", "n += 1\nxs.append(n)"),
    ],
)
def test_an_edit_is_simplified(written, plain):
    assert simplified(function(written), function("return 0"), lambda _text: True) == function(plain)


def test_what_the_author_wrote_is_not_simplified():
    broken, edited = function("return [n * 1, 2]"), function("return [n * 1, 3]")
    assert simplified(edited, broken, lambda _text: True) == edited


def test_a_simpler_form_must_pass_too():
    edited = function("return [] + xs")
    assert simplified(edited, function("return xs"), lambda _text: False) == edited


def oddness(broken, edited, answers=([1], [2], [3], [4])):
    failing = [Example("", answer, 0) for answer in answers]
    return sum(cost for cost, _ in Oddness([Code(function(broken))], failing, []).of(Code(function(edited))))


LOOP = "t = 0\nfor x in xs:\n    t += x * n\nreturn t"


@pytest.mark.parametrize(
    "edited",
    [
        LOOP.replace("x * n", "x * n\n    break"),
        LOOP.replace("x * n", "x * n\n    xs.pop()"),
        LOOP.replace("x * n", "x * n\n    t = n"),
        LOOP.replace("return t", "return t if len(xs[1:]) else 0"),
        LOOP.replace("return t", "return t + 1 + t"),
        "return sum(xs)",
    ],
)
def test_a_contrived_edit_costs_far_more_than_a_plain_one(edited):
    assert oddness(LOOP, edited) > 1 > 3 * oddness(LOOP, LOOP.replace("x * n", "abs(x) * n"))


def test_a_few_truth_values_vouch_for_little_new_code():
    broken, edited = "return len(xs) > n", "return len(xs) > n or xs[-1] == 0"
    assert oddness(broken, edited, [True]) > 1 > oddness(broken, edited)


def test_the_plain_repair_comes_before_others_that_fit(runner):
    right = function("if len(xs) <= 1:\n    return n\nreturn xs[0] * xs[1] + n")
    inputs = [[[], 1], [[4], 2], [[2, 5], 3], [[3, 3, 1], 0]]
    case = withheld(right, right.replace("<= 1", "== 0"), None, inputs)
    assert search(runner, case, ask=False).candidates[0].repair.code == right


def test_an_edit_that_merely_fits_is_not_suggested(runner):
    code = "def solve(xs):\n    return xs == sorted(xs){}\n".format
    inputs = [[[1, 2]], [[5, 3, 0]], [[2, 7, 4]], [[3, 3, 8]], [[6, 1, 9]]]
    result = search(runner, withheld(code(" or xs == sorted(xs, reverse=True)"), code(""), None, inputs))
    assert result.rejected and not result.candidates
    assert "is contrived" in result.why_none


def test_a_search_that_stops_early_names_what_it_did_not_try(runner):
    # Each call takes so many steps that the work runs out among the first edits.
    code = "def solve(n):\n    for _ in range(130_000):\n        pass\n    return {}\n".format
    broken = code(" + ".join(f"(n < {limit})" for limit in range(50)))
    why = search(runner, withheld(code("str(n)"), broken, None, [[1], [2]])).why_none
    tried, _, not_tried = why.partition("Not reached:")
    assert "Tried: operators (" in tried and "limit of work" in tried
    assert "new guards" in not_tried and "new guards" not in tried
