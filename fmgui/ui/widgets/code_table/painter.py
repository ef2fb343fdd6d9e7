"""Paints a line of code with its gutter, its marks and its notes, wrapping it where it must."""

from collections.abc import Iterable, Sequence
from typing import cast

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QPainter,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from fmgui.ui.text import one_line
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme, code_font
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.code_table.model import CodeLine, CodeModel, CodeRow, Fold
from fmgui.ui.widgets.note_mark import NOTE_WIDTH, paint_note_mark
from fmgui.ui.widgets.syntax import coloured_ranges, elide, format_range, utf16_index, wrap_point

_WIDEST_TAG = 190  # pixels


class CodePainter(QStyledItemDelegate):
    """Lays out and paints the cells of a `CodeModel`."""

    def __init__(self, table: QTableView, code: CodeModel, theme: Theme, counts: bool) -> None:
        super().__init__(table)
        self._code = code
        self._theme = theme
        self._font = code_font()
        metrics = QFontMetricsF(self._font)
        self._advance = metrics.horizontalAdvance("0")
        self.line_height = round(metrics.height()) + 1
        self._count_width = round(5 * self._advance) if counts else 0
        self._tag_font = table.font()
        self.fit_gutter(0, ())

    def fit_gutter(self, last_line: int, tags: Iterable[str]) -> None:
        digits = max(2, len(str(last_line)))
        widths = (QFontMetrics(self._tag_font).horizontalAdvance(tag) + WIDE for tag in set(tags))
        self._tag_width = min(max(widths, default=0), _WIDEST_TAG)
        self._gutter = (
            self._tag_width + (self._count_width or NOTE_WIDTH) + round((digits + 2.6) * self._advance)
        )

    def row_height(self, row: CodeRow, width: int) -> int:
        if isinstance(row, Fold):
            return self.line_height + TIGHT
        room = width - self._gutter - TIGHT
        texts = {cell.escaped().text for cell in row if cell}
        wrapped = [
            text for text in texts if len(text) * self._advance > room or not text.isascii() or "\t" in text
        ]
        return self.line_height * max(
            (self._layout(elide(text), room).lineCount() for text in wrapped), default=1
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, cell, box = self._theme.colours, self._code.cell(index), option.rect
        painter.save()
        painter.setClipRect(box)
        if isinstance(cell, CodeLine):
            selected = bool(option.state & QStyle.StateFlag.State_Selected)
            self._paint_line(painter, box, cell.escaped(), selected)
        else:
            painter.fillRect(box, QColor(colours.window))
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                box.adjusted(GAP, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, cell.text if cell else ""
            )
        painter.setPen(QColor(colours.border))
        if index.column():
            painter.drawLine(box.topLeft(), box.bottomLeft())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colours.accent))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        painter.restore()

    def _paint_line(self, painter: QPainter, box: QRect, line: CodeLine, selected: bool) -> None:
        colours = self._theme.colours
        if line.tone or selected:
            ground = (
                colours.selection if selected else getattr(colours, f"{line.tone}_ground", colours.selection)
            )
            painter.fillRect(box, QColor(ground))
        if line.note:
            self._paint_note(painter, box, line)
        if line.tag:
            self._paint_tag(painter, box, line)
        painter.setFont(self._font)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        gutter = QRect(box.left(), box.top(), self._gutter - TIGHT, self.line_height)
        painter.setPen(QColor(getattr(colours, line.tone or "muted")))
        painter.drawText(gutter.adjusted(0, 0, -round(1.3 * self._advance), 0), right, str(line.number))
        painter.drawText(gutter, right, line.sign)
        painter.setPen(QColor(colours.accent))
        if line.lit:
            painter.fillRect(box.left() + 1, box.top(), 3, box.height(), QColor(colours.accent))
        painter.drawText(QRect(box.left(), box.top(), self._count_width, self.line_height), right, line.count)
        text = elide(line.text)
        layout = self._layout(text, box.width() - self._gutter - TIGHT, self._formats(line, text))
        painter.setPen(QColor(colours.muted if line.dim else colours.text))
        origin = QPointF(box.left() + self._gutter, box.top())
        layout.draw(painter, origin)
        if line.lit:
            self._paint_box(painter, layout, origin, *(utf16_index(text, at) for at in line.lit))

    def note_rects(self, box: QRect, line: CodeLine) -> tuple[QRect, QRect]:
        """Where a note's mark goes, before the line's number, and its text, in what room the code leaves."""
        mark = QRect(box.left() + self._tag_width + TIGHT, box.top(), NOTE_WIDTH, self.line_height)
        start = self._gutter + round(len(line.text) * self._advance) + WIDE
        return mark, QRect(box.left() + start, box.top(), max(box.width() - start - GAP, 0), self.line_height)

    def _paint_note(self, painter: QPainter, box: QRect, line: CodeLine) -> None:
        colours = self._theme.colours
        mark, words = self.note_rects(box, line)
        paint_note_mark(painter, mark, colours, is_open=line.note_is_open)
        painter.setFont(self._tag_font)
        painter.setPen(QColor(colours.accent if line.note_is_open else colours.muted))
        text = painter.fontMetrics().elidedText(
            one_line(line.note), Qt.TextElideMode.ElideRight, words.width()
        )
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_tag(self, painter: QPainter, box: QRect, line: CodeLine) -> None:
        rect = QRect(box.left() + GAP, box.top(), self._tag_width - GAP, self.line_height)
        painter.setFont(self._tag_font)
        painter.setPen(QColor(getattr(self._theme.colours, line.tone or "muted")))
        text = painter.fontMetrics().elidedText(line.tag, Qt.TextElideMode.ElideRight, rect.width())
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_box(
        self, painter: QPainter, layout: QTextLayout, origin: QPointF, start: int, end: int
    ) -> None:
        """Round some characters, on each of the rows that they have wrapped onto."""
        painter.setPen(QPen(QColor(self._theme.colours.accent), 1.5))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for piece in map(layout.lineAt, range(layout.lineCount())):
            first, last = max(start, piece.textStart()), min(end, piece.textStart() + piece.textLength())
            if first < last:
                left, right = (cast(tuple[float, int], piece.cursorToX(at))[0] for at in (first, last))
                rect = QRectF(left - 1.5, piece.y() + 0.75, right - left + 3, self.line_height - 1.5)
                painter.drawRoundedRect(rect.translated(origin), 3, 3)

    def _formats(self, line: CodeLine, text: str) -> list[QTextLayout.FormatRange]:
        colours = self._theme.colours
        styled = [] if line.dim else coloured_ranges(text, colours)
        for start, end in line.spans:
            style = QTextCharFormat()
            wash = QColor(getattr(colours, line.tone or "accent"))
            wash.setAlphaF(0.22)
            style.setBackground(wash)
            style.setForeground(QColor(colours.text))
            style.setFontWeight(QFont.Weight.Bold)
            styled.append(format_range(text, start, end, style))
        return styled

    def _layout(
        self, text: str, width: float, formats: Sequence[QTextLayout.FormatRange] = ()
    ) -> QTextLayout:
        layout = QTextLayout(text, self._font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAnywhere)
        option.setTabStopDistance(4 * self._advance)
        layout.setTextOption(option)
        # Indentation is drawn at half width: three columns of nested code need the room.
        indent, narrow = len(text) - len(text.lstrip(" ")), QTextCharFormat()
        narrow.setFontLetterSpacing(50)
        layout.setFormats([*formats, format_range(text, 0, indent, narrow)])
        # A wrapped line hangs under its own start, so that the indentation still reads.
        hang = min((indent / 2 + 3) * self._advance, width / 2)
        layout.beginLayout()
        while (piece := layout.createLine()).isValid():
            left = hang if piece.lineNumber() else 0
            piece.setLineWidth(max(width - left, 4 * self._advance))
            start, end = piece.textStart(), piece.textStart() + piece.textLength()
            if end < utf16_index(text, len(text)):
                piece.setNumColumns(wrap_point(text, start, end) - start)
            piece.setPosition(QPointF(left, piece.lineNumber() * self.line_height))
        layout.endLayout()
        return layout
