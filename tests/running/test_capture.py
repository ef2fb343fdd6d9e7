"""Each check gets the input that it was about, or none. Being watched changes nothing."""

import subprocess
import sys
from fractions import Fraction

import pytest

from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Outcome
from fmgui.model.values import identity
from tests.running.helpers import run, whole
from tests.support import program

PARITY = "def solve(n):\n    if n < 0:\n        raise ValueError(n)\n    return n % 2"

# Each harness, and the argument that each of its checks should get.
HARNESSES = {
    "a fixtures list": ("for n in [1, 2, 3]:\n    check('a', solve(n), 1)", [1, 2, 3]),
    "inline": ("check('a', solve(N + 4), 1)\ncheck('a', solve(7), 1)", [5, 7]),
    "over several lines": ("check(\n    'a',\n    solve(3),\n    1,\n)", [3]),
    "a result worked on": ("check('a', str(solve(3)), '1')", [3]),
    "a wrapper": ("def ask(n):\n    return [solve(n + 1)]\ncheck('a', ask(1), [0])", [2]),
    "a wrapper that catches": (
        "def ask(n):\n    try:\n        return solve(n)\n    except ValueError:\n        return 'no'\n"
        "check('a', ask(-1), 'no')\ncheck('b', ask(1), 1)",
        [-1, 1],
    ),
    "caught in the loop": (
        "for n in (1, -2, 3):\n    try:\n        got = solve(n)\n    except ValueError as e:\n"
        "        got = type(e).__name__\n    check('a', got, 1)",
        [1, -2, 3],
    ),
    "checked in the handler": (
        "try:\n    solve(-4)\n    check('a', 'fine', 'no')\nexcept ValueError:\n    check('a', 'no', 'no')",
        [-4],
    ),
    "through a name": ("for n in (1, 3):\n    got = [solve(n)]\n    check('a', got[0], 1)", [1, 3]),
    "two checks a call": (
        "for n in (1, 3):\n    got = solve(n)\n    check('a', got, 1)\n    check('b', got + 1, 2)",
        [1, 1, 3, 3],
    ),
    "either branch": (
        "for n in (1, 2, 3):\n    if n == 2:\n        got = solve(20)\n    else:\n        got = solve(n)\n"
        "    check('a', got, 1)",
        [1, 20, 3],
    ),
    "a helper that does both": (
        "def case(n):\n    got = solve(n)\n    check('a', got, 1)\ncase(1)\ncase(3)",
        [1, 3],
    ),
    "in a main": (
        "def main():\n    r = solve(1)\n    check('c', 1, 1)\n    check('a', r, 1)\nmain()",
        [None, 1],
    ),
    "a check under another name": ("verify = check\nverify('a', solve(1), 1)", [1]),
    "no call": ("check('a', solve(1), 1)\ncheck('constant', 1, 1)", [1, None]),
    "an unrelated call before": ("r = solve(1)\ncheck('constant', 1, 1)\ncheck('a', r, 1)", [None, 1]),
    "an unrelated call on the line": ("r = solve(1); check('constant', 1, 1)", [None]),
    "a name used again": ("r = solve(1)\nr = 1\ncheck('constant', r, 1)", [None]),
    "a call to warm up": ("solve(9)\ncheck('a', solve(1), 1)", [1]),
    "the same input twice": ("check('a', solve(3) == solve(3), True)", [3]),
    "two inputs": ("check('a', solve(2) + solve(3), 1)", [None]),
    "two inputs by name": ("a = solve(2)\nb = solve(3)\ncheck('a', a + b, 1)", [None]),
    "named, and checked in another order": (
        "a = solve(1)\nb = solve(3)\ncheck('b', b, 1)\ncheck('a', a, 1)",
        [3, 1],
    ),
    "computed first": (
        "ns = [1, 3, 4]\nrs = [solve(n) for n in ns]\nfor n, r in zip(ns, rs):\n    check(str(n), r, 1)",
        [1, 3, 4],
    ),
    "gathered first": (
        "rs = []\nfor n in (1, 3):\n    rs.append(solve(n))\nfor r in rs:\n    check('a', r, 1)",
        [1, 3],
    ),
    "computed first, checked backwards": (
        "rs = [solve(n) for n in (1, 3)]\nfor r in reversed(rs):\n    check('a', r, 1)",
        [None, None],
    ),
    "computed first, picked by place": (
        "rs = [solve(n) for n in (1, 3)]\ncheck('a', rs[1], 1)\ncheck('b', rs[0], 1)",
        [None, None],
    ),
    "computed first, picked by key": (
        "rs = {n: solve(n) for n in (1, 3)}\nfor n in (3, 1):\n    check('a', rs[n], 1)",
        [None, None],
    ),
    "the turn before": (
        "last = 1\nfor n in (1, 3):\n    got = solve(n)\n    check('a', last, 1)\n    last = got",
        [None, None],
    ),
    "a summary": ("rs = [solve(n) for n in (1, 2)]\ncheck('a', sum(rs), 1)", [None]),
    "computed first, picked by count": (
        "rs = [solve(n) for n in (1, 3)]\nfor i in range(2):\n    check('a', rs[i], 1)",
        [1, 3],
    ),
    "an old result and a new one": (
        "a = solve(1)\ncheck('a', a, 1)\nb = solve(2)\ncheck('both', a + b, 1)",
        [1, None],
    ),
    "an unrelated call that is logged": ("name = 'a'\nprint(name, solve(1))\ncheck(name, 1, 1)", [None]),
    "lazily": ("for r in map(solve, (1, 3)):\n    check('a', r, 1)", [1, 3]),
    "eagerly": ("for r in list(map(solve, (1, 3))):\n    check('a', r, 1)", [1, 3]),
    "from a generator": (
        "def each():\n    for n in (1, 3):\n        yield solve(n)\nfor r in each():\n    check('a', r, 1)",
        [1, 3],
    ),
    "in threads": (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "for r in ThreadPoolExecutor().map(solve, (1, 3)):\n    check('a', r, 1)",
        [None, None],
    ),
    "sorted afterwards": (
        "check('b', solve(1), 1)\ncheck('a', solve(3), 1)\nobservations.sort(key=lambda o: o['check'])",
        [3, 1],
    ),
}


