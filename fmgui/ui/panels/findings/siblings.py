"""The table of a model's faults against the open case's fixtures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from fmgui.catalog.entry import Entry
from fmgui.compare.grid import Row
from fmgui.model.case import Case, Stage
from fmgui.model.findings import Audit, SiblingFault
from fmgui.model.prose import counted, short_title, visible
from fmgui.ui.actions import Command, add_context_menu
from fmgui.ui.text import as_markup
from fmgui.ui.theme import GAP, TIGHT, Theme
from fmgui.ui.widgets import Index

_HEADINGS = ("Case", "Fault", "This case's fixtures")
_CASE, _FAULT, _RESULT = range(3)
_FAULT_WIDTH = 200
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class FaultRow:
    """One faulty version of the model: the open case's own, or a sibling's."""

    id: str
    title: str
    result: str
    ink: str
    caught_on: frozenset[str] | None = None  # the keys of the fixtures' calls; None if it was not tried
    entry: Entry | None = None  # None for the open case


def fault_rows(case: Case, rows: Sequence[Row], audit: Audit, siblings: Sequence[Entry]) -> list[FaultRow]:
    """The case itself, its siblings' faults with the uncaught first, and the siblings that were not tried."""
    entries = {entry.id: entry for entry in reversed(siblings)}
    own = frozenset(row.call.key for row in rows if row.call and Stage.BROKEN in row.missed_by)
    shown = {finding.sibling for finding in audit.findings}
    # Such as the model's name, in "Ring area: closing edge".
    lead = "".join(case.title.partition(": ")[:2])
    shared = lead if all(entry.title.startswith(lead) for entry in siblings) else ""

    def tried(fault: SiblingFault, entry: Entry | None) -> FaultRow:
        catching = sum(bool(row.call and row.call.key in fault.caught_on) for row in rows)
        if catching:
            result, ink = f"✓ {catching} catch{'es' * (catching == 1)} it", "good"
        else:
            result, ink = ("⚠ none catches it", "warn") if fault.id in shown else ("none catches it", "muted")
        title = fault.title.removeprefix(shared) + (" (attempt)" if fault.stage is Stage.ATTEMPT else "")
        return FaultRow(fault.id, title, result, ink, fault.caught_on, entry)

    # A sibling's attempt has the fault of its `broken` again, and is of interest only where it passes.
    faults = [fault for fault in audit.sibling_faults if fault.stage is Stage.BROKEN or not fault.caught_on]
    faults.sort(key=lambda fault: bool(fault.caught_on))
    known = {fault.id for fault in faults}
    untried = [
        FaultRow(entry.id, short_title(entry.title).removeprefix(shared), result, "muted", None, entry)
        for entry in siblings
        if entry.id not in known
        for result in ["another program" if entry.id in audit.unrelated else "not tried"]
    ]
    itself = [tried(SiblingFault(case.id, short_title(case.title), Stage.BROKEN, own), None)] if rows else []
    return [*itself, *(tried(fault, entries.get(fault.id)) for fault in faults), *untried]


class _FaultModel(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.faults: Sequence[FaultRow] = ()
        self.fixtures: Sequence[Row] = ()

    def fixture_at(self, column: int) -> Row | None:
        return self.fixtures[column - len(_HEADINGS)] if column >= len(_HEADINGS) else None

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.faults)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(_HEADINGS) + len(self.fixtures)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        fixture = self.fixture_at(section)
        if role == _Role.DisplayRole:
            return self._number_of(section) if fixture else _HEADINGS[section]
        return as_markup(fixture.label) if fixture and role == _Role.ToolTipRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        fault, column, colours = self.faults[index.row()], index.column(), self.theme.colours
        if fixture := self.fixture_at(column):
            if fault.caught_on is None or fixture.call is None:
                return None
            catches = fixture.call.key in fault.caught_on
            said = f"{fixture.label} {'catches' if catches else 'does not catch'} the fault of {fault.id}"
            shown: dict[int, object] = {
                _Role.DisplayRole: "●" if catches else "·",
                _Role.ForegroundRole: QColor(colours.text if catches else colours.muted),
                _Role.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
                _Role.ToolTipRole: as_markup(said),
                _Role.AccessibleTextRole: said,
            }
            return shown.get(role)
        is_link = column == _CASE and fault.entry is not None
        font = QFont()
        font.setUnderline(is_link)
        ink = "accent" if is_link else fault.ink if column == _RESULT else "text"
        shown = {
            _Role.DisplayRole: visible((fault.id, fault.title, fault.result)[column]),
            _Role.ForegroundRole: QColor(getattr(colours, ink)),
            _Role.FontRole: font,
            _Role.ToolTipRole: as_markup(f"Open {fault.id}" if is_link else fault.title),
        }
        return shown.get(role)

    def _number_of(self, column: int) -> str:
        """The number that a fixture's label ends in, or else its place."""
        place = column - len(_HEADINGS)
        number = _number_in(self.fixtures[place].label)
        return str(place + 1 if number is None else number)


def _number_in(label: str) -> int | None:
    numbered = re.search(r"#(\d{1,3})$", label)
    return int(numbered[1]) if numbered else None


class SiblingTable(QTableView):
    """A click on an id opens that sibling, and one in a fixture's column shows the fixture."""

    opened = Signal(object)  # Entry
    fixture_picked = Signal(object)  # Row

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._model = _FaultModel(theme)
        self.setModel(self._model)
        self.setAccessibleName("The siblings' faults against this case's fixtures")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMinimumSize(120, 40)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        self.horizontalHeader().setMinimumSectionSize(GAP)
        self.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("00") + GAP + TIGHT
        )
        self.clicked.connect(self._clicked)
        self.activated.connect(self._activated)
        add_context_menu(self, self._commands)

    def fill(self, faults: Sequence[FaultRow], fixtures: Sequence[Row]) -> None:
        model, fixtures = self._model, sorted(fixtures, key=lambda row: _number_in(row.label) or 0)
        if (faults, [row.key for row in fixtures]) != (model.faults, [row.key for row in model.fixtures]):
            model.beginResetModel()
            model.faults, model.fixtures = faults, fixtures
            model.endResetModel()
            for column in range(len(_HEADINGS)):
                self.resizeColumnToContents(column)
            self.setColumnWidth(_FAULT, min(self.columnWidth(_FAULT), _FAULT_WIDTH))

    def summary(self) -> str:
        siblings = {fault.id for fault in self._model.faults if fault.entry}
        if not siblings:
            return "No other open case has this one's family or evaluation group."
        return f"{counted(len(siblings), 'sibling')}. ● marks a fixture that catches the fault."

    def _commands(self) -> list[Command]:
        index = self.currentIndex()
        entry = self._model.faults[index.row()].entry if index.isValid() else None
        fixture = self._model.fixture_at(index.column())
        return [
            Command("", "Open this sibling", lambda: self.opened.emit(entry), enabled=lambda: bool(entry)),
            Command("", "Show this fixture", lambda: self._activated(index), enabled=lambda: bool(fixture)),
        ]

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() not in (_FAULT, _RESULT):
            self._activated(index)

    def _activated(self, index: QModelIndex) -> None:
        if fixture := self._model.fixture_at(index.column()):
            self.fixture_picked.emit(fixture)
        elif index.isValid() and (entry := self._model.faults[index.row()].entry):
            self.opened.emit(entry)
