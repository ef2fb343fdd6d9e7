"""The grid's cells."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from fmgui.compare.grid import Row, totals
from fmgui.compare.values import differences, explain_check
from fmgui.model.case import Origin, Stage
from fmgui.model.run import Check, Outcome
from fmgui.model.values import Value, show
from fmgui.ui.state import State
from fmgui.ui.text import SYMBOLS, as_markup
from fmgui.ui.theme import Theme
from fmgui.ui.widgets.index import Index

Role = Qt.ItemDataRole

LEADING = ("Fixture", "Expected")
DIFFERS = "≠"
_SHORT = 20


def brief(value: Value) -> str:
    plain_word = isinstance(value, str) and value.isidentifier() and value not in ("None", "True", "False")
    return value[:80] if plain_word else _compact(value)


def _compact(value: Value) -> str:
    text = show(value, 80)
    return text if "'" in text or '"' in text else text.replace(", ", ",")


class GridModel(QAbstractTableModel):
    def __init__(self, state: State, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._theme = theme
        self.rows: list[Row] = []
        self.stages: list[Stage] = []
        self._titles: list[str] = []

    def show_rows(self, rows: list[Row]) -> None:
        case = self._state.case
        self.beginResetModel()
        self.rows = rows
        self.stages = (
            [s for s, source in case.lineup.items() if source.origin is not Origin.ABSENT] if case else []
        )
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
        if role == Role.ForegroundRole and self._state.case and section >= len(LEADING):
            source = self._state.case.lineup.get(self.stages[section - len(LEADING)])
            return QColor(self._theme.colours.local) if source and source.origin is Origin.LOCAL else None
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.text(self.rows[index.row()], index.column())
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            words = self._in_full(self.rows[index.row()], index.column())
            return as_markup(words) if role == Role.ToolTipRole else words
        if role in (Role.ForegroundRole, Role.BackgroundRole):
            ink, ground = self._colours(self.rows[index.row()], index.column())
            colour = ink if role == Role.ForegroundRole else ground
            return QColor(colour) if colour else None
        return None

    def text(self, row: Row, column: int) -> str:
        if column == 0:
            return (row.label if row.variants else f"+ {row.label}")[:200].replace("\n", " ")
        if column == 1:
            return brief(row.expected)
        stage = self.stages[column - len(LEADING)]
        check = row.checks.get(stage)
        if check is None:
            case = self._state.case
            return (
                "…" if self._state.running and case and stage in case.runnable else SYMBOLS[Outcome.NOT_RUN]
            )
        return f"{SYMBOLS[check.outcome]}{DIFFERS if check.differs_from else ''} {self._answer(check)}"

    def terse_text(self, row: Row, column: int) -> str:
        """Without a right answer, which only repeats the expected value."""
        check, text = self._check(row, column), self.text(row, column)
        return text.partition(" ")[0] if check and check.outcome is Outcome.PASSED else text

    def _answer(self, check: Check) -> str:
        if check.outcome not in (Outcome.PASSED, Outcome.FAILED):
            raised = check.fault and check.outcome is Outcome.ERROR
            return (
                check.fault.message.partition(":")[0]
                if raised and check.fault
                else check.outcome.replace("_", " ")
            )
        text = brief(check.actual)
        if check.outcome is Outcome.FAILED and len(text) > _SHORT:
            # The wrong element would be cut off, so it is named instead.
            found = differences(check.actual, check.expected)
            if found and found[0].path:
                return found[0].message
        return text

    def wrong_elements(self, index: Index) -> list[tuple[int, int]]:
        """Where in the cell's text the wrong elements of a short list are."""
        row = self.rows[index.row()]
        check = self._check(row, index.column())
        if not (check and check.outcome is Outcome.FAILED and isinstance(check.actual, list | tuple)):
            return []
        text, whole = self.text(row, index.column()), brief(check.actual)
        if len(whole) > _SHORT:
            return []
        wrong = {found.path[0] for found in differences(check.actual, check.expected) if found.path}
        start, spans = len(text) - len(whole) + 1, []
        for place, element in enumerate(check.actual):
            end = start + len(_compact(element))
            spans += [(start, end)] if place in wrong else []
            start = end + 1
        return spans

    def _check(self, row: Row, column: int) -> Check | None:
        return row.checks.get(self.stages[column - len(LEADING)]) if column >= len(LEADING) else None

    def _colours(self, row: Row, column: int) -> tuple[str, str]:
        colours, check = self._theme.colours, self._check(row, column)
        if column < len(LEADING):
            return "" if row.variants else colours.local, ""
        if check is None:
            return colours.muted, ""
        grounds = {Outcome.PASSED: "", Outcome.NOT_RUN: "", Outcome.FAILED: colours.bad_ground}
        ground = (
            colours.warn_ground if check.differs_from else grounds.get(check.outcome, colours.warn_ground)
        )
        return colours.of(check.outcome), ground

    def _in_full(self, row: Row, column: int) -> str:
        if column == 0:
            where = "Variants: " + ", ".join(map(str, row.variants)) if row.variants else "Added by you"
            given = show(row.call.args, 300) if row.call else "could not be captured"
            named = show(row.call.kwargs, 200) if row.call and row.call.kwargs else ""
            group = f"Group: {row.group}" if row.group else ""
            return "\n".join(filter(None, (row.label[:300], where, group, f"Input: {given} {named}")))
        if column == 1:
            return f"Expected {show(row.expected, 600)}"
        check = self._check(row, column)
        if check is None:
            return "No result"
        lines = [check.outcome.replace("_", " ") + ("" if check.fault else f": {show(check.actual, 600)}")]
        lines.append(explain_check(check))
        if recorded := check.differs_from:
            verdict = "passed" if recorded.passed else "failed"
            lines.append(f"{DIFFERS} The record says {show(recorded.actual)} ({verdict}).")
        return "\n".join(filter(None, lines))

    def _stage_title(self, stage: Stage) -> str:
        case = self._state.case
        assert case
        passed, ran = totals(self._state.rows, stage)
        faults = (run.fault.outcome for run in self._state.runs if run.stage is stage and run.fault)
        count = f"{passed}/{ran}" if ran else "withheld" if stage not in case.runnable else next(faults, "–")
        return f"{case.stage_name(stage)}\n{count}"
