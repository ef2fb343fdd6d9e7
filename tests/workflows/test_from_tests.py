from fractions import Fraction
from textwrap import dedent

import pytest

from fmgui.casefiles import LoadError
from fmgui.model.case import Stage
from fmgui.model.fixture import Comparison
from fmgui.running import Runner, RunSettings, verify_case
from fmgui.workflows.from_tests import import_tests
from fmgui.workflows.new_case import start_case
from tests.casefiles.pages import only_case, saved

HANGS = "LIMIT = 9\n\nclass Odd(ValueError):\n    pass\n\ndef half(n, by=2):\n    while True:\n        pass\n"


def imported(runner, tmp_path, tests, broken=HANGS, fixed=None, name="test_half.py"):
    stages = {Stage.BROKEN: saved(tmp_path, broken, "src/halving.py")}
    if fixed:
        stages[Stage.FIXED] = saved(tmp_path, fixed, "src/good.py")
    return import_tests(runner, saved(tmp_path, dedent(tests), f"checks/{name}"), stages)


def rows(tests):
    return [(one.label, one.call.written("f"), one.expected) for one in tests.fixtures]


@pytest.mark.parametrize(
    "tests",
    [
        "assert half(4) == 2",
        "assert 2 == half(4), 'a message'",
        "from halving import half\nassert half(4) == 2",
        "from some.package import half as h\nassert h(4) == 2",
        "from .anything import *\nassert half(LIMIT - 5) == 2",
        "import solution as s\nassert s.half(4) == 2",
        "import a.b.c\nassert a.b.c.half(4) == 2",
        "from package import half\nassert half.half(4) == 2",
        "from statistics import half\nassert half(4) == 2",
        "import numpy\nfor given, wanted in {4: 2}.items():\n    got = half(given)\n    assert got == wanted",
        "assert [half(n) for n in [4]] == [2]",
        ">>> (half(4),)\n(2,)",
        "assert all(half(n) == n // 2 for n in [4])",
        "def check(candidate):\n    assert True\n    assert candidate(4) == 2",
        "def check(candidate):\n    assert candidate(4) == 2\ncheck(half)",
        "def main():\n    assert half(4) == 2\nif __name__ == '__main__':\n    main()\n    raise SystemExit",
        "def half(n):\n    return 0\nassert half(4) == 2",
        "def same(a, b):\n    assert a == b\ndef test():\n    same(half(4), 2)",
        "def other():\n    '''\n    >>> n = 4\n    >>> half(n)\n    2\n    '''",
        "Some prose.\n\n```pycon\n>>> from halving import half\n>>> half(4) == 2\nTrue\n```\n",
    ],
)
def test_every_way_to_say_it_gives_the_same_fixture_though_the_code_hangs(runner, tmp_path, tests):
    found = imported(runner, tmp_path, tests)
    assert ([row[1:] for row in rows(found)], found.left_out) == ([("f(4)", 2)], [])
    assert (found.entry, found.comparison) == ("half", Comparison())


def test_pytest(runner, tmp_path):
    saved(tmp_path, "import pytest\n@pytest.fixture\ndef four():\n    yield 4\n", "checks/conftest.py")
    tests = """
        import pytest
        from pytest import approx, raises

        @pytest.mark.parametrize("by", [1, 2], ids=["whole", "halved"])
        @pytest.mark.parametrize("n, m", [(0, 0), pytest.param(8, 8, id="even", marks=pytest.mark.xfail)])
        def test_by(n, m, by):
            assert half(n, by=by) == m // by

        @pytest.fixture(params=[10, 12])
        def large(request, four):
            return request.param + four

        def test_large_numbers(large):
            assert half(large) == large // 2

        class TestOdd:
            def setup_method(self, method):
                self.odd = 5

            def test_close(self):
                assert half(self.odd) == approx(2.5, abs=0.01) and half(None) is None

            def test_refused(self):
                with raises(Odd, match="no"):
                    half("x")
    """
    found = imported(runner, tmp_path, tests)
    assert rows(found) == [
        ("by [0-0-whole]", "f(0, by=1)", 0),
        ("by [0-0-halved]", "f(0, by=2)", 0),
        ("by [even-whole]", "f(8, by=1)", 8),
        ("by [even-halved]", "f(8, by=2)", 4),
        ("large numbers [10]", "f(14)", 7),
        ("large numbers [12]", "f(16)", 8),
        ("close #1", "f(5)", 2.5),
        ("close #2", "f(None)", None),
        ("refused", "f('x')", "raises Odd"),
    ]
    assert (found.comparison, found.left_out) == (Comparison(0.004, False, ("Odd",)), [])


