"""A small Python editor: colours, indentation, and marks on the line at fault and on invisible characters."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextBlock,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fmgui.model.prose import visible_code
from fmgui.ui.theme import GAP, WIDE, Theme, code_font
from fmgui.ui.widgets.syntax import LONGEST_LINE, coloured_ranges, utf16_index

_INDENT = "    "


class CodeEditor(QPlainTextEdit):
    """Plain text with line numbers, Python's colours, and keys that indent."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.fault_line: int | None = None
        self._numbers: Sequence[int | None] = ()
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

    def code(self) -> str:
        """`toPlainText` would turn a no-break space into a plain one, and so change the program."""
        return self.document().toRawText().replace("\u2029", "\n")

    def number_of(self, index: int) -> int | None:
        """The number that is shown beside a line, which counts from 0 here."""
        if index < len(self._numbers):
            return self._numbers[index]
        return max(filter(None, self._numbers), default=0) + index - len(self._numbers) + 1

    def set_numbers(self, numbers: Sequence[int | None]) -> None:
        """Each line's number in the whole program, or None where it is left out of that."""
        self._numbers = numbers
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

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for block, box in self.blocks_in_view():
                self._paint_invisible(painter, block, box)

    def blocks_in_view(self) -> Iterator[tuple[QTextBlock, QRect]]:
        block = self.firstVisibleBlock()
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset()).toRect()
            if box.top() > self.height():
                break
            yield block, box
            block = block.next()

    def _paint_invisible(self, painter: QPainter, block: QTextBlock, box: QRect) -> None:
        """A bar where each such character stands, and their escapes after the line."""
        text = block.text()[:LONGEST_LINE]
        found = {at: escape for at, letter in enumerate(text) if (escape := visible_code(letter)) != letter}
        if not found:
            return
        cursor, ink = QTextCursor(block), QColor(self.theme.colours.bad)
        for at in found:
            cursor.setPosition(block.position() + utf16_index(text, at))
            painter.fillRect(self.cursorRect(cursor).left(), box.top(), 3, self.fontMetrics().height(), ink)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        box.setLeft(self.cursorRect(cursor).right() + WIDE)
        painter.setPen(ink)
        painter.drawText(
            box, Qt.TextFlag.TextDontClip, f"◂ invisible: {' '.join(dict.fromkeys(found.values()))}"
        )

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
        width = (
            self.fontMetrics().horizontalAdvance(
                f"!{self.number_of(max(self.blockCount(), len(self._numbers))):03}"
            )
            + GAP
        )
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
            for block, box in editor.blocks_in_view():
                if number := editor.number_of(block.blockNumber()):
                    at_fault = number == editor.fault_line
                    painter.setPen(QColor(colours.bad if at_fault else colours.muted))
                    rect = QRect(0, box.top(), self.width() - GAP // 2, box.height())
                    painter.drawText(rect, Qt.AlignmentFlag.AlignRight, f"{'!' if at_fault else ''}{number}")
