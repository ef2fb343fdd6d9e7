"""The divergence, its sentence and the smallest input, from real runs."""

import re

import pytest

from fmgui.casefiles import read_fixtures
from fmgui.compare.grid import build_rows
from fmgui.explain.explanation import explain
from fmgui.explain.smallest import smallest_failing
from fmgui.model.case import Stage
from fmgui.running import Runner, RunSettings, verify_case
from tests.explain.helpers import explained
from tests.explain.programs import FAULTS
from tests.support import FIXTURES, make_case, needs_shared, repaired_record


@pytest.fixture(scope="module")
def runner():
    with Runner(RunSettings(timeout=1)) as impatient:
        yield impatient


def explain_fault(runner, name):
    fault = FAULTS[name]
    return explained(runner, fault.side(0), fault.side(1), *fault.args)


@pytest.mark.parametrize("name", FAULTS)
def test_the_divergence_is_at_the_edit_and_at_the_visit_that_matters(runner, name):
    found, fault = explain_fault(runner, name).divergence, FAULTS[name]
    assert (found.line, found.expression, found.values, found.turn) == (fault.line, *fault[2:])


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("harmless visit first", "`bid > top` (5 > 5) is False.\nSo the answer is 'd', not 'c'."),
        (
            "missing statement",
            "That leaves broken with `run` = 1 instead of 0.\nSo the answer is 2, not 1.",
        ),
        ("exception", "raises IndexError (list index out of range), and there is no answer."),
        ("hang", "the 3rd iteration repeats with `lo = 2, hi = 3`, and the run is stopped with no answer."),
        ("endless recursion", "`solve` keeps calling itself with `base = 2, n = 3`, and gives no answer."),
    ],
)
def test_the_sentence_ends_in_what_becomes_of_the_answer(runner, name, ending):
    assert explain_fault(runner, name).summary.endswith(ending)


def test_only_a_stage_that_misses_has_turns_marked_as_differing(runner):
    activities = explain_fault(runner, "append").activities
    marked = {stage: [set(turn.differing) for turn in it.turns] for stage, it in activities.items()}
    assert marked == {Stage.BROKEN: [set(), {"gauge"}], Stage.FIXED: [set(), set()]}


@pytest.mark.parametrize("given", [list(range(300)), "ab" * 300], ids=["list", "text"])
def test_long_values_that_differ_only_in_length_still_show_the_divergence(runner, given):
    code = "def solve(xs):\n    kept = xs[:{}]\n    return kept\n".format
    found = explained(runner, code("-1"), code(""), given)
    assert found.divergence.line == 5
    mine, theirs = re.findall(r"= ([^;]+)[;.]", found.summary.split("\n")[1])
    assert mine != theirs


@pytest.mark.parametrize(
    ("broken", "fixed"),
    [
        ("all(a < b for a, b in zip(xs, xs[1:]))", "all(xs[i] <= xs[i + 1] for i in range(len(xs) - 1))"),
        ("[xs[i] * xs[i] for i in range(len(xs) - 1)]", "[x**2 for x in xs]"),
        ("sum(1 for x in xs if x > 3)", "len([x for x in xs if x >= 3])"),
    ],
)
def test_a_harmless_first_turn_of_two_unlike_comprehensions_is_not_blamed(runner, broken, fixed):
    code = "def solve(xs):\n    return {}\n".format
    assert "1st iteration" not in explained(runner, code(broken), code(fixed), [2, 3, 4, 4]).summary


def test_the_same_slip_on_another_line_is_not_as_in_broken(runner):
    code = "def solve(v):\n    t = 0\n" + "    if v {} 3:\n        t += 1\n" * 2 + "    return t\n"
    found = explained(
        runner, code.format("<", "<="), code.format("<=", "<="), 3, attempt=code.format("<=", "<")
    )
    assert found.walkthroughs[1].summary.startswith("Line 8 of attempt\n")


def test_another_program_has_no_divergence(runner):
    fixed = "def solve(xs):\n    return sorted(xs)[-1]\n"
    found = explained(runner, FAULTS["start value"].side(0), fixed, [-4, -2])
    assert (found.against, found.divergence) == (Stage.FIXED, None)
    assert found.summary.endswith("not -2.\nThe repair is another program, so no one place can be named.")


def test_a_statement_that_the_repair_rewrites_whole_is_named(runner):
    code = "def solve(rows):\n    return {}\n".format
    broken = code("max(range(len(rows)), key=lambda i: sum(v > 0 for v in rows[i]))")
    fixed = code("next((n for n, row in enumerate(rows) if all(row)), None)")
    found = explained(runner, broken, fixed, [[1, 0], [0, 0]])
    assert found.summary.endswith("The two differ only on line 5, which the repair rewrites whole.")


