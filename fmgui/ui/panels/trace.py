"""The Trace tab: the variables, the code and the loops of a real run on the selected fixture."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSlider

from fmgui.compare.sources import split_lines
from fmgui.model.trace import Site, Trace
from fmgui.ui.actions import LINE_MENU, Command, add_context_menu
from fmgui.ui.context import Context
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.variables import VariableList
from fmgui.ui.text import as_markup, label, set_role, short_stage_name
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme
from fmgui.ui.widgets.code_table import CodeLine, CodeTable
from fmgui.ui.widgets.layouts import button, split, stack, tools
from fmgui.ui.widgets.loop_table import LoopTableView

_LONGEST_TITLE = 48
_NARROWEST_CHOOSER, _WIDEST_CHOOSER = 90, 170  # pixels; its list is always as wide as it needs
_ROOM_FOR_ALL = 1150  # pixels; in less, the code and a loop table share one place


class TracePanel(Panel):
    """Shows a TraceController: the variables, the code of the stage that takes the step, and a loop table."""

    def __init__(self, context: Context, controller: TraceController) -> None:
        super().__init__(context)
        self.controller = controller
        self._wants_table = False
        self.chooser = QComboBox()
        self.chooser.setAccessibleName("The code, or the table of a loop or function")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.chooser.setMinimumWidth(_NARROWEST_CHOOSER)
        self.chooser.setMaximumWidth(_WIDEST_CHOOSER)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Step")
        self.slider.setFixedWidth(90)
        self.notice = label(role="muted", wrap=True)
        self.notice.setContentsMargins(GAP, TIGHT, GAP, TIGHT)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.variables = VariableList(context.theme, controller)
        self.code = TracedCode(context.theme)
        self.table = LoopTableView(context.theme)
        self._splitter = split(Qt.Orientation.Horizontal, self.variables, self.code, self.table)
        self._splitter.setSizes([1000, 1400, 1400])
        self.tools.setLayout(
            tools(
                button("←", partial(self._step, -1), "Step back (Alt+Left)"),
                self.slider,
                button("→", partial(self._step, 1), "Step forward (Alt+Right)"),
                button("First difference", self._to_divergence, "Back to where it goes wrong (Ctrl+D)"),
                self.chooser,
            )
        )
        self.setLayout(stack(self.notice, self._splitter, grow=self._splitter))
        self.focus_target = self.variables
        self.slider.valueChanged.connect(controller.move_to)
        self.table.row_picked.connect(controller.pick_row)
        self.chooser.activated.connect(self._choose)
        self.code.line_activated.connect(self._run_to)
        controller.explanation_changed.connect(self._show_walkthrough)
        controller.position_changed.connect(self._show_position)
        controller.place_reached.connect(self.come_forward)
        controller.explanation_changed.connect(self.commands_changed)
        context.theme.changed.connect(self._show_position)

    def commands(self) -> list[Command]:
        def next_visit() -> int | None:
            return self.controller.next_visit(*self.state.code_cursor) if self.state.code_cursor else None

        def run_to_cursor() -> None:
            if (position := next_visit()) is not None:
                self.come_forward()
                self.controller.move_to(position)

        go = partial(Command, "Go", enabled=lambda: bool(self.controller.steps), section=6)
        return [
            go("First difference", self._to_divergence, "Ctrl+D"),
            go("Step back", partial(self._step, -1), "Alt+Left"),
            go("Step forward", partial(self._step, 1), "Alt+Right"),
            Command(LINE_MENU, "Run to this line", run_to_cursor, enabled=lambda: next_visit() is not None),
        ]

    def showEvent(self, event: QShowEvent) -> None:
        self._show_walkthrough()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (event.oldSize().width() >= _ROOM_FOR_ALL) != (self.width() >= _ROOM_FOR_ALL):
            self._show_position()

    def _step(self, by: int) -> None:
        self.come_forward()
        self.controller.move_to(self.controller.position + by)

    def _to_divergence(self) -> None:
        self.come_forward()
        self.controller.go_to_divergence()

    def _run_to(self, line: int) -> None:
        stage = self.controller.acting
        if stage and (position := self.controller.next_visit(stage, line)) is not None:
            self.controller.move_to(position)

    def _choose(self, index: int) -> None:
        if walkthrough := self.controller.walkthrough:
            self._wants_table = index < len(walkthrough.tables)
            self.controller.show_table([*walkthrough.tables, None][index])

    def _show_walkthrough(self) -> None:
        if not self.isVisible():
            return
        case, controller = self.state.case, self.controller
        explanation, walkthrough = controller.explanation, controller.walkthrough
        for widget in (self.tools, self._splitter):
            widget.setEnabled(walkthrough is not None)
        if controller.busy:  # the last trace stays, greyed, so that nothing jumps
            return
        self._splitter.setVisible(bool(controller.steps))
        if case and explanation and walkthrough and controller.steps:
            self.chooser.clear()
            for table in walkthrough.tables:
                whose = "" if table.stages == walkthrough.stages else f"{case.stage_name(table.stages[0])}, "
                self.chooser.addItem(
                    f"Table: {table.title[:_LONGEST_TITLE]}  ({whose}line {table.site.line})"
                )
            self.chooser.addItem("Code")
            self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0) + 2 * WIDE)
            self._say(" ".join(explanation.cautions), "warn")
            self._show_position()
        elif explanation:
            self._say("No steps of this run were recorded.", "muted")
        elif self.state.row:
            self._say("This check's input could not be captured, so it cannot be traced.", "muted")
        else:
            self._say("Select a fixture in the grid to trace it.", "muted")

    def _show_position(self) -> None:
        case, controller = self.state.case, self.controller
        explanation, walkthrough, table = controller.explanation, controller.walkthrough, controller.table
        stage = controller.acting
        if not (case and explanation and walkthrough and stage and self.isVisible()):
            return
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(0, len(walkthrough.timeline) - 1))
            self.slider.setValue(controller.position)
        is_wide = self.width() >= _ROOM_FOR_ALL
        shown = table if is_wide or self._wants_table else None
        self.chooser.setCurrentIndex([*walkthrough.tables, None].index(shown))
        self.chooser.setToolTip(as_markup(self.chooser.currentText()))
        self.table.setVisible(shown is not None)
        self.code.setVisible(is_wide or shown is None)
        divergence = walkthrough.divergence
        if table and table is not self.table.turns.table:
            scopes = divergence.scope.lineage() if divergence else ()
            marked = next((table.row_of[scope] for scope in scopes if scope in table.row_of), None)
            self.table.show_table(table, {own: short_stage_name(case, own) for own in table.stages}, marked)
        self.table.follow(controller.row)
        self.variables.show_variables()
        self.code.show_trace(
            short_stage_name(case, stage), case.lineup[stage].text, explanation.traces[stage]
        )
        diverging = divergence.sites if divergence and controller.at_divergence else {}
        self.code.show_step(controller.steps[stage], diverging.get(stage))

    def _say(self, text: str, role: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        set_role(self.notice, role)


class TracedCode(CodeTable):
    """The functions that one stage ran, with how often each line did. A line can be run to."""

    line_activated = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Traced code", counts=True)
        self._stage_name = ""
        self._trace: Trace | None = None
        self._source: list[str] = []
        self._numbers = range(0)  # of the lines on show
        self.setMinimumSize(60, 50)
        self.doubleClicked.connect(self._run_to_current)
        add_context_menu(
            self, lambda: [Command("", "Run to this line", self._run_to_current, enabled=self._ran)]
        )

    def show_trace(self, name: str, text: str, trace: Trace) -> None:
        if trace is self._trace:
            return
        self._stage_name, self._trace, self._source = name, trace, split_lines(text)
        last = min(max(trace.lines_run, default=0), len(self._source))
        while 0 < last < len(self._source) and self._source[last][:1].isspace():
            last += 1
        self._numbers = range(min(trace.lines_run, default=1), last + 1)
        self.show_code([name], len(self._numbers), lambda row: [self._traced_line(row)], last)

    def show_step(self, index: int, divergence: Site | None) -> None:
        """`divergence` is the code to light in place of the step's own."""
        assert self._trace
        site, tone = divergence or self._trace.steps[index].site, "warn" if divergence else "accent"
        self.retitle([f"{self._stage_name} · step {index + 1:,} of {len(self._trace.steps):,}"])
        self.restyle(lambda row: [_marked(self._traced_line(row), site, tone)])
        self.centre_on(site.line - self._numbers.start)

    def _current_number(self) -> int:
        return self._numbers.start + self.currentIndex().row()

    def _ran(self) -> bool:
        return bool(self._trace and self._current_number() in self._trace.lines_run)

    def _run_to_current(self) -> None:
        self.line_activated.emit(self._current_number())

    def _traced_line(self, row: int) -> CodeLine:
        assert self._trace
        number = self._numbers[row]
        count = _times(self._trace.line_counts.get(number, 0))
        return CodeLine(
            number, self._source[number - 1], count=count, dim=number not in self._trace.lines_run
        )


def _times(count: int) -> str:
    return "" if not count else f"{count}×" if count < 1000 else f"{count // 1000}k×"


def _marked(line: CodeLine, site: Site, tone: str) -> CodeLine:
    (first, start), (last, end) = site.start, site.end
    if not first <= line.number <= last:
        return line
    span = (start if line.number == first else 0, end if line.number == last else len(line.text))
    return replace(line, tone=tone, sign="▸" if line.number == first else "", spans=(span,))
