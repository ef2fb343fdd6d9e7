"""The speech bubble that marks a line or a fixture that has notes."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from fmgui.ui.theme import Colours

NOTE_WIDTH = 18  # pixels


def paint_note_mark(painter: QPainter, box: QRect, colours: Colours, *, is_open: bool) -> None:
    """Filled while a note there is open, and only outlined once all are done."""
    bubble, tail = QPainterPath(), QPainterPath()
    bubble.addRoundedRect(QRectF(-5.5, -4.5, 11, 8), 2, 2)
    tail.addPolygon([QPointF(-3.5, 3), QPointF(-3.5, 6.5), QPointF(1, 3)])
    ink = QColor(colours.accent if is_open else colours.muted)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.center())
    painter.setPen(ink)
    painter.setBrush(ink if is_open else Qt.BrushStyle.NoBrush)
    painter.drawPath(bubble.united(tail))
    painter.restore()
