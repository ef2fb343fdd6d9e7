"""Marks sorted into arrays and paths, so that thousands can be culled, painted and pointed at quickly."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QTransform

from fmgui.pictures.scene import Area, Bounds, Dot, Ink, Label, Line, Mark, Point, Symbol, Text, bounds_of

Floats = NDArray[np.float64]

_REACH = 5.0  # how near the pointer must come, in pixels
# Past this many dots in view, those that have shrunk to specks are dropped.
_CROWD, _SPECK = 300, 1.6


@dataclass(frozen=True)
class Viewport:
    """Converts between a scene's units and the pixels of a plot, which count from its top left corner."""

    width: float
    height: float
    bounds: Bounds  # the part of the scene that is in view

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def scales(self) -> Point:
        """Pixels a unit, across and up."""
        left, bottom, right, top = self.bounds
        return self.width / (right - left or 1e-300), self.height / (top - bottom or 1e-300)

    @property
    def scale(self) -> float:
        return self.scales[0]

    @property
    def transform(self) -> QTransform:
        across, up = self.scales
        return QTransform(across, 0, 0, -up, -self.bounds[0] * across, self.bounds[3] * up)

    def shows(self, bounds: Bounds) -> bool:
        left, bottom, right, top = self.bounds
        return left <= bounds[0] and bottom <= bounds[1] and bounds[2] <= right and bounds[3] <= top

    def to_pixel(self, point: Point) -> QPointF:
        across, up = self.scales
        return QPointF((point[0] - self.bounds[0]) * across, (self.bounds[3] - point[1]) * up)

    def to_pixels(self, points: Floats) -> Floats:
        across, up = self.scales
        pixels: Floats = (points - (self.bounds[0], self.bounds[3])) * (across, -up)
        return pixels

    def to_scene(self, pixel: QPointF) -> Point:
        across, up = self.scales
        return self.bounds[0] + pixel.x() / across, self.bounds[3] - pixel.y() / up

    def holds(self, pixels: Floats, slack: float) -> NDArray[np.bool_]:
        """For each pixel, whether it is within `slack` of the plot."""
        inside = (pixels > -slack) & (pixels < (self.width + slack, self.height + slack))
        return np.asarray(inside.all(1))


class Stroke(NamedTuple):
    """The pen of a batch of lines."""

    ink: Ink
    width: float
    opacity: float
    dashed: bool


def path_of(runs: Iterable[Sequence[Point]]) -> QPainterPath:
    path = QPainterPath()
    for run in runs:
        if run:
            path.moveTo(*run[0])
            for x, y in run[1:]:
                path.lineTo(x, y)
    return path


def _array(rows: Iterable[Sequence[float]], width: int) -> Floats:
    return np.array(list(rows), dtype=float).reshape(-1, width)


