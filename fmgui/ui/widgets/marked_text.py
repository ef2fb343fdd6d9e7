"""Paints a value with its differences from another marked."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from fmgui.compare.contrast import MarkedText
from fmgui.model.run import Outcome
from fmgui.ui.theme import GAP, Colours

_FEWEST_CHARACTERS = 2
_GAP_WIDTH = 3.0  # of the mark for something missing


class NamedValue(NamedTuple):
    """A line such as "expected [1, 2]". An answer has the outcome that colours it."""

    name: str
    value: MarkedText
    outcome: Outcome | None = None


def fitted(marked: MarkedText, metrics: QFontMetricsF, width: float) -> MarkedText:
    """As much as fits in `width` pixels, around the first difference."""
    shown = marked
    while len(shown.text) > _FEWEST_CHARACTERS and (needed := metrics.horizontalAdvance(shown.text)) > width:
        limit = min(len(shown.text) - 1, int(len(shown.text) * width / needed) + 1)
        shown = marked.cut(max(limit, _FEWEST_CHARACTERS))
    return shown


def paint_marked(painter: QPainter, rect: QRectF, marked: MarkedText, ink: QColor) -> None:
    """One line in the painter's font. A difference is tinted and underlined, so colour is not all."""
    metrics = QFontMetricsF(painter.font())
    shown = fitted(marked, metrics, rect.width())
    top = round(rect.center().y() - metrics.height() / 2)
    tint = QColor(ink)
    tint.setAlphaF(0.18)
    # A mark under the whole of a value would say no more than the ✗ beside it.
    for start, end in shown.spans if shown.spans != ((0, len(shown.text)),) else ():
        left = rect.left() + metrics.horizontalAdvance(shown.text[:start])
        width = metrics.horizontalAdvance(shown.text[start:end])
        box = QRectF(left if width else left - 1, top, width or _GAP_WIDTH, metrics.height())
        painter.fillRect(box, tint)
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 1), ink)
    painter.setPen(ink)
    painter.drawText(QPointF(rect.left(), top + metrics.ascent()), shown.text)


def names_width(lines: Sequence[NamedValue], font: QFont, width: float) -> float:
    """The part of `width` that goes to the names."""
    widest = max((QFontMetricsF(font).horizontalAdvance(line.name) for line in lines), default=0)
    return min(widest + 1, width / 3)


def paint_named_values(
    painter: QPainter, first: QRectF, lines: Sequence[NamedValue], code: QFont, colours: Colours
) -> None:
    """Lines as high as `first`, from there down: names in the painter's font, and values in `code`."""
    prose = painter.font()
    indent = names_width(lines, prose, first.width())
    for index, line in enumerate(lines):
        rect = first.translated(0, index * first.height())
        ink = colours.of(line.outcome) if line.outcome else None
        painter.setFont(prose)
        name_rect = QRectF(rect.left(), rect.top(), indent, rect.height())
        paint_marked(painter, name_rect, MarkedText(line.name), QColor(ink or colours.muted))
        painter.setFont(code)
        paint_marked(painter, rect.adjusted(indent + GAP, 0, 0, 0), line.value, QColor(ink or colours.text))
