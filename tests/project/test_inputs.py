"""A test's calls into the module are its inputs."""

from dataclasses import replace
from fractions import Fraction

import pytest

from fmgui.casefiles import LoadError
from fmgui.compare.grid import build_rows, telling_first, totals
from fmgui.explain.explanation import explain
from fmgui.model.case import Stage
from fmgui.running import verify_case
from tests.project.projects import SEATS_CASE, SEATS_FIXED, rows

HALF = "LIMIT = 9\ndef half(n, by=2):\n    return n // by + (n == 4)\n"


@pytest.mark.parametrize(
    "tests",
    [
        "assert half(4) == 2\nassert half(LIMIT - 3) == 3",
        "from m import half\nassert 2 == half(4), 'a message'\nassert half(6) == 3",
        "from some.package import half as h\nassert h(4) == 2\nassert h(6) == 3",
        "import it as s\nfor n, m in {4: 2, 6: 3}.items():\n    got = s.half(n)\n    assert got == m",
        "from package import half\ndef test():\n    assert half.half(4) == 2\n    assert half.half(6) == 3",
        "from solution import *\nassert [half(n) for n in [4, 6]] == [2, 3]",
        "def check(candidate):\n    assert True\n    assert candidate(4) == 2\n    assert candidate(6) == 3",
        "def main():\n    assert half(4) == 2\n    assert half(6) == 3\nif __name__ == '__main__': main()",
        "def half(n):\n    return 0\nassert half(4) == 2\nassert half(6) == 3",
        "def same(a, b):\n    assert a == b\ndef test():\n    same(half(4), 2)\n    same(half(6), 3)",
        "import unittest, m\nclass T(unittest.TestCase):\n    def test(self):\n"
        "        self.assertEqual(m.half(4), 2)\n        self.assertAlmostEqual(3, m.half(6))",
        "def other():\n    '''\n    >>> n = 4\n    >>> half(n)\n    2\n    >>> half(6)\n    3\n    '''",
        "Some prose.\n\n>>> from m import half\n>>> half(4)\n2\n>>> half(6)\n3\n",
    ],
)
def test_each_assertion_is_an_input_even_after_the_first_that_fails(runner, new_case, tests):
    name = "notes.md" if tests.startswith("Some") else "checks.py"
    case = new_case({"src/m.py": HALF, f"t/{name}": tests}, "src/m.py", f"t/{name}")
    assert rows(runner, case) == [("half(4)", "2", "failed"), ("half(6)", "3", "passed")]


@pytest.mark.parametrize(
    "own", ["assert half(4) == 2\n", "def f():\n    '''\n    >>> half(4)\n    2\n    '''\n"]
)
def test_tests_in_the_module_itself_hold_for_a_repair_without_them(runner, new_case, own):
    case = new_case({"m.py": HALF + own}, tests="m.py", fixed="def half(n):\n    return n // 2\n")
    assert rows(runner, case, Stage.FIXED) == [("half(4)", "2", "passed")]
    assert rows(runner, case) == [("half(4)", "2", "failed")]


def test_tests_of_something_else_are_refused(new_case):
    with pytest.raises(LoadError, match=r"never use m\.py"):
        new_case({"m.py": HALF, "test_m.py": "def test(): assert 1"})


def test_an_answer_that_is_wrapped_is_never_given_the_wrappers_expected_value(runner, new_case):
    tests = """\
        import pytest
        from m import echo, each
        def test():
            assert abs(echo(2)) == 2
            assert echo("text")
            got = echo([2, 1])
            got.sort()
            assert got == [1, 2]
            one, other = echo(7), echo(8)
            assert list(each([1, 2])) == [1, 2]
            with pytest.raises(TypeError):
                echo()
    """
    case = new_case({"m.py": "def echo(x): return x\ndef each(x): yield from x", "test_m.py": tests})
    assert [row[:2] for row in rows(runner, case)] == [
        ("echo(2)", "abs(echo(2)) == 2"),
        ("echo('text')", "echo('text')"),
        ("echo([2, 1])", "got == [1, 2]"),
        ("echo(7)", "(not checked)"),
        ("echo(8)", "(not checked)"),
        ("each([1, 2])", "[1, 2]"),
        ("echo()", "pytest.raises(TypeError)"),
    ]


