"""What the grid's cells and headings say."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from fmgui.compare.contrast import STRICT, MarkedText
from fmgui.compare.grid import Row, totals
from fmgui.compare.values import explain_check, marked_answer, marked_expected, written_call
from fmgui.model.case import UNPROVEN, Origin, Stage
from fmgui.model.run import Check, Outcome
from fmgui.model.values import identity, show
from fmgui.ui.controllers.notes import NoteController, NoteMark
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.state import State
from fmgui.ui.text import SYMBOLS, as_markup
from fmgui.ui.theme import Theme
from fmgui.ui.widgets import Index

Role = Qt.ItemDataRole

LEADING = ("Fixture", "Input", "Expected")
LABEL, INPUT, EXPECTED = range(len(LEADING))
DIFFERS = "≠"


class GridEntry(NamedTuple):
    """What one cell says."""

    symbol: str  # the outcome, in a stage's column
    value: MarkedText
    passed: bool = False  # then the value only repeats the expected one

    @property
    def text(self) -> str:
        return f"{self.symbol} {self.value.text}".strip()


class GridModel(QAbstractTableModel):
    """A row for each fixture, and after the `LEADING` columns one for each stage."""

    def __init__(
        self,
        state: State,
        theme: Theme,
        proposals: ProposalController,
        notes: NoteController,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._state = state
        self._theme = theme
        self._proposals, self._notes = proposals, notes
        self._unconfirmed: set[object] = set()  # keys of fixtures
        self.rows: list[Row] = []
        self.stages: list[Stage] = []
        self._titles: list[str] = []
        self._entries: dict[tuple[int, int], GridEntry] = {}

    def show_rows(self, rows: list[Row]) -> None:
        lineup = self._state.case.lineup if self._state.case else {}
        fixtures = (*(self._state.case.fixtures if self._state.case else ()), *self._proposals.fixtures)
        self.beginResetModel()
        self._unconfirmed = {fixture.key for fixture in fixtures if not fixture.confirmed}
        self.rows, self._entries = rows, {}
        self.stages = [stage for stage, source in lineup.items() if source.present]
        self._titles = [*LEADING, *map(self._stage_title, self.stages)]
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._titles):
            return None
        if role == Role.DisplayRole:
            return self._titles[section]
        case, stage = self._state.case, self.stage_at(section)
        source = case.lineup.get(stage) if case and stage else None
        if role == Role.ForegroundRole and source and source.is_ours:
            return QColor(self._theme.colours.local)
        if role == Role.ToolTipRole and source and source.origin is Origin.CANDIDATE:
            return UNPROVEN
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.entry(index.row(), index.column()).text
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            words = self._in_full(self.rows[index.row()], index.column())
            if index.column() == EXPECTED:  # the label is painted above it, and has no cell of its own
                words = f"{self._in_full(self.rows[index.row()], LABEL)}\n{words}"
            if note := self.note(index.row()):
                words += f"\n\n{note.tooltip}"
            hint = "\nClick to see why." if self.is_cross(index) else ""
            return as_markup(words + hint) if role == Role.ToolTipRole else words
        if role in (Role.ForegroundRole, Role.BackgroundRole):
            ink, ground = self._colours(self.rows[index.row()], index.column())
            colour = ink if role == Role.ForegroundRole else ground
            return QColor(colour) if colour else None
        return None

    @property
    def labels_are_calls(self) -> bool:
        """In a case with tests, a test's name is a heading, and each of its rows is labelled with a call."""
        return bool(self._state.case and self._state.case.project)

    def heading(self, row: int) -> str:
        """The name of the test whose calls begin at this row."""
        group = self.rows[row].group
        begins = row == 0 or self.rows[row - 1].group != group
        return group if begins and self.labels_are_calls else ""

    def note(self, row: int) -> NoteMark | None:
        return self._notes.on_row(self.rows[row])

    def stage_at(self, column: int) -> Stage | None:
        return self.stages[column - len(LEADING)] if column >= len(LEADING) else None

    def is_cross(self, index: Index) -> bool:
        """Whether the cell's stage ran and missed the fixture, so that a click has it explained."""
        check = self._check(self.rows[index.row()], index.column()) if index.isValid() else None
        return check is not None and check.outcome not in (Outcome.PASSED, Outcome.NOT_RUN)

    def entry(self, row: int, column: int) -> GridEntry:
        if (row, column) not in self._entries:
            self._entries[row, column] = self._entry(self.rows[row], column)
        return self._entries[row, column]

    def _entry(self, row: Row, column: int) -> GridEntry:
        case, check = self._state.case, self._check(row, column)
        if column == LABEL or case is None:
            name = (
                written_call(row.call, case.entry)
                if case and self.labels_are_calls and row.call
                else row.label
            )
            doubt = " (unconfirmed)" if self._is_unconfirmed(row) else ""
            return GridEntry("" if row.variants else "+", MarkedText(name[:200].replace("\n", " ") + doubt))
        if column == INPUT:
            return GridEntry("", MarkedText(written_call(row.call) if row.call else ""))
        if column == EXPECTED:
            return GridEntry("", marked_expected(row.expected, row.checks.values(), case.comparison))
        if check is None:
            return GridEntry("…" if self._state.running else SYMBOLS[Outcome.NOT_RUN], MarkedText(""))
        if check.outcome in (Outcome.PASSED, Outcome.FAILED):
            value = marked_answer(check, case.comparison)
        elif check.fault and check.outcome is Outcome.ERROR:
            value = MarkedText(check.fault.message.partition(":")[0])
        else:
            value = MarkedText(check.outcome.replace("_", " "))
        symbol = SYMBOLS[check.outcome] + (DIFFERS if check.differs_from else "")
        return GridEntry(symbol, value, check.outcome is Outcome.PASSED)

    def _is_unconfirmed(self, row: Row) -> bool:
        """Whether only a suggested repair vouches for its expected value."""
        if not (self._unconfirmed and row.call):
            return False
        return (row.label, row.call.key, identity(row.expected)) in self._unconfirmed

    def _check(self, row: Row, column: int) -> Check | None:
        stage = self.stage_at(column)
        return row.checks.get(stage) if stage else None

    def _colours(self, row: Row, column: int) -> tuple[str, str]:
        colours, check = self._theme.colours, self._check(row, column)
        if column < len(LEADING):
            return "" if row.variants else colours.local, ""
        if check is None:
            return colours.muted, ""
        if check.differs_from:
            return colours.of(check.outcome), colours.warn_ground
        quiet = check.outcome in (Outcome.PASSED, Outcome.NOT_RUN)
        return colours.of(check.outcome), "" if quiet else colours.ground_of(check.outcome)

    def _in_full(self, row: Row, column: int) -> str:
        comparison = self._state.case.comparison if self._state.case else STRICT
        is_test = self.labels_are_calls
        if column in (LABEL, INPUT):
            where = "Variants: " + ", ".join(map(str, row.variants)) if row.variants else "Added by you"
            given = written_call(row.call, limit=600) if row.call else "could not be captured"
            group = f"Group: {row.group}" if row.group and not is_test else ""
            where = row.group if is_test and row.variants else where
            return "\n".join(filter(None, (row.label[:300], where, group, f"Input: {given}")))
        if column == EXPECTED:
            return f"Expected {marked_expected(row.expected, row.checks.values(), comparison, 600).text}"
        check = self._check(row, column)
        if check is None:
            return "No result"
        answer = "" if check.fault else f": {marked_answer(check, comparison, 600).text}"
        lines = [check.outcome.replace("_", " ") + answer, explain_check(check, comparison)]
        if check.in_test:
            lines.append((check.in_test.failure or check.in_test.assertion)[:600])
        if recorded := check.differs_from:
            verdict = "passed" if recorded.passed else "failed"
            lines.append(f"{DIFFERS} The record says {show(recorded.actual)} ({verdict}).")
        return "\n".join(filter(None, lines))

    def _stage_title(self, stage: Stage) -> str:
        case = self._state.case
        assert case
        passed, ran = totals(self._state.rows, stage)
        faults = (run.fault.outcome for run in self._state.runs if run.stage is stage and run.fault)
        count = f"{passed}/{ran}" if ran else next(faults, "–")
        if case.lineup[stage].origin is Origin.CANDIDATE:
            # It passes all of the case's fixtures, so a count would say nothing.
            return "suggested\n(unproven)"
        return f"{case.stage_name(stage)}\n{count}"
