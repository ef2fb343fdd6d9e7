"""The strip that answers "why?": the selected input, the expected and the wrong answer, and one sentence."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from fmgui.compare.contrast import MarkedText
from fmgui.compare.values import explain_row
from fmgui.ui.context import Context
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.pictures import PicturePanel
from fmgui.ui.plots.figure import INPUT
from fmgui.ui.text import as_markup, native_keys
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme, code_font
from fmgui.ui.widgets.document import Document
from fmgui.ui.widgets.elided_label import in_two_lines
from fmgui.ui.widgets.layouts import button, stack, tools
from fmgui.ui.widgets.marked_text import NamedValue, names_width, paint_named_values

_LINES = 3
_MOST_LINES = 6


class SummaryPanel(Panel):
    """Sits above the grid and the pictures, and holds the pictures' buttons at its right."""

    def __init__(self, context: Context, tracing: TraceController, panel: PicturePanel) -> None:
        super().__init__(context)
        self._pictures, self._tracing, self._scratch_bar = panel.pictures, tracing, panel.scratch_bar
        self.values = ValueLines(context.theme)
        self.sentence = Document(context.theme, "Why the selected fixture fails")
        self.sentence.document().setDocumentMargin(0)
        self.sentence.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sentence.document().documentLayout().documentSizeChanged.connect(self._grow_to)
        self.values.needs.connect(self._grow_to)
        self.state.case_changed.connect(self._reset_height)
        self._reset_height()
        for widget in (self.sentence, self._scratch_bar):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.smallest = button("Smallest input", tracing.toggle_smallest)
        self.smallest.setCheckable(True)
        self.smallest.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(GAP, TIGHT, 0, 2)
        layout.setSpacing(WIDE)
        layout.addLayout(stack(self._scratch_bar, self.values, grow=self.values), 3)
        layout.addWidget(self.sentence, 4, Qt.AlignmentFlag.AlignTop)
        layout.addLayout(stack(panel.tools, None, tools(self.smallest)))
        panel.tools.show()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setProperty("role", "summary")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        for signal in (
            panel.pictures.fixture_changed,
            self.state.scratch_changed,
            tracing.explanation_changed,
            context.theme.changed,
        ):
            signal.connect(self._show)
        for signal in (tracing.smallest_changed, self.state.scratch_changed):
            signal.connect(self._offer_smallest)
        self._show()
        self._offer_smallest()

    def _reset_height(self) -> None:
        self.sentence.setFixedHeight(_LINES * self.values.line_height + TIGHT)

    def _grow_to(self, size: QSizeF) -> None:
        """Within a case the strip only grows, or the grid would jump under the pointer."""
        if self.isVisible() and size.height() > self.sentence.height():
            self.sentence.setFixedHeight(min(round(size.height()), _MOST_LINES * self.values.line_height))

    def _show(self) -> None:
        fixture, explanation = self._pictures.fixture, self._tracing.explanation
        lines = fixture.named_values() if fixture else []
        # A scratch input is shown where it can be typed in.
        self._scratch_bar.setVisible(self.state.scratch is not None)
        self.values.show_values(lines[1:] if self.state.scratch else lines)
        self.sentence.clear()
        if fixture and (difference := fixture.other_difference()):
            self.sentence.message(difference)
        elif explanation and explanation.summary:
            self.sentence.message(explanation.summary)
        elif fixture and not self._tracing.busy and fixture.versus()[1]:
            reason = explain_row(fixture.case, fixture.row)
            alike = "passes" if fixture.has_expected else "gives the same answer"
            self.sentence.paragraph(reason or f"Every stage that ran {alike}.", "text" if reason else "muted")

    def _offer_smallest(self) -> None:
        smallest = self._tracing.smallest
        self.smallest.setVisible(smallest is not None)
        if smallest and self.state.case:
            self.smallest.setChecked(self._tracing.shows_smallest)
            call = smallest.call.written(self.state.case.entry)
            self.smallest.setToolTip(as_markup(f"{call} ({native_keys('Ctrl+I')})"))


class ValueLines(QWidget):
    """A few named values, one under another, so that their differences line up."""

    needs = Signal(QSizeF)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.lines: Sequence[NamedValue] = []
        self.line_height = self.fontMetrics().height() + TIGHT
        self.setAccessibleName("The selected fixture")

    def show_values(self, lines: Sequence[NamedValue]) -> None:
        self.lines = lines
        text = "\n".join(f"{line.name}: {line.value.text}" for line in lines)
        self.setAccessibleDescription(text)
        self.setToolTip(as_markup(text))
        self._ask_for_room()
        self.update()

    def painted_lines(self) -> list[NamedValue]:
        """A long input goes on in a second line. Answers do not, or their differences would not line up."""
        if not self.lines or self.lines[0].name != INPUT:
            return list(self.lines)
        room = self.width() - names_width(self.lines, self.font(), self.width()) - GAP
        pieces = in_two_lines(self.lines[0].value.text, QFontMetrics(code_font()), int(room))
        return [*map(NamedValue, (INPUT, ""), map(MarkedText, pieces)), *self.lines[1:]]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ask_for_room()

    def _ask_for_room(self) -> None:
        self.setMinimumHeight(len(self.lines) * self.line_height)  # under a scratch input of two lines
        self.needs.emit(QSizeF(self.width(), len(self.painted_lines()) * self.line_height + TIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            first = QRectF(0, 0, self.width(), self.line_height)
            paint_named_values(painter, first, self.painted_lines(), code_font(), self._theme.colours)
