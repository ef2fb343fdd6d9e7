"""Wraps notes, whose spans differ in ink and type, into a few lines."""

import re
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from fmgui.kinds.picture import Note, Span
from fmgui.ui.colours import Colours
from fmgui.ui.plots.inks import colour, font, width_of

LINE = 14.0
_SIZE = 11
_WORD = re.compile(r"[^ ]+ *| +")


def _width(span: Span, text: str) -> float:
    return width_of(text, _SIZE, span.bold, span.code)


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
                # A word too long for any line is broken where it must be.
                for piece in word if _width(span, word.rstrip(" ")) > width else [word]:
                    if used and used + _width(span, piece.rstrip(" ")) > width:
                        lines.append([])
                        used = 0
                    if len(lines) > most:
                        return [*lines[: most - 1], _cut(lines[most - 1], width)]
                    _append(lines[-1], span._replace(text=piece))
                    used += _width(span, piece)
    return lines[:most]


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
            painter.setFont(font(_SIZE, span.bold, span.code))
            painter.setPen(colour(colours, span.ink))
            painter.drawText(QPointF(x, rect.top() + index * LINE + 11), span.text)
            x += _width(span, span.text)
