"""A fixture's figure as PNG or SVG, painted by the same canvas as the screen."""

import html
import re
from collections.abc import Mapping, Sequence

import shiboken6
from PySide6.QtCore import QBuffer, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontInfo, QImage, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator

from fmgui.casefiles.arguments import named_arguments
from fmgui.compare.contrast import MarkedText
from fmgui.compare.grid import Row
from fmgui.explain.explanation import explain
from fmgui.explain.watch.watcher import watch_of
from fmgui.model.case import UNPROVEN, Origin
from fmgui.model.prose import code_spans
from fmgui.model.run import CaseRun
from fmgui.model.values import show
from fmgui.pictures.picture import Note, Span
from fmgui.pictures.scene import Bounds, Role
from fmgui.running import CancelToken, Runner
from fmgui.ui.plots.canvas import FigureCanvas
from fmgui.ui.plots.compose import compose
from fmgui.ui.plots.figure import Figure, FixtureView, draw_input, examples_of
from fmgui.ui.plots.layout import (
    AXIS_HEIGHT,
    HEADING_HEIGHT,
    PAD,
    SIDE_WIDTH,
    FigureRects,
    arrange,
    is_wide,
    packed,
)
from fmgui.ui.plots.renderer import CHARACTER, DENSE, LARGEST_TEXT
from fmgui.ui.plots.style import LINE_HEIGHT, colour, elided, font, paint_lines, pen, wrap
from fmgui.ui.theme import LIGHT, Colours
from fmgui.ui.widgets.marked_text import NamedValue, paint_named_values

_TITLE_HEIGHT, _VALUE_HEIGHT = 26, 17
_SHARPNESS = 2  # a PNG's pixels for each of the layout's
_LARGEST_PLOT = 1200
_PAGE = QSizeF(19_000, 10_000)  # the shape that variables are packed into, with room for them all
_HEADING_WIDTH = 250
_MOST_ARGUMENTS, _LONGEST_ARGUMENT = 6, 300
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def traced_figure(
    runner: Runner, run: CaseRun, row: Row, token: CancelToken | None = None, *, variable: str = ""
) -> Figure:
    """Traces the stages on a row, and gives the figure that the window would show. For any thread.

    `variable` is drawn in place of those that would be picked.
    """
    explanation = explain(runner, run.case, row, token)
    watch = watch_of(run.case, explanation)
    fixture = FixtureView(
        run.case,
        row,
        examples_of(run.case, run.runs),
        explanation.activities,
        explanation.summary,
        watch=watch,
        variable=variable if watch and variable in watch.names else "",
    )
    return compose(fixture, draw_input(fixture)[1])