def inputs(stage_run):
    assert stage_run.fault is None
    return [check.call and check.call.args[0] for check in stage_run.checks]


@pytest.mark.parametrize(("harness", "expected"), HARNESSES.values(), ids=HARNESSES)
def test_harness(runner, harness, expected):
    assert inputs(run(runner, PARITY, harness)) == expected


def test_a_result_of_its_own_is_known_in_any_order(runner):
    harness = "rs = [solve(n) for n in (1, 3)]\nfor r in reversed(rs):\n    check('a', r, [])"
    assert inputs(run(runner, "def solve(n):\n    return []", harness)) == [3, 1]


def test_a_harness_with_no_check_function(runner):
    case = whole("""
        import json
        def solve(n):
            return (n % 2,)
        rows = [{'check': 'a', 'actual': solve(n), 'expected': (1,), 'passed': True} for n in (1, 3)]
        print(json.dumps({'observations': rows}, indent=2))
    """)
    done = runner.run_stage(case, Stage.BROKEN, 1)
    assert inputs(done) == [1, 3]
    assert done.checks[0].actual == (1,)


def test_a_program_that_breaks_the_library_loses_only_its_inputs(runner):
    harness = "r = [solve(1)]\ncheck('a', r, [1])\nimport ast\nast.parse = None"
    done = run(runner, PARITY, harness)
    assert (inputs(done), done.exit_code, done.stderr) == ([None], 0, "")


def test_several_and_keyword_arguments(runner):
    done = run(
        runner, "def solve(a, b=0, *, self=0):\n    return a", "check('a', solve(1, (2,), self={3}), 1)"
    )
    assert done.checks[0].call == Call((1, (2,)), {"self": {3}})


def test_the_input_is_as_it_was_before_and_solve_gets_the_original(runner):
    harness = "xs = [3, 1]\ncheck('a', solve(xs) is xs, True)\nys = [2, 1]\nsolve(ys)\ncheck('b', ys, [1, 2])"
    done = run(runner, "def solve(xs):\n    xs.sort()\n    return xs", harness)
    assert inputs(done) == [[3, 1], [2, 1]]
    assert done.outcome is Outcome.PASSED


def test_an_input_that_cannot_leave_the_child_is_uncaptured_and_unspent(runner):
    done = run(runner, "def solve(xs):\n    return sum(xs)", "check('a', solve(n for n in (1, 2)), 3)")
    assert inputs(done) == [None]
    assert done.outcome is Outcome.PASSED


