"""The stages' sources side by side, with the harness folded away, and the contract beside them."""

from itertools import groupby

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from fmgui.compare.sources import SourceLine
from fmgui.model.case import Stage
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.sources import SourceController
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.panels.base import Panel
from fmgui.ui.text import label
from fmgui.ui.widgets.code_table import CodeLine, CodeRow, CodeTable, Fold
from fmgui.ui.widgets.document import Document
from fmgui.ui.widgets.layouts import button, split, stack, tools

_IN_SIGHT = 6  # rows: changes this close together need no buttons to step through them


class CodePanel(Panel):
    """Shows the aligned sources, and steps through their changes."""

    def __init__(
        self, context: Context, sources: SourceController, tracing: TraceController, candidates: QWidget
    ) -> None:
        super().__init__(context)
        self._sources, self._tracing = sources, tracing
        self._aligned = sources.aligned
        self._opened: set[int] = set()  # aligned rows that the user has unfolded
        self._shown: list[list[int]] = []  # for each row of the table, the aligned rows that it stands for
        self._change = 0
        self._faults: dict[Stage, int] = {}
        self._wanted: tuple[Stage, int] | None = None  # a line to show once its stage is there
        self.table = CodeTable(context.theme, "Source of each stage")
        self.chooser = button("Compare ▾", self._list_choices, "Show two of the stages (Ctrl+G)")
        self._choices = QMenu(self)
        self._choices.aboutToShow.connect(self._list_choices)
        self.chooser.setMenu(self._choices)
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.position = label(role="muted")
        previous = button("↑", self.previous_change, "Previous change (Ctrl+[)")
        following = button("↓", self.next_change, "Next change (Ctrl+])")
        self._steppers = previous, following
        self.tools.setLayout(tools(candidates, self.position, previous, following, self.chooser))
        self.contract = Document(context.theme, "Contract")
        halves = split(Qt.Orientation.Horizontal, self.table, self.contract)
        halves.setSizes([7800, 2200])
        self.setLayout(stack(halves))
        self.setFocusProxy(self.table)
        self._choices.triggered.connect(lambda action: sources.choose(action.data()))
        self.table.fold_opened.connect(self._open_fold)
        self.table.selectionModel().currentChanged.connect(self._note_cursor)
        sources.changed.connect(self._show_sources)
        self.state.row_changed.connect(self._mark_faults)
        for signal in (tracing.explanation_changed, tracing.position_changed):
            signal.connect(self._light)
        for signal in (self.state.case_changed, context.theme.changed):
            signal.connect(self._show_contract)
        self.state.line_picked.connect(self.show_line)

    def commands(self) -> list[Command]:
        def has_changes() -> bool:
            return bool(self._aligned.changes)

        return [
            Command("Go", "Next change", self.next_change, "Ctrl+]; F7", has_changes, section=7),
            Command(
                "Go", "Previous change", self.previous_change, "Ctrl+[; Shift+F7", has_changes, section=7
            ),
            Command(
                "View",
                "Compare other stages",
                self._next_choice,
                "Ctrl+G",
                lambda: len(self._sources.choices) > 1,
            ),
            Command("View", "Unfold the harness", self._toggle_folds, "", has_changes, self._unfolded),
            Command("View", "Contract beside the code", self._toggle_contract, checked=self._wants_contract),
        ]

    def next_change(self) -> None:
        self._go_to_change(self._change + 1)

    def previous_change(self) -> None:
        self._go_to_change(self._change - 1)

    def show_line(self, stage: Stage, number: int) -> None:
        self.come_forward()
        if (index := self._aligned.row_of(stage, number)) is not None:
            self._opened.add(index)
            self._fill()
            self._go_to(index, self._aligned.stages.index(stage))
        elif stage not in self._aligned.stages and self.state.case and stage in self.state.case.runnable:
            self._wanted = stage, number
            self._sources.choose(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._centre_on_change()
        self._light()

    def _wants_contract(self) -> bool:
        return bool(self.context.settings.value("window/contract", True, type=bool))

    def _toggle_contract(self) -> None:
        self.context.settings.setValue("window/contract", not self._wants_contract())
        self._show_contract()

    def _show_contract(self) -> None:
        contract = self.state.case.contract if self.state.case else ""
        self.contract.clear()
        self.contract.section("Contract", contract)
        self.contract.setVisible(bool(contract) and self._wants_contract())

    def _light(self) -> None:
        """Boxes the code at which the stages diverge, or that the trace is at, and scrolls to it."""
        found = (self._aligned.row_of(stage, site.line) for stage, site in self._tracing.highlights.items())
        rows = [index for index in found if index is not None]
        if any([index] not in self._shown for index in rows):
            self._opened.update(rows)
            self._fill()
        self.table.restyle(self._code_row)
        if rows:
            self.table.centre_on(self._shown.index([rows[0]]))

    def _list_choices(self) -> None:
        self._choices.clear()
        if not (case := self.state.case):
            return
        for index, stages in enumerate(self._sources.choices):
            action = self._choices.addAction(
                " and ".join(map(case.stage_name, stages)) if index else "All stages"
            )
            action.setData(index)
            action.setCheckable(True)
            action.setChecked(index == self._sources.chosen)

    def _next_choice(self) -> None:
        self.come_forward()
        self._sources.choose((self._sources.chosen + 1) % len(self._sources.choices))

    def _show_sources(self) -> None:
        aligned = self._sources.aligned
        self.chooser.setVisible(len(self._sources.choices) > 1)
        is_spread = bool(aligned.changes) and aligned.changes[-1] - aligned.changes[0] > _IN_SIGHT
        for widget in self._steppers:
            widget.setVisible(is_spread)
        self.position.setVisible(is_spread or not aligned.changes)
        self._aligned, self._opened = aligned, set()
        self._fill()
        # The line that a neighbour edits matters more than lines which a rewritten stage adds above it.
        edited = (n for n, at in enumerate(aligned.changes) if (line := aligned.rows[at][0]) and line.changed)
        self._change = next(edited, 0)
        self._centre_on_change()
        self._light()
        wanted, self._wanted = self._wanted, None
        if wanted and aligned.rows:
            self.show_line(*wanted)
        self.commands_changed.emit()

    def _fill(self) -> None:
        aligned = self._aligned
        visible = aligned.essential | self._opened
        self._shown = []
        for is_open, group in groupby(range(len(aligned.rows)), visible.__contains__):
            indexes = list(group)
            self._shown += [[index] for index in indexes] if is_open or len(indexes) == 1 else [indexes]
        self.table.show_code(aligned.titles, len(self._shown), self._code_row, aligned.last_line)

    def _code_row(self, number: int) -> CodeRow:
        indexes = self._shown[number]
        if len(indexes) > 1:
            what = (
                "unchanged lines" if self._aligned.not_harness.intersection(indexes) else "lines of harness"
            )
            return Fold(f"▸ {len(indexes)} {what}")
        row = zip(self._aligned.stages, self._aligned.rows[indexes[0]], strict=True)
        return [self._code_line(stage, line) if line else None for stage, line in row]

    def _code_line(self, stage: Stage, line: SourceLine) -> CodeLine:
        if self._faults.get(stage) == line.number:
            tone, sign = "warn", "!"
        elif not line.changed:
            tone, sign = "", ""
        elif stage is self._aligned.stages[0]:
            tone, sign = "bad", "−"
        else:
            tone, sign = "warn" if stage is Stage.ATTEMPT else "good", "+"
        site, lit = self._tracing.highlights.get(stage), None
        if site and site.line == line.number:
            lit = site.start[1], site.end[1] if site.end[0] == line.number else len(line.text)
            lit = (0, 0) if stage is self._tracing.lacking else lit
        return CodeLine(line.number, line.text, tone, sign, line.spans, lit=lit)

    def _mark_faults(self) -> None:
        checks = self.state.row.checks if self.state.row else {}
        faults = {stage: it.fault.line for stage, it in checks.items() if it.fault and it.fault.line}
        if faults != self._faults:
            self._faults = faults
            self.table.restyle(self._code_row)

    def _go_to_change(self, number: int) -> None:
        if changes := self._aligned.changes:
            self.come_forward()
            self._change = number % len(changes)
            self._centre_on_change()
            self._go_to(changes[self._change], max(0, self.table.currentIndex().column()))

    def _centre_on_change(self) -> None:
        if changes := self._aligned.changes:
            self.position.setText(f"Change {self._change + 1} of {len(changes)}")
            self.table.centre_on(self._shown.index([changes[self._change]]))
        else:
            self.position.setText("No differences" if len(self._aligned.stages) > 1 else "")

    def _go_to(self, index: int, column: int) -> None:
        row = self._shown.index([index])
        self.table.setCurrentIndex(self.table.code.index(row, column))
        self.table.centre_on(row)

    def _open_fold(self, row: int) -> None:
        first = self._shown[row][0]
        self._opened.update(self._shown[row])
        self._fill()
        self._go_to(first, 0)

    def _unfolded(self) -> bool:
        return len(self._opened) == len(self._aligned.rows) > 0

    def _toggle_folds(self) -> None:
        self._opened = set() if self._unfolded() else set(range(len(self._aligned.rows)))
        self._fill()
        self._centre_on_change()

    def _note_cursor(self, index: QModelIndex) -> None:
        cell = self.table.code.cell(index)
        if isinstance(cell, CodeLine):
            self.state.code_cursor = self._aligned.stages[index.column()], cell.number
            self.commands_changed.emit()
