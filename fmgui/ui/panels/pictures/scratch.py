"""Widgets for typing a scratch input, and for adding it as a fixture."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import arguments_text, parse_value
from fmgui.model.case import Case
from fmgui.model.fixture import Call, Fixture
from fmgui.model.values import Value
from fmgui.pictures.typed_input import read_input
from fmgui.ui.controllers.scratch import ScratchController
from fmgui.ui.state import State
from fmgui.ui.text import as_markup, label
from fmgui.ui.theme import GAP, WIDE, code_font
from fmgui.ui.widgets.layouts import bar

_LONGEST = 5000
_WIDTH = 520


def _typed_text(edit: QPlainTextEdit) -> str:
    """`toPlainText` would turn a no-break space into a plain one, and so run another input."""
    return edit.document().toRawText().replace("\u2029", "\n")


class _ArgumentsEdit(QPlainTextEdit):
    """Like a QLineEdit, but text that is too long for one line goes on in a second."""

    submitted = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setProperty("role", "slim")
        self.setFont(code_font())
        self.document().setDocumentMargin(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._fit)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        # Measured here, as Qt lays out no text while it is hidden.
        text = self.toPlainText()[:_LONGEST]
        fits = "\n" not in text and self.fontMetrics().horizontalAdvance(text) < self.width() - WIDE
        lines = 1 if fits else 2
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + GAP)


class ScratchBar(QWidget):
    """The scratch input as text that can be typed over."""

    error_reported = Signal(str)  # an empty message takes the last one back

    def __init__(self, state: State, controller: ScratchController) -> None:
        super().__init__()
        self._state, self._controller = state, controller
        self._title = label("Edited input", "local")
        self.field = _ArgumentsEdit()
        self.field.setAccessibleName("Edited input")
        self.field.setPlaceholderText("Too long to show: right-click a fixture to type it")
        self.field.submitted.connect(self._typed)
        layout = bar(self._title, self.field)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        controller.changed.connect(self._follow)

    def _follow(self) -> None:
        self.error_reported.emit("")
        if scratch := self._state.scratch:
            text = arguments_text(scratch.call) if len(scratch.call.key) < _LONGEST else ""
            if text != self.field.toPlainText():
                self.field.setPlainText(text)
            self.field.setToolTip(
                as_markup(
                    f"{text}\n\nThe arguments in Python or JSON, or a shape as WKT. Enter runs them.".strip()
                )
            )
            self._title.setText("Example" if scratch.others else "Edited input")
            self._title.setToolTip(as_markup(scratch.label))

    def _typed(self) -> None:
        case, scratch = self._state.case, self._state.scratch
        if not (case and scratch and self.field.toPlainText().strip()):
            return
        try:
            call = read_input(_typed_text(self.field), case, scratch.call)
        except Unreadable as error:
            self.error_reported.emit(str(error))
        else:
            self.error_reported.emit("")
            self._controller.change(call)


class _Form(QDialog):
    """Stays open, saying why, while what was typed cannot be read."""

    def __init__(self, parent: QWidget, title: str, lead: str, verb: str, rows: dict[str, QWidget]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = label(role="bad", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QFormLayout(self)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setSpacing(GAP)
        layout.addRow(label(lead, "muted", wrap=True))
        for name, field in rows.items():
            field.setAccessibleName(name.replace("&", ""))
            layout.addRow(name, field)
        layout.addRow(self.problem)
        layout.addRow(buttons)
        self.resize(_WIDTH, layout.totalHeightForWidth(_WIDTH))
        next(iter(rows.values())).setFocus()

    def submit(self) -> None:
        """Acts on the form, or raises Unreadable."""

    def accept(self) -> None:
        try:
            self.submit()
        except Unreadable as error:
            self.problem.setText(str(error))
        else:
            super().accept()


class InputDialog(_Form):
    """Takes the arguments of a call as text of any length."""

    def __init__(self, parent: QWidget, case: Case, call: Call, then: Callable[[Call], None]) -> None:
        # Qt lays out one very long line slowly, so a large input gets a line for each innermost list.
        text = arguments_text(call)
        self.text = QPlainTextEdit(
            text.replace("], [", "],\n[") if len(text) > 2000 and "'" not in text else text
        )
        self.text.setFont(code_font())
        self.text.setTabChangesFocus(True)
        self._case, self._call, self._then = case, call, then
        lead = f"The arguments of {call.function or case.entry} in Python or JSON, or a shape as WKT."
        super().__init__(parent, "Type the input", lead, "&Run", {"&Arguments": self.text})

    def submit(self) -> None:
        self._then(read_input(_typed_text(self.text), self._case, self._call))


class KeepDialog(_Form):
    """Asks for the label and expected value that make an input a fixture."""

    def __init__(
        self,
        parent: QWidget,
        name: str,
        call: Call,
        expected: str,
        source: str,
        then: Callable[[Fixture], None],
        *,
        unproven: bool = False,
        answer: Value = None,
    ) -> None:
        self.confirmed = QCheckBox("I have &checked this value")
        self.confirmed.setToolTip(
            "Otherwise it is marked unconfirmed: only a suggested repair vouches for it."
        )
        self.confirmed.setChecked(not unproven)
        self.name, self.expected = QLineEdit(name), QLineEdit(maxLength=2**30)
        self.expected.setText(expected)
        self.expected.setFont(code_font())
        self.name.selectAll()
        self._call, self._then = call, then
        self._like = Call((answer,), {}, call.function)  # a project's answer has types that its text has not
        lead = f"It is kept on this computer, apart from the case's own fixtures. {source}"
        rows: dict[str, QWidget] = {"&Label": self.name, "&Expected value": self.expected}
        super().__init__(
            parent, "Add fixture", lead, "&Add", rows | ({"": self.confirmed} if unproven else {})
        )
        self.confirmed.setAccessibleName("I have checked this value")
        self.expected.textEdited.connect(lambda: self.confirmed.setChecked(True))

    def submit(self) -> None:
        if not self.name.text().strip():
            raise Unreadable("Give the fixture a label.")
        name, expected = self.name.text().strip(), parse_value(self.expected.text(), self._like)
        self._then(Fixture(name, self._call, expected, confirmed=self.confirmed.isChecked()))
