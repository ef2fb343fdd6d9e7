from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStyleOptionHeader

from fmgui.compare.values import explain_row
from fmgui.model.case import Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.ui.panels.output import OutputDialog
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
    assert window.summary.values.accessibleDescription() == "n: -1\nexpected: 1\n✗ broken: -1"
    assert {"Reproduces on all 5 variants", "Hashes match"} <= set(facts(window))


def test_variants_show_one_at_a_time_or_merged(qtbot, window, tmp_path):
    checks = "check('same', solve(-1), 1)\ncheck('own', solve(N), N)\n"
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    window.grid.variants.activated.emit(1)
    assert [row[:3] for row in cells(window)] == [["same", "-1", "1"], ["own", "2", "2"]]
    window.grid.variants.activated.emit(5)
    assert [row[0] for row in cells(window)] == ["same"] + ["own"] * 5


def test_filters_and_keys_move_the_selection(qtbot, window, tmp_path):
    checks = "check('zero', solve(0), 0)\ncheck('odd', solve(0), 7)\ncheck('down', solve(-1), 1)\n"
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    press(window, "Ctrl+Down")
    assert state.row.label == "down"
    press(window, "Ctrl+Down")
    assert state.row.label == "zero"
    window.grid.filter.setCurrentText("Failing")
    assert [row[0] for row in cells(window)] == ["odd", "down"]
    assert state.row.label == "odd"
    window.grid.filter.setCurrentText("Stages disagree")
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
    window.commands.find("Show the output").trigger()
    assert "line 5, in solve" in window.findChild(OutputDialog).pages[Stage.BROKEN].toPlainText()


def test_a_case_with_no_checks_says_why(qtbot, window, tmp_path):
    open_case(
        qtbot, window, write_record(tmp_path / "case.json", broken="def solve(:\n", attempt=None, fixed=None)
    )
    assert "SyntaxError" in window.grid.notice.text()
    assert facts(window)[0] == "✗ Does not reproduce"
    assert "the broken stage did not run through: SyntaxError" in window.details.prose.toPlainText()


def test_a_stage_that_gave_no_check_says_so_in_its_heading(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json", broken="def solve(:\n"))
    assert titles(window.grid.model)[3] == "broken\nerror"


def test_a_narrow_grid_keeps_the_expected_value_and_the_wrong_answers(qtbot, window, tmp_path):
    checks = "check('huge', solve(-(10**60)), 10**60)\n"
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks))
    table = window.grid.table
    table.setFixedWidth(320)
    wait(qtbot, lambda: table.horizontalHeader().length() == table.viewport().width() <= 320)
    assert [bool(table.shown_entry(0, column).value.text) for column in (2, 3, 4, 5)] == [
        True,
        True,
        False,
        False,
    ]
    assert min(table.columnWidth(2), table.columnWidth(3)) > 90


def test_thumbnails_tell_the_inputs_apart_and_are_made_only_for_the_rows_in_view(qtbot, window, tmp_path):
    area = "def solve(ring):\n    return sum(x * y for x, y in ring)\n"
    checks = (
        "for n in range(300):\n    check(str(n), solve([[0, 0], [9, 0], [9, 9], [n, 5 + n], [0, 0]]), 0)\n"
    )
    fields = {"broken": area, "attempt": None, "fixed": area, "checks": checks, "title": "Area of a polygon"}
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", **fields))
    table = window.grid.table
    wait(qtbot, lambda: not table.isColumnHidden(1))
    first, last = (
        table.viewport().grab(table.visualRect(table.grid.index(row, 1))).toImage() for row in (2, 5)
    )
    assert first != last
    assert len(table.thumbnails.made) < 40
    table.scrollToBottom()
    wait(qtbot, lambda: table.thumbnails.made.get(state.rows[-1].key) is not None)


def test_inputs_with_no_picture_take_no_column(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    wait(qtbot, lambda: len(window.grid.table.thumbnails.made) == len(state.rows))
    assert window.grid.table.isColumnHidden(1)


def test_an_expected_value_that_only_a_suggested_repair_vouches_for_is_marked(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.proposals.keep([Fixture("sure", Call((3,)), 3), Fixture("guess", Call((4,)), 4, confirmed=False)])
    wait(qtbot, lambda: [row[0] for row in cells(window)[2:]] == ["+ sure", "+ guess (unconfirmed)"])


def test_taking_the_focus_does_not_choose_a_fixture(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.code.setFocus()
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
    open_case(qtbot, window, write_record(tmp_path / "case.json"))
    header, option = window.grid.table.horizontalHeader(), QStyleOptionHeader()
    header.resizeSection(4, 45)
    header.initStyleOptionForIndex(option, 4)
    assert option.text.startswith("a")
    assert option.text.endswith("…\n1/2")