class Layer:
    """Marks that are painted together. It may be built on any thread, as a QPainterPath is a plain value."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self._areas = [
            (mark, path_of(mark.rings)) for mark in marks if isinstance(mark, Area) and any(mark.rings)
        ]
        self._boxes = _array(
            (bounds_of(p for ring in area.rings for p in ring) for area, _ in self._areas), 4
        )
        lines = [mark for mark in marks if isinstance(mark, Line)]
        batches: dict[Stroke, list[Sequence[Point]]] = defaultdict(list)
        for line in lines:
            # Inks repeat after a while, and a map of 1,440 islands should not be 1,440 batches.
            ink = line.ink % 60 if isinstance(line.ink, int) else line.ink
            batches[Stroke(ink, line.width, line.opacity, line.dashed)].append(line.points)
        self.strokes = [(stroke, path_of(runs)) for stroke, runs in batches.items()]
        self.arrows = [line for line in lines if line.arrow is not None]
        self._owners = [line for line in lines for _ in line.points[1:]]
        self._segments = _array(((*a, *b) for line in lines for a, b in pairwise(line.points)), 4)
        self.ink_length = float(np.hypot(*(self._segments[:, 2:] - self._segments[:, :2]).T).sum())
        self._named = np.array([bool(line.name) for line in self._owners], dtype=bool)
        dots = [mark for mark in marks if isinstance(mark, Dot)]
        self.specks = _array((dot.at for dot in dots if dot.symbol is Symbol.SPECK), 2)
        self._dots = [dot for dot in dots if dot.symbol is not Symbol.SPECK]
        self._dot_table = _array(((*dot.at, dot.radius, dot.room) for dot in self._dots), 4)
        self._labels = [mark for mark in marks if isinstance(mark, Label)]
        self._label_table = _array(((*label.at, *label.zoom) for label in self._labels), 4)
        # Sorted, so that the font and the pen seldom change.
        self.texts = sorted(
            (mark for mark in marks if isinstance(mark, Text)), key=lambda text: (text.bold, str(text.ink))
        )
        self._text_points = _array((text.at for text in self.texts), 2)

    @property
    def dot_points(self) -> Floats:
        return self._dot_table[:, :2]

    def areas_in(self, bounds: Bounds) -> list[tuple[Area, QPainterPath]]:
        seen = ((self._boxes[:, 2:] >= bounds[:2]) & (self._boxes[:, :2] <= bounds[2:])).all(1)
        return [self._areas[index] for index in np.flatnonzero(seen).tolist()]

    @property
    def segment_count(self) -> int:
        return len(self._segments)

    def segments_in(self, view: Viewport) -> Floats:
        """In pixels, a row of four numbers each: those with an end in or near the view."""
        ends = view.to_pixels(self._segments.reshape(-1, 2))
        near = view.holds(ends, max(view.width, view.height)).reshape(-1, 2).any(1)
        segments: Floats = ends.reshape(-1, 4)[near]
        return segments

    def dots_in(self, view: Viewport) -> list[tuple[Dot, float, float, float]]:
        """Each with its position and radius in pixels."""
        pixels = view.to_pixels(self.dot_points)
        radii = np.minimum(self._dot_table[:, 2], self._dot_table[:, 3] * view.scale * 0.3)
        seen = view.holds(pixels, 16)
        if seen.sum() > _CROWD:
            seen &= radii >= _SPECK
        table = np.column_stack([pixels, np.maximum(radii, 1.2)])[seen].tolist()
        return [
            (self._dots[i], x, y, r)
            for i, (x, y, r) in zip(np.flatnonzero(seen).tolist(), table, strict=True)
        ]

    def labels_in(self, view: Viewport) -> list[tuple[Label, float, float]]:
        pixels = view.to_pixels(self._label_table[:, :2])
        least, most = self._label_table[:, 2:].T
        seen = view.holds(pixels, 4) & (least <= view.scale) & (view.scale < most)
        indices = np.flatnonzero(seen).tolist()
        return [(self._labels[i], x, y) for i, (x, y) in zip(indices, pixels[seen].tolist(), strict=True)]

    def texts_in(self, view: Viewport) -> list[tuple[Text, float, float]]:
        pixels = view.to_pixels(self._text_points)
        seen = view.holds(pixels, view.width) & (
            np.abs(pixels[:, 1] - view.height / 2) < view.height / 2 + 16
        )
        indices = np.flatnonzero(seen).tolist()
        return [(self.texts[i], x, y) for i, (x, y) in zip(indices, pixels[seen].tolist(), strict=True)]

    def dot_at(self, pixel: QPointF, view: Viewport) -> Mark | None:
        near = [
            # The one drawn on top wins a tie.
            (round(gap), -order, dot)
            for order, (dot, x, y, radius) in enumerate(self.dots_in(view))
            if dot.name and (gap := abs(complex(x - pixel.x(), y - pixel.y()))) <= max(radius + 2, _REACH + 2)
        ]
        return min(near)[2] if near else None

    def line_at(self, pixel: QPointF, view: Viewport) -> Mark | None:
        if not self._named.any():
            return None
        starts, ends = view.to_pixels(self._segments[:, :2]), view.to_pixels(self._segments[:, 2:])
        spans, offsets = ends - starts, (pixel.x(), pixel.y()) - starts
        share = np.clip((offsets * spans).sum(1) / np.maximum((spans * spans).sum(1), 1e-300), 0, 1)
        gaps = np.where(self._named, np.hypot(*(offsets - share[:, None] * spans).T), np.inf)
        nearest = int(gaps.argmin())
        return self._owners[nearest] if gaps[nearest] <= _REACH else None

    def area_at(self, pixel: QPointF, view: Viewport) -> Mark | None:
        at = view.to_scene(pixel)
        found = reversed(self.areas_in((*at, *at)))
        return next((area for area, path in found if area.name and path.contains(QPointF(*at))), None)


def mark_at(layers: Sequence[Layer], pixel: QPointF, view: Viewport) -> Mark | None:
    """Small things come before large ones, and an earlier layer before a later."""
    finders = (Layer.dot_at, Layer.line_at, Layer.area_at)
    return next((mark for find in finders for layer in layers if (mark := find(layer, pixel, view))), None)