def test_unittest(runner, tmp_path):
    tests = """
        import unittest

        class Halving(unittest.TestCase):
            def setUp(self):
                self.table = [(2, 1), (6, 3)]

            def test_table(self):
                for n, wanted in self.table:
                    with self.subTest(n=n):
                        self.assertEqual(wanted, half(n))

            def test_others(self):
                self.assertIn(half(9), (4, 5))
                self.assertAlmostEqual(half(1), 0.5, places=3)
                self.assertIsNone(half(None))
                self.assertRaises(TypeError, half, "x")
                with self.assertRaisesRegex(ZeroDivisionError, "zero"):
                    half(1, 0)

        if __name__ == "__main__":
            unittest.main()
    """
    found = imported(runner, tmp_path, tests)
    assert rows(found) == [
        ("table [n=2]", "f(2)", 1),
        ("table [n=6]", "f(6)", 3),
        ("others #1", "f(1)", 0.5),
        ("others #2", "f(None)", None),
        ("others #3", "f('x')", "raises TypeError"),
        ("others #4", "f(1, 0)", "raises ZeroDivisionError"),
    ]
    assert found.comparison.tolerance == 0.0005
    assert [one[:2] for one in found.left_out] == [("test_others", 14)]


@pytest.mark.parametrize(
    ("tests", "expected", "comparison"),
    [
        ("assert abs(half(1) - 0.5) < 1e-3", 0.5, Comparison(1e-3)),
        ("import math\nassert math.fabs(500 - half(1)) <= 0.5", 500, Comparison(1e-3)),
        ("from math import isclose\nassert isclose(half(1), 0.5, rel_tol=0.01)", 0.5, Comparison(0.01)),
        ("assert round(half(1), 1) == 0.5", 0.5, Comparison(0.05)),
        ("import pytest\nassert half(1) == (1, pytest.approx(0.5))", (1, 0.5), Comparison(1e-6)),
        (
            "try:\n    half(1)\n    assert False\nexcept KeyError:\n    pass",
            "raises KeyError",
            Comparison(exceptions=("KeyError",)),
        ),
        (
            ">>> half(1)\nTraceback (most recent call last):\n  ...\nhalving.Odd: one",
            "raises Odd",
            Comparison(exceptions=("Odd",)),
        ),
    ],
)
def test_margins_and_exceptions_become_the_cases_comparison(runner, tmp_path, tests, expected, comparison):
    found = imported(runner, tmp_path, tests)
    assert ([one.expected for one in found.fixtures], found.comparison) == ([expected], comparison)


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("assert len(half(1)) == 2", "a part or a property"),
        ("assert sorted(half(1)) == [1]", "a part or a property"),
        ("assert isinstance(half(1), int)", "whole answer"),
        ("assert half(1) - 1 < 2", "a part or a property"),
        ("assert half(1) == 1 or half(1) == 0", "a part or a property"),
        ("assert half(1) != 3", "what the answer is not"),
        ("assert half(1) is not None", "what the answer is not"),
        ("assert half(1) == half(0)", "two answers"),
        ("assert half(half(4)) == 1", "the answer of another call"),
        ("assert half(Odd()) == 1", "type Odd"),
        ("assert LIMIT == 9", "does not call half()"),
        ("import pytest; pytest.raises(ValueError, int, 'x')", "not expect the exception of half()"),
        ("half(1)", "whole answer"),
        ("import numpy; assert half(numpy.ones(2)) == 1", "needs numpy.ones"),
        ("import halving; halving.LIMIT = 1; assert half(4) == 1", "sets halving.LIMIT"),
        ("open('missing.csv')", "reads missing.csv"),
        ("import pytest; pytest.skip('slow')", "skipped"),
        ("import pytest; pytest.raises((KeyError, Odd), half, 1)", "several exceptions"),
        ("from unittest import mock; mock.patch('time.time').start(); assert half(1) == 0", "patches"),
        ("assert half(1 / 0) == 1", "ZeroDivisionError"),
    ],
)
def test_a_test_that_makes_no_fixture_is_listed_with_the_reason(runner, tmp_path, test, reason):
    found = imported(runner, tmp_path, f"def test_odd(): {test}\ndef test_plain(): assert half(4) == 2")
    assert rows(found) == [("plain", "f(4)", 2)]
    (line,) = found.left_out_lines()
    assert line.startswith("line 1, test_odd: ") and reason in line


def test_a_loose_assertion_is_kept_only_where_a_fixture_asks_no_more(runner, tmp_path):
    code = "def echo(x):\n    return iter(x) if type(x) is tuple else x\n"
    tests = """\
        assert echo(True)
        assert not echo(False)
        assert list(echo((1, 2))) == [1, 2]
        assert echo("text")
        assert not echo(None)
        assert list(echo("ab")) == ["a", "b"]
    """
    found = imported(runner, tmp_path, tests, code)
    assert [row[1:] for row in rows(found)] == [("f(True)", True), ("f(False)", False), ("f((1, 2))", [1, 2])]
    assert ([one.line for one in found.left_out], found.comparison.sequences_alike) == ([4, 5, 6], True)


