from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStyleOptionHeader

from fmgui.compare.values import explain_row
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.ui.state import Scratch
from tests.support import write_record
from tests.ui.driving import cells, facts, open_case, press, titles, wait


def test_opening_a_file_fills_the_grid_and_selects_a_failing_fixture(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.txt"))
    assert titles(window.grid.model) == [
        "Fixture",
        "Input",
        "Expected",
        "broken\n1/2",
        "attempt\n1/2",
        "fixed\n2/2",
    ]
    assert cells(window) == [
        ["control up", "1", "1", "✓ 1", "✗ -1", "✓ 1"],
        ["regression down", "-1", "1", "✗ -1", "✓ 1", "✓ 1"],
    ]
    assert state.row.missed_by
    assert window.summary.values.accessibleDescription() == "input: solve(-1)\nexpected: 1\n✗ broken: -1"
    assert facts(window)[0] == "✓ Case holds on all 5 variants"
    assert "✓ Hashes match" in facts(window)


def test_variants_show_one_at_a_time_or_merged(qtbot, window, tmp_path):
    checks = "check('same', solve(-1), 1)\ncheck('own', solve(N), N)\n"
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    press(window, "F6")
    assert [row[:3] for row in cells(window)] == [["same", "-1", "1"], ["own", "2", "2"]]
    press(window, "Shift+F6")
    assert [row[0] for row in cells(window)] == ["same"] + ["own"] * 5


def test_filters_and_keys_move_the_selection(qtbot, window, tmp_path):
    checks = "check('zero', solve(0), 0)\ncheck('odd', solve(0), 7)\ncheck('down', solve(-1), 1)\n"
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    press(window, "F8")
    assert state.row.label == "down"
    press(window, "Ctrl+Down")
    assert state.row.label == "zero"
    window.commands.find("Failing").trigger()
    assert [row[0] for row in cells(window)] == ["odd", "down"]
    assert state.row.label == "odd"
    window.commands.find("Stages disagree").trigger()
    assert [row[0] for row in cells(window)] == ["down"]


def test_the_wrong_element_and_a_lookalike_are_shown(qtbot, window, tmp_path):
    code = "def solve(n):\n    return {}\n".format
    path = write_record(
        tmp_path / "case.json",
        broken=code("[n, -10, 3]"),
        attempt=code("(n, 2, 3)"),
        fixed=code("[n, 2, 3]"),
        checks="check('list', solve(1), [1, 2, 3])\n",
    )
    open_case(qtbot, window, path)
    marked = [
        [text for text, differs in window.grid.model.entry(0, n).value.pieces() if differs] for n in (2, 3, 4)
    ]
    assert marked == [["2"], ["-10"], ["(", ")"]]
    state = window.context.state
    assert (
        explain_row(state.case, state.row)
        == "broken: [1] is -10, not 2 · attempt: the answer is a tuple, not a list"
    )


def test_a_result_that_differs_from_the_record_is_marked(qtbot, window, tmp_path):
    seen = [
        {"check": "control up", "actual": 1, "expected": 1, "passed": True},
        {"check": "regression down", "actual": 99, "expected": 1, "passed": False},
    ]
    verification = {"broken": {"exit_code": 1, "observations": seen}}
    open_case(qtbot, window, write_record(tmp_path / "case.json", verification=verification))
    assert [row[3] for row in cells(window)] == ["✓ 1", "✗≠ -1"]
    assert "≠ Replay differs" in facts(window)


def test_case_text_is_never_markup(qtbot, window, tmp_path):
    checks = "check('<b>bold</b>', solve(-1), 1)\n"
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks, title="a<b and c>d"))
    assert window.header.title.text() == "T-1  a<b and c>d"
    assert window.header.title.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;bold" in cells(window, Qt.ItemDataRole.ToolTipRole)[0][0]


def test_an_exception_points_at_its_line_and_spares_the_other_fixtures(qtbot, window, tmp_path):
    broken = "def solve(n):\n    return 1 // (n + 1) + n\n"
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", broken=broken))
    assert [row[3] for row in cells(window)] == ["✓ 1", "⚠ ZeroDivisionError"]
    window.grid.table.setFocus()
    qtbot.keyClick(window.grid.table, Qt.Key.Key_Return)
    wait(qtbot, lambda: state.code_cursor == (Stage.BROKEN, 5))
    press(window, "Ctrl+6")
    assert "line 5, in solve" in window.output.pages[Stage.BROKEN].toPlainText()


def test_a_case_with_no_checks_says_why(qtbot, window, tmp_path):
    open_case(
        qtbot, window, write_record(tmp_path / "case.json", broken="def solve(:\n", attempt=None, fixed=None)
    )
    assert "SyntaxError" in window.grid.notice.text()
    assert facts(window)[0] == "✗ Case does not hold"
    assert "the broken stage did not run through: SyntaxError" in window.header.cause.text()


