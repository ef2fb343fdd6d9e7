"""Where a sheet's cards and figures go in a rectangle, and all that is painted around the figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from fmgui.kinds.picture import Note, Span
from fmgui.kinds.scene import Role, Scene
from fmgui.model.run import Outcome
from fmgui.ui.colours import Colours
from fmgui.ui.plots import axes
from fmgui.ui.plots.flow import LINE, paint_lines, wrap
from fmgui.ui.plots.inks import colour, elided, font, pen, width_of
from fmgui.ui.plots.sheet import Card, Sheet

HEAD, PAD = 36.0, 6.0
_CHROME = 80  # about the height of a card that is not picture
_HEADING_SIZES = 12, 11, 10
_LONGEST = 240
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Slot:
    card: Card
    whole: QRectF
    head: QRectF
    body: QRectF
    foot: QRectF
    figures: dict[int, QRectF]  # by the place of their scene; one that has no room is missing


@dataclass(frozen=True)
class Arrangement:
    slots: list[Slot]
    strip: QRectF


def arrange(
    sheet: Sheet, cards: Sequence[Card], rect: QRectF, foot_lines: int, strip_lines: int
) -> Arrangement:
    """The counts of lines are given, not measured, so that notes which come later move no picture."""
    strip = QRectF(rect)
    strip.setTop(rect.bottom() - strip_lines * LINE - PAD)
    count = len(cards) or 1

    def room(rows: int) -> float:
        return min(rect.width() / math.ceil(count / rows), rect.height() / rows - _CHROME)

    # Side by side is how stages are best compared, so a second row must gain a good deal.
    rows = max(range(1, count + 1), key=lambda rows: room(rows) * (1.5 if rows == 1 else 1))
    columns = math.ceil(count / rows)
    width, height = rect.width() // columns, (rect.height() - strip.height()) // rows
    foot = min(foot_lines, max(1, int((height - HEAD) * 0.36 // LINE))) * LINE + PAD
    scenes = sheet.drawing.picture.scenes if sheet.drawing else ()
    slots = []
    for index, card in enumerate(cards):
        row, column = divmod(index, columns)
        left, top = rect.left() + column * width, rect.top() + row * height
        whole = QRectF(left, top, rect.right() - left if column == columns - 1 else width, height)
        body = QRectF(left + 1, top + HEAD, width - 2, max(height - HEAD - foot, 8))
        slots.append(
            Slot(
                card,
                whole,
                QRectF(left, top, whole.width(), HEAD),
                body,
                QRectF(left + PAD, body.bottom() + 2, width - 2 * PAD, foot - 2),
                _share(scenes, body) if card.layers else {},
            )
        )
    return Arrangement(slots, strip)


def _share(scenes: Sequence[Scene], body: QRectF) -> dict[int, QRectF]:
    """Two scenes split the long side of the body, and the second gives way where that is too tight."""
    first, *rest = scenes
    rects = [body]
    if rest and body.width() > max(320, body.height() * 1.3):
        if body.width() * 0.42 >= rest[0].least:
            cut = round(body.width() * 0.58)
            rects = [body.adjusted(0, 0, cut - body.width(), 0), body.adjusted(cut, 0, 0, 0)]
    elif rest:
        left, bottom, right, top = first.bounds
        natural = min(first.largest, body.width() / (right - left)) * (top - bottom) + 2 * first.margin
        cut = round(min(natural, max(first.least, body.height() * 0.52)))
        if body.height() - cut >= rest[0].least:
            rects = [body.adjusted(0, 0, 0, cut - body.height()), body.adjusted(0, cut, 0, 0)]
    return {
        place: rect.adjusted(math.ceil(axes.gutter(scene)), 0, 0, -axes.FOOT) if scene.axes else rect
        for place, (scene, rect) in enumerate(zip(scenes, rects, strict=False))
    }


def paint_frame(painter: QPainter, arrangement: Arrangement, strip: Note, colours: Colours) -> None:
    size = min(map(_heading_size, arrangement.slots), default=_HEADING_SIZES[0])
    for slot in arrangement.slots:
        _head(painter, slot.card, slot.head, colours, size)
        if slot.card.message:
            _message(painter, slot, colours)
        lines = wrap(slot.card.notes, slot.foot.width(), int(slot.foot.height() // LINE))
        paint_lines(painter, lines, slot.foot, colours)
    painter.setPen(pen(colour(colours, Role.BORDER)))
    for slot in arrangement.slots:
        if (x := slot.whole.left() + 0.5) > arrangement.strip.left() + 1:
            painter.drawLine(QLineF(x, slot.whole.top(), x, arrangement.strip.top()))
    rect = arrangement.strip
    painter.drawLine(QLineF(rect.left(), rect.top() + 0.5, rect.right(), rect.top() + 0.5))
    inner = rect.adjusted(PAD, PAD / 2, -PAD, 0)
    paint_lines(painter, wrap([strip], inner.width(), int(inner.height() // LINE)), inner, colours)


def _heading_size(slot: Slot) -> int:
    """Headings take smaller type before they are cut."""
    texts = slot.card.heading, slot.card.answer[:_LONGEST]
    for size in _HEADING_SIZES:
        if sum(width_of(text, size, True) for text in texts) + 3 * PAD <= slot.head.width():
            break
    return size


def _head(painter: QPainter, card: Card, rect: QRectF, colours: Colours, size: int) -> None:
    grounds = {None: colours.window, Outcome.PASSED: colours.good_ground, Outcome.FAILED: colours.bad_ground}
    painter.fillRect(rect, QColor(grounds.get(card.outcome, colours.warn_ground)))
    ink = colours.of(card.outcome) if card.outcome else colours.text
    line = QRectF(rect.left() + PAD, rect.top() + 3, rect.width() - 2 * PAD, 16)
    heading = card.heading, colours.local if card.local else ink
    _pair(painter, line, heading, (card.answer, ink), size, bold=True)
    word, value = card.versus
    below = line.translated(0, 15)
    _pair(painter, below, (word, colours.muted), (value, colours.text), min(size, 11), bold=False)


def _pair(
    painter: QPainter, line: QRectF, name: tuple[str, str], value: tuple[str, str], size: int, *, bold: bool
) -> None:
    """A name on the left and a value on the right."""
    half = _LONGEST // 2
    texts = name[0], value[0] if len(value[0]) < _LONGEST else value[0][:half] + value[0][-half:]
    wanted = width_of(texts[1], size, bold) + PAD * bool(texts[1])
    first = elided(texts[0], max(line.width() - wanted, line.width() * 0.5), size, bold)
    second = elided(texts[1], line.width() - width_of(first, size, bold) - PAD + 1, size, bold, middle=True)
    painter.setFont(font(size, bold))
    for text, ink, side in ((first, name[1], _LEFT), (second, value[1], _RIGHT)):
        painter.setPen(QColor(ink))
        painter.drawText(line, side, text)


def _message(painter: QPainter, slot: Slot, colours: Colours) -> None:
    is_value = bool(slot.card.versus[0])
    notes = [
        [Span(line, Role.TEXT if is_value else Role.MUTED, code=is_value)]
        for line in slot.card.message.splitlines()
    ]
    rect = slot.body.adjusted(PAD, PAD, -PAD, 0)
    paint_lines(painter, wrap(notes, rect.width(), max(1, int(rect.height() // LINE))), rect, colours)