@pytest.mark.parametrize(
    "code",
    [
        "def solve(n):\n    return solve(n - 1) + 1 if n else 0",
        "import functools\n@functools.cache\ndef solve(n):\n    return solve(n - 1) + 1 if n else 0",
        "from functools import *\ndef solve(n):\n    return n and solve(n - 1) + 1\nsolve = cache(solve)",
        "def down(n):\n    return solve(n - 1) + 1\nsolve = lambda n: down(n) if n else 0",
    ],
)
def test_recursion_gives_the_outer_input(runner, code):
    assert inputs(run(runner, code, "check('a', solve(5), 5)\ncheck('b', solve(7), 7)")) == [5, 7]


def test_a_recursive_generator(runner):
    code = "def solve(n):\n    if n:\n        yield from solve(n - 1)\n    yield n"
    assert inputs(run(runner, code, "check('a', list(solve(2)), [0, 1, 2])")) == [2]


def test_the_function_keeps_its_attributes(runner):
    code = "import functools\n@functools.cache\ndef solve(n):\n    solve.calls += 1\n    return solve.calls"
    harness = "solve.calls = 0\nsolve.cache_clear()\ncheck(solve.__name__, [solve(1), solve.calls], [1, 1])"
    done = run(runner, code, harness)
    assert (done.outcome, done.checks[0].label) == (Outcome.PASSED, "solve")


@pytest.mark.parametrize("setup", ["", "sys.setrecursionlimit(300)\n"])
def test_recursion_goes_exactly_as_deep_as_in_a_cold_run(runner, plain, tmp_path, setup):
    code = "def solve(n):\n    try:\n        return solve(n + 1)\n    except Exception:\n        return n\n"
    text = program(f"import sys\n{setup}{code}", "check('a', solve(0), sys.getrecursionlimit())\n")
    (tmp_path / "cold.py").write_text(text)
    cold = subprocess.run([sys.executable, tmp_path / "cold.py"], capture_output=True, text=True)
    for one in (runner, plain):
        assert one.run_stage(whole(text), Stage.BROKEN, 1).stdout == cold.stdout


def test_values_keep_their_types_and_the_verdict_is_the_programs(runner):
    harness = "check('a', solve(1), [1, {2: 3}])\ncheck('b', 1, True)\ncheck('c', float('nan'), 0.0)"
    first, second, third = run(runner, "def solve(n):\n    return (n, {2: 3})", harness).checks
    assert (first.actual, first.expected, first.outcome) == ((1, {2: 3}), [1, {2: 3}], Outcome.FAILED)
    assert (identity(second.expected), second.outcome) == ("true", Outcome.PASSED)
    assert third.actual != third.actual


def test_a_value_that_the_harness_records_as_its_repr(runner):
    case = whole("""
        import json
        from fractions import Fraction
        seen = []
        def solve(n):
            return Fraction(n, 2)
        def check(label, actual, expected):
            seen.append({'check': label, 'actual': repr(actual), 'expected': expected, 'passed': False})
        check('a', solve(1), 1)
        print(json.dumps({'observations': seen}))
    """)
    assert runner.run_stage(case, Stage.BROKEN, 1).checks[0].actual == Fraction(1, 2)


def test_recording_a_call_never_reads_the_cases_own_clock(runner):
    code = "import time\ndef solve(xs):\n    return time.monotonic()"
    checks = "import time\ntime.monotonic = iter(range(99)).__next__\ncheck('a', solve(list(range(20))), 0)"
    assert run(runner, code, checks).outcome is Outcome.PASSED


@pytest.mark.parametrize("last", [7, 10**30, 0.1, float("inf"), "\ud800", (1, [2]), {"$type": 1}], ids=ascii)
def test_a_long_value_comes_back_as_exactly_as_a_short_one(runner, last):
    given = f"[*range(30_000), {ascii(last).replace('inf', '1e999')}]"
    [check] = run(runner, "def solve(xs):\n    return xs", f"check('a', solve({given}), {given})").checks
    assert check.outcome is Outcome.PASSED
    assert {identity(value) for value in (check.call.args[0], check.actual, check.expected)} == {
        identity([*range(30_000), last])
    }
