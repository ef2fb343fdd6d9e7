"""The rows and columns of the table of cases."""

from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from fmgui.casefiles.summary import is_of_reviews
from fmgui.catalog.entry import Entry
from fmgui.catalog.library import Library, Listing
from fmgui.catalog.query import CaseMarks, Order, Verified
from fmgui.model.findings import Severity
from fmgui.model.prose import counted, short_title
from fmgui.model.review import ReviewState
from fmgui.ui.text import as_markup, one_line
from fmgui.ui.theme import Theme
from fmgui.ui.widgets import Index

_Role = Qt.ItemDataRole
_Cell = tuple[str, str]  # a text, and the name of its colour


class Column(IntEnum):
    """The table's columns. CLOSE holds the cross that takes a case off the list."""

    ID, TITLE, CATEGORY, RESULT, FINDINGS, REVIEW, CLOSE = range(7)


ORDERS = {
    Column.ID: Order.ID,
    Column.TITLE: Order.TITLE,
    Column.CATEGORY: Order.CATEGORY,
    Column.RESULT: Order.WORST,
    Column.FINDINGS: Order.FINDINGS,
    Column.REVIEW: Order.REVIEW,
}


class CaseTableModel(QAbstractTableModel):
    """A Listing as a table. Only what is wrong, or signed, has a colour."""

    def __init__(self, library: Library, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.listing = Listing()
        self._library, self._theme = library, theme

    def set_listing(self, listing: Listing) -> None:
        resized = len(listing.entries) != len(self.listing.entries)
        if resized:
            self.beginResetModel()
        self.listing = listing
        if resized:
            self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.listing.entries)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section not in ORDERS:
            return None
        if role == _Role.ToolTipRole and section == Column.RESULT:
            return "Worst first: those that do not reproduce, then by errors, then by warnings"
        return Column(section).name.capitalize() if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in _ROLES:
            return None
        entry, column = self.listing.entries[index.row()], Column(index.column())
        if role == _Role.ToolTipRole:
            return as_markup(self._details(entry, column))
        text, colour = self.cell(entry, column)
        if role == _Role.AccessibleTextRole and column is Column.CLOSE:
            return f"Close {entry.id}"
        return QColor(getattr(self._theme.colours, colour)) if role == _Role.ForegroundRole else text

    def cell(self, entry: Entry, column: Column) -> _Cell:
        marks = self.listing.marks[entry.number]
        match column:
            case Column.ID if entry.id in self.listing.snapshot.conflicts:
                return f"{one_line(entry.id)} ⚑", "warn"
            case Column.ID:
                return one_line(entry.id), "text"
            case Column.TITLE if is_of_reviews(entry.key) and entry.location:
                return f"{short_title(entry.title)} (in {one_line(entry.location.path.name)})", "text"
            case Column.TITLE:
                return short_title(entry.title), "text"
            case Column.CATEGORY:
                return one_line(entry.category), "muted"
            case Column.RESULT if marks.verified is Verified.FAILS:
                return f"✗ {marks.verified.value}", "bad"
            case Column.RESULT:
                return marks.verified.value, "text" if marks.verified is Verified.HOLDS else "muted"
            case Column.FINDINGS:
                return _findings(marks)
            case Column.REVIEW if marks.review is ReviewState.UNSIGNED:
                return marks.review.caption, "muted"
            case Column.REVIEW:
                return f"{marks.review.symbol} {marks.review.caption}", marks.review.tone
        return "✕", "muted"

    def _details(self, entry: Entry, column: Column) -> str:
        """What a cell has no room for."""
        marks, result = self.listing.marks[entry.number], self._library.results.get(entry)
        match column:
            case Column.RESULT:
                return f"{result.reason}\n{result.run_with}".strip() if result else ""
            case Column.FINDINGS:
                return "\n".join(f"{severity}: {code}" for severity, code in marks.findings or ())
            case Column.REVIEW:
                return "It needs you." if marks.needs_me else ""
            case Column.CLOSE:
                return "Take it off the list. Its files and reviews stay."
        conflicts = entry.id in self.listing.snapshot.conflicts
        lines = (
            entry.title,
            "⚑ Another open case has this id and different content." if conflicts else "",
            "The repair is withheld." if entry.withheld else "",
            str(entry.location or "Pasted; it is not kept when fmgui closes."),
        )
        return "\n".join(filter(None, lines))


_ROLES = {_Role.DisplayRole, _Role.ForegroundRole, _Role.ToolTipRole, _Role.AccessibleTextRole}


def _findings(marks: CaseMarks) -> _Cell:
    """Notes are left out: nobody has to act on one."""
    if marks.findings is None:
        return "", "muted"
    counts = {each: marks.severities[each] for each in (Severity.ERROR, Severity.WARNING)}
    text = ", ".join(counted(count, severity) for severity, count in counts.items() if count)
    return (f"⚠ {text}", "bad" if counts[Severity.ERROR] else "warn") if text else ("None", "muted")
