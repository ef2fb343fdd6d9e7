"""The grid, with the choice of variant and of which fixtures to list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from fmgui.compare.grid import Row
from fmgui.ui.actions import FIXTURE_MENU, Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.notes import NoteController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.thumbnails import Thumbnails
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.grid.model import EXPECTED, LEADING, GridModel
from fmgui.ui.panels.grid.table import GridTable
from fmgui.ui.text import label
from fmgui.ui.theme import WIDE
from fmgui.ui.widgets.layouts import bar, stack

FILTERS: dict[str, Callable[[Row], bool]] = {
    "All fixtures": lambda row: True,
    "Failing": lambda row: bool(row.missed_by),
    "Stages disagree": lambda row: row.disputed,
}
_FEW = 12  # fixtures, which need no filter on the screen
_NOTICE_HEIGHT = 200


class GridPanel(Panel):
    """Lists the fixtures, and selects the one that all other panels show. The header holds `variants`."""

    rows_changed = Signal()  # and so perhaps `wanted_height`

    def __init__(self, context: Context, proposals: ProposalController, notes: NoteController) -> None:
        super().__init__(context)
        self._proposals = proposals
        self._following = False
        self.model = GridModel(self.state, context.theme, proposals, notes, self)
        self.variants = QComboBox()
        self.variants.setAccessibleName("Variant")
        self.variants.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.variants.hide()
        self.filter = QComboBox()
        self.filter.setAccessibleName("Fixtures to show")
        self.filter.addItems(list(FILTERS))
        self.table = GridTable(self.model, Thumbnails(context, self), context.theme)
        self.notice = label(role="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setMargin(WIDE)
        self._filter_row = QWidget()
        self._filter_row.setLayout(bar(self.filter, None))
        layout = stack(self._filter_row, self.table, self.notice, grow=self.table)
        layout.setStretchFactor(self.notice, 1)
        self.setLayout(layout)
        self.focus_target = self.table
        self.variants.activated.connect(self._choose_variant)
        self.filter.currentIndexChanged.connect(self._filter_changed)
        self.table.selectionModel().currentChanged.connect(self._choose_cell)
        self.table.clicked.connect(self._choose_cell)
        self.table.activated.connect(self._show_fault)
        self.table.note_clicked.connect(notes.open_row)
        notes.changed.connect(self.table.viewport().update)
        self.state.case_changed.connect(self._offer_variants)
        self.state.results_changed.connect(self._fill)
        self.state.row_changed.connect(self._follow_row)
        self._fill()

    def commands(self) -> list[Command]:
        def has_rows() -> bool:
            return bool(self.model.rows)

        go = partial(Command, "Go", enabled=has_rows, section=3)
        return [
            go("Previous fixture", partial(self._move_by, -1), "Ctrl+Up"),
            go("Next fixture", partial(self._move_by, 1), "Ctrl+Down"),
            Command(
                FIXTURE_MENU, "Remove this added fixture", self._remove, enabled=self._is_added, section=8
            ),
        ]

    @property
    def wanted_height(self) -> int:
        """What shows all the rows without scrolling."""
        if not self.model.rows:
            return _NOTICE_HEIGHT
        above = self._filter_row.sizeHint().height() if self._filter_row.isVisibleTo(self) else 0
        return (
            above + self.table.horizontalHeader().sizeHint().height() + self.table.verticalHeader().length()
        )

    def _is_added(self) -> bool:
        return self._proposals.selected is not None

    def _remove(self) -> None:
        if fixture := self._proposals.selected:
            self._proposals.remove([fixture])

    def _move_by(self, step: int) -> None:
        rows = self.model.rows
        # With no row selected, forward starts at the first and backward at the last.
        start = self._selected_index() if step > 0 else max(self._selected_index(), 0)
        self.state.select(rows[(start + step) % len(rows)].key)

    def _offer_variants(self) -> None:
        self.variants.clear()
        case = self.state.case
        for variant in case.variants if case else ():
            self.variants.addItem(f"Variant {variant}", variant)
        if self.variants.count() > 1:
            self.variants.addItem("All variants", None)
        self.variants.setVisible(self.variants.count() > 1)

    def _choose_variant(self, index: int) -> None:
        self.state.set_variant(self.variants.itemData(index))

    def _filter_changed(self) -> None:
        self._fill()
        if self.model.rows and self._selected_index() < 0:
            self.state.select(self.model.rows[0].key)

    def _fill(self) -> None:
        state = self.state
        rows = list(filter(FILTERS[self.filter.currentText()], state.rows))
        scrolled = self.table.verticalScrollBar().value()
        self.model.show_rows(rows)
        self._filter_row.setVisible(len(state.rows) > _FEW or self.filter.currentIndex() > 0)
        self.table.setVisible(bool(rows))
        self.notice.setVisible(not rows)
        self.notice.setText("" if rows else self._why_empty())
        last = self.variants.count() - 1
        self.variants.setCurrentIndex(
            last if state.variant is None else self.variants.findData(state.variant)
        )
        self.table.fit()
        self.rows_changed.emit()
        self.table.verticalScrollBar().setValue(scrolled)
        self._follow_row()

    def _why_empty(self) -> str:
        state = self.state
        if state.case is None:
            return ""
        if state.rows:
            return f"No fixture matches “{self.filter.currentText()}”. Choose “All fixtures” to see the rest."
        if state.running:
            return "Running the stages…"
        if not state.runs:
            return "This case has not been run." if state.case.runnable else "This case has no source to run."
        faults = {state.case.stage_name(run.stage): run.fault.message for run in state.runs if run.fault}
        causes = "".join(f"\n{name}: {message[:200]}" for name, message in faults.items())
        return f"No stage reported a check. Run ▸ Show the output has the details.\n{causes}"

    def _selected_index(self) -> int:
        key = self.state.row and self.state.row.key
        return next((index for index, row in enumerate(self.model.rows) if row.key == key), -1)

    def _choose_cell(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            self.state.pick_stage(self.model.stage_at(index.column()))
            self.state.select(self.model.rows[index.row()].key)

    def _follow_row(self) -> None:
        self._following = True
        if (selected := self._selected_index()) < 0:
            self.table.clearSelection()
        else:
            column, picked = self.table.currentIndex().column(), self.state.picked_stage
            if column < 0 or self.table.isColumnHidden(column):
                column = EXPECTED
            if picked and picked in self.model.stages:
                column = len(LEADING) + self.model.stages.index(picked)
            index = self.model.index(selected, column)
            flag = QItemSelectionModel.SelectionFlag
            self.table.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
            # Not for a click, or a row at the edge would move from under the pointer.
            if QApplication.mouseButtons() == Qt.MouseButton.NoButton or not self.table.underMouse():
                self.table.scrollTo(index)
        self._following = False

    def _show_fault(self, index: QModelIndex) -> None:
        stages = self.model.stages[max(0, index.column() - len(LEADING)) :]
        for stage in stages:
            check = self.model.rows[index.row()].checks.get(stage)
            if check and check.fault and check.fault.line:
                self.state.pick_line(stage, check.fault.line)
                return
