"""The dialog that asks a person for the right answer on one input."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import parse_value
from fmgui.compare.contrast import contrast
from fmgui.model.case import Case
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.model.values import Value, identity, show
from fmgui.ui.text import as_markup, in_quotes, label, native_keys
from fmgui.ui.theme import GAP, WIDE, Theme, code_font
from fmgui.ui.widgets.document import Document
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import open_at

_ADD = "Add fixture"
_CHOICE_LENGTH = 56
_LONGEST_INPUT = 2_000


class QuestionDialog(QDialog):
    """Shows an input beside the contract, with the answers to choose from."""

    answered = Signal(object)  # the value that was picked or typed
    outside_contract = Signal()

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        case: Case,
        call: Call,
        answers: Mapping[str, Answer],
        picture: QWidget | None = None,
        note: str = "",
    ) -> None:
        """`answers` are by what gave them, and equal ones are one choice. `note` is on the input."""
        super().__init__(parent)
        self.setWindowTitle("Which answer is right?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = Document(theme, "The input and the contract")
        self.text.section("Input", call.written(case.entry, _LONGEST_INPUT), code=True)
        if note:
            self.text.message(note)
        self.text.section("Contract", case.contract or "This case states none.")

        self._grid, self._group = QGridLayout(), QButtonGroup(self)
        self._grid.setColumnStretch(1, 1)
        self.choices: dict[QRadioButton, Value] = {}
        self._add_answers(answers)
        self.typed = QLineEdit(placeholderText="as Python writes it")
        self.typed.setAccessibleName("Another answer")
        self.typed.setFont(code_font())
        self.another = self._add_choice("&Another answer:", self.typed)
        self.outside = self._add_choice("The input is &outside the contract", None)
        self.problem = label(role="bad", wrap=True)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setEnabled(False)
        self.ok.setText(_ADD)

        top = QHBoxLayout()
        for widget in filter(None, (picture, self.text)):
            top.addWidget(widget, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setSpacing(GAP)
        layout.addLayout(top, 1)
        layout.addWidget(label("What should it give?", "heading"))
        layout.addLayout(self._grid)
        layout.addWidget(self.problem)
        layout.addWidget(buttons)
        open_at(self, 860 if picture else 680, 480 if picture else 400)

        self._group.buttonToggled.connect(self._chosen)
        self.typed.textEdited.connect(lambda: self.another.setChecked(True))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    def choose(self, answer: Value) -> None:
        next(choice for choice, value in self.choices.items() if identity(value) == identity(answer)).click()

    def accept(self) -> None:
        chosen = self._group.checkedButton()
        if not isinstance(chosen, QRadioButton):
            return
        try:
            value = parse_value(self.typed.text()) if chosen is self.another else self.choices.get(chosen)
        except Unreadable as error:
            self.problem.setText(str(error))
            return
        super().accept()
        if chosen is self.outside:
            self.outside_contract.emit()
        else:
            self.answered.emit(value)

    def _add_answers(self, answers: Mapping[str, Answer]) -> None:
        values = {identity(answer.value): answer.value for answer in answers.values() if not answer.fault}
        for number, (key, value) in enumerate(values.items(), 1):
            rivals = [other for name, other in values.items() if name != key]
            text = (
                contrast(value, rivals[0], limit=_CHOICE_LENGTH).text
                if rivals
                else show(value, _CHOICE_LENGTH)
            )
            names = [
                name for name, given in answers.items() if not given.fault and identity(given.value) == key
            ]
            choice = self._add_choice(text.replace("&", "&&"), _muted("given by " + ", ".join(names)))
            choice.setFont(code_font())
            choice.setShortcut(f"Alt+{number}")
            choice.setToolTip(as_markup(show(value, _LONGEST_INPUT) + native_keys(f"\nAlt+{number}")))
            self.choices[choice] = value
        for name, answer in answers.items():
            if answer.fault:
                self._grid.addWidget(
                    _muted(f"{name}: {answer.fault.message}"), self._grid.rowCount(), 0, 1, 2
                )

    def _add_choice(self, text: str, beside: QWidget | None) -> QRadioButton:
        choice, row = QRadioButton(text), self._grid.rowCount()
        self._group.addButton(choice)
        self._grid.addWidget(choice, row, 0, 1, 1 if beside else 2)
        if beside:
            self._grid.addWidget(beside, row, 1)
        return choice

    def _chosen(self) -> None:
        self.ok.setEnabled(True)
        self.ok.setText("Rule this input out" if self.outside.isChecked() else _ADD)
        self.problem.clear()
        if self.another.isChecked():
            self.typed.setFocus()


def _muted(text: str) -> QWidget:
    widget = ElidedLabel("muted")
    widget.say(in_quotes(text), "muted")
    return widget
