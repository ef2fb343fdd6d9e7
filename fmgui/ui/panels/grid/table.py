"""Fits and paints the grid. A fixture takes two lines beside its thumbnail: its label, then the answers."""

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFont, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QTableView,
)

from fmgui.compare.contrast import MarkedText
from fmgui.ui.controllers.thumbnails import SIZE, Thumbnails
from fmgui.ui.panels.grid.model import EXPECTED, INPUT, LABEL, GridEntry, GridModel, Role
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.marked_text import paint_marked
from fmgui.ui.widgets.note_mark import NOTE_WIDTH, paint_note_mark

_ROWS_MEASURED = 60
_MARGIN = 6
_LEAST_INPUT = 40  # pixels after a label, for an input that has no thumbnail


class GridTable(QTableView):
    """The grid, which always fits its width and never leaves out an expected value or a wrong answer."""

    note_clicked = Signal(object)  # the Row

    def __init__(self, model: GridModel, thumbnails: Thumbnails, theme: Theme) -> None:
        super().__init__()
        self.grid, self.thumbnails, self.theme = model, thumbnails, theme
        self.line_height = self.fontMetrics().height() + 3
        self._wanted_widths: list[int] = []  # of the columns from EXPECTED on
        self.setAccessibleName("Results of each stage on each fixture")
        self.setModel(model)
        self.setItemDelegate(_RowPainter(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAutoScroll(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(2 * self.line_height, SIZE.height()) + TIGHT)
        header = _ElidingHeader(Qt.Orientation.Horizontal, self)
        self.setHorizontalHeader(header)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        self.setMouseTracking(True)
        thumbnails.changed.connect(self._fit_columns)
        theme.changed.connect(self.viewport().update)

    def fit(self) -> None:
        """To the model's new rows."""
        model, plain = self.grid, self.verticalHeader().defaultSectionSize()
        for row in range(len(model.rows)):
            if model.heading(row):
                self.setRowHeight(row, plain + self.line_height + TIGHT)
        self._wanted_widths = list(map(self._wanted_width, range(EXPECTED, model.columnCount())))
        self._fit_columns()

    def shown_entry(self, row: int, column: int) -> GridEntry:
        """A right answer is only its tick, as it repeats the expected value."""
        entry = self.grid.entry(row, column)
        return entry._replace(value=MarkedText("")) if entry.passed else entry

    def focusInEvent(self, event: QFocusEvent) -> None:
        # With no current row Qt would pick the first, which would pass for the user's choice.
        if self.currentIndex().isValid():
            super().focusInEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_cross = self.grid.is_cross(self.indexAt(event.position().toPoint()))
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_cross else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        row = self.rowAt(point.y())
        is_on_mark = row >= 0 and self.grid.note(row) and self.note_rect(row).contains(point)
        if is_on_mark and event.button() is Qt.MouseButton.LeftButton:
            self.note_clicked.emit(self.grid.rows[row])

    def note_rect(self, row: int) -> QRect:
        """At the end of the row's label."""
        top = self.rowViewportPosition(row) + self.rowHeight(row) - self.verticalHeader().defaultSectionSize()
        return QRect(self.viewport().width() - NOTE_WIDTH - TIGHT, top + 1, NOTE_WIDTH, self.line_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _wanted_width(self, column: int) -> int:
        texts = self.grid.headerData(column, Qt.Orientation.Horizontal).split("\n")
        texts += {self.shown_entry(row, column).text for row in range(len(self.grid.rows))[:_ROWS_MEASURED]}
        widths: list[int] = list(map(self.fontMetrics().horizontalAdvance, texts))
        return max(widths) + GAP + TIGHT + 1

    def _fit_columns(self) -> None:
        """A column that wants less than an equal share gets what it wants, and the others share the rest."""
        self.setColumnHidden(LABEL, True)  # it is painted across the columns of the answers
        self.setColumnHidden(INPUT, not self.thumbnails.has_any)
        self.setColumnWidth(INPUT, SIZE.width() + _MARGIN)
        room = self.viewport().width() - self.columnWidth(INPUT)
        wanted = sorted(enumerate(self._wanted_widths, EXPECTED), key=lambda pair: pair[1])
        spare = max(0, room - sum(self._wanted_widths)) // max(1, len(wanted))
        for done, (column, width) in enumerate(wanted):
            self.setColumnWidth(column, given := min(width + spare, room // (len(wanted) - done)))
            room -= given
        self.viewport().update()


class _ElidingHeader(QHeaderView):
    """Qt would clip a heading, or elide its two lines as one."""

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        elided, room = self.fontMetrics().elidedText, self.sectionSize(section) - GAP - TIGHT
        lines = option.text.split("\n")
        option.text = "\n".join(elided(line, Qt.TextElideMode.ElideRight, room) for line in lines)


class _RowPainter(QStyledItemDelegate):
    """Paints all by hand, as the style would ask the model seven questions for each cell.

    A heading and a label run across several cells, each of which paints its own piece of them.
    """

    def __init__(self, table: GridTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, row, box = self._table, index.row(), QRect(option.rect)
        painter.save()
        painter.setClipRect(box)
        painter.setFont(option.font)
        if heading := table.grid.heading(row):
            strip = QRect(0, box.top(), table.viewport().width(), table.line_height + TIGHT)
            self._paint_heading(painter, strip, heading)
            box.setTop(strip.bottom() + 1)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, option.palette.highlight())
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        rule = option.palette.accent() if has_focus else option.palette.window()
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), rule)
        table.thumbnails.want(table.grid.rows[row])
        if index.column() == INPUT:
            self._paint_thumbnail(painter, box, row)
        else:
            line = QRect(box.left(), box.top() + 1, box.width(), table.line_height)
            self._paint_label(painter, line, row)
            self._paint_answer(painter, line.translated(0, table.line_height), index)
        painter.restore()

    def _paint_heading(self, painter: QPainter, strip: QRect, heading: str) -> None:
        colours, plain = self._table.theme.colours, painter.font()
        bold = QFont(plain)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.fillRect(strip, QColor(colours.window))
        painter.setFont(bold)
        painter.setPen(QColor(colours.text))
        # The end of a test's name tells it from the others in its file.
        text = painter.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideLeft, strip.width() - WIDE)
        painter.drawText(strip.adjusted(_MARGIN, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        painter.setFont(plain)

    def _paint_thumbnail(self, painter: QPainter, box: QRect, row: int) -> None:
        image = self._table.thumbnails.made.get(self._table.grid.rows[row].key)
        if image is not None:
            painter.drawImage(box.left() + TIGHT, box.center().y() - SIZE.height() // 2, image)

    def _paint_label(self, painter: QPainter, line: QRect, row: int) -> None:
        """An input that has no thumbnail follows it as text."""
        table, metrics, colours = self._table, painter.fontMetrics(), self._table.theme.colours
        rect = QRect(line)
        rect.setLeft(table.columnViewportPosition(EXPECTED) + _MARGIN)
        rect.setRight(table.viewport().width() - TIGHT)
        if note := table.grid.note(row):
            paint_note_mark(painter, table.note_rect(row), colours, is_open=note.is_open)
            rect.setRight(table.note_rect(row).left())
        fixture = table.grid.rows[row]
        # Labels often start alike, while a call starts with its function.
        cut = Qt.TextElideMode.ElideRight if table.grid.labels_are_calls else Qt.TextElideMode.ElideMiddle
        label = metrics.elidedText(table.grid.entry(row, LABEL).text, cut, rect.width())
        painter.setPen(QColor(colours.text if fixture.variants else colours.local))
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, label)
        rect.setLeft(rect.left() + metrics.horizontalAdvance(label) + WIDE)
        has_none = table.thumbnails.made.get(fixture.key, True) is None
        if has_none and rect.width() >= _LEAST_INPUT and not table.grid.labels_are_calls:
            paint_marked(painter, QRectF(rect), table.grid.entry(row, INPUT).value, QColor(colours.muted))

    def _paint_answer(self, painter: QPainter, line: QRect, index: Index) -> None:
        entry = self._table.shown_entry(index.row(), index.column())
        if ground := index.data(Role.BackgroundRole):
            painter.fillRect(line.adjusted(2, 0, -1, 0), ground)
        ink = index.data(Role.ForegroundRole) or QColor(self._table.theme.colours.muted)
        rect = QRectF(line.adjusted(_MARGIN, 0, -TIGHT, 0))
        if entry.symbol:
            paint_marked(painter, rect, MarkedText(entry.symbol), ink)
            rect.setLeft(rect.left() + painter.fontMetrics().horizontalAdvance(f"{entry.symbol} "))
        paint_marked(painter, rect, entry.value, ink)
