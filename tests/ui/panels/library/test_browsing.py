import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fmgui.ui.panels.library.model import Column
from tests.catalog.helpers import numbered, write_lines
from tests.support import write_record
from tests.ui.driving import press, wait

Key = Qt.Key


@pytest.fixture
def opened(ui, folder):
    ui.open(folder)
    ui.panel.setFocus()
    return ui


def test_arrows_move_and_return_opens(opened):
    opened.key(Key.Key_End)
    opened.key(Key.Key_Up)
    assert opened.state.case is None
    opened.key(Key.Key_Return)
    assert opened.state.case.id == "B-1"


def test_a_click_opens_a_case_and_the_table_comes_back_on_it(opened):
    opened.click("B-1")
    assert opened.state.case.id == "B-1"
    opened.do("Next case")
    opened.do("All cases")
    assert (opened.state.case, opened.panel.table.current_entry.id) == (None, "B-2")


def test_next_and_previous_stop_at_the_ends(opened):
    opened.click("A-1")
    seen = []
    for keys in ("Alt+Up", "Alt+Down", "Alt+Down", "Alt+Down", "Alt+Down"):
        press(opened.window, keys)
        opened.settle()
        seen.append(opened.state.case.id)
    assert seen == ["A-1", "A-2", "B-1", "B-2", "B-2"]


def test_next_keeps_to_the_order_that_the_user_saw_while_results_move_the_rows(opened):
    opened.click("A-1")
    opened.check_all()
    opened.do("Next case")
    assert (opened.ids[:2], opened.state.case.id) == (["A-2", "A-1"], "A-2")


def test_a_heading_sorts_and_then_reverses(opened):
    opened.click_heading(Column.TITLE)
    assert opened.ids[-1] == "B-1"
    opened.click_heading(Column.TITLE)
    assert opened.ids[0] == "B-1"
    opened.click_heading(Column.CLOSE)
    assert opened.panel.table.horizontalHeader().sortIndicatorSection() == Column.TITLE


def test_typing_searches_and_enter_opens_the_first_match_without_waiting(opened, qtbot):
    qtbot.keyClick(opened.panel.table, "w")
    qtbot.keyClicks(opened.window.focusWidget(), "ag")
    opened.key(Key.Key_Return)
    assert (opened.ids, opened.state.case.id) == (["B-1"], "B-1")
    assert opened.panel.footer.status.text() == "1 of 4 cases"
    press(opened.window, "Ctrl+F")
    opened.key(Key.Key_Escape)
    assert (len(opened.ids), opened.state.case) == (4, None)


def test_down_from_the_search_field_reaches_the_first_match(opened):
    press(opened.window, "Ctrl+F")
    opened.panel.search.field.setText("B-")
    opened.settle()
    opened.key(Key.Key_Down)
    assert (opened.panel.table.current_entry.id, opened.panel.table.hasFocus()) == ("B-1", True)


def test_no_match_says_so(opened):
    opened.panel.search.field.setText("zzz")
    opened.settle()
    assert opened.panel.nothing.isVisible()
    assert "No case matches" in opened.panel.nothing.text()


def test_the_menu_of_a_case_lists_its_siblings_or_its_category(opened):
    in_force = opened.panel.search.other_filter
    opened.choose("A-1", "List its siblings")
    assert (opened.ids, in_force.text()) == (["A-1", "A-2", "B-1"], "Siblings of A-1  ✕")
    opened.choose("B-1", "List “Bees”")
    assert opened.ids == ["B-1", "B-2"]
    in_force.click()
    opened.settle()
    assert (len(opened.ids), in_force.isVisible()) == (4, False)


def test_two_contents_under_one_id_can_each_be_opened(ui, tmp_path):
    write_record(tmp_path / "a.json", contract="One.")
    write_record(tmp_path / "b.json", contract="Other.")
    ui.open(tmp_path)
    assert "different content" in ui.index("T-1", Column.ID).data(Qt.ItemDataRole.ToolTipRole)
    ui.click("T-1")
    ui.do("Next case")
    assert ui.state.case.contract == "Other."


def test_news_does_not_move_a_table_that_the_user_has_scrolled(ui, tmp_path):
    write_lines(tmp_path / "all.jsonl", numbered(90))
    ui.open(tmp_path)
    scroll = ui.panel.table.verticalScrollBar()
    scroll.setValue(900)
    write_record(tmp_path / "new.json", id="T-91")
    ui.reload()
    assert (len(ui.ids), scroll.value()) == (91, 900)


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_the_selected_case_is_painted_in_the_colours_of_the_theme(opened, mode):
    opened.context.theme.set_mode(mode)
    table = opened.panel.table
    picture, box = table.viewport().grab().toImage(), table.visualRect(table.currentIndex())
    assert picture.pixelColor(box.left() + 2, box.center().y()) == QColor(
        opened.context.theme.colours.selection
    )


def test_in_the_real_window_a_click_on_a_review_state_opens_the_reviews(window, qtbot, folder):
    window.files.open([folder])
    table = window.library.table
    wait(qtbot, lambda: table.cases.rowCount() == 4)
    spot = table.visualRect(table.cases.index(2, Column.REVIEW)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    wait(qtbot, window.reviews.isVisible)
    assert (window.context.state.case.id, table.isVisible()) == ("B-1", False)
    window.switcher.back.click()
    assert (table.isVisible(), table.hasFocus()) == (True, True)
