"""The search for a repair of a project's module."""

from fmgui.casefiles import discover
from fmgui.folders import CASES
from fmgui.repair import find_candidates
from fmgui.running import verify_case


def test_a_small_edit_is_found_though_the_attempt_is_somewhere_else(runner):
    (case,) = discover([CASES / "17-well-field"])
    best = find_candidates(runner, verify_case(runner, case), ask=False).candidates[0]
    assert "ordered = sorted(points)\n" in best.repair.code
