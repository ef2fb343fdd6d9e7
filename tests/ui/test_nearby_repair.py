"""A repair that is another program gets a suggested one beside it, to explain against."""

from fmgui.model.case import Origin, Stage
from tests.support import write_record
from tests.ui.driving import open_case, wait

COUNT = """def solve(xs, low):
    n = 0
    for x in xs:
        if x {} low:
            n += 1
    return n
""".format
REWRITE = "import bisect\ndef solve(xs, low):\n    return len(xs) - bisect.bisect_left(sorted(xs), low)\n"
CHECKS = """check('edge', solve([1, 5, 9], 5), 2)
check('none', solve([4], 5), 0)
check('all', solve([8, 6], 5), 2)
"""


def opened(qtbot, window, tmp_path, fixed):
    path = write_record(tmp_path / "case.json", broken=COUNT(">"), attempt=None, fixed=fixed, checks=CHECKS)
    state = open_case(qtbot, window, path)
    wait(qtbot, lambda: state.audit and state.audit.complete and not window.flow.busy)
    return state


def test_it_is_really_run_marked_as_ours_and_hidden_from_the_audit(qtbot, window, tmp_path):
    state = opened(qtbot, window, tmp_path, REWRITE)
    assert state.case.lineup[Stage.REPAIR].origin is Origin.CANDIDATE
    assert state.row.checks[Stage.REPAIR].actual == 2
    assert window.tracing.explanation.against is Stage.REPAIR
    assert window.tracing.explanation.divergence.expression == "x > low"
    assert not state.constrained_result.of(Stage.REPAIR)


def test_a_repair_that_is_an_edit_of_broken_gets_none(qtbot, window, tmp_path):
    assert opened(qtbot, window, tmp_path, COUNT(">=")).case.runnable == (Stage.BROKEN, Stage.FIXED)
