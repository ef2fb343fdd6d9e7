"""The table that shows code. It is one table, so its columns cannot scroll apart."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QTableView,
)

from fmgui.ui.theme import Theme
from fmgui.ui.widgets.code_table.model import CodeLine, CodeModel, CodeRow, Fold
from fmgui.ui.widgets.code_table.painter import CodePainter


class CodeTable(QTableView):
    """Numbered, coloured code. `counts` adds a gutter for how often each line ran.

    A row is made and measured only when it comes into view, so a long source costs no more than a short one.
    """

    fold_opened = Signal(int)
    note_clicked = Signal()  # on the current line

    def __init__(self, theme: Theme, name: str, *, counts: bool = False) -> None:
        super().__init__()
        self.code = CodeModel(self)
        self._painter = CodePainter(self, self.code, theme, counts)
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
