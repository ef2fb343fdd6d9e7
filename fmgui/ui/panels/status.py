"""The banner for problems, and the status bar's account of how case code runs."""

import os
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from fmgui.ui.context import Context
from fmgui.ui.panels.base import Panel
from fmgui.ui.text import label, message_box
from fmgui.ui.widgets.badge import Badge
from fmgui.ui.widgets.document import TextDialog
from fmgui.ui.widgets.layouts import bar, button, tools

_SHOWN = 300


class Banner(Panel):
    """The strip above the case that shows the latest problem that was reported."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.problems: list[str] = []
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(100)
        self._all = button("Show all", self._show_all)
        self.close_button = button("Close", self.dismiss)
        self.setLayout(bar(self.message, self._all, self.close_button, grow=self.message))
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("role", "banner")
        self.hide()
        self.state.problem_reported.connect(self._add)
        self.state.case_changed.connect(self._case_changed)

    def dismiss(self) -> None:
        self.problems = []
        self._refresh()

    def _add(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
        self._refresh()

    def _case_changed(self) -> None:
        """What was wrong with this case's files no longer is, now that it has loaded."""
        if self.state.case and (location := self.state.case.location):
            own = tuple(f"{location}{separator}" for separator in (": ", os.sep))
            self.problems = [problem for problem in self.problems if not problem.startswith(own)]
            self._refresh()

    def _refresh(self) -> None:
        latest = self.problems[-1] if self.problems else ""
        shown = latest.partition("\n")[0][:_SHOWN]
        others = f"  (and {len(self.problems) - 1} more)" if len(self.problems) > 1 else ""
        self.message.setText(f"⚠ {shown}{'' if shown == latest else '…'}{others}")
        self._all.setVisible(bool(others) or shown != latest)
        self.setVisible(bool(self.problems))

    def _show_all(self) -> None:
        TextDialog(self, "Problems", "", "\n\n".join(self.problems)).open()


class RunStatus(Panel):
    """The right end of the status bar. It also asks the user before code runs without containment."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.python, self.protection = Badge(), Badge()
        self.setLayout(tools(self.python, self.protection))
        self.protection.clicked.connect(self._explain)
        context.consent.checked.connect(self._checked)
        context.consent.question_asked.connect(self._ask_consent)
        self.state.case_changed.connect(self._refresh)
        self.state.finished.connect(self._refresh)
        self._refresh()

    def _ask_consent(self, question: str, grant: Callable[[], None]) -> None:
        box = message_box(self, "Run without containment?", question)
        box.setIcon(QMessageBox.Icon.Warning)
        box.addButton("&Run it", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton("&Do not run", QMessageBox.ButtonRole.RejectRole))
        box.accepted.connect(grant)
        box.open()

    def _details(self) -> str:
        consent = self.context.consent
        if consent.protections:
            return consent.protections.details
        return consent.problem or "The self-test is running."

    def _explain(self) -> None:
        message_box(self, "Containment", f"{self.protection.text()}\n\n{self._details()}").open()

    def _checked(self) -> None:
        self._refresh()
        if problem := self.context.consent.problem:
            self.state.report_problem(f"No case can run: {problem}. Choose another Python in Settings.")

    def _refresh(self) -> None:
        consent, case = self.context.consent, self.state.case
        other = case.recorded_python if case and case.recorded_python != consent.python else ""
        recorded = f", recorded on {other[:20]}" if other else ""
        # A project's tests may have an interpreter of their own.
        result = self.state.result
        python = (result.python if result else "") if case and case.project else consent.python
        self.python.say(f"Python {python}{recorded}" if python else "", tip="Click to choose another.")
        if consent.problem:
            text, role = "✗ Cannot run code", "bad"
        elif consent.protections is None:
            text, role = "Testing containment…", "muted"
        elif consent.protections.contained:
            text, role = "Code is contained", "muted"
        else:
            text, role = "⚠ Code is not contained", "warn"
        self.protection.say(text, role, self._details())