def test_a_second_answer_to_one_call_is_left_out(runner, tmp_path):
    found = imported(runner, tmp_path, "stack = [1, 2]\nassert half(stack) == 2\nassert half(stack) == 1")
    assert (len(found.fixtures), "depends on state" in found.left_out[0].reason) == (1, True)


def test_the_entry_is_a_tested_function_that_the_repair_bears_on(runner, tmp_path):
    code = "def pairs(text): return list(text)\ndef size(x): return len(x){}\ndef top(x): return size(x)\n"
    tests = "assert pairs('a')\nassert not pairs('')\nassert top(pairs('ab')) == 2\nassert top([]) == 0"
    found = imported(runner, tmp_path, tests, code.format(" + 1"), code.format(""))
    assert (found.entry, [row[1:] for row in rows(found)]) == ("top", [("f(['a', 'b'])", 2), ("f([])", 0)])
    assert [one.line for one in found.left_out] == [1, 2]


def test_tests_reach_the_helpers_and_data_that_they_name_and_nothing_else(runner, tmp_path):
    reader = """\
        import json, pathlib
        def table(name):
            return json.loads((pathlib.Path(__file__).parent / ".." / f"data/{name}.json").read_text())
    """
    saved(tmp_path, dedent(reader), "checks/reader.py")
    for name, text in {
        "data/halving.json": "[[4, 2]]",
        "checks/more.txt": "3",
        "data/other.json": "[]",
    }.items():
        saved(tmp_path, text, name)
    tests = f"""\
        from reader import table
        for n, wanted in table("halving"):
            assert half(n) == wanted
        assert half(6) == int(open("more.txt").read())
        table("other")
        open({str(tmp_path / "written")!r}, "w")
    """
    found = imported(runner, tmp_path, tests)
    assert ([one.expected for one in found.fixtures], found.left_out[0].line) == ([2, 3], 5)
    assert (tmp_path / "written").exists() != runner.protections().contained


def test_a_test_that_hangs_or_crashes_by_itself_costs_only_itself(tmp_path):
    tests = "import os\ndef test_a():\n    while True: pass\ndef test_b(): os._exit(3)\n"
    tests += "def test_c(): assert half(4) == 2"
    with Runner(RunSettings(timeout=1)) as runner:
        found = imported(runner, tmp_path, tests)
    assert rows(found) == [("c", "f(4)", 2)]
    assert [(one.test, "did not end" in one.reason) for one in found.left_out] == [
        ("test_a", True),
        ("test_b", True),
    ]


def test_an_endless_table_is_cut_short(runner, tmp_path):
    found = imported(
        runner, tmp_path, "import itertools\nfor n in itertools.count():\n    assert half(n) == n // 2"
    )
    assert (len(found.fixtures), "asserts too much" in found.left_out[0].reason) == (5000, True)


@pytest.mark.parametrize(
    ("tests", "broken", "cause"),
    [
        ("x = 1", HANGS, "none was found"),
        ("\nassert half(4) ==", HANGS, "line 2: it is not valid Python"),
        ("assert half(4) > 1", HANGS, "line 1: it checks a part"),
        ("assert half(4) == 2", "class Solution: pass", "defines no function"),
    ],
)
def test_with_no_fixture_there_is_a_refusal_with_the_reasons(runner, tmp_path, tests, broken, cause):
    with pytest.raises(LoadError, match=cause):
        imported(runner, tmp_path, tests, broken)


@pytest.mark.parametrize(
    ("value", "file"), [("{1: (Fraction(1, 3), b'x')}", "fixtures.py"), ("float('inf')", "fixtures.jsonl")]
)
def test_the_folder_holds_the_fixtures_without_loss(runner, tmp_path, value, file):
    code = 'def echo(x):\n    """Gives x\n    back.\n\n    >>> echo(1)\n    """\n    return {}\n'
    tests = f"from fractions import Fraction\nassert echo({value}) == {value}"
    found = imported(runner, tmp_path, tests, code.format("None"), code.format("x"))
    stages = {Stage.BROKEN: tmp_path / "src/halving.py", Stage.FIXED: tmp_path / "src/good.py"}
    start_case(tmp_path / "case", stages=stages, fixtures=found)
    case = only_case(tmp_path / "case" / file)
    assert (case.contract, case.fixtures[0].expected) == (
        "Gives x back.",
        eval(value, {"Fraction": Fraction}),
    )
    assert "exceptions" not in (tmp_path / "case/case.toml").read_text()
    assert verify_case(runner, case).verdict.holds
