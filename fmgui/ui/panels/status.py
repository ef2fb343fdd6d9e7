"""What the window says of itself: its problems, and how case code is run, with the settings for that."""

import os
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QSpinBox,
    QWidget,
)

from fmgui.running import RunSettings
from fmgui.ui.actions import Command
from fmgui.ui.context import Context, store_run_settings
from fmgui.ui.panels.base import Panel
from fmgui.ui.text import as_markup, label, message_box, set_role
from fmgui.ui.theme import GAP, WIDE
from fmgui.ui.widgets.document import TextDialog
from fmgui.ui.widgets.layouts import bar, button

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
        self.setLayout(bar(self.message, self._all, button("Dismiss", self.dismiss), grow=self.message))
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("role", "banner")
        self.hide()
        self.state.problem_reported.connect(self._add)
        self.state.case_changed.connect(self._case_changed)

    def commands(self) -> list[Command]:
        return [
            Command(
                "View", "Dismiss the message", self.dismiss, "Esc", lambda: bool(self.problems), section=8
            )
        ]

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
        self.commands_changed.emit()

    def _show_all(self) -> None:
        TextDialog(self, "Problems", "", "\n\n".join(self.problems)).open()


class RunStatus(Panel):
    """The right end of the status bar. It also asks the user before code runs without containment."""

    reconfigured = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.python = label(role="muted")
        self.protection = label()
        layout = bar(self.python, self.protection)
        layout.setContentsMargins(GAP, 0, GAP, 0)
        layout.setSpacing(WIDE)
        self.setLayout(layout)
        context.consent.checked.connect(self._checked)
        context.consent.question_asked.connect(self._ask_consent)
        self.state.case_changed.connect(self._refresh)
        self._refresh()

    def commands(self) -> list[Command]:
        return [
            Command(
                "Edit",
                "Settings…",
                self._ask_settings,
                "Ctrl+,",
                section=9,
                role=QAction.MenuRole.PreferencesRole,
            ),
            Command("Help", "How case code is contained", self._explain),
        ]

    def apply(self, settings: RunSettings) -> None:
        store_run_settings(self.context.settings, settings)
        self.context.consent.check(settings)
        self._refresh()
        self.reconfigured.emit()

    def _ask_settings(self) -> None:
        dialog = RunSettingsDialog(self, self.context.runner.settings)
        dialog.accepted.connect(lambda: self.apply(dialog.chosen()))
        dialog.open()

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
        self.python.setText(f"Python {consent.python}{recorded}" if consent.python else "")
        if consent.problem:
            text, role = "✗ Cannot run code", "bad"
        elif consent.protections is None:
            text, role = "Testing containment…", "muted"
        elif consent.protections.contained:
            text, role = "✓ Code is contained", "muted"
        else:
            text, role = "⚠ Code is not contained", "warn"
        self.protection.setText(text)
        self.protection.setToolTip(as_markup(self._details()))
        set_role(self.protection, role)


class RunSettingsDialog(QDialog):
    """Edits the limits and the interpreter for case code."""

    def __init__(self, parent: QWidget, current: RunSettings) -> None:
        super().__init__(parent)
        self._current = current
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.timeout = QDoubleSpinBox(minimum=0.1, maximum=86_400, decimals=1, suffix=" s")
        self.memory = QSpinBox(minimum=64, maximum=1 << 20, suffix=" MiB")
        self.output = QSpinBox(minimum=1, maximum=1024, suffix=" MiB")
        self.python = QLineEdit(placeholderText="the one that runs fmgui")
        self._show(current)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel | standard.RestoreDefaults)
        form = QFormLayout(self)
        form.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        form.setSpacing(GAP)
        for text, field in (
            ("&Time for each fixture", self.timeout),
            ("&Memory for each run", self.memory),
            ("O&utput of each run", self.output),
            ("&Python for case code", self.python),
        ):
            field.setAccessibleName(text.replace("&", ""))
            form.addRow(text, field)
        form.addRow(label("A command or path, such as python3.12. It needs nothing installed.", "muted"))
        form.addRow(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(standard.RestoreDefaults).clicked.connect(lambda: self._show(RunSettings()))

    def chosen(self) -> RunSettings:
        return replace(
            self._current,
            timeout=self.timeout.value(),
            memory_mib=self.memory.value(),
            output_mib=self.output.value(),
            python=self.python.text().strip() or None,
        )

    def _show(self, run: RunSettings) -> None:
        self.timeout.setValue(run.timeout)
        self.memory.setValue(run.memory_mib)
        self.output.setValue(run.output_mib)
        self.python.setText(run.python or "")
