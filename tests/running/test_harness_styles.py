"""However a harness reaches the code, its inputs are captured, and a direct call gives what it reported."""

import textwrap

import pytest

from fmgui.casefiles import discover, to_record
from fmgui.casefiles.reviewed.content import content_of
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Outcome
from fmgui.model.values import Opaque
from tests.running.helpers import answer
from tests.support import write_record

# In the code, WRONG marks what differs between the stages.
DIVIDE = "def solve(n):\n    return [6 // n, WRONG]"
POINTS = """
    from dataclasses import asdict, dataclass
    @dataclass(frozen=True, slots=True)
    class Point:
        x: int
        y: int
    def solve(points):
        assert all(isinstance(point, Point) for point in points)
        return Point(sum(point.x for point in points), WRONG)
"""
CACHE = """
    class Cache:
        def __init__(self, size, *, default=None):
            self.size, self.default, self.items = size, default, {}
        def put(self, key, value):
            self.items[key] = value + WRONG
            if len(self) > self.size:
                del self.items[next(iter(self.items))]
        def get(self, key):
            return self.items.get(key, self.default)
        def take(self, key):
            return self.items.pop(key)
        def __len__(self):
            return len(self.items)
        @property
        def full(self):
            return len(self) == self.size
"""
# The code, the harness, and the last check's input as it is written.
STYLES = {
    "sorted": (DIVIDE, "for n in (1, 2):\n    check('a', sorted(solve(n)), 0)", "solve(2)"),
    "a part": (DIVIDE, "check('a', solve(1)[0], 0)\ncheck('a', solve(2)[0], 0)", "solve(2)"),
    "a constant": (DIVIDE, "PLACES = 2\ncheck('a', round(solve(1)[0] / 7, PLACES), 0)", "solve(1)"),
    "unpacked": (DIVIDE, "for n in (1, 2):\n    a, b = solve(n)\n    check(n, a - b, 0)", "solve(2)"),
    "in a main": (DIVIDE, "def main():\n    got = solve(2)\n    check('a', len(got), 0)\nmain()", "solve(2)"),
    "caught in the loop": (
        DIVIDE,
        """
        for n in (1, 0):
            try:
                got = solve(n)
            except ZeroDivisionError as error:
                got = type(error).__name__
            check('a', got, 0)
        """,
        "solve(0)",
    ),
    "checked in the handler": (
        DIVIDE,
        """
        for n, want in ((1, 0), (0, 'no')):
            try:
                check('a', solve(n), want)
            except ZeroDivisionError:
                check('a', 'no', want)
        """,
        "solve(0)",
    ),
    "a handler that goes on": (
        DIVIDE,
        """
        for n in (0, 1):
            try:
                got = solve(n)
            except ZeroDivisionError:
                check('a', 'no', 0)
                continue
            check('a', got[1], 0)
        """,
        "solve(1)",
    ),
    "a wrapper": (
        DIVIDE,
        """
        def ask(text):
            n = int(text)
            try:
                return sum(solve(n))
            except ZeroDivisionError:
                return 'no'
        check('a', ask('1'), 0)
        check('b', ask('0'), 0)
        """,
        "solve(0)",
    ),
    "handed to a wrapper": (
        DIVIDE,
        """
        def attempt(function, *args):
            try:
                return function(*args)
            except Exception as error:
                return type(error).__name__
        check('a', attempt(solve, 0), 0)
        check('b', attempt(solve, 3), 0)
        """,
        "solve(3)",
    ),
    "a check that calls": (
        DIVIDE,
        """
        def verify(label, thunk, want):
            try:
                got = thunk()
            except ZeroDivisionError:
                got = 'no'
            good = got == want
            observations.append({'check': label, 'actual': got, 'expected': want, 'passed': good})
        verify('a', lambda: solve(1), 0)
        verify('b', lambda: solve(0), 0)
        """,
        "solve(0)",
    ),
    "a check that is given the input": (
        DIVIDE,
        """
        def verify(label, args, want):
            got = solve(*args)[::-1]
            observations.append({'check': label, 'actual': got, 'expected': want, 'passed': got == want})
        verify('a', [1], 0)
        """,
        "solve(1)",
    ),
    "changed in place": (
        "def solve(xs):\n    xs.append(WRONG)",
        "for row in ([1], [2]):\n    xs = list(row)\n    solve(xs)\n    check('a', xs, 0)",
        "solve([2])",
    ),
    "dataclasses": (
        POINTS,
        "check('a', asdict(solve([Point(1, 2)])), 0)\ncheck('b', asdict(solve({Point(3, 4)})), 0)",
        "solve({Point(x=3, y=4)})",
    ),
    "named tuples, enums and dates": (
        """
        from collections import deque, namedtuple
        from datetime import date, timedelta
        from enum import Enum
        Stay, Rate = namedtuple('Stay', 'start length'), Enum('Rate', 'LOW HIGH')
        def solve(stays, rate):
            stay = stays.popleft()
            return (stay.start + stay.length).day + (rate is Rate.HIGH) + WRONG
        """,
        "check('a', solve(deque([Stay(date(2024, 2, 28), timedelta(2))]), rate=Rate.HIGH), 0)",
        "solve(deque([Stay(start=datetime.date(2024, 2, 28), length=datetime.timedelta(days=2))]), "
        "rate=Rate.HIGH)",
    ),
    "a linked list": (
        """
        class Node:
            def __init__(self, value, rest=None):
                self.value, self.rest = value, rest
        def build(values):
            return Node(values[0], build(values[1:])) if values else None
        def values_of(node):
            return [node.value, *values_of(node.rest)] if node else []
        def prepend(node):
            return Node(WRONG, node)
        """,
        "check('a', values_of(prepend(build([1]))), 0)",
        "prepend(Node(value=1, rest=None))",
    ),
    "another name, and a helper": (
        "def step(n):\n    return n + WRONG\ndef walk(n):\n    return step(step(n))",
        "check('a', walk(1), 0)",
        "walk(1)",
    ),
    "a class with a driver": (
        CACHE + "    def play(keys):\n        cache = Cache(2)\n"
        "        return [cache.put(key, 1) or cache.get(key) for key in keys]",
        "check('a', play(['k']), 0)",
        "play(['k'])",
    ),
    "an instance": (
        CACHE,
        """
        cache = Cache(1, default=-1)
        cache.put('a', 1)
        check('get', cache.get('a'), 0)
        cache.put('b', 2)
        got = cache.get('a')
        check('named', got, 0)
        check('length', len(cache), 0)
        check('property', cache.full, 0)
        cache.size = 5
        check('attribute', cache.size, 0)
        """,
        "Cache(1, default=-1, then=[['put', 'a', 1], ['get', 'a'], ['put', 'b', 2], ['get', 'a'], "
        "['__len__'], ['full'], ['__setattr__', 'size', 5], ['size']])",
    ),
    "two instances": (
        CACHE,
        "a, b = Cache(1), Cache(2)\na.put(1, 1)\nb.put(2, 2)\n"
        "check('a', a.get(1), 0)\ncheck('b', b.get(2), 0)",
        "Cache(2, then=[['put', 2, 2], ['get', 2]])",
    ),
    "a class that only holds a method": (
        "class Solution:\n    def solve(self, n):\n        return self.solve(n - 1) + 1 if n else WRONG",
        "check('a', Solution().solve(3), 0)\nit = Solution()\ncheck('b', it.solve(600), 0)",
        "Solution(600)",
    ),
}


