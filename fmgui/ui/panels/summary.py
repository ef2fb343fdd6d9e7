"""The strip that answers "why?": the selected input, the expected and the wrong answer, and the reason."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from fmgui.casefiles.arguments import named_arguments
from fmgui.compare.contrast import MarkedText, preview
from fmgui.compare.values import explain_row
from fmgui.model.case import Case
from fmgui.model.fixture import Call
from fmgui.ui.context import Context
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.pictures import PicturePanel
from fmgui.ui.text import as_markup
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme, code_font
from fmgui.ui.widgets.document import Document
from fmgui.ui.widgets.elided_label import in_lines
from fmgui.ui.widgets.layouts import button, stack, tools
from fmgui.ui.widgets.marked_text import NamedValue, names_width, paint_named_values

_ANSWER_LINES = 2  # the expected value and a wrong one
_FEWEST_ARGUMENT_LINES, _MOST_ARGUMENT_LINES = 3, 5
_ROWS_MEASURED = 20
_LONGEST = 600  # characters of an argument


class SummaryPanel(Panel):
    """Sits above the grid and the pictures, and holds the pictures' buttons at its right.

    Its height is settled as a case first runs, so that nothing moves when another fixture is clicked.
    """

    def __init__(self, context: Context, tracing: TraceController, panel: PicturePanel) -> None:
        super().__init__(context)
        self._pictures, self._tracing, self._scratch_bar = panel.pictures, tracing, panel.scratch_bar
        self._is_measured = False
        self.values = ValueLines(context.theme)
        self.sentence = Document(context.theme, "Why the selected fixture fails")
        self.sentence.document().setDocumentMargin(0)
        for widget in (self.sentence, self._scratch_bar):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
        self.smallest = button("Smallest input", tracing.toggle_smallest)
        self.smallest.setCheckable(True)
        for control in (self.smallest, panel.map_button):
            # It keeps its place while it is hidden, so that the other does not move as it comes.
            policy = QSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
            policy.setRetainSizeWhenHidden(True)
            control.setSizePolicy(policy)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(GAP, TIGHT, 0, TIGHT)
        layout.setSpacing(WIDE)
        layout.addLayout(stack(self._scratch_bar, self.values, grow=self.values), 2)
        layout.addWidget(self.sentence, 3)
        layout.addLayout(
            stack(panel.tools, None, tools(None, self.smallest), None, tools(None, panel.map_button))
        )
        panel.tools.show()
        self.setProperty("role", "summary")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.state.case_changed.connect(self._forget_height)
        self.state.results_changed.connect(self._fit_arguments)
        for signal in (
            panel.pictures.fixture_changed,
            self.state.scratch_changed,
            tracing.explanation_changed,
            context.theme.changed,
        ):
            signal.connect(self._show)
        for signal in (tracing.smallest_changed, self.state.scratch_changed):
            signal.connect(self._offer_smallest)
        self._set_argument_lines(_FEWEST_ARGUMENT_LINES)
        self._show()
        self._offer_smallest()

    def _forget_height(self) -> None:
        self._is_measured = False

    def _fit_arguments(self) -> None:
        case, rows = self.state.case, self.state.rows[:_ROWS_MEASURED]
        if case and rows and not self._is_measured:
            self._is_measured = True
            most = max((len(named_arguments(case, row.call)) for row in rows if row.call), default=0)
            self._set_argument_lines(min(max(most, _FEWEST_ARGUMENT_LINES), _MOST_ARGUMENT_LINES))

    def _set_argument_lines(self, count: int) -> None:
        self.values.argument_lines = count
        self.setFixedHeight((count + _ANSWER_LINES) * self.values.line_height + 2 * TIGHT)

    def _show(self) -> None:
        fixture = self._pictures.fixture
        # An edited input is shown where it can be typed in.
        self._scratch_bar.setVisible(self.state.scratch is not None)
        arguments = _arguments(fixture.case, fixture.row.call) if fixture and not self.state.scratch else []
        self.values.show_values(arguments, fixture.named_values()[1:] if fixture else [])
        self.sentence.clear()
        if fixture and (difference := fixture.other_difference()):
            self.sentence.message(difference)
        elif sentence := self._tracing.sentence:
            self.sentence.message(sentence)
        elif fixture and not self._tracing.busy and fixture.versus()[1]:
            reason = explain_row(fixture.case, fixture.row)
            alike = "passes" if fixture.has_expected else "gives the same answer"
            self.sentence.paragraph(reason or f"Every stage that ran {alike}.", "text" if reason else "muted")

    def _offer_smallest(self) -> None:
        smallest = self._tracing.smallest
        self.smallest.setVisible(smallest is not None)
        if smallest and self.state.case:
            self.smallest.setChecked(self._tracing.shows_smallest)
            self.smallest.setToolTip(as_markup(f"{smallest.call.written(self.state.case.entry)} fails too."))


def _arguments(case: Case, call: Call | None) -> list[NamedValue]:
    if call is None:
        return [NamedValue("input", MarkedText("could not be captured"))]
    return [
        NamedValue(name, MarkedText(preview(value, _LONGEST))) for name, value in named_arguments(case, call)
    ]


class ValueLines(QWidget):
    """A call's arguments, one a line, and under them its answers, so that their differences line up."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._arguments: Sequence[NamedValue] = []
        self._answers: Sequence[NamedValue] = []
        self.argument_lines = _FEWEST_ARGUMENT_LINES
        self.line_height = self.fontMetrics().height() + 2
        self.setAccessibleName("The selected fixture")
        self.setMinimumHeight(_ANSWER_LINES * self.line_height)

    @property
    def lines(self) -> list[NamedValue]:
        return [*self._arguments, *self._answers]

    def show_values(self, arguments: Sequence[NamedValue], answers: Sequence[NamedValue]) -> None:
        self._arguments, self._answers = arguments, answers
        text = "\n".join(f"{line.name}: {line.value.text}" for line in self.lines)
        self.setAccessibleDescription(text)
        self.setToolTip(as_markup(text))
        self.update()

    def painted_lines(self) -> list[NamedValue]:
        """Long arguments go on in the lines that are spare. Too many of them share the last line."""
        arguments, last = list(self._arguments), self.argument_lines - 1
        if len(arguments) > self.argument_lines:
            others = (f"{line.name} = {line.value.text}" for line in arguments[last + 1 :])
            shared = MarkedText(",  ".join([arguments[last].value.text, *others]))
            arguments[last:] = [NamedValue(arguments[last].name, shared)]
        room = int(self.width() - names_width(self.lines, self.font(), self.width()) - GAP)
        painted: list[NamedValue] = []
        for done, line in enumerate(arguments, 1):
            most = self.argument_lines - len(painted) - (len(arguments) - done)
            pieces = in_lines(line.value.text, QFontMetrics(code_font()), room, most)
            painted += (
                NamedValue("" if at else line.name, MarkedText(piece)) for at, piece in enumerate(pieces)
            )
        return [*painted, *self._answers]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            first = QRectF(0, 0, self.width(), self.line_height)
            paint_named_values(painter, first, self.painted_lines(), code_font(), self._theme.colours)
