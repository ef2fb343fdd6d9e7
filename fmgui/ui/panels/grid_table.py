"""The table of fixtures by stages: what its cells say, and how they are fitted and painted."""

from enum import IntEnum, auto
from itertools import islice
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QTableView,
)

from fmgui.compare.contrast import STRICT, MarkedText
from fmgui.compare.grid import Row, totals
from fmgui.compare.values import explain_check, marked_answer, marked_expected, written_call
from fmgui.model.case import UNPROVEN, Origin, Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Check, Outcome
from fmgui.model.values import show
from fmgui.ui.state import State
from fmgui.ui.text import SYMBOLS, as_markup
from fmgui.ui.theme import GAP, TIGHT, Theme
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.marked_text import paint_marked

Role = Qt.ItemDataRole

LEADING = ("Fixture", "Input", "Expected")
LABEL, INPUT, EXPECTED = range(len(LEADING))
DIFFERS = "≠"
_ROWS_MEASURED = 60
_MOST_KEYS = 8
_MARGIN = 6
_ENOUGH, _ENOUGH_LABEL, _LEAST_ANSWER = 110, 190, 100  # pixels
_DISTINCT = 0.7  # of the inputs must still differ once cut, or their column is left out
_SHORT_ANSWER = 5  # characters, which fit under a stage's name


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

    def __init__(self, state: State, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._theme = theme
        self.rows: list[Row] = []
        self.stages: list[Stage] = []
        self._titles: list[str] = []
        self._keys: tuple[str, ...] = ()
        self._entries: dict[tuple[int, int], GridEntry] = {}

    def show_rows(self, rows: list[Row]) -> None:
        lineup = self._state.case.lineup if self._state.case else {}
        self.beginResetModel()
        self.rows, self._entries = rows, {}
        self.stages = [stage for stage, source in lineup.items() if source.present]
        self._keys = _shared_keys(rows)
        self._titles = [*LEADING, *map(self._stage_title, self.stages)]
        if self._keys:
            self._titles[INPUT] += "\n" + ", ".join(self._keys)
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
        if role == Role.ToolTipRole and section == INPUT and self._keys:
            return as_markup(f"The values of the dict that each fixture passes: {', '.join(self._keys)}")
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
            hint = "\nClick to see why." if self.is_cross(index) else ""
            return as_markup(words + hint) if role == Role.ToolTipRole else words
        if role in (Role.ForegroundRole, Role.BackgroundRole):
            ink, ground = self._colours(self.rows[index.row()], index.column())
            colour = ink if role == Role.ForegroundRole else ground
            return QColor(colour) if colour else None
        return None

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
            return GridEntry("" if row.variants else "+", MarkedText(row.label[:200].replace("\n", " ")))
        if column == INPUT:
            call = Call(tuple(row.call.args[0].values())) if row.call and self._keys else row.call
            return GridEntry("", MarkedText(written_call(call) if call else ""))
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
        if column in (LABEL, INPUT):
            where = "Variants: " + ", ".join(map(str, row.variants)) if row.variants else "Added by you"
            given = written_call(row.call, limit=600) if row.call else "could not be captured"
            group = f"Group: {row.group}" if row.group else ""
            return "\n".join(filter(None, (row.label[:300], where, group, f"Input: {given}")))
        if column == EXPECTED:
            return f"Expected {marked_expected(row.expected, row.checks.values(), comparison, 600).text}"
        check = self._check(row, column)
        if check is None:
            return "No result"
        answer = "" if check.fault else f": {marked_answer(check, comparison, 600).text}"
        lines = [check.outcome.replace("_", " ") + answer, explain_check(check, comparison)]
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
            count = "unproven"
        return f"{case.stage_name(stage)}\n{count}"


def _shared_keys(rows: list[Row]) -> tuple[str, ...]:
    """Where every input is one dict with the same keys, the heading names them, and the cells need not."""
    calls = [row.call for row in rows if row.call]
    if len(calls) < 2 or any(call.kwargs or list(map(type, call.args)) != [dict] for call in calls):
        return ()
    keys, *others = {tuple(islice(call.args[0], _MOST_KEYS + 1)) for call in calls}
    are_names = all(type(key) is str and key.isidentifier() for key in keys)
    return keys if are_names and not others and len(keys) <= _MOST_KEYS else ()


class _Detail(IntEnum):
    """How much of the answers the grid has room for. The summary has the selected row's in any case."""

    ALL = auto()
    WRONG = auto()  # a right answer is only its tick
    SHORT = auto()  # so is a long wrong one only its cross, and the expected value is left out


class GridTable(QTableView):
    """The grid, which always fits its width."""

    def __init__(self, model: GridModel) -> None:
        super().__init__()
        self.grid = model
        self._detail = _Detail.ALL
        self._measured: dict[_Detail, list[int]] = {}  # the width that each column wants
        model.modelReset.connect(self._measured.clear)
        self.setAccessibleName("Results of each stage on each fixture")
        self.setModel(model)
        self.setItemDelegate(_EntryPainter(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + GAP)
        header = _ElidingHeader(Qt.Orientation.Horizontal, self)
        self.setHorizontalHeader(header)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        self.setMouseTracking(True)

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

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def fit_columns(self) -> None:
        """Short of room, right answers are left out first, then long ones, and then inputs are cut."""
        if not self.grid.stages:
            return
        widths = self._fitted_widths(with_input=True)
        if widths[INPUT] < min(self._widths()[INPUT], _ENOUGH) or not self._tells_inputs_apart(widths[INPUT]):
            widths = self._fitted_widths(with_input=False)
        growing = [column for column, width in enumerate(widths) if width]
        if not widths[INPUT] and self._detail is _Detail.SHORT:
            growing = self._with_cut_answers(widths) or growing
        spare = (self.viewport().width() - sum(widths)) // max(1, len(growing))
        for column, width in enumerate(widths):
            self.setColumnHidden(column, not width)
            self.setColumnWidth(column, width + (spare if column in growing else 0))
        self.viewport().update()

    def _with_cut_answers(self, widths: list[int]) -> list[int]:
        """The columns that can show their wrong answers, cut around the difference, in the spare room."""
        self._detail = _Detail.WRONG
        cut = [column for column, width in enumerate(self._widths()) if 0 < widths[column] < width]
        if self.viewport().width() - sum(widths) + sum(widths[it] for it in cut) >= _LEAST_ANSWER * len(cut):
            return cut
        self._detail = _Detail.SHORT
        return []

    def _tells_inputs_apart(self, width: int) -> bool:
        """Inputs that are cut to the start that they share, as lists of dicts are, only take up room."""
        whole = {self.grid.entry(row, INPUT).text for row in range(len(self.grid.rows))[:_ROWS_MEASURED]}
        cut = {
            self.fontMetrics().elidedText(it, Qt.TextElideMode.ElideRight, width - GAP - TIGHT)
            for it in whole
        }
        return len(cut) >= _DISTINCT * len(whole)

    def _fitted_widths(self, *, with_input: bool) -> list[int]:
        room = self.viewport().width()
        for detail in _Detail:
            self._detail = detail
            wanted = self._widths()
            wanted[INPUT] *= with_input
            # An input or label that is cut still tells something.
            leading = min(wanted[LABEL], _ENOUGH_LABEL) + min(wanted[INPUT], _ENOUGH)
            if leading + sum(wanted[EXPECTED:]) <= room:
                break
        # The input takes what the others leave, but the label gets up to two thirds.
        left = room - sum(wanted[EXPECTED:])
        wanted[LABEL] = min(wanted[LABEL], max(left - wanted[INPUT], left * 2 // 3))
        wanted[INPUT] = min(wanted[INPUT], left - wanted[LABEL])
        return wanted

    def shown_entry(self, row: int, column: int) -> GridEntry:
        entry = self.grid.entry(row, column)
        dropped = self._detail > _Detail.ALL and entry.passed
        dropped |= (
            self._detail is _Detail.SHORT and column > EXPECTED and len(entry.value.text) > _SHORT_ANSWER
        )
        return entry._replace(value=MarkedText("")) if dropped else entry

    def _widths(self) -> list[int]:
        if self._detail not in self._measured:
            self._measured[self._detail] = self._measure()
        return self._measured[self._detail].copy()

    def _measure(self) -> list[int]:
        model, metrics = self.grid, self.fontMetrics()
        widths = []
        for column in range(model.columnCount()):
            texts = model.headerData(column, Qt.Orientation.Horizontal).split("\n")
            texts += {self.shown_entry(row, column).text for row in range(len(model.rows))[:_ROWS_MEASURED]}
            widths.append(max(map(metrics.horizontalAdvance, texts)) + GAP + TIGHT + 1)
        if self._detail is _Detail.SHORT:
            widths[EXPECTED] = 0
        return widths


class _ElidingHeader(QHeaderView):
    """Qt would clip a heading, or elide its two lines as one."""

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        elided, room = self.fontMetrics().elidedText, self.sectionSize(section) - GAP - TIGHT
        option.text = "\n".join(
            elided(it, Qt.TextElideMode.ElideRight, room) for it in option.text.split("\n")
        )


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, table: GridTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """All by hand, as the style would ask the model seven questions for each cell."""
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        elif ground := index.data(Role.BackgroundRole):
            painter.fillRect(option.rect, ground)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), option.palette.accent())
        entry = self._table.shown_entry(index.row(), index.column())
        ink = index.data(Role.ForegroundRole) or option.palette.text().color()
        rect = QRectF(option.rect.adjusted(_MARGIN, 0, -TIGHT, 0))
        painter.setFont(option.font)
        if entry.symbol:
            paint_marked(painter, rect, MarkedText(entry.symbol), ink)
            rect.setLeft(rect.left() + option.fontMetrics.horizontalAdvance(f"{entry.symbol} "))
        value = entry.value
        if index.column() == LABEL:  # labels often start alike
            width = int(rect.width()) - 1
            value = MarkedText(option.fontMetrics.elidedText(value.text, Qt.TextElideMode.ElideMiddle, width))
        paint_marked(painter, rect, value, ink)
