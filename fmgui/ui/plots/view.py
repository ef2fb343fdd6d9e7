"""The canvas with a pointer and a keyboard: hover names a mark, and gestures on marks become signals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from fmgui.pictures.parts import EXPECTED
from fmgui.pictures.picture import Span
from fmgui.pictures.scene import Area, Dot, Grip, Line, Mark, Point, Role, between, bounds_of
from fmgui.ui.plots.canvas import FigureCanvas
from fmgui.ui.plots.figure import Figure
from fmgui.ui.plots.layer import mark_at
from fmgui.ui.plots.layout import name_end
from fmgui.ui.plots.plot import ScenePlot
from fmgui.ui.plots.renderer import Renderer
from fmgui.ui.plots.style import LINE_HEIGHT, colour, line_width, paint_lines, pen, wrap
from fmgui.ui.text import as_markup
from fmgui.ui.theme import Colours

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_STEPS = {Qt.Key.Key_BracketRight: 1, Qt.Key.Key_Space: 1, Qt.Key.Key_BracketLeft: -1}
ZOOM = 1.4
_ZOOMS = {Qt.Key.Key_Plus: ZOOM, Qt.Key.Key_Equal: ZOOM, Qt.Key.Key_Minus: 1 / ZOOM}
_CURSORS = {
    Grip.MOVE: Qt.CursorShape.SizeAllCursor,
    Grip.JOIN: Qt.CursorShape.CrossCursor,
    Grip.TYPE: Qt.CursorShape.PointingHandCursor,
}
_DRAG_PIXELS, _PAN_PIXELS = 4, 24


@dataclass(frozen=True)
class Hit:
    """A point of a scene, and the mark that is there."""

    scene_index: int  # -1 outside the pictures of the input
    mark: Mark | None
    at: Point
    pixel: QPoint  # in the widget


def middle_of(mark: Mark) -> Point:
    if isinstance(mark, Dot):
        return mark.at
    points = mark.points if isinstance(mark, Line) else mark.rings[0] if isinstance(mark, Area) else ()
    bounds = bounds_of(points)
    return between(bounds[:2], bounds[2:])


class PictureView(FigureCanvas):
    """A figure that can be pointed at. It changes no input itself: `PictureEditor` acts on its signals."""

    drag_started = Signal()
    dragged = Signal(object, object)  # the Mark that was gripped, and the Hit that it is at now
    drag_ended = Signal()
    activated = Signal(object)  # a Hit, by double click or Enter
    menu_requested = Signal(object)  # a Hit
    nudged = Signal(object, int, int)  # a Mark, right, up
    removal_requested = Signal(object)  # a Hit
    escaped = Signal()
    place_picked = Signal(object)  # the Place of a part of a variable
    answer_picked = Signal(object, object)  # a StageCard, and the keys into its answer; None for all of it
    stage_picked = Signal(object)  # a Stage, to be explained in place of the one that is

    def __init__(self, colours: Colours) -> None:
        self.hovered: Hit | None = None
        self._selected: tuple[int, Mark] | None = None
        self._grip: tuple[ScenePlot, Hit] | None = None
        self._pointer: QPointF | None = None  # during a drag
        self._pressed: QPointF | None = None  # until the button is released
        self._announce = False  # the selection was made by key, so its name is shown
        super().__init__(colours)
        self.setAccessibleName("Pictures of the selected fixture")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)
        self.view_changed.connect(self._follow_picture)

    @property
    def dragging(self) -> bool:
        return self._pointer is not None

    @property
    def selection(self) -> Hit | None:
        scene_index, mark = self._selected or (0, None)
        plot = next((plot for plot in self.plots if plot.scene_index == scene_index), None)
        return self._hit_of(mark, plot) if mark and plot else None

    @staticmethod
    def _hit_of(mark: Mark, plot: ScenePlot) -> Hit:
        pixel = plot.view.to_pixel(middle_of(mark)) + plot.pos()
        return Hit(plot.scene_index, mark, middle_of(mark), pixel.toPoint())

    def show_figure(self, figure: Figure) -> None:
        super().show_figure(figure)
        if not self.dragging:
            self.release_view()

    def clear_selection(self) -> None:
        self._selected = None
        self.viewport().update()

    def select_next(self, step: int) -> None:
        layers = {plot.scene_index: plot.shared for plot in self.plots}
        places = {mark for rects in self.rects.panes for mark in rects.pane.places}
        marks = [
            (scene_index, mark)
            for scene_index, layer in layers.items()
            for mark in layer.marks
            if _selectable(mark) or mark in places
        ]
        marks.sort(key=lambda entry: entry[1].grip is None)
        if marks:
            index = marks.index(self._selected) + step if self._selected in marks else min(step, 0)
            self._selected, self._announce = marks[index % len(marks)], True
            self.setAccessibleDescription(self._selected[1].name)
            self.viewport().update()

    def _follow_picture(self) -> None:
        """A new picture has new marks, and the selection moves to the one for the same part."""
        self.hovered = None
        scene_index, old = self._selected or (0, None)
        plot = next((plot for plot in self.plots if plot.scene_index == scene_index), None)
        if old and plot:
            alike = (mark for mark in plot.shared.marks if type(mark) is type(old) and mark.part == old.part)
            mark = next(
                (mark for mark in alike if old.part or mark.name.split(":")[0] == old.name.split(":")[0]),
                None,
            )
            self._selected = (scene_index, mark) if mark else None

    def _hit(
        self, position: QPointF, plot: ScenePlot | None = None, *, shared_only: bool = True
    ) -> Hit | None:
        plot = plot or self.plot_at(position)
        if plot is None:
            return None
        layers = [plot.shared] if shared_only else [plot.own, plot.shared]
        mark = mark_at(layers, position - plot.pos(), plot.view)
        return Hit(plot.scene_index, mark, plot.view.to_scene(position - plot.pos()), position.toPoint())

    def _heading_at(self, position: QPointF) -> int | None:
        return next((n for n, card in enumerate(self.rects.cards) if card.heading.contains(position)), None)

    def _input_hit(self, position: QPointF) -> Hit | None:
        """Only the input can be edited."""
        plot = self.plot_at(position)
        return self._hit(position) if plot and self.pane_of(plot).card is not None else None

    def _link_at(self, position: QPointF) -> Callable[[], None] | None:
        """What a click there does, if it is on a heading, a part of a variable or a part of an answer."""
        if (index := self._heading_at(position)) is not None:
            return self._heading_link(index, position)
        plot, hit = self.plot_at(position), self._hit(position, shared_only=False)
        if not (self.figure and plot and hit and hit.mark):
            return None
        pane, part = self.pane_of(plot), hit.mark.part
        if place := pane.places.get(hit.mark):
            return partial(self.place_picked.emit, place)
        if pane.card is not None and part and part[:1] == EXPECTED and hit.mark in pane.own.marks:
            return partial(self.answer_picked.emit, self.figure.cards[pane.card], part[1:])
        return None

    def _heading_link(self, index: int, position: QPointF) -> Callable[[], None] | None:
        assert self.figure
        card, heading = self.rects.cards[index].card, self.rects.cards[index].heading
        watch = self.figure.fixture.watch
        if watch and card.stage in watch.stages and position.x() > name_end(card, heading):
            return partial(self.answer_picked.emit, card, None)
        if self.figure.sole_card is None:
            return partial(self.enlarge, index if self.enlarged is None else None)
        is_other_miss = card.stage in self.figure.fixture.row.missed_by and index != self.figure.sole_card
        return partial(self.stage_picked.emit, card.stage) if is_other_miss else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, self.hovered = event.position(), None
        plot, hit = self.plot_at(position), self._input_hit(position)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = position
            mark = hit.mark if hit and hit.mark and _selectable(hit.mark) else None
            self._selected, self._announce = (hit.scene_index, mark) if hit and mark else None, False
            self.viewport().update()
            if plot and hit and mark and mark.grip in (Grip.MOVE, Grip.JOIN):
                self._grip = plot, hit
                return
        # pyqtgraph's right-button drag would stretch one axis, and that button opens the menu.
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._grip:
            self._drag_to(position, *self._grip)
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self.hovered, grabbed = self._hit(position, shared_only=False), self._input_hit(position)
            grip = grabbed.mark.grip if grabbed and grabbed.mark else None
            resting = (
                Qt.CursorShape.PointingHandCursor if self._link_at(position) else Qt.CursorShape.ArrowCursor
            )
            self.viewport().setCursor(_CURSORS[grip] if grip else resting)
            self.viewport().update()

    def _drag_to(self, position: QPointF, plot: ScenePlot, start: Hit) -> None:
        if not self.dragging:
            if (position.toPoint() - start.pixel).manhattanLength() < _DRAG_PIXELS:
                return
            self.hold_view()
            self.drag_started.emit()
        self._pointer = position
        self.viewport().update()
        if start.mark and start.mark.grip is Grip.MOVE:
            self.dragged.emit(start.mark, self._hit(position, plot))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        is_click = pressed is not None and (event.position() - pressed).manhattanLength() < _DRAG_PIXELS
        if is_click and not self.dragging and (link := self._link_at(event.position())):
            link()
        if not self._grip:
            super().mouseReleaseEvent(event)
            return
        (plot, start), dragging = self._grip, self.dragging
        self._grip = self._pointer = None
        self.viewport().update()
        if dragging:
            if start.mark and start.mark.grip is Grip.JOIN and plot.geometry().contains(event.position()):
                self.dragged.emit(start.mark, self._hit(event.position(), plot))
            self.drag_ended.emit()
            self.release_view()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (hit := self._input_hit(event.position())):
            plot = self.plot_at(event.position())
            if plot and hit.mark and hit.mark.grip:
                hit = self._hit_of(hit.mark, plot)
            self.activated.emit(hit)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        middle = self.plots[0].geometry().center() if self.plots else QPointF()
        hit = (self.selection or self._input_hit(middle)) if by_key else self._input_hit(QPointF(event.pos()))
        self.menu_requested.emit(hit or Hit(-1, None, (0, 0), event.pos()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, hit = Qt.Key(event.key()), self.selection
        places = {mark: place for rects in self.rects.panes for mark, place in rects.pane.places.items()}
        if hit and hit.mark in places and key not in (*_STEPS, Qt.Key.Key_Escape):
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.place_picked.emit(places[hit.mark])
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key])
        elif key == Qt.Key.Key_0:
            self.fit()
        elif key in _ARROWS and hit:
            self.nudged.emit(hit.mark, *_ARROWS[key])
        elif key in _ARROWS:
            self.pan(*(step * _PAN_PIXELS for step in _ARROWS[key]))
        elif key in _STEPS:
            self.select_next(_STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and hit:
            self.activated.emit(hit)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and hit:
            self.removal_requested.emit(hit)
        elif key == Qt.Key.Key_Escape and hit:
            self.clear_selection()
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        QToolTip.showText(event.globalPos(), as_markup(self.tip_at(QPointF(event.pos()))), self)
        return True

    def tip_at(self, position: QPointF) -> str:
        """The whole of whatever text may have been cut short there."""
        if not self.figure or self.plot_at(position):
            return ""
        for rects in self.rects.cards:
            if rects.heading.contains(position):
                does = "enlarge this stage" if self.figure.sole_card is None else "see why it fails"
                hint = f"Click its name to {does}, or its answer for the step that last changed it."
                return f"{rects.card.describe()}\n\n{hint}"
            if rects.whole.contains(position):
                return rects.card.describe()
        return "".join(span.text for span in self.figure.legend)

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        selection = self.selection
        for plot in self.plots:
            for hit in (self.hovered, selection):
                if hit and hit.mark and hit.scene_index == plot.scene_index:
                    painter.save()
                    painter.setClipRect(plot.geometry())
                    painter.translate(plot.pos())
                    Renderer(painter, plot.view, self.colours).highlight(hit.mark, selected=hit is selection)
                    painter.restore()
        if self._pointer is not None and selection and selection.mark and selection.mark.grip is Grip.JOIN:
            painter.setPen(pen(colour(self.colours, Role.TEXT), 1.5, dashed=True))
            painter.drawLine(QLineF(self._grip[1].pixel if self._grip else selection.pixel, self._pointer))
        named = self.hovered or (selection if self._announce else None)
        if named and named.mark:
            self._paint_name(painter, named.mark.name, named.pixel)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            painter.setPen(pen(colour(self.colours, Role.ACCENT)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def _paint_name(self, painter: QPainter, name: str, pixel: QPoint) -> None:
        first, *rest = name.splitlines()
        notes = [[Span(first)], *([Span(line, Role.MUTED, code=True)] for line in rest)]
        lines = wrap(notes, min(320, self.width() - 20), 5)
        box = QRectF(0, 0, max(map(line_width, lines)) + 12, len(lines) * LINE_HEIGHT + 6)
        below = pixel.y() + 20 + box.height() < self.height()
        box.moveTo(
            max(2, min(pixel.x() + 12, self.width() - box.width() - 2)) + 0.5,
            (pixel.y() + 20 if below else pixel.y() - 12 - box.height()) + 0.5,
        )
        painter.setPen(pen(colour(self.colours, Role.BORDER)))
        painter.setBrush(QColor(self.colours.base))
        painter.drawRoundedRect(box, 4, 4)
        paint_lines(painter, lines, box.adjusted(6, 3, 0, 0), self.colours)


def _selectable(mark: Mark) -> bool:
    return bool(mark.grip or (mark.part and isinstance(mark, Line)))