class FigurePage:
    """A figure under its title, at a size that suits it. For the GUI thread."""

    def __init__(self, figure: Figure, moved: Mapping[int, Bounds] | None = None) -> None:
        """`moved` is what to show of the scenes that are not to be fitted."""
        self._figure, self._moved = figure, dict(moved or {})
        self.title = f"{figure.fixture.case.id} · {figure.fixture.row.label}"
        width, height, note_lines = _room_for(figure)
        legend_lines = _line_count([figure.legend], width - 2 * PAD)
        self._rect = QRectF(0, 0, width, round(height + legend_lines * LINE_HEIGHT + PAD))
        self._rects = arrange(figure, figure.cards, self._rect, note_lines, legend_lines, side=_side(figure))
        self._values = _named_values(figure.fixture)
        self._sentences = wrap(_sentences(figure.fixture), width - 2 * PAD, 8)
        self._top = round(
            _TITLE_HEIGHT + len(self._values) * _VALUE_HEIGHT + len(self._sentences) * LINE_HEIGHT + 2 * PAD
        )
        self.size = QSize(width, round(self._rect.height()) + self._top)

    def image(self, colours: Colours = LIGHT) -> QImage:
        image = QImage(self.size * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        with QPainter(image) as painter:
            self._paint(painter, colours)
        return image

    def png(self) -> bytes:
        buffer, image = QBuffer(), self.image()
        image.setText("Software", "fmgui")  # which lets a later picture replace it unasked
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def svg(self) -> str:
        """Through Qt's own generator: pyqtgraph's SVGExporter raises on this Qt."""
        buffer = QBuffer()
        # Version 1.1 is the first that can clip.
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        # At any other resolution, text is silently out of scale.
        generator.setResolution(QPicture().logicalDpiX())
        generator.setSize(self.size)
        generator.setViewBox(QRectF(0, 0, self.size.width(), self.size.height()))
        generator.setTitle(self.title)
        generator.setDescription(self._figure.describe())
        with QPainter(generator) as painter:
            self._paint(painter, LIGHT)
        text = _NOT_XML.sub("\ufffd", bytes(buffer.data().data()).decode(errors="replace"))
        # Qt names this machine's fonts, and a browser that lacks them would fall back on a serif.
        for code, generic in ((False, "sans-serif"), (True, "monospace")):
            asked = font(12, code=code)
            families = f"'{html.escape(QFontInfo(asked).family())}', {generic}"
            text = text.replace(f'font-family="{asked.family()}"', f'font-family="{families}"')
        return text

    def _paint(self, painter: QPainter, colours: Colours) -> None:
        whole = QRectF(0, 0, self.size.width(), self.size.height())
        painter.fillRect(whole, QColor(colours.base))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(12, bold=True))
        painter.setPen(colour(colours, Role.TEXT))
        title = elided(" ".join(self.title.split()), whole.width() - 2 * PAD, 12, bold=True)
        painter.drawText(QRectF(PAD, 0, whole.width(), _TITLE_HEIGHT), Qt.AlignmentFlag.AlignVCenter, title)
        line = QRectF(PAD, _TITLE_HEIGHT, whole.width() - 2 * PAD, _VALUE_HEIGHT)
        painter.setFont(font(11))
        paint_named_values(painter, line, self._values, font(12, code=True), colours)
        paint_lines(
            painter, self._sentences, line.translated(0, len(self._values) * _VALUE_HEIGHT + PAD), colours
        )
        canvas = _PageCanvas(self._rects, self._rect, colours)
        canvas.moved = self._moved
        canvas.show_figure(self._figure)
        canvas.render(painter, self._rect.translated(0, self._top), self._rect.toRect())
        # A command has no event loop to serve `deleteLater`.
        shiboken6.delete(canvas)
        painter.setPen(pen(colour(colours, Role.BORDER)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(whole.adjusted(0.5, 0.5, -0.5, -0.5))


class _PageCanvas(FigureCanvas):
    """A canvas that is never on screen, and is handed its layout."""

    def __init__(self, rects: FigureRects, rect: QRectF, colours: Colours) -> None:
        self._given = rects
        super().__init__(colours, cached=False)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(rect.size().toSize())
        self.show()

    def lay_out(self, figure: Figure) -> FigureRects:
        return self._given


def _room_for(figure: Figure) -> tuple[int, float, int]:
    """The width and height of a figure without its legend, and how many lines its cards' notes take."""
    count = len(figure.cards)
    if figure.sole_card is not None:
        box = packed(figure, _PAGE, _side(figure))
        return round(max(box.width, _HEADING_WIDTH * count, SIDE_WIDTH * 2)), box.height + HEADING_HEIGHT, 0
    wide, plot = is_wide(figure), _plot_size(figure)
    note_width = (SIDE_WIDTH if wide else plot.width()) - 2 * PAD
    note_lines = max((_line_count(card.notes, note_width) for card in figure.cards), default=1)
    notes = note_lines * LINE_HEIGHT + PAD
    if wide:
        width = max(SIDE_WIDTH * 3, SIDE_WIDTH + plot.width())
        return width, count * max(plot.height(), HEADING_HEIGHT + notes), note_lines
    height = HEADING_HEIGHT + (max(plot.height(), 2 * notes) if figure.drawing else 0) + notes
    return max(420, plot.width() * count), height, note_lines


def _side(figure: Figure) -> int:
    """How large a picture of the input's geometry should be."""
    marks = sum(len(layer.marks) for layer in figure.drawing.layers) if figure.drawing else 0
    return 640 if marks > DENSE * 4 else 440 if marks > 400 else 300


def _plot_size(figure: Figure) -> QSize:
    """The room that one stage's picture should have."""
    if not figure.drawing:
        return QSize(300, 0)
    first, *rest = figure.scenes
    if not (first.geometry or rest):
        left, bottom, right, top = figure.bounds[0]
        width = (right - left) * LARGEST_TEXT * CHARACTER[0] + 2 * first.margin + PAD
        height = (top - bottom) * LARGEST_TEXT * CHARACTER[1] + 2 * first.margin + PAD
        height += AXIS_HEIGHT if first.axes else 0
        return QSize(round(min(max(300, width), _LARGEST_PLOT)), round(min(height, _LARGEST_PLOT)))
    side = _side(figure)
    if rest and is_wide(figure):
        return QSize(side * 2, round(side * 0.6))
    return QSize(side, round(side * (1.15 if rest else 0.85)))


def _named_values(fixture: FixtureView) -> list[NamedValue]:
    """The arguments by their names, one a line, and then the answers."""
    given, *answers = fixture.named_values()
    arguments = named_arguments(fixture.case, fixture.row.call) if fixture.row.call else []
    if not 0 < len(arguments) <= _MOST_ARGUMENTS:
        return [given, *answers]
    return [
        *(NamedValue(name, MarkedText(show(value, _LONGEST_ARGUMENT))) for name, value in arguments),
        *answers,
    ]


def _sentences(fixture: FixtureView) -> list[Note]:
    """Why the fixture fails, and a candidate's mark in full, as a file has no tooltip to give it."""
    notes: list[Note] = []
    for line in fixture.summary.splitlines():
        spans = code_spans(line)
        notes.append([Span(text, code=index % 2 == 1) for index, text in enumerate(spans)])
    if any(source.origin is Origin.CANDIDATE for source in fixture.case.lineup.values()):
        notes.append([Span(UNPROVEN, Role.ACTIVE)])
    return notes


def _line_count(notes: Sequence[Note], width: float) -> int:
    return max(1, len(wrap(notes, width, 8)))
