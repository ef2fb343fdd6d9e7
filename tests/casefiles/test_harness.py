"""A case folder is judged by its answers alone, whatever its code defines or returns."""

import builtins
import keyword
import subprocess
import sys

import pytest

from fmgui.casefiles import discover, with_repair
from fmgui.casefiles.syntax import words
from fmgui.model.case import Stage
from fmgui.model.run import Outcome
from fmgui.model.values import Opaque

PASSED, FAILED = Outcome.PASSED, Outcome.FAILED
FIXTURES = (
    "check('a', solve([1]), [(1, 0.5)])\ncheck('b', solve([2]), [(2, 0.5)])\n"
    "check('all', solve([set(), frozenset([1]), float('inf'), Fraction(1, 2)]), 0)\n"
)
SOLVE = "def solve(xs):\n    return [(1, 0.5 + 1e-12)]\n"


def folder(path, code, fixtures=FIXTURES, settings="tolerance = 1e-9\nsequences_alike = true"):
    path.mkdir(exist_ok=True)
    (path / "broken.py").write_text(code)
    (path / "fixtures.py").write_text(fixtures)
    (path / "case.toml").write_text(settings if "entry" in settings else f'entry = "solve"\n{settings}')
    [case] = discover([path])
    return case


def checks(runner, case, stage=Stage.BROKEN):
    done = runner.run_stage(case, stage, 1)
    assert done.fault is None
    return done.checks


def outcomes(*arguments):
    return [check.outcome for check in checks(*arguments)]


@pytest.mark.parametrize(
    "define",
    ["{0} = None\n", "def f():\n    global {0}\n    {0} = None\nf()\n"],
    ids=["assigned", "global"],
)
def test_every_name_may_be_the_cases_own(runner, tmp_path, define):
    plain = folder(tmp_path, SOLVE)
    names = words(plain.sources[Stage.BROKEN].harness) | {*dir(builtins), "globals", "own_N", "variant_N"}
    names = sorted(names - {*keyword.kwlist, "solve", "__debug__", "__name__", "f"})
    untouched = f"    assert [{', '.join(names)}] == [None] * {len(names)}\n"
    code = "".join(map(define.format, names)) + SOLVE.replace("    return", f"{untouched}    return")
    case = folder(tmp_path, code)
    assert outcomes(runner, case) == [PASSED, FAILED, FAILED]
    assert checks(runner, case)[0].call.args == ([1],)
    for other in (plain, case):
        assert outcomes(runner, with_repair(other, code), Stage.FIXED) == [PASSED, FAILED, FAILED]
    (tmp_path / "whole").write_text(case.sources[Stage.BROKEN].program)
    cold = subprocess.run([sys.executable, tmp_path / "whole"], capture_output=True, text=True)
    assert cold.stdout == runner.run_stage(case, Stage.BROKEN, 1).stdout


@pytest.mark.parametrize("entry", ["check", "print", "sorted", "json", "observations", "agrees", "args"])
def test_the_entry_function_may_have_any_name(runner, tmp_path, entry):
    case = folder(tmp_path, SOLVE.replace("solve", entry), settings=f'entry = "{entry}"\ntolerance = 1e-9')
    assert outcomes(runner, case) == [PASSED, FAILED, FAILED]
    assert outcomes(runner, with_repair(case, SOLVE), Stage.FIXED) == [PASSED, FAILED, FAILED]


@pytest.mark.parametrize(
    ("answer", "expected", "outcome"),
    [
        ("{0.1, 0.1 + 0.2}", "{0.1, 0.3}", PASSED),
        ("{0.1, 0.31}", "{0.1, 0.3}", FAILED),
        ("{0.3, 0.1 + 0.2}", "{0.3, 5}", FAILED),
        ("[{'a': {(0.1 + 0.2, 1), (0.3, 2), 'x'}}]", "[{'a': frozenset([(0.3, 1), (0.3, 2), 'x'])}]", PASSED),
        ("{0.1 + 0.2: 1}", "{0.3: 1}", PASSED),
        ("{0.1 + 0.2: 1}", "{0.3: 2}", FAILED),
        ("complex(0.1 + 0.2, 1)", "0.3 + 1j", PASSED),
    ],
)
def test_the_tolerance_holds_at_any_depth(runner, tmp_path, answer, expected, outcome):
    code, fixtures = f"def solve():\n    return {answer}\n", f"check('a', solve(), {expected})\n"
    case = folder(tmp_path, code, fixtures, "tolerance = 1e-9")
    assert outcomes(runner, case) == [outcome]
    assert runner.run_fixtures(case, Stage.BROKEN, case.fixtures).outcome is outcome


AWKWARD = {
    "a cycle": "x = [x]\n    x.append(x)",
    "a cycle of dicts": "x = {}\n    x['me'] = x",
    "deep": "for _ in range(100_000):\n        x = [x]",
    "nearly too deep": "for _ in range(975):\n        x = [x]",
    "a huge number": "x = 10**5000",
    "repr raises": "x = [type('Odd', (), {'__repr__': lambda self: 1 / 0})()]",
    "== raises": "x = type('Odd', (), {'__eq__': lambda self, other: 1 / 0})()",
    "== has no truth": "x = type('Odd', (), {'__eq__': lambda s, o: s, '__bool__': lambda s: 1 / 0})()",
    "attributes raise": "x = type('Odd', (), {'__getattr__': lambda self, name: 1 / 0})()",
    "half a character": "x = '\\ud800'",
}


@pytest.mark.parametrize("settings", ["", "sequences_alike = true"])
@pytest.mark.parametrize("body", AWKWARD.values(), ids=AWKWARD)
def test_any_answer_is_compared_and_shown(runner, tmp_path, body, settings):
    code = f"def solve(x):\n    if x == 1:\n        return [1]\n    {body}\n    return x\n"
    case = folder(tmp_path, code, "check('a', solve(2), [2])\ncheck('b', solve(1), [1])\n", settings)
    awkward, sound = checks(runner, case)
    direct = runner.run_fixtures(case, Stage.BROKEN, case.fixtures).checks[0]
    assert (awkward.outcome, sound.outcome, direct.outcome) == (FAILED, PASSED, FAILED)
    assert awkward.actual == direct.actual
    if body == AWKWARD["a cycle"]:
        assert awkward.actual == [2, Opaque("cycle", "...")]