def case_of(tmp_path, code, harness):
    code, harness = (textwrap.dedent(text).strip() + "\n" for text in (code, harness))
    codes = {name: code.replace("WRONG", str(n)) for n, name in enumerate(("broken", "attempt", "fixed"))}
    [case] = discover([write_record(tmp_path / "case.json", checks=harness, **codes)])
    return case


@pytest.mark.parametrize(("code", "harness", "written"), STYLES.values(), ids=STYLES)
def test_a_direct_call_gives_what_the_harness_reported(runner, tmp_path, code, harness, written):
    case = case_of(tmp_path, code, harness)
    done = runner.run_stage(case, Stage.ATTEMPT, 1)
    assert done.fault is None
    calls = [check.call for check in done.checks]
    assert all(calls) and calls[-1].written(case.entry) == written
    answers = runner.call(case.sources[Stage.ATTEMPT].text, case.entry, calls)
    assert [(each.value, each.fault) for each in answers] == [(check.actual, None) for check in done.checks]


@pytest.mark.parametrize(
    "harness",
    [
        "check('a', sorted(solve(1)), 0)\ncheck('b', len(solve(1)), 0)",
        "for n, index in ((1, 0), (2, 1)):\n    check('a', solve(n)[index], 0)",
        "k = 0\ncheck('a', solve(1)[k], 0)\nk = 1\ncheck('a', solve(1)[k], 0)",
        "check('a', solve(1) + solve(2), 0)",
        "rs = [solve(n) for n in (1, 2)]\ncheck('a', len(rs), 0)",
        "for n in (1,):\n    got = solve(n)\n    if not got:\n        break\n    check('a', len(got), 0)",
        "for n, up in ((1, True),):\n    got = solve(n)\n    got.sort(reverse=up)\n    check('a', got, 0)",
    ],
)
def test_steps_that_depend_on_the_check_are_not_taken(runner, tmp_path, harness):
    text = case_of(tmp_path, DIVIDE, harness).sources[Stage.ATTEMPT].text
    assert runner.call(text, "solve", [Call((2,))])[0].value == [3, 1]


def test_a_method_that_raises_costs_only_its_own_check(runner, tmp_path):
    case = case_of(tmp_path, CACHE, "c = Cache(1)\ncheck('a', c.take(1), 0)\ncheck('b', len(c), 0)")
    done = runner.run_stage(case, Stage.BROKEN, 1)
    assert ([check.outcome for check in done.checks], done.fault) == ([Outcome.ERROR, Outcome.PASSED], None)
    first, second = runner.call(case.sources[Stage.BROKEN].text, "Cache", [c.call for c in done.checks])
    assert (first.fault.message, second.value) == ("KeyError: 1", 0)


def test_a_check_of_two_instances_gets_no_input(runner, tmp_path):
    case = case_of(tmp_path, CACHE, "a, b = Cache(1), Cache(2)\ncheck('a', a.size + b.size, 0)")
    assert runner.run_stage(case, Stage.BROKEN, 1).checks[0].call is None


def test_objects_that_refer_to_each_other_stay_opaque(runner):
    body = "class Node: pass\nns = [Node() for _ in range(40)]\nfor n in ns: n.all = ns\nreturn ns[0]"
    assert answer(runner, body).value == Opaque("Node", "<Node>")


def test_an_inferred_entry_changes_neither_an_export_nor_what_was_signed(tmp_path):
    case = case_of(tmp_path, *STYLES["an instance"][:2])
    assert case.entry == "Cache"
    assert "fmgui" not in to_record(case) and "entry:" not in repr(content_of(case))