@pytest.mark.parametrize(
    ("body", "start"),
    [
        ("return sorted(xs)[:-1]", "Line 5\nbroken uses `sorted(xs)[:-1]` = [1, 2]; the repair uses"),
        ("return list(reversed([x * 2 for x in xs if x]))", "Line 5\nbroken uses `list(reversed("),
        (
            "if len(xs) > 2 and xs[0] > xs[-1]:\n        xs = xs[1:]\n    return sorted(xs)",
            "Line 5\nbroken runs",
        ),
    ],
)
def test_a_short_program_has_a_divergence_however_much_of_it_the_one_edit_is(runner, body, start):
    code = "def solve(xs):\n    {}\n".format
    found = explained(runner, code(body), code("return sorted(xs)"), [3, 1, 2])
    assert found.summary.startswith(start)


@pytest.mark.parametrize(
    ("step", "limit", "is_alike"),
    [("n + 0", "n < 3", True), ("n + 5", "n < 3", False), ("n", "n < 2", False)],
)
def test_an_attempt_that_fails_exactly_as_broken_does_says_so(runner, step, limit, is_alike):
    code = "def solve(n):\n    if {}:\n        return 0\n    return {}\n".format
    found = explained(runner, code("n < 3", "n"), code("n <= 3", "n"), 3, attempt=code(limit, step))
    broken, attempt = (it.summary for it in found.walkthroughs)
    assert "just as" not in broken
    assert attempt.startswith("Line 5 of attempt, just as in broken\n") is is_alike
    assert ("just as" in attempt) is is_alike


@pytest.mark.parametrize(("attempt", "against"), [("n + 0", None), ("n * 2", None), ("-n", Stage.ATTEMPT)])
def test_an_attempt_explains_only_a_fixture_that_it_passes(runner, attempt, against):
    case = make_case(attempt=f"def solve(n):\n    return {attempt}\n", fixed=None)
    run = verify_case(runner, case)
    row = build_rows(run.runs)[1]
    found = explain(runner, case, row)
    assert (found.against, found.divergence is not None) == (against, against is not None)
    assert smallest_failing(runner, run, row) is None


def test_without_a_reference_the_step_that_raised_is_named(runner):
    found = explained(runner, FAULTS["exception"].side(0), None, [1, 4])
    assert found.summary.startswith(
        "Line 5, 2nd iteration (`i = 1`)\n`stops[i + 1] - stops[i]` raises IndexError"
    )


def test_a_call_is_named_by_the_start_of_a_long_argument(runner):
    code = (
        "def size(box):\n    return {} + sum(map(size, box['in']))\ndef solve(box):\n    return size(box)\n"
    )
    inner = {"name": "a, [b", "in": [], "kilos": 2, "note": "x" * 30}
    found = explained(
        runner, code.format("box['kilos'] // 2"), code.format("box['kilos']"), {"kilos": 0, "in": [inner]}
    )
    assert found.summary.startswith("Line 5 in `size` (`box = {'name': 'a, [b', …}`)\n")


def test_a_run_that_blocks_keeps_its_trace(runner):
    found = explained(runner, "import time\ndef solve(n):\n    m = n + 1\n    time.sleep(99)\n", None, 1)
    assert [step.site.code for step in found.traces[Stage.BROKEN].steps[1:]] == [
        "m = n + 1",
        "time.sleep(99)",
    ]


def test_the_smallest_input_fails_in_the_same_way(runner):
    fault = FAULTS["missing guard"]
    checks = "check('long', solve([40, 15, -31, 8, 9]), 72)\ncheck('one', solve([0]), 0)\n"
    run = verify_case(runner, make_case(fault.side(0), None, fault.side(1), checks))
    smallest = smallest_failing(runner, run, build_rows(run.runs)[0])
    assert (smallest.call.args, smallest.expected, smallest.confirmed) == (([-1],), 0, False)


@needs_shared
def test_the_unrelated_programs_of_a_real_record_have_no_divergence(runner):
    case = repaired_record("FA-12781")
    fixtures = [it for it in read_fixtures(FIXTURES / "pairwise.json") if "Schulze example 3" in it.label]
    for row in build_rows(verify_case(runner, case, fixtures=fixtures).runs):
        assert not any(it.divergence for it in explain(runner, case, row).walkthroughs)


def test_the_lines_of_an_attempt_name_it(runner):
    fault = FAULTS["missing statement"]
    found = explained(runner, fault.side(0), fault.side(1), *fault.args, attempt=fault.side(0))
    broken, attempt = (it.summary for it in found.walkthroughs)
    assert attempt.split("\n")[0] == "Line 8 of attempt, 3rd iteration (`dry = 0`), just as in broken"
    assert attempt.split("\n")[1:] == broken.replace("broken", "attempt").split("\n")[1:]


def test_a_turn_of_three_nested_loops_is_named_in_words(runner):
    code = (
        "def solve(n):\n    total = 0\n    for a in range(n):\n        for b in range(n):\n"
        "            for c in range(n):\n                total += c {} 1\n    return total\n"
    ).format
    found = explained(runner, code(">"), code(">="), 2)
    assert found.summary.startswith("Line 9, 2nd iteration of the innermost loop (`a = 0, b = 0, c = 1`)")
