"""What holds, what was found and what is signed: by category, and by reviewer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from fmgui.catalog.query import NOT_AUDITED, CaseFilter, Grouping, Verified
from fmgui.model.findings import Severity
from fmgui.model.review import Decision, ReviewState
from fmgui.ui.controllers.overview import Counts, OverviewController
from fmgui.ui.panels.library.rows import group_title
from fmgui.ui.text import as_markup, label
from fmgui.ui.theme import GAP, WIDE, Theme
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.layouts import bar, open_at, stack

_Role = Qt.ItemDataRole
_SIGNED = [state for state in ReviewState if state is not ReviewState.UNSIGNED]
_BAR_WIDTH = 170
_MOST_REVIEWERS_SHOWN = 5


class _Column(NamedTuple):
    title: str
    counted: object  # a key of the Counts
    tone: str
    only: CaseFilter  # lists the cases that it counts


def _review_column(state: ReviewState) -> _Column:
    return _Column(f"{state.symbol} {state.capitalize()}", state, state.tone, CaseFilter(review=state))


_BY_CATEGORY = [
    _Column("Cases", None, "text", CaseFilter()),
    _Column("✓ Hold", Verified.HOLDS, "good", CaseFilter(verified=Verified.HOLDS)),
    _Column("✗ Fail", Verified.FAILS, "bad", CaseFilter(verified=Verified.FAILS)),
    _Column("Not verified", Verified.NOT_YET, "muted", CaseFilter(verified=Verified.NOT_YET)),
    _Column("‼ Errors", Severity.ERROR, "bad", CaseFilter(finding=Severity.ERROR)),
    _Column("⚠ Warnings", Severity.WARNING, "warn", CaseFilter(finding=Severity.WARNING)),
    _Column("Not audited", NOT_AUDITED, "muted", CaseFilter(finding=NOT_AUDITED)),
    *map(_review_column, [*_SIGNED, ReviewState.UNSIGNED]),
]
_BY_REVIEWER = [_Column("Signed", None, "text", CaseFilter()), *(_review_column(it.state) for it in Decision)]


class _OverviewRow(NamedTuple):
    title: str
    counts: Counts
    whole: int  # the number of cases that the full length of its bar stands for


class _CountsModel(QAbstractTableModel):
    """A name, the `columns`, and last the share that is signed, which `_ProgressPainter` draws."""

    def __init__(self, theme: Theme, name: str, columns: Sequence[_Column], parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[_OverviewRow] = []
        self.theme, self.columns = theme, columns
        self._titles = [name, *(column.title for column in columns), "Progress"]

    def fill(self, rows: list[_OverviewRow]) -> None:
        if len(rows) == len(self.rows):
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(self._titles) - 1))
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return self._titles[section]
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self._cell(index)[0]
        if role == _Role.ForegroundRole:
            return QColor(getattr(self.theme.colours, self._cell(index)[1]))
        if role == _Role.ToolTipRole and not index.column():
            return as_markup(self._cell(index)[0])
        if role == _Role.FontRole and not index.row() and self.columns is _BY_CATEGORY:
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return (
            Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
        ) | Qt.AlignmentFlag.AlignVCenter

    def _cell(self, index: Index) -> tuple[str, str]:
        title, counts, whole = self.rows[index.row()]
        if index.column() == 0:
            return title, "text"
        if index.column() > len(self.columns):
            signed = sum(counts[state] for state in _SIGNED if state is not ReviewState.STALE)
            return f"{100 * signed // max(whole, 1)}%", "muted"
        column = self.columns[index.column() - 1]
        return (f"{counts[column.counted]:,}", column.tone) if counts[column.counted] else ("–", "muted")


class _ProgressPainter(QStyledItemDelegate):
    """Left of the percentage, a bar with a part for each state of the current sign-offs."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, _CountsModel)
        row, colours = model.rows[index.row()], model.theme.colours
        width = option.rect.width() - 2 * WIDE - option.fontMetrics.horizontalAdvance("100%")
        part = QRectF(option.rect.left() + WIDE, option.rect.center().y() - GAP / 2 + 1, width, GAP)
        painter.fillRect(part, QColor(colours.border))
        for state in _SIGNED:
            if row.counts[state] and state is not ReviewState.STALE:
                part.setWidth(width * row.counts[state] / row.whole)
                painter.fillRect(part, QColor(getattr(colours, state.tone)))
                part.moveLeft(part.right())


class _CountsTable(QTableView):
    def __init__(self, theme: Theme, name: str, columns: Sequence[_Column]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.counts = _CountsModel(theme, name, columns, self)
        self.setAccessibleName(f"Counts by {name.lower()}")
        self.setModel(self.counts)
        self.setItemDelegateForColumn(len(columns) + 1, _ProgressPainter(self))
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(len(columns) + 1, _BAR_WIDTH)
        for index, column in enumerate(columns, 1):
            widest = max(map(header.fontMetrics().horizontalAdvance, (column.title, "000,000")))
            header.resizeSection(index, widest + WIDE)

    def fill(self, rows: list[_OverviewRow]) -> None:
        """A column that counts nothing is hidden."""
        self.counts.fill(rows)
        for index, column in enumerate(self.counts.columns[1:], 2):
            self.setColumnHidden(index, not any(row.counts[column.counted] for row in rows))


class Overview(QDialog):
    """The counts, kept up to date while the dialog is open."""

    chosen = Signal(object)  # the CaseFilter that lists the cases counted in a cell

    def __init__(self, theme: Theme, counts: OverviewController, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Overview")
        open_at(self, 1240, 560)
        self._counts = counts
        counts.setParent(self)
        self.table = _CountsTable(theme, "Category", _BY_CATEGORY)
        self.team = _CountsTable(theme, "Reviewer", _BY_REVIEWER)
        self.team.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        hint = label("Press Enter on a category's figure, or double-click it, to list those cases.", "muted")
        layout = stack(self.table, self.team, bar(hint, buttons), grow=self.table)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setSpacing(GAP)
        self.setLayout(layout)

        buttons.rejected.connect(self.reject)
        self.table.activated.connect(self._choose)
        self.finished.connect(counts.stop)
        counts.changed.connect(self._fill)
        counts.start()

    def _fill(self) -> None:
        categories, reviewers = self._counts.categories, self._counts.reviewers
        titles = ("All cases" if it is None else group_title(it, Grouping.CATEGORY) for it in categories)
        self.table.fill(
            [_OverviewRow(title, it, it[None]) for title, it in zip(titles, categories.values(), strict=True)]
        )
        if not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(self.table.counts.index(0, 0))
        self.team.fill(
            [_OverviewRow(name, counts, categories[None][None]) for name, counts in reviewers.items()]
        )
        self.team.setVisible(bool(reviewers))
        rows = min(len(reviewers), _MOST_REVIEWERS_SHOWN) + 1
        self.team.setFixedHeight(rows * self.team.verticalHeader().defaultSectionSize() + GAP)

    def _choose(self, index: QModelIndex) -> None:
        is_figure = 0 < index.column() <= len(_BY_CATEGORY)
        only = _BY_CATEGORY[index.column() - 1].only if is_figure else CaseFilter()
        self.chosen.emit(replace(only, category=list(self._counts.categories)[index.row()]))
        self.accept()
