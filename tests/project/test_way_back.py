"""Repairs and fixtures go back to the project, and its changes come to the case."""

import subprocess
from dataclasses import replace

from fmgui.casefiles import discover, export_patch, export_tests, with_repair
from fmgui.casefiles.fixtures import parse_fixtures
from fmgui.casefiles.literals import arguments_text, parse_call
from fmgui.model.case import Stage
from fmgui.model.fixture import Fixture
from fmgui.repair import find_candidates
from fmgui.running import verify_case
from fmgui.workflows.project.refreshing import changed_originals, refresh
from tests.project.projects import SEATS, SEATS_CASE, SEATS_FIXED, real_outcomes, write_files


def test_the_search_mends_a_helper_and_its_patch_applies_at_the_top(runner, new_case, top, tmp_path):
    tests = """\
        from fractions import Fraction
        from vote.seats import quotient
        def test_first(): assert [quotient(6, n) for n in range(3)] == [6, 3, 2]
    """
    case = new_case(**SEATS_CASE | {"files": SEATS_CASE["files"] | {"tests/test_more.py": tests}})
    best = find_candidates(runner, verify_case(runner, case), ask=False).candidates[0]
    assert best.repair.code == SEATS_FIXED
    export_patch(with_repair(case, best.repair.code), tmp_path / "mend.patch")
    subprocess.run(["git", "apply", tmp_path / "mend.patch"], cwd=top, check=True)
    assert set(real_outcomes(top).values()) == {"passed"}


def test_added_fixtures_become_tests_that_judge_as_fmgui_does(runner, new_case, top):
    case = new_case(**SEATS_CASE, fixed=SEATS_FIXED)
    checks = runner.run_stage(case, Stage.FIXED, 1).checks
    written = b"check(\"first 'seat'\", quotient(6, 0), 6)\ncheck(\"first 'seat'\", quotient(0, 0), 0)"
    fixtures = [
        *parse_fixtures(written).distinct,
        *(Fixture("real", check.call, check.actual) for check in checks),
    ]
    added = verify_case(runner, case, fixtures=fixtures).of(Stage.BROKEN)[-1]
    export_tests(case, fixtures, top / "tests/test_added.py")
    real = real_outcomes(top, "tests/test_added.py")
    assert list(real.values()) == [check.outcome for check in added.checks] == ["failed", *["passed"] * 8]


def test_arrays_shapes_and_dates_are_typed_over_and_exported_with_their_types(runner, new_case, top):
    module = "import enum\nSide = enum.Enum('Side', 'A B')\ndef f(grid, shape, day, side):\n"
    module += "    return grid.T, shape.centroid, day.year, side"
    tests = """\
        import datetime, numpy, shapely
        from m import *
        def test(): assert f(numpy.eye(2), shapely.box(0, 0, 2, 2), datetime.date(2020, 1, 2), Side.A)
    """
    case = new_case({"m.py": module, "test_m.py": tests})
    (check,) = runner.run_stage(case, Stage.BROKEN, 1).checks
    assert parse_call(arguments_text(check.call), like=check.call).key == check.call.key
    edited = parse_call(
        arguments_text(check.call).replace("0.0], [0.0", "nan], [0.0").replace(".A", ".B"), like=check.call
    )
    (answer,) = runner.call(module, "f", [edited], project=case.project)
    assert repr(answer.value) == "(array([[1.0, 0.0], [nan, 1.0]]), Point((1.0, 1.0)), 2020, Side.B)"
    right = Fixture("edited", edited, answer.value)
    assert runner.run_fixtures(case, Stage.BROKEN, [right]).outcome == "passed"
    export_tests(case, [right, replace(right, expected=check.actual)], top / "test_added.py")
    assert list(real_outcomes(top, "test_added.py").values()) == ["passed", "failed"]


def test_a_refresh_takes_what_changed_and_keeps_the_bug_and_the_cases_own_edits(
    runner, new_case, top, tmp_path
):
    case = new_case(**SEATS_CASE)
    assert changed_originals(case) == []
    write_files(tmp_path / "case/project", {"tests/test_mine.py": "def test(): pass"})
    write_files(top, {"src/vote/seats.py": SEATS_FIXED, "tests/test_new.py": "def test(): pass"})
    (case,) = discover([tmp_path / "case"])
    assert changed_originals(case) == ["src/vote/seats.py", "tests/test_new.py"]
    assert "is the fixed stage" in refresh(runner, case)
    (case,) = discover([tmp_path / "case"])
    assert [case.sources[stage].text for stage in case.runnable] == [SEATS, SEATS_FIXED]
    assert {"tests/test_mine.py", "tests/test_new.py"} <= case.project.files.keys()
    assert changed_originals(case) == [] and verify_case(runner, case).verdict.holds
    assert list(tmp_path.glob("case/.replaced/*/project/tests/test_seats.py"))


def test_a_case_from_someone_else_has_no_originals(new_case, top, tmp_path, monkeypatch):
    case = new_case(**SEATS_CASE)
    (top / "tests/votes.csv").write_text("")
    assert changed_originals(case) == ["tests/votes.csv"]
    monkeypatch.setenv("FMGUI_HOME", str(tmp_path / "a colleague"))
    assert changed_originals(case) == []
