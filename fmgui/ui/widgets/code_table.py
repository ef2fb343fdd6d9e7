"""Read-only code in aligned, wrapping columns. One table, so the columns cannot scroll apart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from fmgui.model.prose import visible_code
from fmgui.ui.text import as_markup, one_line
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme, code_font
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.note_mark import NOTE_WIDTH, paint_note_mark
from fmgui.ui.widgets.syntax import coloured_ranges, elide, format_range, utf16_index, wrap_point

_WIDEST_TAG = 190  # pixels


@dataclass(frozen=True)
class CodeLine:
    """One line of one column, and how to mark it."""

    number: int
    text: str
    tone: str = ""  # "bad", "good", "warn" or "accent": tints the line
    sign: str = ""  # says the same as the tint, in the gutter
    spans: tuple[tuple[int, int], ...] = ()
    count: str = ""  # in a gutter of its own
    dim: bool = False
    lit: tuple[int, int] | None = None  # these characters get a box, and the line a bar
    tag: str = ""  # whose line it is, in a gutter of its own
    note: str = ""  # what reviewers wrote on it
    note_is_open: bool = False

    def escaped(self) -> "CodeLine":
        """As it is painted: with invisible characters written out, and the marks moved to match."""
        if self.text.isascii():
            return self

        def moved(span: tuple[int, int]) -> tuple[int, int]:
            return len(visible_code(self.text[: span[0]])), len(visible_code(self.text[: span[1]]))

        spans = tuple(map(moved, self.spans))
        return replace(self, text=visible_code(self.text), spans=spans, lit=self.lit and moved(self.lit))


@dataclass(frozen=True)
class Fold:
    """A row that stands for hidden lines."""

    text: str


CodeRow = Sequence[CodeLine | None] | Fold


class CodeModel(QAbstractTableModel):
    """The titles and rows of a `CodeTable`."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.titles: Sequence[str] = ()
        self.count = 0
        self.row: Callable[[int], CodeRow] = lambda number: ()

    def cell(self, index: Index) -> CodeLine | Fold | None:
        if not index.isValid():
            return None
        row = self.row(index.row())
        return row if isinstance(row, Fold) else row[index.column()]

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole and (cell := self.cell(index)):
            return (
                f"{cell.tag} {cell.number} {elide(cell.text)} {cell.note}".strip()
                if isinstance(cell, CodeLine)
                else cell.text
            )
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(cell := self.cell(index), CodeLine):
            return as_markup(cell.note)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.titles[section] if wanted and section < len(self.titles) else None


class CodeTable(QTableView):
    """Numbered, coloured code. `counts` adds a gutter for how often each line ran.

    A row is made and measured only when it comes into view, so a long source costs no more than a short one.
    """

    fold_opened = Signal(int)
    note_clicked = Signal()  # on the current line

    def __init__(self, theme: Theme, name: str, *, counts: bool = False) -> None:
        super().__init__()
        self.code = CodeModel(self)
        self._painter = _CodePainter(self, theme, counts)
        self._fitted: set[int] = set()  # the rows that have their height
        self._centred: int | None = None  # the row to keep in the middle, until the user scrolls
        self.setModel(self.code)
        self.setItemDelegate(self._painter)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the wrapping, which decides whether it is needed.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self._painter.line_height)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setSectionsClickable(False)
        # The end of a title may be "unproven".
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setHighlightSections(False)
        self.clicked.connect(self._open_fold)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        theme.changed.connect(self.viewport().update)

    def show_code(
        self,
        titles: Sequence[str],
        count: int,
        row: Callable[[int], CodeRow],
        last_line: int,
        tags: Iterable[str] = (),
    ) -> None:
        """`row` makes each of the `count` rows. The gutter fits `last_line` and the widest of `tags`."""
        self._centred = None
        self.code.beginResetModel()
        self.code.titles, self.code.count, self.code.row = titles, count, cache(row)
        self._fitted.clear()
        self.code.endResetModel()
        self.horizontalHeader().setVisible(any(titles))
        self._painter.fit_gutter(last_line, tags)
        self.clearSpans()
        self._fit_rows()

    def restyle(self, row: Callable[[int], CodeRow]) -> None:
        """The same text with other marks. Only the rows that differ are painted again."""
        before, self.code.row = self.code.row, cache(row)
        for number in self._rows_from(self.rowAt(0)):
            if before(number) != self.code.row(number):
                self.viewport().update(
                    0, self.rowViewportPosition(number), self.width(), self.rowHeight(number)
                )

    def retitle(self, titles: Sequence[str]) -> None:
        self.code.titles = titles
        self.code.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)

    def centre_on(self, row: int) -> None:
        self._fit_rows(row - len(self._rows_from(0)) // 2)
        self.updateGeometries()
        self.scrollTo(self.code.index(row, 0), QAbstractItemView.ScrollHint.PositionAtCenter)
        self._fit_rows()
        self._centred = row

    def copy(self) -> None:
        """The selected lines of the current column."""
        column = self.currentIndex().column()
        cells = [
            self.code.cell(index) for index in sorted(self.selectedIndexes()) if index.column() == column
        ]
        QApplication.clipboard().setText("\n".join(cell.text for cell in cells if isinstance(cell, CodeLine)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        centred = self._centred
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fitted.clear()
        if centred is None:
            self._fit_rows()
        else:
            self.centre_on(centred)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        line = self.code.cell(index)
        super().mouseReleaseEvent(event)
        if isinstance(line, CodeLine) and line.note and event.button() is Qt.MouseButton.LeftButton:
            rects = self._painter.note_rects(self.visualRect(index), line)
            if any(rect.contains(point) for rect in rects):
                self.note_clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open_fold(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _open_fold(self, index: QModelIndex) -> None:
        if isinstance(self.code.cell(index), Fold):
            self.fold_opened.emit(index.row())

    def _scrolled(self) -> None:
        self._centred = None
        self._fit_rows()

    def _rows_from(self, first: int) -> range:
        """At least as many as the view can hold."""
        first = max(first, 0)
        return range(first, min(first + self.height() // self._painter.line_height + 2, self.code.count))

    def _fit_rows(self, first: int | None = None) -> None:
        """Gives the rows from `first` on, or else those in view, the height that their wrapping needs."""
        columns = len(self.code.titles)
        for number in self._rows_from(self.rowAt(0) if first is None else first):
            if number not in self._fitted:
                self._fitted.add(number)
                row = self.code.row(number)
                if isinstance(row, Fold) and self.columnSpan(number, 0) < columns:
                    self.setSpan(number, 0, 1, columns)
                self.setRowHeight(number, self._painter.row_height(row, self.viewport().width() // columns))


class _CodePainter(QStyledItemDelegate):
    def __init__(self, table: CodeTable, theme: Theme, counts: bool) -> None:
        super().__init__(table)
        self._code = table.code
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
