"""Paints the marks of any scene, for the screen, PNG and SVG alike."""

import cmath
import math
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from fmgui.pictures.scene import Area, Dot, Label, Line, Mark, Point, Role, Symbol
from fmgui.ui.plots.labels import IMPORTANT, place_labels
from fmgui.ui.plots.layer import Layer, Viewport, path_of
from fmgui.ui.plots.style import colour, font, pen, width_of
from fmgui.ui.theme import Colours

# Past this many segments, lines are hairlines: wide ones are far slower to paint.
DENSE = 700
# A `Text` mark's font size in pixels, and the width and height of a character for each pixel of it.
SMALLEST_TEXT, LARGEST_TEXT = 7, 13
CHARACTER = 0.6, 1.15
_ARROW = 7.5


def text_size(scales: Point) -> float:
    """The font size at which a character fills one unit of the scene."""
    return min(LARGEST_TEXT, scales[0] / CHARACTER[0], scales[1] / CHARACTER[1])


class Renderer:
    """Paints layers of marks in the pixels of one viewport."""

    def __init__(self, painter: QPainter, view: Viewport, colours: Colours) -> None:
        self._painter, self._view, self._colours = painter, view, colours
        self._ground = QColor(colours.base)

    def backdrop(self, shared: Layer) -> None:
        """The input's areas and lines, which are the same for every stage."""
        self._areas(shared)
        self._lines(shared)

    def foreground(self, shared: Layer, own: Layer) -> None:
        """A stage's own marks, and on top of those all dots and words."""
        painter, view = self._painter, self._view
        self._areas(own)
        painter.setPen(pen(colour(self._colours, Role.MUTED, 0.5), 1.6))
        painter.drawPoints([QPointF(x, y) for x, y in view.to_pixels(own.specks).tolist()])
        self._lines(own)
        # What can be dragged stays on top of what only explains.
        dots = [*shared.dots_in(view), *own.dots_in(view)]
        for dot, x, y, radius in sorted(dots, key=lambda entry: entry[0].symbol is Symbol.DIAMOND):
            self._dot(dot, QPointF(x, y), radius)
        self._texts(shared)
        self._texts(own)
        if labels := [*shared.labels_in(view), *own.labels_in(view)]:
            obstacles = (entry[1:] for entry in dots if entry[3] > 2.5)
            segments = np.concatenate([shared.segments_in(view), own.segments_in(view)])
            for label, rect in place_labels(labels, obstacles, segments, view.rect):
                self._label(label, rect)

    def message(self, text: str) -> None:
        """Muted words in the middle."""
        self._painter.setFont(font(11))
        self._painter.setPen(colour(self._colours, Role.MUTED))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        self._painter.drawText(self._view.rect.adjusted(8, 0, -8, 0), flags, text)

    def highlight(self, mark: Mark, *, selected: bool) -> None:
        """A halo around a mark that is hovered or selected."""
        painter, view = self._painter, self._view
        ink = colour(self._colours, Role.TEXT, 0.9 if selected else 0.45)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(ink, 1.5, dashed=selected))
        if isinstance(mark, Dot):
            radius = min(mark.radius, mark.room * view.scale * 0.3) + 4
            painter.drawEllipse(view.to_pixel(mark.at), radius, radius)
        elif isinstance(mark, Line):
            painter.setPen(pen(colour(self._colours, Role.TEXT, 0.4 if selected else 0.25), 7))
            painter.drawPath(view.transform.map(path_of([mark.points])))
        elif isinstance(mark, Area) and sum(map(len, mark.rings)) < DENSE:
            painter.drawPath(view.transform.map(path_of([*ring, *ring[:1]] for ring in mark.rings)))

    def _areas(self, layer: Layer) -> None:
        painter, transform = self._painter, self._view.transform
        areas = layer.areas_in(self._view.bounds)
        # The same tint is fainter on a dark ground.
        boost = 1.2 if self._colours.dark else 1
        tints = {
            tint: colour(self._colours, tint[0], tint[1] * boost)
            for tint in {(a.ink, a.opacity) for a, _ in areas}
        }
        # Where areas are many, lines cover their edges, and smoothing them would only cost time.
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(areas) < DENSE)
        for area, path in areas:
            if area.opacity:
                painter.fillPath(transform.map(path), tints[area.ink, area.opacity])
        painter.restore()

    def _lines(self, layer: Layer) -> None:
        painter, view = self._painter, self._view
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # Wide lines would blot where the segments are many, or short on screen.
        count = layer.segment_count
        length = layer.ink_length * view.scale / count if count > 60 else math.inf
        fade = max(0.4, min(1.0, length / 5)) if count > DENSE * 8 else 1
        for stroke, path in layer.strokes:
            thin = (count > DENSE or length < 7) and (
                stroke.ink is not Role.ACTIVE or path.elementCount() > DENSE
            )
            ink = colour(self._colours, stroke.ink, stroke.opacity * fade)
            painter.setPen(pen(ink, 1.0 if thin else stroke.width, dashed=stroke.dashed))
            painter.drawPath(view.transform.map(path))
        painter.setPen(Qt.PenStyle.NoPen)
        for line in layer.arrows if len(layer.arrows) < DENSE * 4 else ():
            self._arrowhead(line)

    def _arrowhead(self, line: Line) -> None:
        pixels = [complex(pixel.x(), pixel.y()) for pixel in map(self._view.to_pixel, line.points)]
        end, gap = pixels[-1], line.arrow or 0
        size = _ARROW + line.width
        before = next((pixel for pixel in reversed(pixels) if abs(pixel - end) > gap + size), None)
        if before is None:
            return
        back = (before - end) / abs(before - end)
        tip = end + back * gap
        corners = (tip, *(tip + back * cmath.rect(size, spread) for spread in (0.4, -0.4)))
        self._painter.setBrush(colour(self._colours, line.ink))
        self._painter.drawPolygon(QPolygonF([QPointF(corner.real, corner.imag) for corner in corners]))

    def _dot(self, dot: Dot, at: QPointF, radius: float) -> None:
        painter, ink = self._painter, colour(self._colours, dot.ink)
        x, y = at.x(), at.y()
        if dot.symbol is Symbol.CROSS:
            painter.setPen(pen(ink, max(1.2, radius / 2.2)))
            reach = radius * 0.8
            painter.drawLines([QLineF(x - reach, y - s * reach, x + reach, y + s * reach) for s in (1, -1)])
        elif dot.symbol is Symbol.RING:
            painter.setPen(pen(ink, min(1.8, radius / 3.5)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, radius, radius)
        elif dot.symbol is Symbol.DIAMOND:
            painter.setPen(pen(self._ground, 1.2))
            painter.setBrush(ink)
            reach = radius * 1.3
            painter.drawPolygon([at + QPointF(*step) * reach for step in ((1, 0), (0, 1), (-1, 0), (0, -1))])
        elif (
            dot.text
            and radius >= 5.5
            and width_of(dot.text, size := 10 if radius > 8 else 8) < 2 * radius - 1
        ):
            painter.setPen(pen(ink, 1.6))
            painter.setBrush(self._ground)
            painter.drawEllipse(at, radius, radius)
            painter.setFont(font(size))
            painter.setPen(colour(self._colours, Role.TEXT))
            painter.drawText(QRectF(x - 20, y - 10, 40, 20), Qt.AlignmentFlag.AlignCenter, dot.text)
        else:
            radius = max(min(radius, 1.6), min(radius * 0.55, 4)) if dot.text else radius
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawEllipse(at, radius, radius)

    def _texts(self, layer: Layer) -> None:
        size = math.floor(text_size(self._view.scales) + 0.01)
        texts = layer.texts_in(self._view) if size >= SMALLEST_TEXT else []
        for (bold, ink), alike in groupby(texts, lambda entry: (entry[0].bold, entry[0].ink)):
            self._painter.setFont(font(size, bold, code=True))
            self._painter.setPen(colour(self._colours, ink))
            for text, x, y in alike:
                left = x - width_of(text.text, size, bold, True) * text.anchor
                self._painter.drawText(QPointF(left, y + size * 0.35), text.text)

    def _label(self, label: Label, rect: QRectF) -> None:
        painter, ink = self._painter, colour(self._colours, label.ink)
        if label.badge or (label.toward and label.rank >= IMPORTANT):
            # Important labels get a ground, so that a line through them does no harm.
            ground = QColor(ink if label.badge else self._ground)
            ground.setAlphaF(1 if label.badge else 0.72)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ground)
            painter.drawRoundedRect(rect if label.badge else rect.adjusted(-1, -1, 1, 1), 4, 4)
        painter.setFont(font(label.size, label.bold or label.badge))
        painter.setPen(self._ground if label.badge else ink)
        painter.drawText(rect.adjusted(-4, -4, 4, 4), Qt.AlignmentFlag.AlignCenter, label.text)
