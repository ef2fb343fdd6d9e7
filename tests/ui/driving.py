"""Driving the real window as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fmgui.ui.panels.settings import SettingsDialog
from fmgui.ui.widgets.code_table import Fold

PATIENCE_MS = 30_000


def wait(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def open_case(qtbot, window, path):
    """Opens the first case in `path`, and waits until every stage has run."""
    state = window.context.state
    window.open_case.start_on("")
    window.files.open([path])
    wait(qtbot, lambda: state.result and state.case.location.path.is_relative_to(path))
    return state


def press(window, keys):
    window.commands.refresh()
    QTest.keySequence(window, QKeySequence(keys))


def right_click(view, index):
    """The items of the context menu on a view's `index`, by their text. Triggering one performs it."""
    view.scrollTo(index)
    surface, point = view.viewport(), view.visualRect(index).center()
    QTest.mouseClick(surface, Qt.MouseButton.RightButton, pos=point)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, surface.mapToGlobal(point))
    QApplication.sendEvent(surface, event)
    menu = QApplication.activePopupWidget()
    if menu is None:
        return {}
    menu.hide()
    return {action.text(): action for action in menu.actions() if action.text()}


def cells(window, role=Qt.ItemDataRole.DisplayRole):
    model = window.grid.model
    columns = range(model.columnCount())
    return [[model.index(row, column).data(role) for column in columns] for row in range(model.rowCount())]


def titles(model):
    return [model.headerData(column, Qt.Orientation.Horizontal) for column in range(model.columnCount())]


def badges(window):
    """Those of the header, then those of the status bar, by their text."""
    every = [*window.header.facts.badges.values(), *window.header.evidence.badges.values()]
    return {badge.text(): badge for badge in every if badge.isVisible()}


def facts(window):
    return list(badges(window))


def fixture_menu(window, row=None):
    """The context menu of a row of the grid, which is the selected one by default."""
    table = window.grid.table
    return right_click(table, table.grid.index(table.currentIndex().row() if row is None else row, 2))


def change_settings(window, **fields):
    press(window, "Ctrl+,")
    dialog = next(dialog for dialog in window.findChildren(SettingsDialog) if dialog.isVisible())
    for name, value in fields.items():
        field = getattr(dialog, name)
        field.setProperty(field.metaObject().userProperty().name(), value)
    dialog.accept()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    return dialog


def code_lines(window):
    """The lines that the Code tab shows, in reading order."""
    rows = code_rows(window.code.table)
    return [line for row in rows if not isinstance(row, Fold) for line in row if line]


def code_rows(table):
    return [table.code.row(number) for number in range(table.code.count)]
