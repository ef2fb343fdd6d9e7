"""How the grid looks: column widths, and colours that survive selection."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from fmgui.compare.grid import Row
from fmgui.ui.panels.grid.model import GridModel
from fmgui.ui.theme import GAP, TIGHT
from fmgui.ui.widgets.index import Index

_ROWS_MEASURED = 60
_PAD = " "


class GridTable(QTableView):
    def __init__(self, model: GridModel) -> None:
        super().__init__()
        self.grid = model
        self.crowded = False
        self.setAccessibleName("Results of each stage on each fixture")
        self.setModel(model)
        self.setItemDelegate(_Cell(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # With no current row Qt would pick the first, which would pass for the user's choice.
        if self.currentIndex().isValid():
            super().focusInEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def fit_columns(self) -> None:
        """Columns get what they need. Short of room, right answers go first, then the widest give way."""
        room, wanted = self.viewport().width(), self._widths(self.grid.text)
        self.crowded = sum(wanted) > room
        if self.crowded:
            wanted = self._widths(self.grid.terse_text)
        spare = max(0, room - sum(wanted))
        weights = [1.6] + [1.0] * (len(wanted) - 1)
        for column in sorted(range(len(wanted)), key=lambda column: wanted[column] / weights[column]):
            share = int(room * weights[column] / sum(weights))
            width = wanted[column] + spare // len(wanted) if spare else min(wanted[column], share)
            self.setColumnWidth(column, width)
            room, weights[column] = room - width, 0
        self.viewport().update()

    def _widths(self, text: Callable[[Row, int], str]) -> list[int]:
        model, metrics = self.grid, self.fontMetrics()
        widths = []
        for column in range(model.columnCount()):
            texts = model.headerData(column, Qt.Orientation.Horizontal).split("\n")
            texts += {text(row, column) for row in model.rows[:_ROWS_MEASURED]}
            widths.append(max(map(metrics.horizontalAdvance, texts)) + GAP + TIGHT + 1)
        return widths


class _Cell(QStyledItemDelegate):
    def __init__(self, table: GridTable) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._table.crowded:
            option.text = self._table.grid.terse_text(self._table.grid.rows[index.row()], index.column())
        option.text = _PAD + option.text
        if isinstance(ink := index.data(Qt.ItemDataRole.ForegroundRole), QColor):
            option.palette.setColor(QPalette.ColorRole.HighlightedText, ink)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        margin = self._table.style().pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
        for start, end in self._table.grid.wrong_elements(index):
            text, box, advance = index.data(), option.rect, option.fontMetrics.horizontalAdvance
            left = box.left() + margin + advance(_PAD + text[:start])
            if advance(_PAD + text) + 2 * margin <= box.width():
                ink = index.data(Qt.ItemDataRole.ForegroundRole)
                painter.fillRect(left, box.bottom() - 3, advance(text[start:end]), 2, ink)
