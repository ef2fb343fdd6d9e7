import pytest
from PySide6.QtWidgets import QMainWindow

from fmgui.ui.actions import Actions
from fmgui.ui.controllers.batch import BatchController
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.panels.library import LibraryPanel
from fmgui.ui.panels.library.rows import GroupHeading
from tests.support import BROKEN, write_record
from tests.ui.driving import wait


class LibraryWindow:
    """The library alone in a window, with its menus."""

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
        self.window.resize(250, 670)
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

    @property
    def lines(self):
        model = self.panel.view.lines
        lines = map(model.at, range(model.rowCount()))
        return [f"[{line.title}]" if isinstance(line, GroupHeading) else line.id for line in lines]

    @property
    def ids(self):
        return [line for line in self.lines if not line.startswith("[")]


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
