import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow

from fmgui.ui.actions import Actions
from fmgui.ui.controllers.batch import BatchController
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.panels.library import LibraryPanel
from fmgui.ui.panels.library.model import Column
from tests.support import BROKEN, write_record
from tests.ui.driving import right_click, wait


class LibraryWindow:
    """The table of cases alone in a window, with its menus."""

    def __init__(self, context, qtbot):
        self.context, self.state, self.qtbot = context, context.state, qtbot
        self.said, self.complaints = [], []
        self.state.announced.connect(self.said.append)
        self.state.problem_reported.connect(self.complaints.append)
        self.window = QMainWindow()
        self.cases = LibraryController(context, self.window)
        self.open_case = OpenCaseController(context, self.cases, self.window)
        self.batch = BatchController(context, self.cases, self.window)
        self.panel = LibraryPanel(context, self.cases, self.open_case, self.batch)
        self.window.setCentralWidget(self.panel)
        self.window.commands = Actions(self.window.menuBar(), self.panel.commands())
        self.window.resize(1100, 600)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()

    def close(self):
        self.context.tasks.close()
        self.cases.close()
        self.window.close()
        self.window.deleteLater()

    def settle(self):
        wait(self.qtbot, lambda: self.context.tasks.idle)

    def open(self, *paths):
        self.cases.open(list(paths))
        self.settle()

    def reload(self):
        self.cases.reload()
        self.settle()

    def do(self, command):
        self.window.commands.refresh()
        self.window.commands.find(command).trigger()
        self.settle()

    def key(self, key):
        self.qtbot.keyClick(self.window.focusWidget(), key)
        self.settle()

    def index(self, case_id, column=Column.TITLE):
        return self.panel.table.cases.index(self.ids.index(case_id), column)

    def click(self, case_id, column=Column.TITLE):
        table = self.panel.table
        spot = table.visualRect(self.index(case_id, column)).center()
        self.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        self.settle()

    def click_heading(self, column):
        header = self.panel.table.horizontalHeader()
        spot = header.rect().center()
        spot.setX(header.sectionPosition(column) + 20)
        self.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        self.settle()

    def choose(self, case_id, item):
        """From the case's context menu."""
        right_click(self.panel.table, self.index(case_id))[item].trigger()
        self.settle()

    def filter_by(self, name):
        self.panel.search.filters[name].click()
        self.settle()

    def check_all(self):
        self.panel.check_button.click()
        self.settle()

    def column(self, column):
        return [self.index(case_id, column).data() for case_id in self.ids]

    @property
    def ids(self):
        return [entry.id for entry in self.panel.table.cases.listing.entries]


@pytest.fixture
def new_ui(context, qtbot):
    """Opens one more, as a restart does, on the same home."""
    windows = []

    def make(on=context):
        windows.append(LibraryWindow(on, qtbot))
        return windows[-1]

    yield make
    for ui in windows:
        ui.close()
        ui.context.close()


@pytest.fixture
def ui(new_ui):
    return new_ui()


@pytest.fixture
def folder(tmp_path):
    """Four cases in two categories. A-2 does not hold."""
    write_record(tmp_path / "a1.json", id="A-1", category="Ants", family="red", evaluation_group="insects")
    write_record(tmp_path / "a2.json", id="A-2", category="Ants", family="red", fixed=BROKEN)
    write_record(tmp_path / "b1.json", id="B-1", category="Bees", title="Waggle", evaluation_group="insects")
    write_record(tmp_path / "b2.json", id="B-2", category="Bees")
    return tmp_path
