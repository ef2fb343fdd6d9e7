"""The Trace tab: loop tables and the steps of a real run of each stage on the selected fixture."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QFont, QHideEvent, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QSlider, QWidget

from fmgui.compare.sources import split_lines
from fmgui.explain.activity import formula
from fmgui.model.case import Stage
from fmgui.model.trace import Site, Step, Trace
from fmgui.model.values import show
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.panels.base import Panel
from fmgui.ui.text import as_markup, label, set_role, short_stage_name
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme, code_font
from fmgui.ui.widgets.code_table import CodeLine, CodeTable
from fmgui.ui.widgets.layouts import button, split, stack, tools
from fmgui.ui.widgets.loop_table import LoopTableView

_MOST_VALUES = 24
_LONGEST_TITLE = 48
_NARROWEST_CHOOSER, _WIDEST_CHOOSER = 90, 300  # pixels; its list is always as wide as it needs


class TracePanel(Panel):
    """Shows a TraceController: a loop table beside one stage's code, or else every stage's code."""

    def __init__(self, context: Context, controller: TraceController) -> None:
        super().__init__(context)
        self.controller = controller
        self.chooser = QComboBox()
        self.chooser.setAccessibleName("Loop or function")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.chooser.setMinimumWidth(_NARROWEST_CHOOSER)
        self.chooser.setMaximumWidth(_WIDEST_CHOOSER)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Step")
        self.slider.setFixedWidth(90)
        self.notice = label(role="muted", wrap=True)
        self.notice.setContentsMargins(GAP, TIGHT, GAP, TIGHT)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.table = LoopTableView(context.theme)
        self.columns = {stage: TraceColumn(context.theme) for stage in Stage}
        self._splitter = split(Qt.Orientation.Horizontal, self.table, *self.columns.values())
        self._splitter.setSizes([1700, *[1000] * len(Stage)])
        self.tools.setLayout(
            tools(
                self.chooser,
                button("←", partial(self._step, -1), "Step back (Alt+Left)"),
                self.slider,
                button("→", partial(self._step, 1), "Step forward (Alt+Right)"),
                button("Divergence", self._to_divergence, "Again for the next stage's (Ctrl+D)"),
            )
        )
        self.setLayout(stack(self.notice, self._splitter, grow=self._splitter))
        self.setFocusProxy(self.table)
        self.slider.valueChanged.connect(controller.move_to)
        self.table.row_picked.connect(controller.pick_row)
        self.chooser.activated.connect(self._choose)
        controller.explanation_changed.connect(self._show_walkthrough)
        controller.position_changed.connect(self._show_position)
        controller.explanation_changed.connect(self.commands_changed)
        controller.smallest_changed.connect(self.commands_changed)
        context.theme.changed.connect(self._show_position)

    def commands(self) -> list[Command]:
        def ready() -> bool:
            return bool(self.controller.steps)

        def can_shrink() -> bool:
            return self.controller.smallest is not None

        whole_run, smallest = self.controller.show_whole_run, self.controller.toggle_smallest
        return [
            Command("Debug", "Go to the divergence", self._to_divergence, "Ctrl+D", ready, section=1),
            Command("Debug", "Step forward", partial(self._step, 1), "Alt+Right; F10", ready, section=1),
            Command("Debug", "Step back", partial(self._step, -1), "Alt+Left; Shift+F10", ready, section=1),
            Command("Debug", "Picture the whole run", whole_run, "Ctrl+Shift+D", ready, section=1),
            Command("Debug", "Smallest failing input", smallest, "Ctrl+I", can_shrink, section=1),
        ]

    def showEvent(self, event: QShowEvent) -> None:
        self._show_walkthrough()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.controller.show_whole_run()

    def _step(self, by: int) -> None:
        self.come_forward()
        self.controller.move_to(self.controller.position + by)

    def _to_divergence(self) -> None:
        self.come_forward()
        self.controller.go_to_divergence()

    def _choose(self, index: int) -> None:
        if walkthrough := self.controller.walkthrough:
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
        self._splitter.setVisible(walkthrough is not None)
        if case and explanation and walkthrough:
            self.chooser.clear()
            for table in walkthrough.tables:
                whose = "" if table.stages == walkthrough.stages else f"{case.stage_name(table.stages[0])}, "
                self.chooser.addItem(f"{table.title[:_LONGEST_TITLE]}  ({whose}line {table.site.line})")
            self.chooser.addItem("Every stage, step by step")
            self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0) + 2 * WIDE)
            self._show_position()
        elif self.state.row:
            self._say("This check's input could not be captured, so it cannot be traced.", "muted")
        else:
            self._say("Select a fixture in the grid to trace it.", "muted")

    def _show_position(self) -> None:
        case, controller = self.state.case, self.controller
        explanation, walkthrough, table = controller.explanation, controller.walkthrough, controller.table
        if not (case and explanation and walkthrough and self.isVisible()):
            return
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(0, len(walkthrough.timeline) - 1))
            self.slider.setValue(controller.position)
        self.chooser.setCurrentIndex([*walkthrough.tables, None].index(table))
        self.chooser.setToolTip(as_markup(self.chooser.currentText()))
        self.table.setVisible(table is not None)
        divergence = walkthrough.divergence
        if table and table is not self.table.turns.table:
            scopes = divergence.scope.lineage() if divergence else ()
            marked = next((table.row_of[scope] for scope in scopes if scope in table.row_of), None)
            self.table.show_table(table, {it: short_stage_name(case, it) for it in table.stages}, marked)
        self.table.follow(controller.row)
        shown = self._acting(table.stages) if table else explanation.traces
        diverging = divergence.sites if divergence and controller.at_divergence else {}
        for stage, column in self.columns.items():
            column.setVisible(stage in shown)
            if stage in shown and stage in case.lineup:
                column.show_trace(
                    short_stage_name(case, stage), case.lineup[stage].text, explanation.traces[stage]
                )
                column.show_step(controller.steps.get(stage, 0), diverging.get(stage))
        # The first walkthrough's sentence is above the pictures already.
        sentence = "" if walkthrough is explanation.walkthroughs[0] else walkthrough.summary.replace("`", "")
        self._say(" ".join([*explanation.cautions, sentence]).strip(), "warn")

    def _acting(self, stages: tuple[Stage, ...]) -> tuple[Stage, ...]:
        """The one stage whose code goes beside a table: the first, unless only the other has the code."""
        return stages[1:] if stages[1:] and stages[0] is self.controller.lacking else stages[:1]

    def _say(self, text: str, role: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        set_role(self.notice, role)


class TraceColumn(QWidget):
    """One stage in the Trace tab."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._name = ""
        self._trace: Trace | None = None
        self._text: list[str] = []
        self._numbers = range(0)  # of the lines on show
        self.code = CodeTable(theme, "Traced code", counts=True)
        self.values = QPlainTextEdit(readOnly=True)
        self.values.setAccessibleName("Values at this step")
        self.values.setFont(code_font())
        self.values.setProperty("role", "inset")
        self.code.setMinimumSize(60, 50)
        self.values.setMinimumSize(60, 30)
        halves = split(Qt.Orientation.Vertical, self.code, self.values)
        halves.setSizes([1300, 800])
        self.setLayout(stack(halves))

    def show_trace(self, name: str, text: str, trace: Trace) -> None:
        if trace is self._trace:
            return
        self._name, self._trace, self._text = name, trace, split_lines(text)
        # Only the functions that ran are shown, with the lines that they skipped.
        last = min(max(trace.lines_run, default=0), len(self._text))
        while 0 < last < len(self._text) and self._text[last][:1].isspace():
            last += 1
        self._numbers = range(min(trace.lines_run, default=1), last + 1)
        self.code.show_code([name], len(self._numbers), lambda row: [self._line(row)], last)

    def show_step(self, index: int, divergence: Site | None) -> None:
        """`divergence` is the code to light in place of the step's own."""
        trace = self._trace
        assert trace
        self.values.clear()
        answer = (
            trace.answer.fault.message if trace.answer.fault else f"returns {show(trace.answer.value, 40)}"
        )
        if not trace.steps:
            self._write(f"No steps were recorded: {answer}", self._theme.colours.muted)
            return
        step = trace.steps[index]
        tone = "warn" if divergence else "accent"
        site = divergence or step.site
        self.code.retitle([f"{self._name} · step {index + 1:,} of {len(trace.steps):,} · {answer}"])
        self.code.restyle(lambda row: [_marked(self._line(row), site, tone)])
        self.code.centre_on(site.line - self._numbers.start)
        self._write_values(step, getattr(self._theme.colours, tone))
        self.values.moveCursor(QTextCursor.MoveOperation.Start)

    def _line(self, row: int) -> CodeLine:
        assert self._trace
        number = self._numbers[row]
        count = _times(self._trace.line_counts.get(number, 0))
        return CodeLine(number, self._text[number - 1], count=count, dim=number not in self._trace.lines_run)

    def _write_values(self, step: Step, ink: str) -> None:
        colours = self._theme.colours
        self._write(_headline(step), ink, bold=True)
        inner = {
            site.code: value
            for site, value in list(step.values.items())[-_MOST_VALUES:]
            if site.syntax != "Name" and site is not step.site and not value.startswith("<")
        }
        variables = sorted(step.variables.items(), key=lambda pair: pair[0] not in step.site.reads)
        for pairs in (variables, inner.items()):
            for index, (name, value) in enumerate(pairs):
                self._write("   " if index else "\n", colours.muted)
                self._write(f"{name} = ".replace(" ", "\u00a0"), colours.muted)
                self._write(value if len(value) > 24 else value.replace(" ", "\u00a0"), colours.text)

    def _write(self, text: str, ink: str, *, bold: bool = False) -> None:
        style = QTextCharFormat()
        style.setForeground(QColor(ink))
        style.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
        self.values.textCursor().insertText(text, style)


def _times(count: int) -> str:
    return "" if not count else f"{count}×" if count < 1000 else f"{count // 1000}k×"


def _headline(step: Step) -> str:
    """What the step did, in one line."""
    expression, filled = formula(step)
    if step.site.kind == "call":
        return f"enters {step.site.detail or 'lambda'}"
    if not filled or filled != step.value(step.site.child("value") or step.site):
        return filled or step.site.code
    return f"{expression[:60]} → {filled}"


def _marked(line: CodeLine, site: Site, tone: str) -> CodeLine:
    (first, start), (last, end) = site.start, site.end
    if not first <= line.number <= last:
        return line
    span = (start if line.number == first else 0, end if line.number == last else len(line.text))
    return replace(line, tone=tone, sign="▸" if line.number == first else "", spans=(span,))
