import pytest
from PySide6.QtWidgets import QApplication

from fmgui.model.case import Stage
from fmgui.ui.widgets.code_table import Fold
from fmgui.ui.widgets.syntax import wrap_point
from tests.support import write_record
from tests.ui.driving import code_lines, code_rows, open_case, right_click, titles, wait

BODY = "def solve(n):\n" + "    n = n + 0\n" * 30


def open_code(qtbot, window, path):
    state = open_case(qtbot, window, path)
    wait(qtbot, lambda: code_rows(window.code.table))
    return state, window.code.table


def test_the_changed_line_is_on_screen_and_the_harness_is_folded(qtbot, window, tmp_path):
    stages = {
        name: f"{BODY}    return {end}\n"
        for name, end in {"broken": "n", "attempt": "-n", "fixed": "abs(n)"}.items()
    }
    checks = f"check('long', solve(-1), 1)  # {'x' * 500_000}\n"
    _, table = open_code(qtbot, window, write_record(tmp_path / "case.json", checks=checks, **stages))
    rows = code_rows(table)
    assert [row.text for row in rows if isinstance(row, Fold)] == [
        "▸ 3 lines of harness",
        "▸ 6 lines of harness",
    ]
    changed = [line for line in code_lines(window) if line.tone]
    assert [(line.tag, line.number, line.sign) for line in changed] == [
        ("broken", 35, "−"),
        ("attempt", 35, "+"),
        ("fixed", 35, "+"),
    ]
    assert table.viewport().rect().contains(table.visualRect(table.code.index(rows.index([changed[0]]), 0)))
    for _ in range(2):
        fold = next(number for number, row in enumerate(code_rows(table)) if isinstance(row, Fold))
        table.clicked.emit(table.code.index(fold, 0))
    assert not any(isinstance(row, Fold) for row in code_rows(table))
    assert max(map(table.rowHeight, range(len(code_rows(table))))) < 200


def test_stages_that_agree_share_a_line_which_has_the_number_of_the_one_explained(qtbot, window, tmp_path):
    code = "def solve(n):\n{}    m = n\n    return {}\n".format
    stages = {"broken": code("", "m"), "attempt": code("    n = -n\n", "m"), "fixed": code("", "abs(m)")}
    state, _ = open_code(qtbot, window, write_record(tmp_path / "case.json", **stages))
    wait(qtbot, lambda: window.tracing.explanation)
    assert [(line.tag, line.number, line.text.strip()) for line in code_lines(window)] == [
        ("", 4, "def solve(n):"),
        ("attempt", 5, "n = -n"),
        ("", 5, "m = n"),
        ("broken, attempt", 6, "return m"),
        ("fixed", 6, "return abs(m)"),
    ]
    state.pick_line(Stage.ATTEMPT, 7)
    assert [line.number for line in code_lines(window)] == [4, 5, 6, 7, 6]
    assert state.code_cursor == (Stage.ATTEMPT, 7)


def test_the_changes_can_be_walked_and_copied_and_two_stages_set_side_by_side(qtbot, window, tmp_path):
    code = ("def solve(n):\n    a = {}\n" + "    b = 0\n" * 8 + "    return {}\n").format
    path = write_record(
        tmp_path / "case.json", broken=code(1, "n"), attempt=code(2, "-n"), fixed=code(1, "abs(n)")
    )
    state, table = open_code(qtbot, window, path)
    for line in (5, 14, 5):  # it opens on the last, which the repair makes
        window.code.next_change.click()
        assert state.code_cursor == (Stage.BROKEN, line)
    right_click(table, table.currentIndex())["Copy"].trigger()
    assert QApplication.clipboard().text() == "    a = 1"
    window.code.choices.aboutToShow.emit()
    next(
        action for action in window.code.choices.actions() if action.text() == "broken beside fixed"
    ).trigger()
    wait(qtbot, lambda: titles(table.code) == ["broken", "fixed"])
    assert not window.code.next_change.isVisible()


@pytest.mark.parametrize(
    ("line", "room", "first_row"),
    [
        ("totals.get(node['name'], 0) + need", 23, "totals.get("),
        ("return join(a, 'one two three')", 24, "return join(a, "),
        ("'one two three four five'", 16, "'one two three "),
        ("a_very_long_name_with_no_gap", 10, "a_very_lon"),
    ],
)
def test_code_wraps_between_its_tokens_where_it_can(line, room, first_row):
    assert line[: wrap_point(line, 0, room)] == first_row
