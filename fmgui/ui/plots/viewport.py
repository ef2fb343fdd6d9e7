"""Which piece of a scene a rectangle of pixels shows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from fmgui.kinds.scene import Bounds, Point, Scene, between

Floats = NDArray[np.float64]


class Camera(NamedTuple):
    centre: Point
    scale: float  # pixels a unit, the same on both axes


@dataclass(frozen=True)
class Viewport:
    """Its pixels count from its own top left corner."""

    width: float
    height: float
    camera: Camera

    @classmethod
    def fitting(cls, scene: Scene, bounds: Bounds, width: float, height: float) -> "Viewport":
        left, bottom, right, top = bounds
        scale = min(
            max(width - 2 * scene.margin, 8) / (right - left or 1e-300),
            max(height - 2 * scene.margin, 8) / (top - bottom or 1e-300),
            scene.largest,
        )
        return cls(width, height, Camera(between((left, bottom), (right, top)), scale))

    @property
    def scale(self) -> float:
        return self.camera.scale

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def bounds(self) -> Bounds:
        return *self.to_scene(QPointF(0, self.height)), *self.to_scene(QPointF(self.width, 0))

    @property
    def transform(self) -> QTransform:
        origin = self.to_pixel((0, 0))
        return QTransform(self.scale, 0, 0, -self.scale, origin.x(), origin.y())

    def shows(self, bounds: Bounds) -> bool:
        left, bottom, right, top = self.bounds
        return left <= bounds[0] and bottom <= bounds[1] and bounds[2] <= right and bounds[3] <= top

    def to_pixel(self, point: Point) -> QPointF:
        (x, y), scale = self.camera
        return QPointF(self.width / 2 + (point[0] - x) * scale, self.height / 2 - (point[1] - y) * scale)

    def to_pixels(self, points: Floats) -> Floats:
        middle = np.array([self.width / 2, self.height / 2])
        pixels: Floats = (points - self.camera.centre) * (self.scale, -self.scale) + middle
        return pixels

    def to_scene(self, pixel: QPointF) -> Point:
        (x, y), scale = self.camera
        return x + (pixel.x() - self.width / 2) / scale, y - (pixel.y() - self.height / 2) / scale

    def holds(self, pixels: Floats, slack: float) -> NDArray[np.bool_]:
        x, y = pixels.T
        inside: NDArray[np.bool_] = (
            (x > -slack) & (x < self.width + slack) & (y > -slack) & (y < self.height + slack)
        )
        return inside
