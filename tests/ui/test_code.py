import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from fmgui.model.case import Stage
from fmgui.ui.widgets.code_table import Fold
from fmgui.ui.widgets.syntax import wrap_point
from tests.support import write_record
from tests.ui.driving import code_rows, open_case, press, titles, wait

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
    (changed,) = (n for n, row in enumerate(rows) if not isinstance(row, Fold) and row[0].tone)
    assert [line.sign for line in rows[changed]] == ["−", "+", "+"]
    assert table.viewport().rect().contains(table.visualRect(table.code.index(changed, 0)))
    window.commands.refresh()
    window.commands.find("Unfold the harness").trigger()
    assert not any(isinstance(row, Fold) for row in code_rows(table))
    assert max(map(table.rowHeight, range(len(code_rows(table))))) < 200


def test_keys_walk_the_changes_pick_two_stages_and_copy(qtbot, window, tmp_path):
    code = "def solve(n):\n    a = {}\n    b = 0\n    return {}\n".format
    path = write_record(
        tmp_path / "case.json", broken=code(1, "n"), attempt=code(2, "-n"), fixed=code(1, "abs(n)")
    )
    state, table = open_code(qtbot, window, path)
    assert window.code.position.text() == "Change 2 of 2"  # the one that the repair makes
    press(window, "F7")
    press(window, "F7")
    assert state.code_cursor == (Stage.BROKEN, 7)
    press(window, "Shift+F7")
    assert state.code_cursor == (Stage.BROKEN, 5)
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "    a = 1"
    press(window, "Ctrl+G")
    press(window, "Ctrl+G")
    wait(qtbot, lambda: titles(table.code) == ["broken", "fixed"])
    assert window.code.position.text() == "Change 1 of 1"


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
