"""The table of cases."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from fmgui.catalog.entry import Entry
from fmgui.catalog.library import Library, Listing
from fmgui.ui.panels.library.model import ORDERS, CaseTableModel, Column
from fmgui.ui.theme import GAP, WIDE, Theme
from fmgui.ui.widgets import Index

_Key = Qt.Key
# Widths come from these, since measuring 100,000 rows is slow and would move the columns as results come.
_WIDEST = {
    Column.RESULT: "✗ Does not reproduce",
    Column.FINDINGS: "⚠ 2 errors, 2 warnings",
    Column.REVIEW: "✎ Changes requested",
    Column.CLOSE: "✕",
}
_ROWS_MEASURED = 200
_LONGEST_SHARE = 1 / 6  # of the table's width, for an id or a category


class CaseTable(QTableView):
    """Shows a Listing. A click or Return chooses a case, and typing starts a search."""

    chosen = Signal(object, object)  # an Entry, and the Column that was clicked
    typed = Signal(str)
    sorted = Signal(object, bool)  # an Order, and whether it is reversed

    def __init__(self, library: Library, theme: Theme) -> None:
        super().__init__()
        self.cases = CaseTableModel(library, theme, self)
        self.hovered_row = -1
        self.setAccessibleName("Cases")
        self.setModel(self.cases)
        self.setItemDelegate(_CellPainter(self))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP + 4)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(Column.TITLE, QHeaderView.ResizeMode.Stretch)
        header.sectionClicked.connect(self.sort_by)
        self.clicked.connect(lambda index: self._choose(Column(index.column())))
        theme.changed.connect(self.viewport().update)

    @property
    def current_entry(self) -> Entry | None:
        row = self.currentIndex().row()
        return self.cases.listing.entries[row] if row >= 0 else None

    def set_listing(self, listing: Listing) -> None:
        """News of the same query leaves the table where the user put it. A new query starts at the top."""
        before, row, scrolled = (
            self.cases.listing,
            self.currentIndex().row(),
            self.verticalScrollBar().value(),
        )
        current = self.current_entry
        self.cases.set_listing(listing)
        self._show_order()
        if listing.snapshot is not before.snapshot:
            self._fit_columns()
        if listing.query == before.query:
            entry = listing.snapshot.locate(current.key, current.id) if current else None
            self._select_row(listing.entries.index(entry) if entry in listing.entries else row)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
        else:
            self._select_row(0)
        self.viewport().update()

    def reveal(self, entry: Entry | None) -> None:
        """Put the cursor on a case, if it is listed."""
        if entry in (entries := self.cases.listing.entries):
            self._select_row(entries.index(entry))
            self.scrollTo(self.currentIndex())

    def sort_by(self, column: int) -> None:
        """By the column that it is sorted by already, the order is reversed."""
        query = self.cases.listing.query
        if order := ORDERS.get(Column(column)):
            self.sorted.emit(order, order is query.order and not query.reverse)
        self._show_order()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (_Key.Key_Return, _Key.Key_Enter):
            self._choose(Column.TITLE)
        elif key == _Key.Key_Delete:
            self._choose(Column.CLOSE)
        elif key in (_Key.Key_Home, _Key.Key_End):
            self._select_row(0 if key == _Key.Key_Home else self.cases.rowCount())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        if search.isprintable():
            self.typed.emit(search)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.rowAt(event.position().toPoint().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering Python here takes the interpreter lock once for the whole paint. Left to Qt, each cell
        # would queue for it several times behind the threads that check.
        super().paintEvent(event)

    def _choose(self, column: Column) -> None:
        if entry := self.current_entry:
            self.chosen.emit(entry, column)

    def _select_row(self, row: int) -> None:
        row, column = min(max(row, 0), self.cases.rowCount() - 1), max(self.currentIndex().column(), 0)
        self.setCurrentIndex(self.cases.index(row, column))

    def _hover(self, row: int) -> None:
        if row != self.hovered_row:
            self.hovered_row = row
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if row >= 0 else Qt.CursorShape.ArrowCursor
            )
            self.viewport().update()

    def _show_order(self) -> None:
        query = self.cases.listing.query
        column = next(column for column, order in ORDERS.items() if order is query.order)
        direction = Qt.SortOrder.DescendingOrder if query.reverse else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, direction)

    def _fit_columns(self) -> None:
        width_of, listing = self.fontMetrics().horizontalAdvance, self.cases.listing
        for column, text in _WIDEST.items():
            self.setColumnWidth(column, width_of(text) + WIDE + GAP)
        sample = listing.entries[:: len(listing.entries) // _ROWS_MEASURED + 1]
        for column in (Column.ID, Column.CATEGORY):
            texts = [f"{column.name} ▾", *(self.cases.cell(entry, column)[0] for entry in sample)]
            needed = max(map(width_of, texts)) + WIDE + GAP
            self.setColumnWidth(column, min(needed, round(self.width() * _LONGEST_SHARE)))


class _CellPainter(QStyledItemDelegate):
    """Tints the row under the pointer, and shows the cross only there and on the selected row."""

    def __init__(self, table: CaseTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, hovered = self._table.cases, index.row() == self._table.hovered_row
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected or hovered:
            role = QPalette.ColorRole.Highlight if selected else QPalette.ColorRole.AlternateBase
            painter.fillRect(option.rect, option.palette.color(QPalette.ColorGroup.Active, role))
        elif index.column() == Column.CLOSE:
            return
        if option.state & QStyle.StateFlag.State_HasFocus:
            line = option.rect.adjusted(0, option.rect.height() - 1, 0, 0)
            painter.fillRect(line, option.palette.color(QPalette.ColorRole.Accent))
        box = option.rect.adjusted(GAP - 2, 0, -GAP, 0)
        text = option.fontMetrics.elidedText(model.data(index), Qt.TextElideMode.ElideRight, box.width())
        painter.setPen(model.data(index, Qt.ItemDataRole.ForegroundRole))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
