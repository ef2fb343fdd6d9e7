"""Every control can be reached by keyboard and has a name, in every tab and in the dialogs of the menus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from fmgui.folders import CASES
from tests.support import write_record
from tests.ui.driving import open_case, wait

CONTROLS = (
    QAbstractButton
    | QAbstractItemView
    | QAbstractSpinBox
    | QComboBox
    | QLineEdit
    | QPlainTextEdit
    | QSlider
    | QTabBar
    | QTextEdit
)
DIALOGS = ("New case…", "Settings…", "Hashes and provenance", "Show the output", "Sign off…", "Guide", "Keys")


def controls(top):
    """A part of another control, such as a field's clear button, is worked through that control."""
    return [
        widget
        for widget in top.findChildren(QWidget)
        if isinstance(widget, CONTROLS)
        and widget.isVisible()
        and widget.isEnabled()
        and widget.window() is top
        and not isinstance(widget, QHeaderView)
        and not isinstance(widget.parent(), CONTROLS)
    ]


def described(widget):
    return type(widget).__name__, type(widget.parent()).__name__, widget.accessibleName()


def faults(top):
    """The controls that a screen reader cannot name, or that Tab never comes to."""
    QApplication.processEvents()
    reached = set()
    for _ in range(2 * len(controls(top))):
        top.focusNextChild()
        reached.add(top.focusWidget())
    # The arrow keys move within a group of buttons.
    groups = {widget.group() for widget in reached if isinstance(widget, QAbstractButton)} - {None}
    reached |= {button for group in groups for button in group.buttons()}
    names = {
        widget: QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        for widget in controls(top)
    }
    return [
        *(
            ("no name", *described(widget))
            for widget, name in names.items()
            if not any(map(str.isalpha, name))
        ),
        *(("not reached", *described(widget)) for widget in names if widget not in reached),
    ]


def test_the_window_and_its_dialogs(qtbot, window):
    window.files.open([CASES])
    wait(qtbot, lambda: window.cases.listing.entries)
    found = faults(window)
    open_case(qtbot, window, CASES)
    wait(qtbot, lambda: window.tracing.explanation)
    for panel in window.tabs.panels:
        window.tabs.bring_forward(panel)
        found += faults(window)
        assert window.minimumSizeHint().width() <= 1024, panel
        assert window.minimumSizeHint().height() <= 600, panel
    for text in DIALOGS:
        window.commands.refresh()
        window.commands.find(text).trigger()
        wait(qtbot, lambda: any(dialog.isVisible() for dialog in window.findChildren(QDialog)))
        [dialog] = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        found += [(text, *fault) for fault in faults(dialog)]
        dialog.reject()
    assert not found, "\n".join(map(str, dict.fromkeys(found)))


def test_the_menu_key_offers_what_a_right_click_does_at_the_current_row(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    wait(qtbot, lambda: window.tracing.explanation)
    state.pick_line(state.row.missed_by[0], 5)
    for view, item in ((window.grid.table, "Edit the input"), (window.code.table, "Run to this line")):
        view.setFocus()
        QApplication.sendEvent(
            view, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, view.rect().center(), view.pos())
        )
        menu = QApplication.activePopupWidget()
        assert {item, "Add a note…"} <= {action.text() for action in menu.actions()}
        QTest.keyClick(menu, Qt.Key.Key_Escape)
