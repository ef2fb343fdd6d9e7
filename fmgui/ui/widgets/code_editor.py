"""A small Python editor: colours, indentation, and a mark on the line at fault."""

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fmgui.ui.theme import GAP, Theme, code_font
from fmgui.ui.widgets.syntax import coloured_ranges

_INDENT = "    "


class CodeEditor(QPlainTextEdit):
    """Plain text with line numbers, Python's colours, and keys that indent."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.fault_line: int | None = None
        self.lines_above = 0  # in the whole program, which the line numbers count
        self.setAccessibleName(name)
        self.setAccessibleDescription("Tab indents. Escape and then Tab leaves the editor.")
        self.setFont(code_font())
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_INDENT))
        self._gutter = _Gutter(self)
        self._fit_gutter()
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(self._repaint_gutter)
        theme.changed.connect(self._colour_visible)
        self.textChanged.connect(self._colour_visible)
        self.verticalScrollBar().valueChanged.connect(self._colour_visible)

    def replace_text(self, text: str) -> None:
        """Unlike `setPlainText`, this can be undone."""
        cursor = self.textCursor()
        position = cursor.position()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        cursor.setPosition(min(position, cursor.position()))
        self.setTextCursor(cursor)

    def set_lines_above(self, count: int) -> None:
        self.lines_above = count
        self._fit_gutter()
        self._repaint_gutter()

    def mark_fault(self, line: int | None) -> None:
        self.fault_line = line
        self._repaint_gutter()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.setTabChangesFocus(False)
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._colour_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.setFixedHeight(self.height())
        self._colour_visible()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if key == Qt.Key.Key_Escape:
            self.setTabChangesFocus(True)
        elif key == Qt.Key.Key_Backtab or (key == Qt.Key.Key_Tab and cursor.hasSelection()):
            self._shift(cursor, outward=key == Qt.Key.Key_Backtab)
        elif key == Qt.Key.Key_Tab:
            cursor.insertText(_INDENT)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            margin = before[: len(before) - len(before.lstrip())]
            cursor.insertText("\n" + margin + (_INDENT if before.rstrip().endswith(":") else ""))
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def _shift(self, selection: QTextCursor, *, outward: bool) -> None:
        first = self.document().findBlock(selection.selectionStart()).blockNumber()
        last = (
            self.document()
            .findBlock(max(selection.selectionStart(), selection.selectionEnd() - 1))
            .blockNumber()
        )
        selection.beginEditBlock()
        for block in map(self.document().findBlockByNumber, range(first, last + 1)):
            cursor, head = QTextCursor(block), block.text()[: len(_INDENT)]
            if outward:
                for _ in range(len(head) - len(head.lstrip())):
                    cursor.deleteChar()
            else:
                cursor.insertText(_INDENT)
        selection.endEditBlock()

    def _colour_visible(self) -> None:
        """A QSyntaxHighlighter would visit every line, which takes too long in a long source."""
        first = self.verticalScrollBar().value()
        last = min(first + self.height() // self.fontMetrics().height() + 2, self.blockCount())
        # Colouring counts as a change of the text.
        with QSignalBlocker(self):
            for number in range(first, last) if self.isVisible() else ():
                block = self.document().findBlockByNumber(number)
                block.layout().setFormats(coloured_ranges(block.text(), self.theme.colours))
                self.document().markContentsDirty(block.position(), block.length())

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance(f"!{self.lines_above + self.blockCount():03}") + GAP
        self._gutter.setFixedWidth(width)
        self.setViewportMargins(width, 0, 0, 0)

    def _repaint_gutter(self) -> None:
        self._gutter.update()


class _Gutter(QWidget):
    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.setFont(editor.font())

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, colours = self._editor, self._editor.theme.colours
        with QPainter(self) as painter:
            block = editor.firstVisibleBlock()
            while block.isValid():
                box = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).toRect()
                if box.top() > self.height():
                    break
                number = editor.lines_above + block.blockNumber() + 1
                at_fault = number == editor.fault_line
                painter.setPen(QColor(colours.bad if at_fault else colours.muted))
                rect = QRect(0, box.top(), self.width() - GAP // 2, box.height())
                painter.drawText(rect, Qt.AlignmentFlag.AlignRight, f"{'!' if at_fault else ''}{number}")
                block = block.next()
