"""The lines of a code table, and how each is marked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import (
    QTableView,
)

from fmgui.model.prose import visible_code
from fmgui.ui.text import as_markup
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.syntax import elide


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
