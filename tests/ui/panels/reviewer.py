"""The reviews panel, driven as a reviewer drives it."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow

from fmgui.running import verify_case
from fmgui.ui.actions import Actions
from fmgui.ui.controllers.attached import AttachedWorkController
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.repair import RepairController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.controllers.sharing import SharingController
from fmgui.ui.panels.reviews import ReviewPanel
from tests.support import make_case

CASE = make_case()


def focused(qtbot, window):
    top = QApplication.activeModalWidget() or window
    top.activateWindow()
    qtbot.waitUntil(top.isActiveWindow, timeout=60_000)
    return top.focusWidget() or top


def press(qtbot, window, *keys):
    for key in keys:
        QTest.keySequence(focused(qtbot, window), QKeySequence(key))


class Reviewer:
    """The panel in a bare window with its menus, driven by the keys that a reviewer would press."""

    def __init__(self, context, qtbot, runner):
        self.context, self.state, self.store = context, context.state, context.store
        self.qtbot, self.runner = qtbot, runner
        self.window = QMainWindow()
        self.cases = LibraryController(context, self.window)
        self.reviews = ReviewController(context, self.cases, self.window)
        self.proposals = ProposalController(context, self.window)
        self.sharing = SharingController(context, self.cases, self.window)
        attached = AttachedWorkController(
            context, self.proposals, RepairController(context, self.window), self.window
        )
        self.panel = ReviewPanel(context, self.reviews, self.proposals, self.sharing, attached, self)
        self.window.setCentralWidget(self.panel)
        self.actions = Actions(self.window.menuBar(), self.panel.commands() + self.panel.strip.commands())
        self.heard = []
        self.state.reviews_changed.connect(lambda: self.heard.append("changed"))
        self.state.problem_reported.connect(self.heard.append)
        self.window.show()

    def open_next_in_queue(self, lead):
        self.heard.append("next")

    @property
    def dialog(self):
        return self.panel.dialog

    def open(self, case, *, run=True):
        self.state.set_case(case)
        if run:
            self.finish_run()
        self.settle()

    def finish_run(self):
        result = verify_case(self.runner, self.state.case, all_variants=True)
        self.state.set_runs(result.runs, running=False, result=result)

    def settle(self):
        self.qtbot.waitUntil(lambda: self.context.tasks.idle, timeout=60_000)

    def press(self, *keys):
        self.actions.refresh()
        press(self.qtbot, self.window, *keys)

    def type(self, text):
        QTest.keyClicks(focused(self.qtbot, self.window), text)

    def history(self, case=CASE):
        self.settle()
        return self.store.standing(case).history
