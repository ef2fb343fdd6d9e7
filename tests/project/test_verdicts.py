"""Each test passes, fails or is skipped exactly as under pytest."""

import subprocess
import sys

import pytest

from fmgui.casefiles import LoadError, with_repair
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Outcome
from fmgui.running import Runner, RunSettings, verify_case
from fmgui.workflows.project.tree import find_interpreters
from tests.project.projects import SEATS_CASE, SEATS_FIXED, outcomes, real_outcomes, rows

MODULE = '''\
import functools, warnings
from dataclasses import dataclass
RATE = 2

def scale(x):
    """
    >>> scale(2)
    4
    >>> scale(2.0)
    4
    """
    return x * RATE

def depth(n):
    return n and 1 + depth(n - 1)

@functools.cache
def cached(x):
    return x

def running_sum():
    total = 0
    while True:
        total += yield total

def old():
    warnings.warn("old", DeprecationWarning)

@dataclass(frozen=True)
class Refusal(Exception):
    why: str

def refuse():
    raise Refusal("no")

class Box:
    side = 2
    @property
    def area(self): return self.side**2
    @classmethod
    def make(cls): return cls()
    @staticmethod
    def unit(): return 1
    @functools.cached_property
    def once(self): return object()
'''
TESTS = """\
import inspect, pickle, shutil, unittest, pytest
from unittest import mock
import m
from m import *

def test_approx_is_as_tight_as_written(): assert scale(3e6) == pytest.approx(6e6 + 1, abs=0.01)
def test_a_tuple_is_no_list(): assert scale((1,)) == [1, 1]
def test_patched(monkeypatch):
    monkeypatch.setattr(m, "RATE", 3)
    assert scale(2) == 6
def test_files(tmp_path):
    (tmp_path / "a").write_text(scale("x"))
    assert open(shutil.copy(tmp_path / "a", tmp_path / "b")).read() == "xx"
def test_deep_enough(): assert depth(850) == 850
def test_too_deep(): assert depth(1100) == 1100
def test_functions_are_still_functions():
    assert inspect.isfunction(scale) and inspect.isgeneratorfunction(running_sum)
    assert pickle.loads(pickle.dumps(scale)) is scale and str(inspect.signature(scale)) == "(x)"
    assert cached(1) == cached(1) and cached.cache_info().hits == 1
    with mock.patch("m.scale", autospec=True, return_value=0): assert m.scale(1) == 0
def test_sending():
    total = running_sum()
    assert (next(total), total.send(2), total.send(3)) == (0, 2, 5)
def test_members():
    box = Box.make()
    assert (box.area, Box.unit(), box.once is box.once) == (4, 1, True)
def test_a_frozen_exception():
    with pytest.raises(Refusal): refuse()
def test_a_warning_is_an_error_here(): old()
def test_a_caught_assertion():
    try: assert scale(1) == 1
    except AssertionError: pass
@pytest.mark.xfail
def test_known(): assert scale(1) == 1
@pytest.mark.xfail(strict=True)
def test_known_and_gone(): assert scale(1) == 2
@pytest.mark.skipif(condition=True, reason="no")
def test_skipped(): assert False
@pytest.fixture
def spoilt():
    yield
    raise OSError
def test_teardown(spoilt): assert scale(1) == 2
def test_parts(subtests):
    for n in (0, 1):
        with subtests.test(n=n): assert scale(n) == 0

STATE = []
def test_stops_early():
    assert scale(1) == 1
    STATE.append(1)
def test_sees_that_it_stopped(): assert not STATE

class Old(unittest.TestCase):
    def test_close(self): self.assertAlmostEqual(scale(5000.0), 10000.02, places=2)
    def test_parts(self):
        for n in (1, 0):
            with self.subTest(n): self.assertEqual(scale(n), 0)
    @unittest.expectedFailure
    def test_known(self): self.assertEqual(scale(1), 1)
"""


def test_every_outcome_is_pytests(runner, new_case, top):
    config = "[pytest]\nfilterwarnings = error\naddopts = -x --doctest-modules\n"
    case = new_case({"m.py": MODULE, "test_m.py": TESTS, "pytest.ini": config}, tests=".")
    real = real_outcomes(top, "--maxfail=0")
    assert len(real) == 23 and set(real.values()) == {"passed", "failed", "not_run"}
    assert outcomes(runner, case) == real


def test_a_package_with_a_conftest_and_data(runner, new_case, top):
    case = new_case(**SEATS_CASE, fixed=SEATS_FIXED)
    assert outcomes(runner, case) == real_outcomes(top)
    assert verify_case(runner, case).verdict.holds


