"""The strip that says when a case's project has changed, or its tests cannot run here."""

from pathlib import Path

from PySide6.QtCore import Qt

from fmgui.model.prose import first_few
from fmgui.ui.actions import FIXTURE_MENU, Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.project import ProjectController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.file_dialogs import ask_file, ask_output
from fmgui.ui.panels.base import Panel
from fmgui.ui.text import label
from fmgui.ui.widgets.layouts import bar, button
from fmgui.workflows.outputs import Output

_MOST_NOTES = 2


class ProjectBar(Panel):
    """Hidden while there is nothing to say."""

    def __init__(
        self, context: Context, controller: ProjectController, proposals: ProposalController
    ) -> None:
        super().__init__(context)
        self._controller, self._proposals = controller, proposals
        self.message = label(wrap=True)
        self.message.setMinimumWidth(100)
        self.refresh_button = button("Refresh the case", controller.refresh)
        self.python_button = button("Interpreter…", self.ask_interpreter)
        self.setLayout(bar(self.message, self.python_button, self.refresh_button, grow=self.message))
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("role", "banner")
        self.hide()
        controller.changed.connect(self._update)
        self.state.results_changed.connect(self._update)

    def commands(self) -> list[Command]:
        def has_added() -> bool:
            return bool(self._proposals.fixtures)

        return [
            Command(
                FIXTURE_MENU, "Export added fixtures as tests…", self._ask_export, "", has_added, section=8
            )
        ]

    def ask_interpreter(self) -> None:
        title = "The interpreter for this project's tests"
        ask_file(self.window(), title, "Python (python*)", self._controller.choose_interpreter)

    def _ask_export(self) -> None:
        def export(path: Path) -> None:
            self._controller.export(self._proposals.fixtures, path)

        title = "Export the added fixtures as a pytest file"
        ask_output(
            self.window(), self.context, Output.EDITABLE, title, "test_more.py", "Python (*.py)", export
        )

    def _update(self) -> None:
        changed, is_refreshing = self._controller.changed_files, self._controller.is_refreshing
        runs = self.state.runs if self.state.case and self.state.case.project else ()
        faults = (run.fault.message for run in runs if run.fault and "interpreter" in run.fault.message)
        notes = list(dict.fromkeys([*(note for run in runs if not run.fault for note in run.notes), *faults]))
        lines = (
            [f"In the project, {first_few(changed, 3)} changed since this case was made."] if changed else []
        )
        self.message.setText("\n".join([*lines, *notes[:_MOST_NOTES]]))
        self.refresh_button.setVisible(bool(changed))
        self.refresh_button.setEnabled(not is_refreshing)
        self.refresh_button.setText("Refreshing…" if is_refreshing else "Refresh the case")
        self.python_button.setVisible(any("interpreter" in note for note in notes))
        self.setVisible(bool(lines or notes))
