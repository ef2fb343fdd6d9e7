"""Notes show on their lines and fixtures, and a click there opens them."""

from PySide6.QtCore import QPoint, Qt

from fmgui.model.case import Stage
from fmgui.model.notes import Note
from fmgui.reviews.anchors import fixture_anchor, line_anchor
from tests.support import write_record
from tests.ui.driving import code_lines, code_rows, open_case, wait


def test_a_note_on_a_folded_line_is_brought_out_and_opens_on_a_click(qtbot, window, tmp_path):
    state, table = open_case(qtbot, window, write_record(tmp_path / "case.json")), window.code.table
    wait(qtbot, lambda: code_lines(window) and window.reviewing.drafts.ready)
    anchor = line_anchor(state.case, Stage.FIXED, 2)
    window.reviewing.drafts.edit(added=[Note("Why this?", line=anchor)])
    [line] = [line for line in code_lines(window) if line.note]
    assert (line.number, line.note, line.note_is_open) == (2, "Your draft: Why this?", True)
    index = table.code.index(code_rows(table).index([line]), 0)
    table.scrollTo(index)
    words = table.visualRect(index).center() + QPoint(200, 0)
    with qtbot.waitSignal(window.reviewing.notes.opened) as opened:
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=words)
    assert opened.args == [anchor]


def test_a_note_on_a_fixture_is_marked_on_its_row_alone(qtbot, window, tmp_path):
    state, table = open_case(qtbot, window, write_record(tmp_path / "case.json")), window.grid.table
    wait(qtbot, lambda: window.reviewing.drafts.ready)
    before = table.viewport().grab(table.note_rect(0)).toImage()
    anchor = fixture_anchor(state.rows[0])
    window.reviewing.drafts.edit(added=[Note("Too easy.", fixture=anchor)])
    assert table.viewport().grab(table.note_rect(0)).toImage() != before
    with qtbot.assertNotEmitted(window.reviewing.notes.opened):
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.note_rect(1).center())
    with qtbot.waitSignal(window.reviewing.notes.opened) as opened:
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.note_rect(0).center())
    assert opened.args == [anchor]