def test_ids_are_from_the_top_that_is_named(runner, new_case, top):
    files = {"a/m.py": "X = 1", "a/pytest.ini": "", "a/test_m.py": "import m\ndef test(): assert m.X == 2"}
    case = new_case(files, "a/m.py", "a/test_m.py", top=top)
    assert outcomes(runner, case) == {"a/test_m.py::test": "failed"}


def test_a_repair_that_only_skips_the_failing_test_is_none(runner, new_case):
    tests = "from m import f\ndef test_a(): assert f(1) == 2\ndef test_b(): assert f(0) == 0"
    skipping = "import pytest\ndef f(x):\n    return x and pytest.skip()"
    case = new_case({"m.py": "def f(x): return x", "test_m.py": tests}, fixed=skipping)
    assert "runs none of the tests that broken fails" in verify_case(runner, case).verdict.reasons[0]


def test_a_stage_that_does_not_compile_is_shown_its_line(runner, new_case):
    case = with_repair(new_case(**SEATS_CASE), "x = 1\ndef (")
    fault = runner.run_stage(case, Stage.FIXED, 1).fault
    assert (fault.message.partition(":")[0], fault.line) == ("SyntaxError", 2)


def test_a_hang_or_a_crash_costs_only_its_own_call(new_case):
    module = "import os\ndef f(x):\n    while x == 1: pass\n    return x if x else os._exit(3)"
    tests = """\
        from m import f
        def test_a():
            assert f(1) == 1
            assert f(2) == 2
        def test_b(): assert f(0) == 0
        def test_c(): assert f(3) == 3
    """
    case = new_case({"m.py": module.replace("x == 1", "0").replace("if x", "if 1"), "test_m.py": tests})
    with Runner(RunSettings(timeout=1)) as impatient:
        assert rows(impatient, with_repair(case, module), Stage.FIXED) == [
            ("f(1)", "1", "timeout"),
            ("f(2)", "2", "passed"),
            ("f(0)", "0", "error"),
            ("f(3)", "3", "passed"),
        ]


def test_what_cannot_run_here_is_named_and_is_not_the_bug(runner, new_case, tmp_path):
    if not runner.protections().contained:
        pytest.skip("nothing is forbidden without containment")
    (tmp_path / "secret").write_text("x")
    tests = f"""\
        import socket, subprocess, m
        def test_fine(): assert m.f() == 1
        def test_package(): import geopandas_of_nobody
        def test_network():
            try: made = socket.socket()
            except OSError: made = None
            assert made
        def test_process(): subprocess.run(["true"])
        def test_outside(): open({str(tmp_path / "secret")!r})
        def test_hidden(): open(".env")
    """
    case = new_case({"m.py": "def f(): return 1", "test_m.py": tests, ".env": "KEY=1"})
    result = verify_case(runner, case)
    assert [check.outcome for check in result.runs[0].checks] == ["passed", *[Outcome.NOT_RUN] * 5]
    assert not result.verdict.holds
    needs = ["package geopandas_of_nobody", "the network", "a subprocess", "outside the case", ".env"]
    assert all(words in note for words, note in zip(needs, result.runs[0].notes, strict=True))


def test_a_missing_package_is_refused_with_the_environment_that_may_have_it(new_case, tmp_path):
    files = {
        "m.py": "import rasterio_of_nobody",
        "test_m.py": "import m",
        ".venv/pyvenv.cfg": "",
        ".venv/bin/python": "",
    }
    with pytest.raises(LoadError, match=r"package rasterio_of_nobody.*--python.*\.venv"):
        new_case(files)
    assert not (tmp_path / "case").exists()


def test_the_chosen_interpreter_is_lent_pytest_and_remembered_only_here(
    runner, new_case, tmp_path, monkeypatch
):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    packages = next((tmp_path / "env").glob("[lL]ib/**/site-packages"))
    (packages / "only_there.py").write_text("X = 1")
    python = find_interpreters(tmp_path)[0]
    tests = """\
        import importlib.util, m, pytest
        def test_own(): assert m.f() == 1
        def test_no_more_is_lent(): assert not importlib.util.find_spec("numpy")
    """
    files = {"m.py": "import only_there\ndef f(): return only_there.X", "test_m.py": tests}
    case = new_case(files, python=str(python))
    assert set(outcomes(runner, case).values()) == {"passed"}
    assert str(tmp_path / "env") not in (tmp_path / "case/case.toml").read_text()
    monkeypatch.setenv("FMGUI_HOME", str(tmp_path / "a colleague"))
    assert "package only_there" in runner.run_stage(case, Stage.BROKEN, 1).fault.message


def test_other_cases_still_get_no_package(runner, new_case):
    new_case(**SEATS_CASE)
    (answer,) = runner.call("def solve():\n    import pytest", "solve", [Call(())])
    assert answer.fault.message.startswith("ModuleNotFoundError")
