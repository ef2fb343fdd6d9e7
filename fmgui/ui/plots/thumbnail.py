"""A fixture's input as a small image with no words, to tell it from the others at a glance."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter

from fmgui.model.fixture import Call
from fmgui.model.values import Value
from fmgui.pictures import Examples, best_view, views_of
from fmgui.pictures.scene import Area, Dot, Line, Mark, Symbol, between, bounds_of
from fmgui.ui.plots.layer import Layer, Viewport
from fmgui.ui.plots.renderer import Renderer
from fmgui.ui.theme import Colours

_LONGEST_INPUT = 5000  # characters; more would be a blot, and slow
_MARGIN = 2.5
# The others are told apart by their words, which a thumbnail has no room for.
_KINDS = {"shapes", "graph", "matrix", "grid", "ballots"}


def thumbnail(
    examples: Examples, call: Call, expected: Value, size: QSize, colours: Colours, ratio: float = 1.0
) -> QImage | None:
    """For any thread. `ratio` is the screen's pixels for each of `size`. None where it would show nothing."""
    if len(call.key) > _LONGEST_INPUT:
        return None
    subject = examples.subject(call, expected)
    view = best_view(views_of(subject), examples.usual_for(call))
    if not view or view.kind.name not in _KINDS:
        return None
    scene = view.draw(subject).scenes[0]
    marks = [small for mark in scene.marks if (small := _reduced(mark, geometry=scene.geometry))]
    if not marks:
        return None
    tints = (point for mark in marks if isinstance(mark, Area) for ring in mark.rings for point in ring)
    left, bottom, right, top = scene.bounds if scene.geometry else bounds_of(tints)
    across = (size.width() - 2 * _MARGIN) / (right - left or 1e-9)
    up = (size.height() - 2 * _MARGIN) / (top - bottom or 1e-9)
    across, up = (min(across, up),) * 2 if scene.geometry else (min(across, 2), min(up, 6))
    x, y = between((left, bottom), (right, top))
    wide, high = size.width() / across / 2, size.height() / up / 2
    image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        view_port = Viewport(size.width(), size.height(), (x - wide, y - high, x + wide, y + high))
        renderer, layer = Renderer(painter, view_port, colours), Layer(marks)
        renderer.backdrop(layer)
        renderer.foreground(layer, Layer([]))
    return image


def _reduced(mark: Mark, *, geometry: bool) -> Mark | None:
    """The mark as a thumbnail has it. A table keeps only the tints of its cells."""
    if isinstance(mark, Area) and mark.opacity:
        return Area(mark.rings, min(mark.opacity * (1.5 if geometry else 3), 1), ink=mark.ink)
    if isinstance(mark, Line) and geometry and mark.opacity == 1:
        return Line(mark.points, 1, ink=mark.ink)
    if isinstance(mark, Dot) and mark.symbol in (Symbol.DISC, Symbol.DIAMOND):
        return Dot(mark.at, 1.8 if mark.symbol is Symbol.DIAMOND else 1.2, ink=mark.ink)
    return None
