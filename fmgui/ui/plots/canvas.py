"""Lays a figure out, with a plot for each scene of each stage. The stages pan and zoom as one."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from fmgui.pictures.scene import Bounds, Role
from fmgui.ui.plots.figure import Figure
from fmgui.ui.plots.layout import FigureRects, arrange, fitted_bounds, paint_frame
from fmgui.ui.plots.panes import Pane
from fmgui.ui.plots.plot import BackdropCache, ScenePlot
from fmgui.ui.plots.style import colour, font
from fmgui.ui.theme import Colours

# A scene of more segments is too slow to paint for every move, and waits for the pointer to rest.
_HEAVY, _REST_MS = 2500, 150
_TALL = 440


class FigureCanvas(pg.GraphicsView):  # type: ignore[misc]
    """Shows a figure, or a message in its place. The window and every export paint through it."""

    view_changed = Signal()

    def __init__(self, colours: Colours, *, cached: bool = True) -> None:
        self.colours = colours
        self.figure: Figure | None = None
        self.rects = FigureRects([], QRectF())
        self.plots: list[ScenePlot] = []
        self.moved: dict[int, Bounds] = {}  # what each scene shows, where it is not just fitted
        self._spare: list[ScenePlot] = []
        self._message = ""
        self._enlarged: int | None = None
        self._backdrops = BackdropCache() if cached else None
        self._held = False
        self._pinned: FigureRects | None = None  # during a drag, no plot may move from under the pointer
        super().__init__(background=None)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._arrange)

    def show_figure(self, figure: Figure) -> None:
        self.figure, self._message = figure, ""
        # A variable's scene is another at every step.
        self.moved = {index: bounds for index, bounds in self.moved.items() if index < len(figure.scenes)}
        self.setAccessibleDescription(figure.describe())
        self._arrange()

    def show_message(self, message: str) -> None:
        self.figure, self._message = None, message
        self.setAccessibleDescription(message)
        self._arrange()

    def set_colours(self, colours: Colours) -> None:
        self.colours = colours
        self._arrange()

    def fit(self) -> None:
        if self.moved:
            self.moved, self._held = {}, False
            self._arrange()

    def hold_view(self) -> None:
        """Stop fitting, so that a change of the picture leaves the view where it is."""
        self._held = self._held or not self.moved
        self._pinned = self.rects
        inputs = (plot for plot in self.plots if self.pane_of(plot).card is not None)
        self.moved = {plot.scene_index: plot.view.bounds for plot in inputs}

    def release_view(self) -> None:
        """A view that was only held is fitted again, unless it has axes and the picture still fits."""
        if self._pinned:
            self._pinned = None
            self._arrange()
        if not (self._held and self.figure and self.figure.scenes and self.plots):
            return
        if not (self.figure.scenes[0].axes and self.plots[0].view.shows(self.figure.bounds[0])):
            self.fit()

    def zoom(self, factor: float) -> None:
        for plot in {plot.scene_index: plot for plot in self.plots}.values():
            plot.scaleBy((1 / factor, 1 / factor))
            self._follow(plot)

    def zoom_to(self, scene_index: int, bounds: Bounds) -> None:
        self.moved[scene_index], self._held = bounds, False
        self._arrange()

    def pan(self, right: float, up: float) -> None:
        """By pixels."""
        for plot in self.plots[:1]:
            plot.translateBy(x=right / plot.view.scales[0], y=up / plot.view.scales[1])
            self._follow(plot)

    @property
    def enlarged(self) -> int | None:
        """The index of the card that has the canvas to itself."""
        count = len(self.figure.cards) if self.figure and self.figure.sole_card is None else 0
        return self._enlarged if self._enlarged is not None and self._enlarged < count else None

    def enlarge(self, index: int | None) -> None:
        self._enlarged, self.moved = index, {}
        self._arrange()

    def plot_at(self, position: QPointF) -> ScenePlot | None:
        return next((plot for plot in self.plots if plot.geometry().contains(position)), None)

    def pane_of(self, plot: ScenePlot) -> Pane:
        return self.rects.panes[self.plots.index(plot)].pane

    def lay_out(self, figure: Figure) -> FigureRects:
        """The counts of lines are not measured, so that notes which come later move no picture."""
        cards = figure.cards if self.enlarged is None else [figure.cards[self.enlarged]]
        note_lines = 3 if self.width() > 330 * len(cards) else 4
        if self.height() > _TALL:
            return arrange(figure, cards, QRectF(self.rect()), note_lines + 1, 2, may_fold=True, side=300)
        return arrange(figure, cards, QRectF(self.rect()), note_lines, 1, may_fold=True)

    def _gestured(self) -> None:
        self._follow(self.sender())

    def _follow(self, leader: ScenePlot) -> None:
        """Make the other stages show what `leader` has been panned or zoomed to."""
        bounds = self.moved[leader.scene_index] = leader.view.bounds
        self._held = False
        if self._backdrops and leader.shared.segment_count > _HEAVY:
            self._backdrops.frozen = True
            self._rest.start()
        for plot in self.plots:
            if plot.scene_index == leader.scene_index:
                plot.look_at(bounds)
        self.viewport().update()
        self.view_changed.emit()

    def _arrange(self) -> None:
        figure = self.figure
        if figure:
            self.rects = self._pinned.refilled(figure) if self._pinned else self.lay_out(figure)
        else:
            self.rects = FigureRects([], QRectF())
        if self._backdrops:
            self._backdrops.frozen = False
        # Plots are reused, in order, since one may be in the middle of a gesture.
        self._spare, self.plots = [*self.plots, *self._spare], []
        for rects in self.rects.panes:
            pane, plot = rects.pane, self._next_plot()
            plot.scene_index, plot.shared, plot.own = pane.index, pane.shared, pane.own
            fitted = fitted_bounds(pane, rects.plot, is_centred=rects.whole is not None)
            plot.show_scene(pane.scene, rects.plot, fitted, self.colours)
            plot.look_at(self.moved.get(pane.index, fitted))
        for plot in self._spare:
            plot.clear_scene()
        self.resetCachedContent()
        self.viewport().update()
        self.view_changed.emit()

    def _next_plot(self) -> ScenePlot:
        if self._spare:
            plot = self._spare.pop(0)
        else:
            plot = ScenePlot(self.scene(), self._backdrops)
            plot.sigRangeChangedManually.connect(self._gestured)
        self.plots.append(plot)
        return plot

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.figure:
            self._arrange()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(self.colours.base))
        if self.figure:
            paint_frame(painter, self.rects, self.figure.legend, self.colours)
        else:
            painter.setFont(font(12))
            painter.setPen(colour(self.colours, Role.MUTED))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self._message)
