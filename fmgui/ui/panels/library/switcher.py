"""Beside an open case's title: back to the table of cases, and on to the next."""

from functools import partial

from PySide6.QtWidgets import QWidget

from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.widgets.layouts import bar, button


class CaseSwitcher(QWidget):
    """The arrows show only where there is another case to go to."""

    def __init__(self, cases: LibraryController, open_case: OpenCaseController) -> None:
        super().__init__()
        self._cases, self._open_case = cases, open_case
        self.back = button("‹ All cases", open_case.leave, "Back to the table (Ctrl+L)")
        self.previous = button("↑", partial(open_case.step, -1), "Previous case (Alt+Up)")
        self.next = button("↓", partial(open_case.step, 1), "Next case (Alt+Down)")
        layout = bar(self.back, self.previous, self.next)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self.setLayout(layout)
        cases.listed.connect(self._refresh)
        open_case.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for arrow, by in ((self.previous, -1), (self.next, 1)):
            arrow.setVisible(len(self._cases.snapshot) > 1)
            arrow.setEnabled(self._open_case.can_step(by))