def test_a_stage_that_gave_no_check_says_so_in_its_heading(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json", broken="def solve(:\n"))
    assert titles(window.grid.model)[3] == "broken\nerror"


def test_a_narrow_grid_drops_right_answers_and_keeps_wrong_ones(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json"))
    table = window.grid.table

    def painted():
        return [table.shown_entry(0, column).text for column in (3, 4, 5)]

    assert painted() == ["✓ 1", "✗ -1", "✓ 1"]
    table.setFixedWidth(200)
    wait(qtbot, lambda: painted() == ["✓", "✗ -1", "✓"])


def test_inputs_that_look_alike_once_cut_give_their_room_to_the_answers(qtbot, window, tmp_path):
    stages = {
        name: f"def solve(rows):\n    return rows[0]['size'] + {n}\n"
        for n, name in enumerate(("fixed", "broken", "attempt"))
    }
    checks = (
        "for n in range(4):\n    check(str(n), solve([{'kind': 'a long and common start', 'size': n}]), n)\n"
    )
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks, **stages))
    table = window.grid.table
    table.setFixedWidth(380)
    wait(qtbot, lambda: table.isColumnHidden(1) and not table.isColumnHidden(2))
    table.setFixedWidth(900)
    wait(qtbot, lambda: not table.isColumnHidden(1))


def test_labels_are_not_cut_for_a_stub_of_each_input(qtbot, window, tmp_path):
    checks = "for n in range(4):\n    check(f'a label that says much {n}', solve(-n * 10**30), n * 10**30)\n"
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    table = window.grid.table
    table.setFixedWidth(400)
    wait(qtbot, lambda: table.isColumnHidden(1))
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("a label that says much 0")


def test_taking_the_focus_does_not_choose_a_fixture(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.library.setFocus()
    state.set_scratch(Scratch("mine", Call((7,))))
    wait(qtbot, lambda: state.row.label == "mine")
    window.grid.model.show_rows(state.rows)
    window.grid.table.setFocus(Qt.FocusReason.TabFocusReason)
    assert state.row.label == "mine"


def test_a_hidden_difference_shows_in_the_grid_the_summary_and_the_headings(qtbot, window, tmp_path):
    same = "def solve(text):\n    return text\n"
    checks = "check('far', solve('x' * 900 + 'a  b'), 'x' * 900 + 'a b')\n"
    open_case(
        qtbot,
        window,
        write_record(tmp_path / "case.json", broken=same, checks=checks, attempt=None, fixed=None),
    )
    wait(qtbot, lambda: window.pictures.pictures.figure)
    for text in (
        " ".join(cells(window)[0]),
        window.summary.values.accessibleDescription(),
        window.pictures.pictures.figure.describe(),
    ):
        assert "␣␣b" in text
        assert "␣b" in text.replace("␣␣b", "")


def test_keys_that_every_input_has_are_named_once(qtbot, window, tmp_path):
    def opened(second, name):
        checks = f"check('a', solve({{'low': 1, 'high': [2]}}), 0)\ncheck('b', solve({second}), 0)\n"
        open_case(qtbot, window, write_record(tmp_path / name, checks=checks, id=name))
        return titles(window.grid.model)[1], [window.grid.model.entry(row, 1).text for row in (0, 1)]

    assert opened({"low": 3, "high": []}, "same.json") == ("Input\nlow, high", ["1, [2]", "3, []"])
    assert opened({"high": 3, "low": 4}, "other.json") == (
        "Input",
        ["{'low': 1, 'high': [2]}", "{'high': 3, 'low': 4}"],
    )


def test_a_cross_shows_that_it_can_be_clicked(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json"))
    table = window.grid.table
    for row, is_cross in ((1, True), (0, False)):
        index = window.grid.model.index(row, 3)
        qtbot.mouseMove(table.viewport(), table.visualRect(index).center())
        shape = Qt.CursorShape.PointingHandCursor if is_cross else Qt.CursorShape.ArrowCursor
        wait(qtbot, lambda shape=shape: table.viewport().cursor().shape() is shape)
        assert ("Click to see why" in index.data(Qt.ItemDataRole.ToolTipRole)) == is_cross


def test_a_heading_that_is_cut_ends_in_an_ellipsis(qtbot, window, tmp_path):
    given = dict.fromkeys(("opening_balance", "closing_balance", "overdraft_limit"), 1)
    checks = f"check('a', solve({given}), 0)\ncheck('b', solve({dict.fromkeys(given, 2)}), 0)\n"
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    header, option = window.grid.table.horizontalHeader(), QStyleOptionHeader()
    header.resizeSection(1, 90)
    header.initStyleOptionForIndex(option, 1)
    assert option.text.startswith("Input\nopen")
    assert option.text.endswith("…")
