"""The New Case dialog: a folder, and the files of a bug that the user already has."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from fmgui.model.case import Stage
from fmgui.ui.controllers.new_case import NewCaseController, Surroundings
from fmgui.ui.file_dialogs import ask_file, ask_folder, ask_target
from fmgui.ui.text import label
from fmgui.ui.theme import GAP, WIDE
from fmgui.ui.widgets.layouts import button, open_at, tools

_LEAD = "Choose the file with the bug, and its tests are looked for. With no files, you get a small example."


class NewCaseDialog(QDialog):
    """Stays open until the case is made, so that a refusal can be mended in place."""

    def __init__(self, parent: QWidget, controller: NewCaseController) -> None:
        super().__init__(parent)
        self.setWindowTitle("New case")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller = controller
        self._offered_tests = ""
        self._form = QFormLayout(self)
        self._form.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        self._form.setSpacing(GAP)
        self._form.addRow(label(_LEAD, "muted", wrap=True))
        self.broken = self._add_path("&Broken code", "a Python file, or a module in a package")
        self.fixed = self._add_path("Fi&xed code", "optional")
        self.checks = self._add_path(
            "&Tests", "pytest, unittest, doctests or asserts; or a fixture file", folders=True
        )
        self.python = QComboBox(editable=True)
        self._python_field = self.python.lineEdit() or QLineEdit()
        self._python_field.setPlaceholderText("fmgui's own")
        self._add_row("&Interpreter", self.python, button("Choose…", self._choose_python))
        self.folder = self._add_path("New &folder", "where the case goes", is_new=True)
        self.entry = QLineEdit(placeholderText="optional: the one that is most in doubt")
        self._form.addRow("F&unction", self.entry)
        self.problem = QPlainTextEdit(readOnly=True)
        self.problem.setAccessibleName("Why there is no case yet")
        self.problem.hide()
        self._form.addRow(self.problem)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._create_button = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        self._form.addRow(buttons)
        self.broken.textChanged.connect(self._look_around)
        self.checks.editingFinished.connect(self._look_around)
        self.python.activated.connect(lambda: self._python_field.setModified(True))
        controller.found.connect(self._offer)
        buttons.accepted.connect(self._create)
        buttons.rejected.connect(self.reject)
        self.rejected.connect(controller.cancel)
        controller.created.connect(self.accept)
        controller.failed.connect(self._show_problem)
        self._look_around()
        open_at(self, 620, 0)

    def _add_path(self, name: str, hint: str, *, is_new: bool = False, folders: bool = False) -> QLineEdit:
        field, title = QLineEdit(placeholderText=hint), name.replace("&", "")

        def chosen(path: Path) -> None:
            field.setText(str(path))
            field.setModified(True)
            field.editingFinished.emit()

        def choose() -> None:
            if is_new:
                ask_target(self, title, Path(field.text()).name, "", chosen)
            else:
                ask_file(self, title, "Python, text and JSON (*.py *.txt *.md *.rst *.json *.jsonl)", chosen)

        buttons = [button("File…" if folders else "Choose…", choose)]
        if folders:
            buttons.append(button("Folder…", lambda: ask_folder(self, title, lambda paths: chosen(paths[0]))))
        self._add_row(name, field, *buttons)
        return field

    def _add_row(self, name: str, field: QWidget, *buttons: QWidget) -> None:
        caption = label(name)
        caption.setBuddy(field)
        field.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._form.addRow(caption, tools(field, *buttons))

    def _choose_python(self) -> None:
        def chosen(path: Path) -> None:
            self.python.setEditText(str(path))
            self._python_field.setModified(True)

        ask_file(self, "The interpreter for the tests", "Python (python*)", chosen)

    def _look_around(self) -> None:
        broken = _path(self.broken)
        self._suggest_folder(broken.parent if broken else Path.home())
        if broken:
            self._controller.look_around(
                broken, None if self.checks.text() == self._offered_tests else _path(self.checks)
            )

    def _offer(self, found: Surroundings) -> None:
        """Fills in what the user has not."""
        if self.checks.text() in ("", self._offered_tests):
            self._offered_tests = str(found.tests or "")
            self.checks.setText(self._offered_tests)
        if not self._python_field.isModified():
            self.python.clear()
            self.python.addItems([str(path) for path in found.interpreters])
        self._suggest_folder(found.top)

    def _suggest_folder(self, parent: Path) -> None:
        if not self.folder.isModified():
            broken = _path(self.broken)
            self.folder.setText(str(parent / f"{broken.stem if broken else 'my'}-case"))

    def _create(self) -> None:
        named = {Stage.BROKEN: _path(self.broken), Stage.FIXED: _path(self.fixed)}
        stages = {stage: path for stage, path in named.items() if path}
        folder, checks = _path(self.folder), _path(self.checks)
        if not folder:
            self._show_problem("Name a folder for the case.")
        elif (stages or checks) and Stage.BROKEN not in stages:
            self._show_problem("Choose the broken code too.")
        else:
            self._create_button.setText("Creating…")
            entry, python = self.entry.text().strip(), self.python.currentText().strip()
            self._controller.create(folder, stages, checks, entry or None, python or None)

    def _show_problem(self, text: str) -> None:
        self._create_button.setText("Create")
        self.problem.setPlainText(text)
        self.problem.show()


def _path(field: QLineEdit) -> Path | None:
    text = field.text().strip()
    return Path(os.path.abspath(os.path.expanduser(text))) if text else None
