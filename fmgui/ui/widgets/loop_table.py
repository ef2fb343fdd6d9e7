"""A read-only view of a LoopTable."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFont, QFontMetricsF
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from fmgui.explain.tables import LoopTable, TableRow
from fmgui.model.case import Stage
from fmgui.ui.text import as_markup
from fmgui.ui.theme import GAP, TIGHT, Theme, code_font
from fmgui.ui.widgets import Index

_Role = Qt.ItemDataRole
_WIDEST = 30  # characters in a column
_DEEPEST = 12  # levels by which a call is indented
_SAMPLED_ROWS = 200


class _LoopTableModel(QAbstractTableModel):
    """Column 0 has the rows' labels, and the others the table's own."""

    def __init__(self, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self._theme = theme
        self.table: LoopTable | None = None
        self.names: Mapping[Stage, str] = {}
        self.marked: int | None = None  # the row of the divergence

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.table.rows) if self.table and not parent.isValid() else 0

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.table.columns) + 1 if self.table and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if not self.table or orientation != Qt.Orientation.Horizontal:
            return None
        lines = ["iteration" if self.table.site.kind == "turn" else "call"]
        if section:
            column = self.table.columns[section - 1]
            lines = [column.title, *(self.names[column.stage].split(", ") if column.stage else [])]
        if role == _Role.DisplayRole:
            return "\n".join(_cut(line) for line in lines)
        return as_markup("\n".join(lines)) if role == _Role.ToolTipRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not (self.table and index.isValid()):
            return None
        colours, row, column = self._theme.colours, self.table.rows[index.row()], index.column() - 1
        text = self.text(index.row(), index.column())
        match role:
            case _Role.DisplayRole:
                return text
            case _Role.ToolTipRole if len(text) > _WIDEST:
                return as_markup(text)
            case _Role.ToolTipRole if column < 0 and index.row() == self.marked:
                return "◆ The first difference: here the edit first has an effect that lasts"
            case _Role.BackgroundRole if column in row.differing:
                return QColor(colours.warn_ground)
            case _Role.ForegroundRole if column < 0:
                return QColor(colours.warn if row.notes or index.row() == self.marked else colours.muted)
            case _Role.ForegroundRole if index.row() and column not in row.differing:
                is_unchanged = row.cells[column] == self.table.rows[index.row() - 1].cells[column]
                return QColor(colours.muted if is_unchanged else colours.text)
            case _Role.FontRole:
                font = code_font()
                font.setWeight(QFont.Weight.Bold if column in row.differing else QFont.Weight.Normal)
                return font
        return None

    def text(self, index: int, column: int) -> str:
        assert self.table
        row = self.table.rows[index]
        return self._cell(index, row, column - 1) if column else self._label(index, row)

    def _label(self, index: int, row: TableRow) -> str:
        assert self.table
        notes = [f"{self.names[stage]} {note}" for stage, note in row.notes.items()]
        if len(row.scopes) < len(self.table.stages) and not notes:
            notes = [f"only {self.names[stage]}" for stage in row.scopes]
        branch = "│ " * (min(row.depth, _DEEPEST) - 1) + "└ " if row.depth else ""
        return " ".join([branch + row.label, *(["◆"] if index == self.marked else []), *notes])

    def _cell(self, index: int, row: TableRow, column: int) -> str:
        assert self.table
        text = row.cells[column] or "–"
        is_first = self.table.first_difference == (index, column) and len(row.scopes) == len(
            self.table.stages
        )
        return f"{text} ≠" if is_first else text


class LoopTableView(QTableView):
    """Differing cells are bold on a tint, and the first ends in "≠". The divergence's row has "◆"."""

    row_picked = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.turns = _LoopTableModel(theme, self)
        self._is_following = False
        self.setModel(self.turns)
        self.setAccessibleName("Loop table")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + TIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        self.selectionModel().currentRowChanged.connect(self._picked)
        self.clicked.connect(self._picked)
        theme.changed.connect(self.viewport().update)

    def show_table(self, table: LoopTable | None, names: Mapping[Stage, str], marked: int | None) -> None:
        self.turns.beginResetModel()
        self.turns.table, self.turns.names, self.turns.marked = table, names, marked
        self.turns.endResetModel()
        # Counting characters, since asking the model about each cell takes Qt ten times as long.
        advance = QFontMetricsF(code_font()).horizontalAdvance("0")
        rows = range(self.turns.rowCount())[:_SAMPLED_ROWS]
        for column in range(self.turns.columnCount()):
            longest = max((len(self.turns.text(row, column)) for row in rows), default=0)
            width = round((min(longest, _WIDEST) if column else longest + 1) * advance) + GAP + TIGHT
            self.setColumnWidth(column, max(width, self.horizontalHeader().sectionSizeHint(column)))

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Or Qt would pick the first row, and so leave a divergence that lies outside the loop.
        if self.currentIndex().isValid():
            super().focusInEvent(event)

    def follow(self, row: int | None) -> None:
        """Selects a row without picking it."""
        self._is_following = True
        if row is None:
            self.selectionModel().clear()
        elif row != self.currentIndex().row():
            self.selectRow(row)
            self.scrollTo(self.turns.index(row, 0), QAbstractItemView.ScrollHint.PositionAtCenter)
        self._is_following = False

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self.row_picked.emit(index.row())


def _cut(text: str) -> str:
    return text if len(text) <= _WIDEST else text[: _WIDEST - 1] + "…"
