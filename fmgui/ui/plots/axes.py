"""Light grid lines with their numbers in a gutter."""

import math

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from fmgui.kinds.scene import Role, Scene
from fmgui.ui.colours import Colours
from fmgui.ui.plots.inks import colour, font, pen, width_of
from fmgui.ui.plots.viewport import Viewport

_SIZE = 9
FOOT = 13.0


def gutter(scene: Scene) -> float:
    """The width kept for the numbers on the left."""
    left, bottom, right, top = scene.bounds
    step = _step(max(top - bottom, (right - left) / 2) / 4, whole=scene.whole)
    return max(width_of(_text(y, step), _SIZE) for y in (bottom, top, -10 * step)) + 5


def _step(least: float, *, whole: bool) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
    return max(step, 1) if whole else step


def _text(value: float, step: float) -> str:
    return f"{value + 0.0:.{max(0, -math.floor(math.log10(step)))}f}".replace("-", "−")


def _ticks(low: float, high: float, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def paint_grid(painter: QPainter, scene: Scene, view: Viewport, colours: Colours) -> None:
    left, bottom, right, top = view.bounds
    step = _step(24 / view.scale, whole=scene.whole)
    xs = (round(view.to_pixel((x, 0)).x()) + 0.5 for x in _ticks(left, right, step))
    ys = (round(view.to_pixel((0, y)).y()) + 0.5 for y in _ticks(bottom, top, step))
    painter.setPen(pen(colour(colours, Role.BORDER, 0.45)))
    painter.drawLines(
        [*(QLineF(x, 0, x, view.height) for x in xs), *(QLineF(0, y, view.width, y) for y in ys)]
    )


def paint_numbers(painter: QPainter, scene: Scene, view: Viewport, colours: Colours) -> None:
    """To the left of and below the viewport."""
    left, bottom, right, top = view.bounds
    step = _step(24 / view.scale, whole=scene.whole)
    room = gutter(scene)
    painter.setFont(font(_SIZE))
    painter.setPen(colour(colours, Role.MUTED))
    for y in _ticks(bottom, top, step):
        text, middle = _text(y, step), view.to_pixel((0, y)).y()
        if 5 < middle < view.height - 2:
            # A number that has outgrown the gutter reaches into the picture.
            box = QRectF(1 - room, middle - 6, max(room - 4, width_of(text, _SIZE)), 12)
            painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
    widest = max(width_of(_text(x, step), _SIZE) for x in (left, right)) + 8
    every = next(n for n in (1, 2, 4, 5, 10, 20, 100) if n * step * view.scale >= widest)
    for x in _ticks(left, right, step * every):
        text, middle = _text(x, step), view.to_pixel((x, 0)).x()
        half = width_of(text, _SIZE) / 2 + 1
        if half - room < middle < view.width - half:
            painter.drawText(
                QRectF(middle - half, view.height, 2 * half, FOOT), Qt.AlignmentFlag.AlignCenter, text
            )
