"""The colours, pens and fonts of pictures, and notes wrapped into lines."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication

from fmgui.pictures.picture import Note, Span
from fmgui.pictures.scene import Ink, Role
from fmgui.ui.theme import Colours, code_font

LINE_HEIGHT = 14.0
_NOTE_SIZE = 11
_WORD = re.compile(r"[^ ]+ *| +")


def colour(colours: Colours, ink: Ink, opacity: float = 1.0) -> QColor:
    if isinstance(ink, Role):
        name = getattr(colours, ink.value)
    else:
        # One colour is kept for what a stage did, and for nothing else.
        series = [shade for shade in colours.series if shade != colours.local]
        name = series[ink % len(series)]
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


def pen(ink: QColor, width: float = 1.0, *, dashed: bool = False) -> QPen:
    result = QPen(ink, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([3.5 / width + 1, 3 / width + 1])
        result.setCapStyle(Qt.PenCapStyle.FlatCap)
    return result


@lru_cache(maxsize=64)
def font(size: int, bold: bool = False, code: bool = False) -> QFont:
    """Sized in pixels, so that a screen, a PNG and an SVG all lay text out alike."""
    result = code_font() if code else QApplication.font()
    result.setPixelSize(size)
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


@lru_cache(maxsize=4096)
def width_of(text: str, size: int, bold: bool = False, code: bool = False) -> float:
    return QFontMetricsF(font(size, bold, code)).horizontalAdvance(text)


def elided(text: str, width: float, size: int, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def _width(span: Span, text: str) -> float:
    return width_of(text, _NOTE_SIZE, span.bold, span.code)


def line_width(line: Iterable[Span]) -> float:
    return sum(_width(span, span.text) for span in line)


def wrap(notes: Sequence[Note], width: float, most: int) -> list[list[Span]]:
    """At most `most` lines; the last ends in an ellipsis if there was more."""
    lines: list[list[Span]] = []
    for note in notes:
        lines.append([])
        used = 0.0
        for span in note:
            for word in _WORD.findall(span.text.replace("\n", " ")):
                for piece in _pieces(span, word, width):
                    if used and used + _width(span, piece.rstrip(" ")) > width:
                        lines.append([])
                        used = 0
                    if len(lines) > most:
                        return [*lines[: most - 1], _cut(lines[most - 1], width)]
                    _append(lines[-1], span._replace(text=piece))
                    used += _width(span, piece)
    return lines[:most]


def _pieces(span: Span, word: str, width: float) -> list[str]:
    """A word too long for any line is broken after its punctuation, or else where it must be."""
    if _width(span, word.rstrip(" ")) <= width:
        return [word]
    parts = re.split(r"(?<=[(\[.=])", word)
    return [piece for part in parts for piece in ([part] if _width(span, part) <= width else part)]


def _append(line: list[Span], span: Span) -> None:
    if line and line[-1][1:] == span[1:]:
        span = span._replace(text=line.pop().text + span.text)
    line.append(span)


def _cut(line: list[Span], width: float) -> list[Span]:
    while line and line_width(line) > width - 10:
        last = line.pop()
        line += [last._replace(text=last.text[:-1])] if last.text[:-1] else []
    return [*line[:-1], line[-1]._replace(text=line[-1].text.rstrip() + "…")] if line else line


def paint_lines(painter: QPainter, lines: Sequence[Sequence[Span]], rect: QRectF, colours: Colours) -> None:
    for index, line in enumerate(lines):
        x = rect.left()
        for span in line:
            painter.setFont(font(_NOTE_SIZE, span.bold, span.code))
            painter.setPen(colour(colours, span.ink))
            painter.drawText(QPointF(x, rect.top() + index * LINE_HEIGHT + 11), span.text)
            x += _width(span, span.text)
