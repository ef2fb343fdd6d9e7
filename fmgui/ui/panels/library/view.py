"""The list of cases, with groups that fold as a tree's do."""

from collections.abc import Iterable

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from fmgui.catalog.entry import Entry
from fmgui.catalog.library import Library, Listing
from fmgui.ui.panels.library.rows import GroupHeading, ListingModel, RowPainter, row_height
from fmgui.ui.theme import Theme
from fmgui.ui.widgets import Index

_Key = Qt.Key


class CaseList(QTableView):
    """Shows a Listing. Moving to a case picks it, and typing starts a search."""

    picked = Signal(object)  # the Entry that the user has moved to
    typed = Signal(str)

    def __init__(self, library: Library, theme: Theme) -> None:
        super().__init__()
        self.lines = ListingModel(library, self)
        self._painter = RowPainter(self.lines, theme, self)
        self._moving = False  # the cursor is being moved, but not by the user
        self.setAccessibleName("Cases")
        self.setModel(self.lines)
        self.setItemDelegate(self._painter)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height(self.font()))
        self.verticalHeader().hide()
        self.clicked.connect(self._activate)
        theme.changed.connect(self.redraw)

    def redraw(self) -> None:
        self.viewport().update()

    def set_listing(self, listing: Listing, open_entry: Entry | None) -> None:
        """News of the same query leaves the list where the user put it. A new query starts at the top."""
        if open_entry != self._painter.open_entry:
            self._painter.open_entry = open_entry
            self.redraw()
        if listing.query == self.lines.listing.query:
            self._rearrange(listing, self.lines.collapsed)
        else:
            self.lines.show(listing, ())
            self.scrollToTop()
            self.reveal(open_entry)

    def reveal(self, entry: Entry | None) -> None:
        """Mark the open case, and bring it into view if it is listed."""
        self._painter.open_entry = entry
        if entry and (group := self.lines.listing.query.grouping.name_of(entry)) in self.lines.collapsed:
            self._fold(self.lines.collapsed - {group})
        self._move_cursor(self.lines.row_of(entry))
        self.scrollTo(self.currentIndex())
        self.redraw()

    def collapse_all(self) -> None:
        if self.lines.listing.query.grouping.has_headings:
            self._fold(self.lines.listing.groups)

    def expand_all(self) -> None:
        self._fold(())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._moving and isinstance(line := self.lines.at(current.row()), Entry):
            self._pick(line)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt puts the cursor on the first row if it is nowhere, and that must not open a case.
        self._moving = True
        super().focusInEvent(event)
        self._moving = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line, key = self._cursor_line(), event.key()
        if line is None:
            super().keyPressEvent(event)
        elif key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space):
            self._activate(self.currentIndex())
        elif key in (_Key.Key_Home, _Key.Key_End):
            self.setCurrentIndex(self.lines.index(0 if key == _Key.Key_Home else self.lines.rowCount() - 1))
        elif key not in (_Key.Key_Left, _Key.Key_Right):
            super().keyPressEvent(event)
        elif isinstance(line, GroupHeading):
            if line.collapsed == (key == _Key.Key_Right):
                self._activate(self.currentIndex())
        elif key == _Key.Key_Left and (grouping := self.lines.listing.query.grouping).has_headings:
            self._move_cursor(self.lines.row_of(grouping.name_of(line)))

    def keyboardSearch(self, search: str) -> None:
        if search.isprintable():
            self.typed.emit(search)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering Python here takes the interpreter lock once for the whole paint. Left to Qt, each row
        # would queue for it several times behind the threads that verify.
        super().paintEvent(event)

    def _cursor_line(self) -> Entry | GroupHeading | None:
        return self.lines.at(self.currentIndex().row()) if self.currentIndex().isValid() else None

    def _activate(self, index: QModelIndex) -> None:
        line = self.lines.at(index.row())
        if isinstance(line, GroupHeading):
            self._fold(self.lines.collapsed ^ {line.name})
        else:
            self._pick(line)

    def _pick(self, entry: Entry) -> None:
        if entry != self._painter.open_entry:
            self.picked.emit(entry)

    def _fold(self, collapsed: Iterable[str]) -> None:
        self._rearrange(self.lines.listing, collapsed)

    def _rearrange(self, listing: Listing, collapsed: Iterable[str]) -> None:
        """Keep the cursor on its line and, if that is in view, at the same height."""
        line, scrolled = self._cursor_line(), self.verticalScrollBar().value()
        spot = self.visualRect(self.currentIndex())
        rows = range(
            self.rowAt(0), self.rowAt(0) + self.height() // self.verticalHeader().defaultSectionSize() + 2
        )
        before = self.lines.looks(rows)
        self.lines.show(listing, collapsed)
        row = self.lines.row_of(line.name if isinstance(line, GroupHeading) else self._painter.open_entry)
        self._move_cursor(row)
        self.updateGeometries()
        if row is not None and spot.intersects(self.viewport().rect()):
            scrolled = self.verticalHeader().sectionPosition(row) - spot.top()
        self.verticalScrollBar().setValue(scrolled)
        if self.lines.looks(rows) != before:  # with every core at work, a needless paint is felt
            self.redraw()

    def _move_cursor(self, row: int | None) -> None:
        self._moving = True
        self.setCurrentIndex(QModelIndex() if row is None else self.lines.index(row))
        self._moving = False