def test_arguments_keep_their_types_when_they_are_edited(runner, new_case):
    module = """\
        from collections import namedtuple
        from enum import Enum
        Point = namedtuple("Point", "x y")
        Side = Enum("Side", "LEFT RIGHT")
        def kinds(*values): return [type(value).__name__ for value in values]
    """
    tests = """\
        import collections, fractions, numpy, shapely
        from m import *
        def test():
            values = [collections.Counter("ab"), collections.defaultdict(list), fractions.Fraction(1, 3)]
            assert kinds(numpy.eye(2), shapely.Point(1, 2), Point(1, 2), Side.LEFT, *values)
        def test_locked(): assert kinds(iter([]))
    """
    case = new_case({"m.py": module, "test_m.py": tests})
    check, locked = runner.run_stage(case, Stage.BROKEN, 1).checks
    array, shape, *others = check.call.args
    assert (array, shape, others[-1]) == (
        [[1, 0], [0, 1]],
        {"type": "Point", "coordinates": (1, 2)},
        Fraction(1, 3),
    )
    edited = replace(check.call, args=(type(array)([[5.0]]), shape, *others))
    (answer,) = runner.call(case.sources[Stage.BROKEN].text, case.entry, [edited], project=case.project)
    assert (
        answer.value
        == check.actual
        == ["ndarray", "Point", "Point", "Side", "Counter", "defaultdict", "Fraction"]
    )
    assert (check.call.locked, locked.call.locked) == ("", "only its test can make its list_iterator")


def _explained(runner, case):
    grid = build_rows(verify_case(runner, case).runs)
    row = telling_first(grid)[0]
    return grid, row, explain(runner, case, row)


def test_a_wrong_state_is_traced_back_to_the_method_that_made_it(runner, new_case):
    grid, row, explanation = _explained(runner, new_case(**SEATS_CASE, fixed=SEATS_FIXED))
    assert (row.group, row.call.function) == ("tests/test_seats.py::test_two_seats", "Chamber.result")
    assert (explanation.divergence.line, totals(grid, Stage.BROKEN)) == (8, (2, 3))


def test_of_a_helpers_calls_only_the_wrong_one_is_blamed(runner, new_case):
    files = {
        "m.py": HALF,
        "report.py": "from m import half\ndef total(numbers): return sum(map(half, numbers))",
        "test_m.py": "from report import total\ndef test(): assert total([2, 4, 6]) < 7",
    }
    grid, row, explanation = _explained(runner, new_case(files, fixed=HALF.replace("n == 4", "n == 5")))
    assert [(each.call.args, each.missed_by) for each in grid] == [((2,), []), ((4,), ["broken"]), ((6,), [])]
    assert row.call.args == (4,) and explanation.summary.endswith("So the answer is 3, not 2.")


def test_a_call_under_a_patch_is_traced_inside_its_test(runner, new_case):
    tests = "import m\ndef test(monkeypatch):\n    monkeypatch.setattr(m, 'K', 5)\n    assert m.f(2) == 10"
    module = "K = 2\ndef f(x):\n    return x + K\n"
    _, row, explanation = _explained(
        runner, new_case({"m.py": module, "test_m.py": tests}, fixed=module.replace("+", "*"))
    )
    assert "K has another value" in row.call.locked
    assert (explanation.divergence.values, explanation.cautions) == (("7", "10"), ())


def test_a_failure_past_the_calls_that_are_listed_still_fails(runner, new_case):
    tests = "from m import half\ndef test():\n    for n in range(3000, 0, -2): assert half(n) == n // 2"
    run = runner.run_stage(new_case({"m.py": HALF, "test_m.py": tests.replace("-2", "-1")}), Stage.BROKEN, 1)
    assert [check.call for check in run.checks if check.missed] == [None]
    assert "Only the first calls" in run.notes[0]
