"""The Code tab: the stages' sources in one column or side by side, with the harness folded away."""

from collections.abc import Iterable
from itertools import groupby

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from fmgui.model.case import Stage
from fmgui.ui.actions import LINE_MENU, Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.notes import NoteController, NoteMark
from fmgui.ui.controllers.sources import Arrangement, Cell, SourceController
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.panels.base import Panel
from fmgui.ui.widgets.code_table import CodeLine, CodeRow, CodeTable, Fold
from fmgui.ui.widgets.layouts import button, stack, tools

_IN_SIGHT = 6  # rows: changes this close together need no button to step through them


class CodePanel(Panel):
    """Shows the aligned sources, and steps through their changes."""

    def __init__(
        self,
        context: Context,
        sources: SourceController,
        tracing: TraceController,
        notes: NoteController,
        candidates: QWidget,
    ) -> None:
        super().__init__(context)
        self._sources, self._tracing, self._notes = sources, tracing, notes
        self._marks: dict[tuple[Stage, int], NoteMark] = {}
        self._aligned = sources.aligned
        self._opened: set[int] = set()  # aligned rows that the user has unfolded
        self._shown: list[list[int]] = []  # for each row of the table, the aligned rows that it stands for
        self._change = 0
        self._faults: dict[Stage, int] = {}
        self._numbered: Stage | None = None  # whose number a line has where several stages share it
        self._wanted: tuple[Stage, int] | None = None  # a line to show once its stage is there
        self.table = CodeTable(context.theme, "Source of each stage")
        self.chooser = button("Compare ▾", self._list_choices, "Show the stages side by side")
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self._list_choices)
        self.chooser.setMenu(self.choices)
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.next_change = button("Next change", self._go_to_next_change, "Go to the next change")
        self.tools.setLayout(tools(candidates, self.next_change, self.chooser))
        self.setLayout(stack(self.table))
        self.focus_target = self.table
        self.choices.triggered.connect(lambda action: sources.choose(action.data()))
        self.table.fold_opened.connect(self._open_fold)
        self.table.selectionModel().currentChanged.connect(self._note_cursor)
        self.table.pressed.connect(self._note_cursor)
        sources.changed.connect(self._show_sources)
        self.state.row_changed.connect(self._mark_faults)
        for signal in (tracing.explanation_changed, tracing.position_changed):
            signal.connect(self._light)
        notes.changed.connect(self._mark_notes)
        self.table.note_clicked.connect(self._open_note)
        self.state.line_picked.connect(self.show_line)

    def commands(self) -> list[Command]:
        return [Command(LINE_MENU, "Copy", self.table.copy, enabled=self._is_on_a_line, section=9)]

    def show_line(self, stage: Stage, number: int) -> None:
        self.come_forward()
        if place := self._aligned.place_of(stage, number):
            self._numbered = stage
            self._opened.add(place[0])
            self._fill()
            self._go_to(*place)
        elif stage not in self._aligned.stages and self.state.case and stage in self.state.case.runnable:
            self._wanted = stage, number
            self._sources.choose(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._centre_on_change()
        self._light()

    def _is_on_a_line(self) -> bool:
        return self.state.code_cursor is not None

    def _light(self) -> None:
        """Boxes the code at which the stages first differ, or that the trace is at, and scrolls to it."""
        highlights = self._tracing.highlights
        self._numbered = next(iter(highlights), None)
        lines = [(stage, site.line) for stage, site in highlights.items()] or self._first_line_run()
        if rows := self._show_marks(lines):
            self.table.centre_on(self._shown.index([rows[0]]))

    def _first_line_run(self) -> list[tuple[Stage, int]]:
        """Where no change says where to look: the function that the selected fixture calls."""
        explanation = self._tracing.explanation
        traces = explanation.traces.items() if explanation and not self._aligned.changes else ()
        return [(stage, trace.steps[0].site.line) for stage, trace in traces if trace.steps]

    def _mark_notes(self) -> None:
        on_lines = ((stage, self._notes.on_lines(stage)) for stage in self._aligned.stages)
        self._marks = {(stage, number): mark for stage, marks in on_lines for number, mark in marks.items()}
        self._show_marks(self._marks)

    def _show_marks(self, lines: Iterable[tuple[Stage, int]]) -> list[int]:
        """Paints the marks anew, with `lines` unfolded. Returns their aligned rows."""
        places = (self._aligned.place_of(*line) for line in lines)
        rows = [place[0] for place in places if place]
        if any([index] not in self._shown for index in rows):
            self._opened.update(rows)
            self._fill()
        self.table.restyle(self._code_row)
        return rows

    def _open_note(self) -> None:
        self._notes.open_line(*self._noted_lines(self._cell_at(self.table.currentIndex()))[0])

    def _noted_lines(self, cell: Cell) -> list[tuple[Stage, int]]:
        return [(stage, line.number) for stage, line in cell.items() if (stage, line.number) in self._marks]

    def _cell_at(self, index: QModelIndex) -> Cell:
        return self._aligned.rows[self._shown[index.row()][0]][index.column()]

    def _list_choices(self) -> None:
        self.choices.clear()
        for index, arrangement in enumerate(self._sources.choices):
            action = self.choices.addAction(self._choice_text(arrangement))
            action.setData(index)
            action.setCheckable(True)
            action.setChecked(index == self._sources.chosen)

    def _choice_text(self, arrangement: Arrangement) -> str:
        if self.state.case and arrangement.side_by_side and len(arrangement.stages) == 2:
            return " beside ".join(map(self.state.case.stage_name, arrangement.stages))
        return "All side by side" if arrangement.side_by_side else "All in one column"

    def _show_sources(self) -> None:
        aligned = self._sources.aligned
        self.chooser.setVisible(len(self._sources.choices) > 1)
        self.next_change.setVisible(
            bool(aligned.changes) and aligned.changes[-1] - aligned.changes[0] > _IN_SIGHT
        )
        self._aligned, self._opened = aligned, set()
        self._fill()
        self._mark_notes()
        self._change = self._faulty_change()
        self._centre_on_change()
        self._light()
        wanted, self._wanted = self._wanted, None
        if wanted and aligned.rows:
            self.show_line(*wanted)

    def _faulty_change(self) -> int:
        """The change in which the repair edits the first stage. It matters more than those above it."""
        aligned = self._aligned
        lines = (row[0].get(aligned.stages[0]) for row in aligned.rows)
        edited = next((index for index, line in enumerate(lines) if line and line.changed), 0)
        return max(sum(start <= edited for start in aligned.changes) - 1, 0)

    def _fill(self) -> None:
        aligned = self._aligned
        visible = aligned.essential | self._opened
        self._shown = []
        for is_open, group in groupby(range(len(aligned.rows)), visible.__contains__):
            indexes = list(group)
            self._shown += [[index] for index in indexes] if is_open or len(indexes) == 1 else [indexes]
        count, tags = len(self._shown), aligned.tags.values()
        self.table.show_code(aligned.titles, count, self._code_row, aligned.last_line, tags)

    def _code_row(self, number: int) -> CodeRow:
        indexes = self._shown[number]
        if len(indexes) > 1:
            is_code = self._aligned.not_harness.intersection(indexes)
            return Fold(f"▸ {len(indexes)} {'unchanged lines' if is_code else 'lines of harness'}")
        tag = self._aligned.tags.get(indexes[0], "")
        return [self._code_line(cell, tag) if cell else None for cell in self._aligned.rows[indexes[0]]]

    def _stage_of(self, cell: Cell) -> Stage:
        """Of the stages that share a line, the one that is being explained, or else the first."""
        return self._numbered if self._numbered and self._numbered in cell else next(iter(cell))

    def _code_line(self, cell: Cell, tag: str) -> CodeLine:
        line = next(iter(cell.values()))
        if any(self._faults.get(stage) == own.number for stage, own in cell.items()):
            tone, sign = "warn", "!"
        elif not line.changed:
            tone, sign = "", ""
        elif self._aligned.stages[0] in cell:
            tone, sign = "bad", "−"
        else:
            tone, sign = "warn" if list(cell) == [Stage.ATTEMPT] else "good", "+"
        number = cell[self._stage_of(cell)].number
        marks = [self._marks[noted] for noted in self._noted_lines(cell)]
        note, is_open = "\n".join(mark.tooltip for mark in marks), any(mark.is_open for mark in marks)
        lit = self._lit_part(cell)
        return CodeLine(
            number, line.text, tone, sign, line.spans, lit=lit, tag=tag, note=note, note_is_open=is_open
        )

    def _lit_part(self, cell: Cell) -> tuple[int, int] | None:
        for stage, site in self._tracing.highlights.items():
            if (line := cell.get(stage)) and line.number == site.line:
                end = site.end[1] if site.end[0] == line.number else len(line.text)
                return (0, 0) if stage is self._tracing.lacking else (site.start[1], end)
        return None

    def _mark_faults(self) -> None:
        checks = self.state.row.checks.items() if self.state.row else ()
        faults = {stage: check.fault.line for stage, check in checks if check.fault and check.fault.line}
        if faults != self._faults:
            self._faults = faults
            self.table.restyle(self._code_row)

    def _go_to_next_change(self) -> None:
        changes = self._aligned.changes
        self._change = (self._change + 1) % len(changes)
        row = self._aligned.rows[changes[self._change]]
        self._go_to(changes[self._change], next(column for column, cell in enumerate(row) if cell))

    def _centre_on_change(self) -> None:
        if changes := self._aligned.changes:
            self.table.centre_on(self._shown.index([changes[self._change]]))

    def _go_to(self, index: int, column: int) -> None:
        row = self._shown.index([index])
        self.table.setCurrentIndex(self.table.code.index(row, column))
        self.table.centre_on(row)

    def _open_fold(self, row: int) -> None:
        """Its first line takes its place, so that what is above stays where it is."""
        scrolled = self.table.verticalScrollBar().value()
        self._opened.update(self._shown[row])
        self._fill()
        self.table.setCurrentIndex(self.table.code.index(row, 0))
        self.table.updateGeometries()
        self.table.verticalScrollBar().setValue(scrolled)

    def _note_cursor(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        self.state.code_cursor = None
        if isinstance(self.table.code.cell(index), CodeLine):
            cell = self._cell_at(index)
            stage = self._stage_of(cell)
            self.state.code_cursor = stage, cell[stage].number
        self.commands_changed.emit()
