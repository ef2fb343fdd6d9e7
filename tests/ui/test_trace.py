from PySide6.QtCore import Qt

from fmgui.model.case import Stage
from tests.explain.programs import FAULTS
from tests.support import write_record
from tests.ui.driving import code_rows, open_case, press, wait


def open_traced(qtbot, window, tmp_path, broken, fixed, checks):
    path = write_record(tmp_path / "case.json", broken=broken, attempt=None, fixed=fixed, checks=checks)
    state = open_case(qtbot, window, path)
    wait(qtbot, lambda: len(state.activities) == 2)
    return state


def listed(window):
    variables = window.trace.variables
    items = map(variables.topLevelItem, range(variables.topLevelItemCount()))
    return {item.text(0): [item.text(1), item.text(2)] for item in items}


def test_the_trace_steps_and_jumps_to_the_divergence(qtbot, window, tmp_path):
    code = "def solve(n):\n    m = n * 2\n    if m {} 2:\n        return 0\n    return 1\n".format
    open_traced(qtbot, window, tmp_path, code(">="), code(">"), "check('edge', solve(1), 1)\n")
    press(window, "Ctrl+D")
    assert [site.code for site in window.tracing.highlights.values()] == ["m >= 2", "m > 2"]
    press(window, "Alt+Left")
    assert window.tracing.steps == {Stage.BROKEN: 1, Stage.FIXED: 1}
    assert listed(window) == {"n": ["1", "1"], "m": ["2", "2"], "answer ≠": ["0", "1"]}
    lines = [row[0] for row in code_rows(window.trace.code)]
    assert [(line.count, line.dim) for line in lines][2:] == [("1×", False), ("1×", False), ("", True)]
    press(window, "Ctrl+D")
    assert window.tracing.at_divergence and not window.tracing.is_stepping


def test_the_keyboard_opens_the_tab_at_a_divergence_before_the_loop(qtbot, window, tmp_path):
    code = (
        "def solve(n):\n    total = {}\n    for k in range(n):\n        total += k\n    return total\n".format
    )
    open_traced(qtbot, window, tmp_path, code("n"), code("n - n"), "check('three', solve(3), 3)\n")
    press(window, "Ctrl+2")
    assert window.trace.variables.hasFocus() and window.tracing.at_divergence


def test_a_cut_trace_says_so(qtbot, window, tmp_path):
    long = "def solve(n):\n    return sum(1 for _ in range(30_000))\n"
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", broken=long))
    wait(qtbot, lambda: len(state.activities) == 3)
    press(window, "Ctrl+2")
    assert window.trace.notice.text().startswith("The trace of broken is cut at 20,000 steps.")


def open_bids(qtbot, window, tmp_path):
    fault = FAULTS["harmless visit first"]
    checks = f"check('tie', solve({fault.args[0]}), 'c')\ncheck('one', solve([['a', 2]]), 'a')\n"
    return open_traced(qtbot, window, tmp_path, fault.side(0), fault.side(1), checks)


def test_the_table_opens_at_the_divergence_and_a_row_lights_code_and_picture(qtbot, window, tmp_path):
    state = open_bids(qtbot, window, tmp_path)
    press(window, "Ctrl+2")
    table = window.trace.table
    assert table.currentIndex().siblingAtColumn(0).data() == "4 ◆"
    qtbot.keyClick(table, Qt.Key.Key_Up)
    assert window.tracing.row == 2
    assert window.tracing.highlights[Stage.BROKEN].code == "bid >= top"
    focus = state.activities[Stage.BROKEN].focus
    assert (focus.parts, focus.variables["top"]) == ({(0, 2)}, "5")


def test_one_button_swaps_the_smallest_input_in_and_out(qtbot, window, tmp_path):
    state = open_bids(qtbot, window, tmp_path)
    wait(qtbot, lambda: window.tracing.smallest)
    window.summary.smallest.click()
    wait(qtbot, lambda: state.row.label != "tie" and window.tracing.at_divergence)
    assert len(state.row.call.args[0]) <= 2
    assert window.tracing.explanation.divergence.expression == "bid >= top"
    window.summary.smallest.click()
    assert state.row.label == "tie"
