import json
import shutil

import pytest

from fmgui.casefiles import (
    code_under_study,
    from_text,
    study_lines,
    to_record,
    with_repair,
)
from fmgui.folders import CASES
from fmgui.model.case import Origin, Stage
from fmgui.model.run import Outcome
from tests.casefiles.pages import only_case
from tests.support import BROKEN, FIXED, make_case, program

HELPERS = """\
import math
import string
# Shared with the harness.
class Box:
    def __init__(self, n):
        self.n = n
SIGNS = {}
SIGNS.update(up=1)
def unused(n):
    return n
def solve(box):
    return unused(math.floor(box.n)) * SIGNS['up']
def run(n):
    return solve(Box(n))
only_for_checks = [-N]
"""
WRAPPED = "check('down', run(only_for_checks[0]), N)\n"


def repaired(case, code):
    return with_repair(case, code).local_repair.source


def passes(runner, case, code):
    case = with_repair(case, code)
    return runner.run_stage(case, case.repair_stage, 2).outcome is Outcome.PASSED


def test_the_code_under_study_is_the_text_less_its_harness():
    case = make_case(broken=HELPERS, checks=WRAPPED)
    assert (
        code_under_study(case, Stage.BROKEN)
        == HELPERS.replace("import string\n", "").rpartition("only_for")[0]
    )
    assert study_lines(case, Stage.BROKEN) == range(6, 18)


@pytest.mark.parametrize(
    "code", [BROKEN, HELPERS, "solve = abs\n", "def solve(:\n", "from math import fabs as solve\n"]
)
def test_an_unchanged_repair_differs_in_nothing(code):
    case = make_case(broken=code)
    assert repaired(case, code_under_study(case, Stage.BROKEN)).text == case.sources[Stage.BROKEN].text


def test_a_repair_takes_only_the_place_of_the_code_and_says_that_it_is_local():
    case = with_repair(make_case(fixed=None), FIXED, "From a file.")
    source = case.lineup[Stage.FIXED]
    assert (source.text, source.origin, case.stage_name(Stage.FIXED)) == (
        program(FIXED),
        Origin.LOCAL,
        "local repair",
    )
    assert source.note == "A local repair, not the archive's. From a file."


def test_helpers_that_the_harness_or_the_repair_needs_are_kept(runner):
    case = make_case(broken=HELPERS, checks=WRAPPED)
    code = "def solve(box):\n    return abs(box.n) * SIGNS['up']\n"
    assert passes(runner, case, code)
    assert "def unused" not in repaired(case, code).text


@pytest.mark.parametrize(
    "code",
    [
        FIXED.rstrip().replace("\n", "\r\n"),
        program(FIXED),
        f"from __future__ import annotations\nimport json\n{FIXED}",
        f"{FIXED}if __name__ == '__main__':\n    raise SystemExit(solve(int(input())))\n",
    ],
    ids=["CRLF", "a whole program", "a future import", "a main block"],
)
def test_a_repair_runs_in_the_forms_that_files_have(runner, code):
    assert passes(runner, make_case(), code)


@pytest.mark.parametrize("code", ["", "def solve(n:\n", "\0", "  x\ny", "(" * 500, "x = '\\d'"])
def test_half_typed_code_is_taken_as_it_is(code):
    assert code in repaired(make_case(), code).text


def test_a_name_that_the_harness_uses_too_is_pointed_out():
    assert "Rename its check" in repaired(make_case(), f"def check(n): pass\n{FIXED}").note


def test_solve_stands_for_another_entry_in_a_folder_and_in_its_export(runner):
    case = only_case(CASES / "10-shorten-text")
    code = case.sources[Stage.FIXED].text.replace("shorten", "solve")
    (exported,) = from_text(json.dumps(to_record(case)), "paste")
    assert code_under_study(exported, Stage.BROKEN) == case.sources[Stage.BROKEN].text
    for one in (with_repair(case, code), with_repair(exported, code)):
        assert runner.run_stage(one, Stage.REPAIR, 1).outcome is Outcome.PASSED


def test_a_folder_that_still_has_repair_fits_loads(tmp_path):
    folder = shutil.copytree(CASES / "04-ring-area", tmp_path / "case")
    settings = folder / "case.toml"
    settings.write_text('repair_fits = ["00ff"]\n' + settings.read_text(encoding="utf-8"), encoding="utf-8")
    assert only_case(folder).notices == ()
