"""The one dialog for all that the user can set."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from fmgui.reviews.sign_off import name_problem
from fmgui.running import RunSettings
from fmgui.ui.context import Context, store_run_settings
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.text import label
from fmgui.ui.theme import GAP, MODES, WIDE

_MOST_APPROVALS = 20


class SettingsDialog(QDialog):
    """Edits who reviews, how the window looks, and the limits and the interpreter for case code."""

    running_changed = Signal()  # so the open case's results are out of date

    def __init__(self, parent: QWidget, context: Context, reviews: ReviewController) -> None:
        super().__init__(parent)
        self._context, self._reviews = context, reviews
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = QLineEdit(context.state.reviewer, placeholderText="Your name")
        self.approvals = QSpinBox(maximum=_MOST_APPROVALS)
        self.approvals.setSpecialValueText("not set")
        self.approvals.setValue(context.state.approvals or 0)
        self.theme = QComboBox()
        self.theme.addItems([mode.capitalize() for mode in MODES])
        self.theme.setCurrentText(context.theme.mode.capitalize())
        self.timeout = QDoubleSpinBox(minimum=0.1, maximum=86_400, decimals=1, suffix=" s")
        self.memory = QSpinBox(minimum=64, maximum=1 << 20, suffix=" MiB")
        self.output = QSpinBox(minimum=1, maximum=1024, suffix=" MiB")
        self.python = QLineEdit(placeholderText="the one that runs fmgui")
        self.problem = label(role="bad", wrap=True)
        self._show_running(context.runner.settings)
        self._lay_out()

    def accept(self) -> None:
        context, name, approvals = self._context, self.name.text(), self.approvals.value() or None
        if (name, approvals) != (context.state.reviewer, context.state.approvals):
            if problem := name_problem(name):
                self.problem.setText(problem)
                return
            self._reviews.set_team(name, approvals)
        context.settings.setValue("theme", mode := MODES[self.theme.currentIndex()])
        context.theme.set_mode(mode)
        if (running := self._chosen_running()) != context.runner.settings or context.consent.problem:
            store_run_settings(context.settings, running)
            context.consent.check(running)
            self.running_changed.emit()
        super().accept()

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        form.setSpacing(GAP)

        def add(text: str, field: QWidget) -> None:
            field.setAccessibleName(text.replace("&", ""))
            form.addRow(text, field)

        add("&Colours", self.theme)
        form.addRow(label("Reviewing", "heading"))
        add("Your &name", self.name)
        add("&Approvals needed", self.approvals)
        form.addRow("", label("A case that so many others have signed no longer needs you.", "muted"))
        form.addRow(label("Running case code", "heading"))
        add("&Time for each fixture", self.timeout)
        add("&Memory for each run", self.memory)
        add("O&utput of each run", self.output)
        add("&Python", self.python)
        form.addRow("", label("A command or path, such as python3.12. It needs nothing installed.", "muted"))
        form.addRow(self.problem)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        defaults = buttons.addButton("&Default limits and Python", QDialogButtonBox.ButtonRole.ResetRole)
        defaults.clicked.connect(lambda: self._show_running(RunSettings()))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)

    def _chosen_running(self) -> RunSettings:
        return replace(
            self._context.runner.settings,
            timeout=self.timeout.value(),
            memory_mib=self.memory.value(),
            output_mib=self.output.value(),
            python=self.python.text().strip() or None,
        )

    def _show_running(self, running: RunSettings) -> None:
        self.timeout.setValue(running.timeout)
        self.memory.setValue(running.memory_mib)
        self.output.setValue(running.output_mib)
        self.python.setText(running.python or "")
