"""One scene of one stage. pyqtgraph pans, zooms and places the ticks; our renderer paints the marks."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsScene

from fmgui.pictures.scene import Bounds, Role, Scene
from fmgui.ui.plots.layer import Layer, Viewport
from fmgui.ui.plots.layout import AXIS_HEIGHT, TICK_SIZE, axis_width
from fmgui.ui.plots.renderer import DENSE, Renderer
from fmgui.ui.plots.style import colour, font, pen
from fmgui.ui.theme import Colours

_LEAST_ZOOM = 0.05  # of the fitted scale
_NARROWEST = 1e-13  # a view, as a share of its coordinates: floats run out of digits past this
_LONGEST_TICK = 100  # pixels


class BackdropCache:
    """The last image of a large input's areas and lines, which are slow to paint and alike in all stages."""

    def __init__(self) -> None:
        self._painted: tuple[Layer, Viewport, Colours] | None = None
        self._image = QImage()
        self.frozen = False  # during a gesture the image is only stretched to follow

    def paint(self, painter: QPainter, layer: Layer, view: Viewport, colours: Colours) -> None:
        if not (self._painted and (self.frozen or self._painted == (layer, view, colours))):
            self._painted = layer, view, colours
            ratio = painter.device().devicePixelRatio()
            self._image = QImage(
                (view.rect.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied
            )
            self._image.setDevicePixelRatio(ratio)
            self._image.fill(Qt.GlobalColor.transparent)
            with QPainter(self._image) as target:
                target.setRenderHint(QPainter.RenderHint.Antialiasing)
                Renderer(target, view, colours).backdrop(layer)
        left, bottom, right, top = self._painted[1].bounds
        painter.drawImage(QRectF(view.to_pixel((left, top)), view.to_pixel((right, bottom))), self._image)


class TickAxis(pg.AxisItem):  # type: ignore[misc]
    """Grid lines with their numbers. Tick texts are plain; never set a label, which is read as markup."""

    def __init__(self, orientation: str, plot: pg.ViewBox) -> None:
        self._whole = self._longitudes = False
        self._colours: Colours | None = None
        super().__init__(orientation, linkView=plot, pen=pg.mkPen(None), maxTickLength=0)
        self.setStyle(maxTickLevel=0, tickAlpha=115, tickFont=font(TICK_SIZE), tickTextOffset=2)
        self.setTickDensity(2)
        self.setGrid(255)
        self.setZValue(plot.zValue() - 1)

    def show_for(self, scene: Scene, rect: QRectF, colours: Colours) -> None:
        self._whole, self._longitudes = scene.whole, scene.longitudes and self.orientation == "bottom"
        self.setTicks([list(scene.ticks.items())] if scene.ticks and self.orientation == "bottom" else None)
        if colours is not self._colours:
            self._colours = colours
            self.setTickPen(pen(colour(colours, Role.BORDER)))
            self.setTextPen(colour(colours, Role.MUTED))
        self.setVisible(True)
        self.setWidth(rect.width())
        self.setHeight(rect.height())
        self.setGeometry(rect)

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        levels = super().tickSpacing(minVal, maxVal, size)
        return [(max(step, 1) if self._whole else step, offset) for step, offset in levels]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """pyqtgraph's own keep six digits, and so would write 1000001 and 1000002 alike."""
        places = max(0, -math.floor(math.log10(spacing)))
        values = [value - 360 if self._longitudes and value > 180 else value for value in values]
        return [f"{value + 0.0:.{places}f}".replace("-", "−") for value in values]

    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a number that would reach beyond this."""
        rect: QRectF = super().boundingRect()
        return rect.adjusted(-_LONGEST_TICK, 0, 0, 0) if self.orientation == "left" else rect

    def drawPicture(
        self, painter: QPainter, line: Any, ticks: Any, texts: list[tuple[QRectF, Any, str]]
    ) -> None:
        """A number that zooming has made too long reaches into the plot, and one that would overlap goes."""
        kept: list[tuple[QRectF, Any, str]] = []
        for rect, flags, text in texts:
            if self.orientation == "left":
                rect.moveLeft(max(rect.left(), 1))
            if not (kept and kept[-1][0].intersects(rect.adjusted(-3, 0, 3, 0))):
                kept.append((rect, flags, text))
        super().drawPicture(painter, line, ticks, kept)


class ScenePlot(pg.ViewBox):  # type: ignore[misc]
    """A scene's shared marks with one stage's own on top, and the scene's axes."""

    scene_index: int
    shared: Layer
    own: Layer

    def __init__(self, canvas: QGraphicsScene, backdrops: BackdropCache | None) -> None:
        """Without `backdrops` nothing is painted through an image, as a drawing in SVG needs."""
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self._backdrops = backdrops
        self._axes: dict[str, TickAxis] = {}
        canvas.addItem(self)
        if backdrops:
            self.setCacheMode(self.CacheMode.DeviceCoordinateCache)

    @property
    def view(self) -> Viewport:
        (left, right), (bottom, top) = self.viewRange()
        return Viewport(self.size().width(), self.size().height(), (left, bottom, right, top))

    def show_scene(self, scene: Scene, rect: QRectF, fitted: Bounds, colours: Colours) -> None:
        self._message, self._colours = scene.message, colours
        for axis in self._axes.values():
            axis.setVisible(False)
        self.setAspectLocked(scene.geometry)
        self.setGeometry(rect)
        across, up = fitted[2] - fitted[0], fitted[3] - fitted[1]
        narrowest = min(across, up, max(map(abs, fitted)) * _NARROWEST)
        self.setLimits(
            minXRange=narrowest,
            maxXRange=across / _LEAST_ZOOM,
            minYRange=narrowest,
            maxYRange=up / _LEAST_ZOOM,
        )
        if scene.axes:
            self._axis("bottom").show_for(
                scene, QRectF(rect.left(), rect.bottom(), rect.width(), AXIS_HEIGHT), colours
            )
        if width := axis_width(scene):
            self._axis("left").show_for(
                scene, QRectF(rect.left() - width, rect.top(), width, rect.height()), colours
            )
        self.show()

    def clear_scene(self) -> None:
        self.hide()
        for axis in self._axes.values():
            axis.setVisible(False)

    def look_at(self, bounds: Bounds) -> None:
        self.setRange(xRange=bounds[::2], yRange=bounds[1::2], padding=0)
        self.update()

    def _axis(self, orientation: str) -> TickAxis:
        if orientation not in self._axes:
            self._axes[orientation] = TickAxis(orientation, self)
            self.scene().addItem(self._axes[orientation])
            self._axes[orientation].linkedViewChanged(self)
        return self._axes[orientation]

    def paint(self, painter: QPainter, *_: Any) -> None:
        view = self.view
        painter.setClipRect(view.rect, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        renderer = Renderer(painter, view, self._colours)
        if self._backdrops and self.shared.segment_count > DENSE:
            self._backdrops.paint(painter, self.shared, view, self._colours)
            if self._backdrops.frozen:
                return
        else:
            renderer.backdrop(self.shared)
        renderer.foreground(self.shared, self.own)
        renderer.message(self._message)
