"""Long read-only texts, in a panel or a dialog. All is written as text, and never as markup."""

from itertools import cycle

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from fmgui.model.prose import code_spans
from fmgui.ui.text import label
from fmgui.ui.theme import GAP, WIDE, Theme, code_font
from fmgui.ui.widgets.layouts import bar, open_at, stack

_LONGEST_UNBROKEN = 24
_LONGEST = 20_000


class Document(QTextEdit):
    """Text that is written a paragraph at a time, from the top."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(readOnly=True)
        self._theme = theme
        self.setAccessibleName(name)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(GAP)
        self.setMinimumSize(60, 40)

    def section(self, heading: str, text: str, *, code: bool = False) -> None:
        """Nothing is written for an empty `text`."""
        if text:
            self.heading(heading)
            self.paragraph(text, code=code)

    def heading(self, text: str, ink: str = "muted") -> None:
        style = self._style(ink)
        style.setFontWeight(QFont.Weight.DemiBold)
        self._add(text, style, GAP)

    def paragraph(self, text: str, ink: str = "text", *, code: bool = False) -> None:
        if not text:
            return
        style = self._style(ink)
        if code:
            style.setFont(code_font())
        if len(text) > _LONGEST:
            text = f"{text[:_LONGEST]}\n… and {len(text) - _LONGEST:,} more characters"
        self._add(text.rstrip("\n").replace("\n", "\u2028"), style, 1)

    def message(self, text: str) -> None:
        """A paragraph that quotes code between backticks."""
        first, *rest = code_spans(text[:_LONGEST].replace("\n", "\u2028"))
        prose, code = self._style("text"), self._theme.quoted_code()
        cursor = self._add(first, prose, 1)
        for span, style in zip(rest, cycle((code, prose))):
            # Short code reads badly across two lines.
            is_whole = style is code and len(span) <= _LONGEST_UNBROKEN
            cursor.insertText(span.replace(" ", "\u00a0") if is_whole else span, style)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _style(self, ink: str) -> QTextCharFormat:
        style = QTextCharFormat()
        style.setForeground(QColor(getattr(self._theme.colours, ink)))
        return style

    def _add(self, text: str, style: QTextCharFormat, above: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if not self.document().isEmpty():
            block = QTextBlockFormat()
            block.setTopMargin(above)
            cursor.insertBlock(block)
        cursor.insertText(text, style)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        return cursor


class DocumentDialog(QDialog):
    """Shows some documents side by side."""

    def __init__(self, parent: QWidget, title: str, *documents: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        columns = bar(*documents)
        self.setLayout(stack(columns, bar(buttons), grow=columns))
        open_at(self, 400 + 280 * len(documents), 480)


class TextDialog(QDialog):
    """Shows `text` in the code font under the sentence `lead`, with a button that copies it."""

    def __init__(self, parent: QWidget | None, title: str, lead: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(text, readOnly=True)
        self.text.setAccessibleName(title)
        self.text.setFont(code_font())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton("Co&py", QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(self.copy)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setSpacing(GAP)
        if lead:
            layout.addWidget(label(lead, wrap=True))
        layout.addWidget(self.text)
        layout.addWidget(buttons)
        open_at(self, 720, 480)

    def copy(self) -> None:
        QApplication.clipboard().setText(self.text.toPlainText())
